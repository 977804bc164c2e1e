"""How each player has done, over all real matches that are kept."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache

from referee.matches.household import Household
from referee.matches.table import Table
from referee.rules.model.base_types import Player
from referee.store import codec, match_queries, player_records
from referee.store.damaged_matches import DamagedMatchError
from referee.store.summary import MatchSummary, PlayerStats

SPANS = {"tonight": "Tonight", "month": "This month", "year": "This year", "all": "All"}
DAY_BEGINS = 6


@dataclass
class Standing:
    player: Player
    played: int = 0
    """Matches that somebody won."""
    won: int = 0
    streak: int = 0
    best_streak: int = 0
    feats: PlayerStats = field(default_factory=PlayerStats)
    chips: Counter[str] = field(default_factory=Counter)
    """For each unit that they have played for."""
    beat: Counter[Player] = field(default_factory=Counter)
    lost_to: Counter[Player] = field(default_factory=Counter)

    def head_to_head(self) -> list[tuple[Player, int, int]]:
        """For each rival, the matches that each of the two won with the other in them."""
        return [
            (rival, self.beat[rival], self.lost_to[rival])
            for rival, _ in (self.beat + self.lost_to).most_common()
        ]

    def add_feats(self, feats: PlayerStats) -> None:
        for name in feats.__struct_fields__:
            setattr(self.feats, name, getattr(self.feats, name) + getattr(feats, name))

    def add_match(self, won: bool) -> None:
        self.played += 1
        self.won += won
        self.streak = self.streak + 1 if won else 0
        self.best_streak = max(self.best_streak, self.streak)


def night_of(now: datetime) -> datetime:
    return (now - timedelta(hours=DAY_BEGINS)).replace(hour=DAY_BEGINS, minute=0, second=0, microsecond=0)


def start_of(span: str, now: datetime) -> datetime | None:
    """A night runs until the small hours, so it is the night that decides the month and the year."""
    night = night_of(now)
    return {"tonight": night, "month": night.replace(day=1), "year": night.replace(month=1, day=1)}.get(span)


def balances_with_earlier(household: Household, table: Table, since: datetime) -> dict[str, int]:
    """Each name's chips over all matches since then. Empty unless they differ from this one's, just ended."""
    match, last = table.match, household.matches.just_finished()
    if last is None or last.id != table.id:
        return {}
    unit = match.rules.stake_unit
    together = {row.player.name: row.chips[unit] for row in standings(household, since) if row.chips[unit]}
    alone = {name: chips for name, chips in zip(match.names, match.chips, strict=True) if chips}
    return {} if together == alone else dict.fromkeys(alone, 0) | together


def standings(household: Household, since: datetime | None = None) -> list[Standing]:
    """Most matches won first. `MatchList.left_out` names any match that could not be counted."""
    with household.database.locked() as db:
        summaries = match_queries.real_summaries(db, since)
        current = {member.id: player_records.current(db, member.id) for member in player_records.everyone(db)}
    table: dict[Player, Standing] = {}

    @cache
    def standing_of(stored: Player) -> Standing:
        player = current.get(stored.id) or stored
        return table.setdefault(player, Standing(player))

    for match_id, encoded in summaries:
        try:
            with household.database.unreadable.noting(match_id):
                summary = codec.decode(encoded, MatchSummary)
        except DamagedMatchError:
            continue
        rows = [standing_of(player) for player in summary.players]
        for row, feats in zip(rows, summary.feats, strict=True):
            row.add_feats(feats)
        for row, chips in zip(rows, summary.chips, strict=False):
            row.chips[summary.unit] += chips
        if summary.winner is not None:
            winner = rows[summary.winner]
            for row in rows:
                row.add_match(won=row is winner)
                if row is not winner:
                    winner.beat[row.player] += 1
                    row.lost_to[winner.player] += 1
    return sorted(table.values(), key=lambda row: (-row.won, -row.feats.hands_won, row.player.name))
