"""The players who have won the most matches, cached because every open home screen asks each minute."""

from weakref import WeakKeyDictionary

from referee.history.periods import Period
from referee.history.standings import compute_standings
from referee.matches.household import Household
from referee.rules.model.base_types import Player

_cache = WeakKeyDictionary[Household, tuple[object, list[tuple[Player, int]]]]()
"""Each household's last winners, with what they were computed from."""


def top_winners(household: Household, period: Period, limit: int) -> list[tuple[Player, int]]:
    """Returns players with their matches won, in the leaderboard's order."""
    key = (household.database.revision(), household.database.damaged_ids, period)
    cached = _cache.get(household)
    if cached is None or cached[0] != key:
        winners = [(row.player, row.won) for row in compute_standings(household, period) if row.won]
        cached = _cache[household] = key, winners
    return cached[1][:limit]
