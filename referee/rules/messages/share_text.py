"""Builds a short summary of a match or a hand for sharing, as text and as rows to draw in an image."""

from collections.abc import Sequence

from msgspec import Struct

from referee.rules.grammar import pluralize
from referee.rules.messages import amounts, reasons
from referee.rules.model.cards import labels
from referee.rules.model.state import FinishedHand, Match
from referee.rules.scoring.payments import settle_up


class SharedRow(Struct, frozen=True):
    name: str
    detail: str
    figure: str
    won: bool


class SharedResult(Struct, frozen=True):
    headline: str
    rows: list[SharedRow]
    lines: list[str]
    text: str


def match_outcome(match: Match) -> tuple[str, str]:
    """Returns a finished match's headline in two parts: the winner's name, if any, and the rest."""
    if match.winner is not None:
        return match.name(match.winner), " wins the match"
    return "", "The match ends level" if match.went_to_leader else "Ended early"


def summarize_match(match: Match) -> SharedResult:
    scores = match.chips if match.has_chips else match.points
    playing = [p for p in range(len(scores)) if p in match.order or scores[p] or match.points[p]]
    rows = []
    for player in sorted(playing, key=lambda player: -scores[player]):
        detail = pluralize(match.points[player], "win") if match.has_chips else ""
        score = scores[player]
        figure = amounts.format_balance(score, match.rules) if match.has_chips else str(score)
        rows.append(SharedRow(match.name(player), detail, figure, player == match.winner))
    payments = amounts.describe_payments(settle_up(match.chips), match.names, match.rules)
    return _build("".join(match_outcome(match)), rows, payments)


def summarize_ruling(hand: FinishedHand, names: Sequence[str], left_out: Sequence[int] = ()) -> SharedResult:
    result = hand.result
    rows = []
    if result.totals:
        for player in hand.order:
            cards = labels(result.shown[player] or ())
            rows.append(SharedRow(names[player], cards, str(result.totals[player]), player in result.winners))
    reason = reasons.explain(result, names, left_out)
    payments = amounts.describe_payments(result.payments, names, hand.rules)
    return _build(reasons.headline(result, names), rows, [reason, *payments])


def _build(headline: str, rows: list[SharedRow], lines: list[str]) -> SharedResult:
    scores = (f"{row.name}: {row.figure}" + (f" ({row.detail})" if row.detail else "") for row in rows)
    return SharedResult(headline, rows, lines, "\n".join([f"Tonk: {headline}.", *scores, *lines]))
