"""Builds a short summary of a match or a hand for sharing, as text and as rows to draw in an image."""

from collections.abc import Sequence

from msgspec import Struct

from referee.rules.grammar import pluralize
from referee.rules.messages import amounts, reasons
from referee.rules.model.cards import labels
from referee.rules.model.currencies import DOLLARS, Currency
from referee.rules.model.state import FinishedHand, Match
from referee.rules.scoring.settlement import settlement_lines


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
        return match.name(match.winner), " wins!"
    return "", "It's a tie!" if match.went_to_leader else "No winner"


def announce_outcome(match: Match) -> str:
    """Returns a finished match's outcome as a sentence that cannot be mistaken for a hand's."""
    if match.winner is not None:
        return f"{match.name(match.winner)} wins the game!"
    return "The game ends in a tie." if match.went_to_leader else "The game ended with no winner."


def describe_settling_up(match: Match) -> list[str]:
    """Returns the lines of the game over screen as plain text: `Dre pays Pearl $1.75 (paid)`."""
    described = (amounts.describe_line(line, match) for line in settlement_lines(match))
    return [f"{text} ({status})" if status else text for text, status in described]


def summarize_match(match: Match) -> SharedResult:
    scores = match.chips if match.has_chips else match.points
    playing = [p for p in range(len(scores)) if p in match.order or scores[p] or match.points[p]]
    rows = []
    for player in sorted(playing, key=lambda player: -scores[player]):
        detail = pluralize(match.points[player], "win") if match.has_chips else ""
        score = scores[player]
        figure = amounts.format_balance(score, match.rules, match.currency) if match.has_chips else str(score)
        rows.append(SharedRow(match.name(player), detail, figure, player == match.winner))
    headline = announce_outcome(match) if match.over else "The score so far"
    return _build(headline, headline, rows, describe_settling_up(match))


def summarize_ruling(
    hand: FinishedHand, names: Sequence[str], left_out: Sequence[int] = (), currency: Currency = DOLLARS
) -> SharedResult:
    result = hand.result
    rows = []
    if totals := result.totals:
        for player in sorted(hand.order, key=lambda each: (totals[each] or 0, each not in result.winners)):
            cards = labels(result.shown[player] or ())
            rows.append(SharedRow(names[player], cards, str(totals[player]), player in result.winners))
    reason = reasons.explain(result, names, left_out)
    payments = amounts.describe_payments(result.payments, names, hand.rules, currency)
    payments += amounts.explain_side_payments(result, names)
    outcome = f"{reasons.winner_line(result, names)} the hand."
    return _build(reasons.headline(result, names), outcome, rows, [reason, *payments])


def _build(headline: str, outcome: str, rows: list[SharedRow], lines: list[str]) -> SharedResult:
    scores = (f"{row.name}: {row.figure}" + (f" ({row.detail})" if row.detail else "") for row in rows)
    return SharedResult(headline, rows, lines, "\n".join([f"Tonk: {outcome}", *scores, *lines]))
