"""A result or a ruling for the family chat: a few lines, which a page also draws as a picture."""

from collections.abc import Sequence

from msgspec import Struct

from referee.rules.messages import amounts, reasons
from referee.rules.model.cards import labels
from referee.rules.model.state import FinishedHand, Match
from referee.rules.scoring.payments import settle_up
from referee.rules.text_format import count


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


def outcome(match: Match) -> tuple[str, str]:
    """Of a match that is over: the winner's name, if any, and the words that follow it."""
    if match.winner is not None:
        return match.name(match.winner), " wins the match"
    return "", "The match ends level" if match.went_to_leader else "Ended early"


def of_match(match: Match) -> SharedResult:
    scores = match.chips if match.has_chips else match.points
    playing = (
        player
        for player in range(len(scores))
        if player in match.order or scores[player] or match.points[player]
    )
    rows = [
        SharedRow(match.name(player), *_score(match, player), player == match.winner)
        for player in sorted(playing, key=lambda player: -scores[player])
    ]
    return _shared(
        "".join(outcome(match)), rows, amounts.paying(settle_up(match.chips), match.names, match.rules)
    )


def of_ruling(hand: FinishedHand, names: Sequence[str], left_out: Sequence[int] = ()) -> SharedResult:
    result = hand.result
    rows = [
        SharedRow(
            names[player],
            labels(result.shown[player] or ()),
            str(result.totals[player]),
            player in result.winners,
        )
        for player in hand.order
        if result.totals
    ]
    lines = [reasons.reason(result, names, left_out), *amounts.paying(result.payments, names, hand.rules)]
    return _shared(reasons.headline(result, names), rows, lines)


def _score(match: Match, player: int) -> tuple[str, str]:
    if match.has_chips:
        return count(match.points[player], "win"), amounts.balance(match.chips[player], match.rules)
    return "", str(match.points[player])


def _shared(headline: str, rows: list[SharedRow], lines: list[str]) -> SharedResult:
    scores = (f"{row.name}: {row.figure}" + (f" ({row.detail})" if row.detail else "") for row in rows)
    return SharedResult(headline, rows, lines, "\n".join([f"Tonk: {headline}.", *scores, *lines]))
