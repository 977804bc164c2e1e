"""A match's finished hands, each with its time and the score after it."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from msgspec import Struct

from referee.errors import NotFound
from referee.matches.camera_referee import CAMERA_DEVICE, camera_moves
from referee.matches.timeline import Timeline
from referee.rules.messages import reasons
from referee.rules.messages.amounts import describe_payments, format_balance
from referee.rules.messages.descriptions import describe_move
from referee.rules.messages.rule_summaries import describe_setting
from referee.rules.model.cards import labels
from referee.rules.model.currencies import DOLLARS, Currency
from referee.rules.model.house_rules import PRESET_NAMES, SETTINGS, preset_overrides
from referee.rules.model.moves import Move, RewriteHand
from referee.rules.model.state import FinishedHand, Match
from referee.rules.scoring.running_totals import after_each_hand


class RecordedHand(Struct, frozen=True):
    number: int
    at: datetime
    hand: FinishedHand
    points: tuple[int, ...]
    chips: tuple[int, ...]
    rewritten: bool
    by_camera: frozenset[Move]
    """The moves that the camera was the first to enter."""


def get_finished_hand(match: Match, number: int) -> FinishedHand:
    if not 1 <= number <= len(match.finished):
        raise NotFound(f"This game has no finished hand {number}.")
    return match.finished[number - 1]


def list_recorded_hands(match: Match, timeline: Timeline) -> list[RecordedHand]:
    records = []
    hands = zip(match.finished, after_each_hand(match), timeline.steps_by_hand, strict=True)
    for number, (hand, line, entries) in enumerate(hands, 1):
        user_moves = (move for entry in entries if entry.device != CAMERA_DEVICE for move in entry.moves)
        rewritten = any(isinstance(move, RewriteHand) for move in user_moves)
        at, by_camera = entries[-1].at, camera_moves(entries)
        records.append(RecordedHand(number, at, hand, line.points, line.chips, rewritten, by_camera))
    return records


def get_recorded_hand(match: Match, timeline: Timeline, number: int) -> RecordedHand:
    get_finished_hand(match, number)
    return list_recorded_hands(match, timeline)[number - 1]


def _format_shown_hands(hand: FinishedHand, names: Sequence[str]) -> list[str]:
    """Returns a line such as `Ana: A♣ 4♦ = 5` for each hand that was shown."""
    result, lines = hand.result, []
    for player, cards in enumerate(result.shown):
        total = result.totals[player] if result.totals else None
        if parts := [str(part) for part in (labels(cards) if cards else None, total) if part is not None]:
            lines.append(f"{names[player]}: {' = '.join(parts)}")
    return lines


def _list_scores(names: Sequence[str], scores: Sequence[object]) -> str:
    return ", ".join(f"{name} {score}" for name, score in zip(names, scores, strict=True))


def format_hand(
    record: RecordedHand, names: Sequence[str], zone: tzinfo | None = None, currency: Currency = DOLLARS
) -> str:
    """Returns a hand as plain text, with enough detail to share it or to report a wrong ruling."""
    hand, rules = record.hand, record.hand.rules
    changes = [f"{SETTINGS[name].label}: {describe_setting(rules, name)}" for name in preset_overrides(rules)]
    at = record.at.astimezone(zone)
    balances = [format_balance(chips, rules, currency) for chips in record.chips]
    lines = [
        f"Tonk, hand {record.number}, {at:%b} {at.day}, {at.year}, {at.hour % 12 or 12}:{at:%M %p}",
        f"House rules: {'. '.join([PRESET_NAMES[rules.preset], *changes])}",
        f"Players: {', '.join(names[player] for player in hand.order)}. {names[hand.dealer]} dealt.",
        *(
            f"{n}. {describe_move(move, names)}"
            for n, move in enumerate(hand.play.moves if hand.play else (), 1)
        ),
        *(["This hand's moves were edited."] if record.rewritten else []),
        *_format_shown_hands(hand, names),
        reasons.announce(hand.result, names),
        *describe_payments(hand.result.payments, names, rules, currency),
        f"Wins: {_list_scores(names, record.points)}",
        *([f"Balances: {_list_scores(names, balances)}"] if any(record.chips) else []),
    ]
    return "\n".join(lines)
