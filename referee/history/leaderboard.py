"""Ranks the standings, and picks the records that they hold."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from referee.history.standings import Standing
from referee.history.tallies import WINS
from referee.rules.messages.amounts import format_in_unit
from referee.rules.messages.share_text import SharedResult, SharedRow
from referee.rules.model.currencies import DOLLARS, Currency


@dataclass(frozen=True)
class Measure:
    """Something that is counted for each player."""

    key: str
    label: str
    value: Callable[[Standing], int]
    singular: str = ""
    plural: str = ""
    unit: str | None = None
    """The stake unit, if it is an amount."""
    currency: Currency = DOLLARS

    def format(self, value: int) -> str:
        return format_in_unit(value, self.unit, self.currency, signed=True) if self.unit else f"{value:,}"

    def applies_to(self, row: Standing) -> bool:
        """An amount doesn't apply to someone who never played for it."""
        return self.unit is None or bool(row.games_by_unit[self.unit] or self.value(row))

    def figure(self, row: Standing) -> str:
        return self.format(self.value(row)) if self.applies_to(row) else "\N{EN DASH}"

    def noun(self, value: int) -> str:
        return self.singular if abs(value) == 1 else self.plural

    def describe(self, value: int) -> str:
        return f"{self.format(value)} {self.noun(value)}".strip()


GAMES = Measure("games", "Games won", lambda row: row.won, "game won", "games won")
TONKS = Measure("tonks", "Tonks", lambda row: row.stats.tonks, "tonk", "tonks")
AMOUNTS = (
    Measure("money", "Money", lambda row: row.chips["cents"], unit="cents"),
    Measure("chips", "Chips", lambda row: row.chips["chips"], "chip", "chips", unit="chips"),
)
_CAUGHT = Measure("caught", "Most caught", lambda row: row.stats.drops_caught, "time", "times")
_CATCHES = Measure("catches", "Best catcher", lambda row: row.stats.catches, "catch", "catches")
_STREAK = Measure("streak", "Longest streak", lambda row: row.best_streak, plural="wins in a row")
_NIGHT_TITLES = {WINS: "Most wins in a night", "cents": "Biggest night", "chips": "Most chips in a night"}


class Holder(NamedTuple):
    row: int
    """An index into the leaderboard's rows."""
    night: date | None = None


@dataclass(frozen=True)
class Record:
    title: str
    figure: str
    holders: list[Holder]
    """There are several in a tie."""


@dataclass(frozen=True)
class Leaderboard:
    rows: list[Standing]
    ranks: list[int | None]
    """Players who are tied in the ranked column share a rank. Those it doesn't apply to have none."""
    columns: list[Measure]
    ranked_by: Measure


def build_leaderboard(
    standings: Sequence[Standing], column_key: str | None = None, currency: Currency = DOLLARS
) -> Leaderboard:
    """Ranks by the chosen column, or else by what most of the games were played for."""
    games = sum((row.games_by_unit for row in standings), Counter[str]())
    amounts = [replace(amount, currency=currency) for amount in AMOUNTS if amount.unit in games]
    columns = [GAMES, TONKS, *amounts]
    usual = max([*amounts, GAMES], key=lambda column: games[column.unit or WINS])
    ranked_by = next((column for column in columns if column.key == column_key), usual)
    rows = sorted(standings, key=lambda row: (ranked_by.applies_to(row), ranked_by.value(row)), reverse=True)
    values = [ranked_by.value(row) for row in rows]
    ranks = [values.index(ranked_by.value(row)) + 1 if ranked_by.applies_to(row) else None for row in rows]
    return Leaderboard(rows, ranks, columns, ranked_by)


def find_records(
    rows: Sequence[Standing], columns: Sequence[Measure], *, with_nights: bool = True
) -> list[Record]:
    """One win is not a streak or a night to brag about, so those records start at two."""
    records = []
    for measure, least in ((_CAUGHT, 1), (_CATCHES, 1), (_STREAK, 2)):
        values = {Holder(index): measure.value(row) for index, row in enumerate(rows)}
        records += _best_of(values, measure.label, measure, least)
    for measure in (column for column in columns if with_nights and column is not TONKS):
        unit = measure.unit or WINS
        nights = {index: row.best_nights[unit] for index, row in enumerate(rows) if unit in row.best_nights}
        values = {Holder(index, night.date): night.total for index, night in nights.items()}
        records += _best_of(values, _NIGHT_TITLES[unit], measure, 1 if measure.unit else 2)
    return records


def summarize_leaderboard(board: Leaderboard, period_label: str) -> SharedResult:
    ranked_by = board.ranked_by
    caption = f"{period_label}, by {ranked_by.plural or ranked_by.label.lower()}"
    rows, lines = [], [f"Tonk leaderboard: {caption}"]
    for rank, row in zip(board.ranks, board.rows, strict=True):
        value, name = ranked_by.value(row), row.player.name
        others = (each for each in board.columns if each is not ranked_by and each.applies_to(row))
        detail = ", ".join(each.describe(each.value(row)) for each in others)
        rows.append(SharedRow(name, detail, ranked_by.figure(row), won=rank == 1 and value > 0))
        standing = f"{rank}. {name}: {ranked_by.describe(value)}" if rank else name
        lines.append(f"{standing} ({detail})")
    return SharedResult("Leaderboard", rows, [caption], "\n".join(lines))


def _best_of(values: dict[Holder, int], title: str, measure: Measure, least: int) -> list[Record]:
    best = max(values.values(), default=0)
    holders = [holder for holder, value in values.items() if value == best]
    return [Record(title, measure.describe(best), holders)] if best >= least else []
