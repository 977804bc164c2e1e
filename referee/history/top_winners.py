"""The players who have won the most matches. This is much quicker than the full standings."""

from collections import Counter
from datetime import datetime
from weakref import WeakKeyDictionary

from referee.matches.household import Household
from referee.rules.model.base_types import Player
from referee.store import player_records, win_counts

_cache = WeakKeyDictionary[Household, tuple[object, list[tuple[str, int]]]]()
"""Each household's last counts, with the revision and the period that they are for."""


def top_winners(household: Household, since: datetime | None, limit: int) -> list[tuple[Player, int]]:
    """Returns players with their matches won, most first. Tied players are in order of name."""
    wins = Counter[Player]()
    with household.database.locked() as db:
        key = (household.database.revision(), since)
        if household not in _cache or _cache[household][0] != key:
            _cache[household] = key, win_counts.count_wins(db, since)
        for player_id, count in _cache[household][1]:
            if player := player_records.resolve(db, player_id):
                wins[player] += count
    return sorted(wins.items(), key=lambda row: (-row[1], row[0].name))[:limit]
