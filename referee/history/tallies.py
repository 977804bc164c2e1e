"""Adds up the matches of one month, or less. The inner loops run for every player of every match."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple

from msgspec import DecodeError

from referee.errors import DamagedMatchError
from referee.history.periods import night_of, night_start
from referee.rules.model.base_types import Player
from referee.store import codec, standings_queries
from referee.store.database import Database
from referee.store.summary import MatchSummary, PlayerStats

WINS = "games"
"""Stands beside the stake units wherever a total is kept for each."""


class Night(NamedTuple):
    total: int
    date: date


@dataclass(slots=True)
class Tally:
    """One player's figures, in a form that can be joined to the next month's."""

    player: Player
    stats: PlayerStats = field(default_factory=PlayerStats)
    results: bytearray = field(default_factory=bytearray)
    """For each match that had a winner, in order: 1 if they won it, or else 0."""
    beaten: list[str] = field(default_factory=list)
    """The id of each player in each match that they won, their own included."""
    units: list[str] = field(default_factory=list)
    """Each match's stake unit, or `WINS`."""
    totals: dict[str, int] = field(default_factory=dict)
    best_nights: dict[str, Night] = field(default_factory=dict)


def tally_matches(
    database: Database, packed: bytes, zone: tzinfo | None, merged: Mapping[str, Player]
) -> dict[str, Tally]:
    """Returns the tallies by player id. `merged` has the player that each merged id now counts as."""
    tallies: dict[str, Tally] = {}

    def tally_of(stored: Player) -> Tally:
        player = merged.get(stored.id, stored)
        return tallies.get(player.id) or tallies.setdefault(player.id, Tally(player))

    players: tuple[Player, ...] = ()
    for night, matches in _read_nights(database, packed, zone):
        night_totals = defaultdict[str, dict[str, int]](dict)
        for match in matches:
            if match.players != players:
                players = match.players
                seats = [tally_of(player) for player in players]
                ids = [seat.player.id for seat in seats]
            _add_match(seats, ids, match, night_totals)
        for unit, by_player in night_totals.items():
            for player_id, total in by_player.items():
                tally = tallies[player_id]
                tally.totals[unit] = tally.totals.get(unit, 0) + total
                if total > 0 and (unit not in tally.best_nights or total > tally.best_nights[unit].total):
                    tally.best_nights[unit] = Night(total, night)
    return tallies


def add_stats(total: PlayerStats, stats: PlayerStats) -> None:
    total.hands_won += stats.hands_won
    total.drops += stats.drops
    total.drops_caught += stats.drops_caught
    total.catches += stats.catches
    total.tonks += stats.tonks


def _add_match(
    seats: list[Tally], ids: list[str], match: MatchSummary, night_totals: Mapping[str, dict[str, int]]
) -> None:
    unit, winner = match.unit if match.chips else WINS, match.winner
    for seat, stats in zip(seats, match.stats, strict=True):
        add_stats(seat.stats, stats)
        seat.units.append(unit)
        if winner is not None:
            seat.results.append(0)
    if winner is not None:
        seats[winner].results[-1] = 1
        seats[winner].beaten += ids
        wins = night_totals[WINS]
        wins[ids[winner]] = wins.get(ids[winner], 0) + 1
    if match.chips:
        winnings = night_totals[unit]
        for player_id, chips in zip(ids, match.chips, strict=True):
            winnings[player_id] = winnings.get(player_id, 0) + chips


def _read_nights(
    database: Database, packed: bytes, zone: tzinfo | None
) -> Iterator[tuple[date, list[MatchSummary]]]:
    """Yields each night's readable matches, in order of play."""
    night, next_start, matches = date.min, "", list[MatchSummary]()
    for match_id, played_at, encoded in standings_queries.unpack_summaries(packed):
        if match_id in database.damaged_ids:
            continue
        try:
            match, moment = _decode(encoded), datetime.fromisoformat(played_at)
            if played_at >= next_start:
                new_night = night_of(moment, zone)
                yield night, matches
                night, matches = new_night, []
                next_start = night_start(night + timedelta(days=1), zone)
        except (DecodeError, ValueError):
            # Entering `detect_damage` for every match would cost as much as decoding it.
            with suppress(DamagedMatchError), database.detect_damage(match_id):
                raise
        else:
            matches.append(match)
    yield night, matches


def _decode(encoded: str) -> MatchSummary:
    match = codec.decode(encoded, MatchSummary)
    seats, winner = len(match.players), match.winner or 0
    if len(match.stats) != seats or len(match.chips) not in (0, seats) or not 0 <= winner < seats:
        raise ValueError("The summary's figures don't fit its players.")
    return match
