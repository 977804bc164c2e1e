"""Lays out a match as a score sheet: a column for each player, and a line for each hand or adjustment."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.rules.grammar import join_words, pluralize
from referee.rules.messages.amounts import format_balance
from referee.rules.messages.descriptions import describe_result
from referee.rules.messages.reasons import short_label
from referee.rules.model.state import Adjustment, FinishedHand, Match
from referee.rules.scoring.payments import apply_payments
from referee.rules.scoring.running_totals import add_points, add_scores, score_lines


@dataclass(frozen=True)
class Cell:
    """One player's score on one line. With a stake, `figure` is money or chips and `detail` has any wins."""

    figure: str = ""
    detail: str = ""
    balance: int = 0
    is_seated: bool = True
    is_winner: bool = False


@dataclass(frozen=True)
class SheetLine:
    """`number` is None unless the line is a hand. A change of seats has a label and no cells."""

    label: str
    description: str = ""
    """The whole line in words, for a screen reader."""
    cells: Sequence[Cell] = ()
    number: int | None = None


@dataclass(frozen=True)
class ScoreSheet:
    players: list[int]
    lines: list[SheetLine]
    totals: SheetLine

    @property
    def longest_figure(self) -> int:
        return max(len(cell.figure) for line in (*self.lines, self.totals) for cell in line.cells)


def list_participants(match: Match) -> list[int]:
    """Returns the players who are seated, have played a hand, or have been given a score."""
    players = {*match.order, *(player for hand in match.finished for player in hand.participants)}
    for adjustment in match.adjustments:
        for changes in (adjustment.points, adjustment.chips):
            players.update(player for player, change in enumerate(changes) if change)
    return sorted(players)


def build_score_sheet(match: Match) -> ScoreSheet:
    players, lines = list_participants(match), []
    number, order = 0, match.finished[0].order if match.finished else match.order
    for event in (line.after for line in score_lines(match)):
        if isinstance(event, Adjustment):
            lines.append(_adjustment_line(match, players, event))
            continue
        lines += _seat_change_lines(match, order, event.order)
        number, order = number + 1, event.order
        lines.append(_hand_line(match, players, event, number))
    lines += _seat_change_lines(match, order, match.order)
    return ScoreSheet(players, lines, _totals_line(match, players))


def _hand_line(match: Match, players: list[int], hand: FinishedHand, number: int) -> SheetLine:
    result, zeros = hand.result, (0,) * len(match.players)
    points, chips = add_points(zeros, result), apply_payments(zeros, result.payments)
    cells = []
    for player in players:
        wins, balance = points[player], chips[player]
        if balance:
            cells.append(Cell(format_balance(balance, hand.rules, match.currency), balance=balance))
        elif wins:
            cells.append(Cell(detail=pluralize(wins, "win")) if match.has_chips else Cell(str(wins)))
        else:
            cells.append(Cell(is_seated=player in hand.order))
    summary = f"Hand {number}: {describe_result(result, match.names)}."
    description = f"{summary} {_describe(match, players, cells)}"
    return SheetLine(short_label(result, match.names), description, cells, number)


def _adjustment_line(match: Match, players: list[int], adjustment: Adjustment) -> SheetLine:
    zeros = (0,) * len(match.players)
    points, chips = add_scores(zeros, adjustment.points), add_scores(zeros, adjustment.chips)
    cells = []
    for player in players:
        wins, balance = points[player], chips[player]
        sign = "\N{MINUS SIGN}" if wins < 0 else "+"
        if match.has_chips or any(chips):
            figure = format_balance(balance, adjustment.rules, match.currency) if balance else ""
            cells.append(Cell(figure, sign + pluralize(abs(wins), "win") if wins else "", balance))
        else:
            cells.append(Cell(f"{sign}{abs(wins)}" if wins else ""))
    label = "Score fixed" if adjustment.after_hands else "To start"
    return SheetLine(label, f"{label}: {_describe(match, players, cells)}", cells)


def _seat_change_lines(match: Match, before: Sequence[int], after: Sequence[int]) -> list[SheetLine]:
    changes = {
        "left": [match.name(player) for player in before if player not in after],
        "joined": [match.name(player) for player in after if player not in before],
    }
    return [SheetLine(f"{join_words(names)} {verb}") for verb, names in changes.items() if names]


def _totals_line(match: Match, players: list[int]) -> SheetLine:
    cells = []
    for player in players:
        wins, balance = match.points[player], match.chips[player]
        figure = format_balance(balance, match.rules, match.currency)
        with_stake = Cell(figure, pluralize(wins, "win"), balance, is_winner=player == match.winner)
        cells.append(with_stake if match.has_chips else Cell(str(wins)))
    return SheetLine("Total", f"Total: {_describe(match, players, cells)}", cells)


def _describe(match: Match, players: list[int], cells: list[Cell]) -> str:
    scores = (" and ".join(filter(None, (cell.figure, cell.detail))) for cell in cells)
    named = zip(players, scores, strict=True)
    return ", ".join(f"{match.name(player)} {score}" for player, score in named if score)
