"""Each player's statistics over a period's real matches, leaving out deleted and damaged ones.

Each month's tallies are cached under a hash of its stored summaries. So a tap costs only one month's
recount, and no write has to invalidate anything, even one from another process.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import chain
from weakref import WeakKeyDictionary

from referee.history.periods import ALL_TIME, Bounds, Period, months_with_matches
from referee.history.tallies import WINS, Night, Tally, add_stats, tally_matches
from referee.matches.household import Household
from referee.rules.model.base_types import Player
from referee.store import player_records, standings_queries
from referee.store.summary import PlayerStats

MAX_CACHED_MONTHS = 1200
"""For each household. Every time zone that its phones use has its own months."""

_cache = WeakKeyDictionary[Household, dict[Bounds, tuple[object, dict[str, Tally]]]]()
"""By bounds, so that a phone shares the months of a server in the same time zone."""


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
    """Their winnings in each stake unit that they played for, paid or not."""
    games_by_unit: Counter[str] = field(default_factory=Counter)
    """How many matches they joined, finished or not, for each stake unit or for `WINS` alone."""
    best_nights: dict[str, Night] = field(default_factory=dict)
    """The first night on which they won the most, for each stake unit and for `WINS`."""
    beat: Counter[Player] = field(default_factory=Counter)
    lost_to: Counter[Player] = field(default_factory=Counter)

    def head_to_head(self) -> list[tuple[Player, int, int]]:
        """Returns (opponent, wins, losses), most first. A match that a third player won is neither."""
        games = self.beat + self.lost_to
        opponents = sorted(games, key=lambda opponent: (-games[opponent], opponent.name))
        return [(opponent, self.beat[opponent], self.lost_to[opponent]) for opponent in opponents]


def compute_standings(household: Household, period: Period = ALL_TIME) -> list[Standing]:
    """Returns the standings, most matches won first."""
    with household.database.locked() as db:
        records = player_records.list_all(db)
        merges = player_records.list_merged(db, (record.id for record in records if record.merged_into))
        months = {
            bounds: standings_queries.packed_summaries(db, *bounds)
            for bounds in map(Period.stored_bounds, reversed(months_with_matches(household, period)))
        }
    by_player = defaultdict[str, list[Tally]](list)
    for tally in _tally_months(household, months, period.zone, {record.id: into for record, into in merges}):
        by_player[tally.player.id].append(tally)
    current = {record.id: Player(record.id, record.name) for record in records}
    rows = {id: _join(current.get(id, each[-1].player), each) for id, each in by_player.items()}
    for player_id, row in rows.items():
        beaten = Counter(chain.from_iterable(tally.beaten for tally in by_player[player_id]))
        del beaten[player_id]
        for opponent_id, wins in beaten.items():
            opponent = rows[opponent_id]
            row.beat[opponent.player] = opponent.lost_to[row.player] = wins
    return sorted(rows.values(), key=lambda row: (-row.won, -row.stats.hands_won, row.player.name))


def _tally_months(
    household: Household, months: Mapping[Bounds, bytes], zone: tzinfo | None, merged: Mapping[str, Player]
) -> Iterator[Tally]:
    database, cache = household.database, _cache.setdefault(household, {})
    if len(cache) > MAX_CACHED_MONTHS:
        cache.clear()
    for month, packed in months.items():
        key = (hash(packed), merged, database.damaged_ids)
        cached = cache.get(month)
        if cached is None or cached[0] != key:
            cached = cache[month] = key, tally_matches(database, packed, zone, merged)
        yield from cached[1].values()


def _join(player: Player, tallies: Sequence[Tally]) -> Standing:
    """Joins a player's tallies, which are oldest first."""
    results = b"".join(tally.results for tally in tallies)
    streaks = list(map(len, results.split(b"\0")))
    row = Standing(player, len(results), sum(streaks), streak=streaks[-1], best_streak=max(streaks))
    row.games_by_unit.update(chain.from_iterable(tally.units for tally in tallies))
    for tally in tallies:
        add_stats(row.stats, tally.stats)
        for unit, total in tally.totals.items():
            if unit != WINS:
                row.chips[unit] += total
        for unit, night in tally.best_nights.items():
            if night.total > row.best_nights.setdefault(unit, night).total:
                row.best_nights[unit] = night
    return row
