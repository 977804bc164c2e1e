"""Each player's statistics over all real matches that are not deleted."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache

from referee.errors import DamagedMatchError
from referee.matches.household import Household
from referee.matches.loaded_match import LoadedMatch
from referee.rules.model.base_types import Player
from referee.store import codec, match_queries, player_records
from referee.store.summary import MatchSummary, PlayerStats

PERIODS = {"tonight": "Tonight", "month": "This month", "year": "This year", "all": "All time"}
DAY_START_HOUR = 6


@dataclass
class Standing:
    player: Player
    played: int = 0
    """The number of their matches that ended with a winner."""
    won: int = 0
    streak: int = 0
    best_streak: int = 0
    stats: PlayerStats = field(default_factory=PlayerStats)
    chips: Counter[str] = field(default_factory=Counter)
    """Their balance in each stake unit."""
    games_by_unit: Counter[str | None] = field(default_factory=Counter)
    """How many matches they joined, finished or not, for each stake unit. None stands for no stake."""
    beat: Counter[Player] = field(default_factory=Counter)
    lost_to: Counter[Player] = field(default_factory=Counter)

    def head_to_head(self) -> list[tuple[Player, int, int]]:
        """Returns (opponent, wins, losses) for each opponent, most played first."""
        opponents = (self.beat + self.lost_to).most_common()
        return [(opponent, self.beat[opponent], self.lost_to[opponent]) for opponent, _ in opponents]

    def add_stats(self, stats: PlayerStats) -> None:
        for name in stats.__struct_fields__:
            setattr(self.stats, name, getattr(self.stats, name) + getattr(stats, name))

    def add_match(self, won: bool) -> None:
        self.played += 1
        self.won += won
        self.streak = self.streak + 1 if won else 0
        self.best_streak = max(self.best_streak, self.streak)


def period_start(period: str, now: datetime) -> datetime | None:
    """Returns when a period began, or None for all time. Play after midnight counts as the day before."""
    day = now - timedelta(hours=DAY_START_HOUR)
    night = day.replace(hour=DAY_START_HOUR, minute=0, second=0, microsecond=0)
    starts = {"tonight": night, "month": night.replace(day=1), "year": night.replace(month=1, day=1)}
    return starts.get(period)


def combined_balances(household: Household, table: LoadedMatch, now: datetime) -> dict[str, int]:
    """Returns tonight's chips by name, if this match just ended and its own balances are different."""
    match = table.match
    last = household.matches.just_finished() if match.over and match.has_chips else None
    if last is None or last.id != table.id:
        return {}
    unit, tonight = match.rules.stake_unit, compute_standings(household, period_start("tonight", now))
    combined = {row.player.name: row.chips[unit] for row in tonight if row.chips[unit]}
    this_match = {name: chips for name, chips in zip(match.names, match.chips, strict=True) if chips}
    return {} if combined == this_match else dict.fromkeys(this_match, 0) | combined


def compute_standings(household: Household, since: datetime | None = None) -> list[Standing]:
    """Returns the standings, most matches won first. Damaged matches are skipped."""
    with household.database.locked() as db:
        summaries = match_queries.real_summaries(db, since)
        current = {record.id: player_records.resolve(db, record.id) for record in player_records.list_all(db)}
    by_player: dict[Player, Standing] = {}

    @cache
    def standing_of(stored: Player) -> Standing:
        player = current.get(stored.id) or stored
        return by_player.setdefault(player, Standing(player))

    for match_id, encoded in summaries:
        try:
            with household.database.detect_damage(match_id):
                summary = codec.decode(encoded, MatchSummary)
        except DamagedMatchError:
            continue
        rows = [standing_of(player) for player in summary.players]
        for row, stats in zip(rows, summary.stats, strict=True):
            row.add_stats(stats)
            row.games_by_unit[summary.unit if summary.chips else None] += 1
        for row, chips in zip(rows, summary.chips, strict=False):
            row.chips[summary.unit] += chips
        if summary.winner is not None:
            winner = rows[summary.winner]
            for row in rows:
                row.add_match(won=row is winner)
                if row is not winner:
                    winner.beat[row.player] += 1
                    row.lost_to[winner.player] += 1
    return sorted(by_player.values(), key=lambda row: (-row.won, -row.stats.hands_won, row.player.name))
