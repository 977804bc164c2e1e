"""Ranks the standings, and picks the records that they hold."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from referee.history.standings import Standing
from referee.rules.grammar import pluralize
from referee.rules.messages.amounts import format_in_unit
from referee.rules.messages.share_text import SharedResult, SharedRow

UNIT_LABELS = {"cents": "Money", "chips": "Chips"}

_RECORDS: dict[str, tuple[Callable[[Standing], int], str, str]] = {
    "Most caught": (lambda row: row.stats.drops_caught, "time", "times"),
    "Best catcher": (lambda row: row.stats.catches, "catch", "catches"),
}


@dataclass(frozen=True)
class Record:
    title: str
    holders: list[int]
    """Indexes into the leaderboard's rows. There are several in a tie."""
    figure: str


@dataclass(frozen=True)
class Leaderboard:
    rows: list[Standing]
    ranks: list[int]
    """Tied players share a rank."""
    units: list[str]
    """The stake units in which anyone is up or down."""
    ranked_by: str | None
    """One of `units`, or None for games won."""
    records: list[Record]


def build_leaderboard(standings: Sequence[Standing]) -> Leaderboard:
    """Ranks by what most of the games were played for, so that nobody who lost it outranks a winner."""
    units = [unit for unit in UNIT_LABELS if any(row.chips[unit] for row in standings)]
    games = sum((row.games_by_unit for row in standings), Counter[str | None]())
    ranked_by = max([*units, None], key=games.__getitem__)

    def score(row: Standing) -> tuple[int, ...]:
        first = row.chips[ranked_by] if ranked_by else row.won
        return first, row.won, *(row.chips[unit] for unit in units), row.stats.hands_won

    rows = sorted(standings, key=score, reverse=True)
    scores = [score(row) for row in rows]
    return Leaderboard(
        rows, [scores.index(each) + 1 for each in scores], units, ranked_by, _find_records(rows)
    )


def summarize_leaderboard(board: Leaderboard, period_label: str) -> SharedResult:
    rows, lines = [], [f"Tonk leaderboard: {period_label}"]
    for rank, row in zip(board.ranks, board.rows, strict=True):
        figures: dict[str | None, str] = {None: pluralize(row.won, "game")}
        for unit in board.units:
            figures[unit] = format_in_unit(row.chips[unit], unit, signed=True)
        if "chips" in figures:
            figures["chips"] += " chip" if abs(row.chips["chips"]) == 1 else " chips"
        figure = figures.pop(board.ranked_by)
        detail = ", ".join([*figures.values(), pluralize(row.stats.tonks, "tonk")])
        rows.append(SharedRow(row.player.name, detail, figure, won=rank == 1))
        lines.append(f"{rank}. {row.player.name}: {figure} ({detail})")
    caption = f"{period_label}, by {UNIT_LABELS[board.ranked_by].lower() if board.ranked_by else 'games won'}"
    return SharedResult("Leaderboard", rows, [caption], "\n".join(lines))


def _find_records(rows: Sequence[Standing]) -> list[Record]:
    records = []
    for title, (count_of, singular, plural) in _RECORDS.items():
        if best := max(map(count_of, rows), default=0):
            holders = [index for index, row in enumerate(rows) if count_of(row) == best]
            records.append(Record(title, holders, f"{best} {singular if best == 1 else plural}"))
    return records
