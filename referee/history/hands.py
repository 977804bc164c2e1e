"""A match's finished hands, each with its time and the tally after it."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from referee.assist.narration import describe
from referee.errors import NotFound
from referee.rules import reasons
from referee.rules.cards import labels
from referee.rules.facts import HandCleared, HandEnded
from referee.rules.house import BOOKS, PRESETS, SETTINGS
from referee.rules.state import FinishedHand, Match
from referee.store.records import Entry


class RecordedHand(Struct, frozen=True):
    number: int
    at: datetime
    hand: FinishedHand
    tally: tuple[int, ...]
    rewritten: bool


def finished_hand(match: Match, number: int) -> FinishedHand:
    if not 1 <= number <= len(match.finished):
        raise NotFound(f"This match has no finished hand {number}.")
    return match.finished[number - 1]


def recorded_hands(match: Match, standing: Sequence[Entry]) -> list[RecordedHand]:
    hands: list[RecordedHand] = []
    tally, rewritten = [0] * len(match.players), False
    for entry in standing:
        for fact in entry.facts:
            rewritten |= isinstance(fact, HandCleared)
            if isinstance(fact, HandEnded):
                hand = match.finished[len(hands)]
                for winner in hand.result.winners:
                    tally[winner] += hand.result.points
                hands.append(RecordedHand(len(hands) + 1, entry.at, hand, tuple(tally), rewritten))
                rewritten = False
    return hands


def shown_hands(hand: FinishedHand, names: Sequence[str]) -> list[str]:
    """`Ana: A♣ 4♦ = 5`, for each hand that was shown."""
    result, lines = hand.result, []
    for player, cards in enumerate(result.shown):
        total = result.totals and result.totals[player]
        if parts := [str(part) for part in (cards and labels(cards), total) if part]:
            lines.append(f"{names[player]}: {' = '.join(parts)}")
    return lines


def as_text(record: RecordedHand, names: Sequence[str]) -> str:
    """All that is needed to share a hand, or to report a ruling on it."""
    hand, rules = record.hand, record.hand.rules
    book = PRESETS[rules.preset]
    changes = [
        f"{name}={getattr(rules, name)}" for name in SETTINGS if getattr(rules, name) != getattr(book, name)
    ]
    lines = [
        f"Tonk, hand {record.number}, {record.at.astimezone():%Y-%m-%d %H:%M}",
        f"Rules: {', '.join([BOOKS[rules.preset], *changes])}",
        f"Seats: {', '.join(names[player] for player in hand.order)}. {names[hand.dealer]} dealt.",
        *(f"{n}. {describe(move, names)}" for n, move in enumerate(hand.play.moves if hand.play else (), 1)),
        *(["The table rewrote this hand's moves."] if record.rewritten else []),
        *shown_hands(hand, names),
        f"{reasons.headline(hand.result, names)}. {reasons.reason(hand.result, names)}",
        f"Tally: {', '.join(f'{name} {points}' for name, points in zip(names, record.tally, strict=True))}",
    ]
    return "\n".join(lines)
