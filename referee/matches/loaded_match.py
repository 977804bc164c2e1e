"""A stored match with its current state."""

import dataclasses
from contextlib import suppress
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from referee.errors import DamagedMatchError, NotFound
from referee.matches.timeline import Timeline, replay_log
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Match
from referee.store import event_log, family_settings, player_records
from referee.store.database import Database
from referee.store.records import MatchHeader


class LoadedMatch(Struct, frozen=True):
    """`match` is the timeline's latest state, with the players' current names and the family's currency."""

    header: MatchHeader
    timeline: Timeline
    match: Match

    @property
    def id(self) -> str:
        return self.header.id

    @property
    def version(self) -> int:
        return self.timeline.version

    @property
    def is_real(self) -> bool:
        """Whether the match is listed, counts in the standings, and can be live."""
        return self.header.kind == "real"

    @property
    def is_practice(self) -> bool:
        """Whether the program holds the cards. It then makes every step, and there is no undo or override."""
        return self.header.kind == "practice"

    @property
    def next_match_rules(self) -> HouseRules:
        """The rules to play again with. A target that was raised to reopen this match is not passed on."""
        rules, earlier = self.match.rules, self.match.rules_before_reopening
        return dataclasses.replace(rules, target=earlier.target) if earlier else rules


def read_table(db: Connection, match_id: str) -> LoadedMatch:
    """Replays a match from its log, even if it is deleted."""
    header, _ = event_log.read_header(db, match_id)
    return build_table(db, header, replay_log(header, event_log.read_entries(db, match_id)))


def find_table(db: Connection, database: Database, match_id: str) -> LoadedMatch | None:
    """Like `read_table`, but returns None for a match that is missing or damaged."""
    with suppress(NotFound, DamagedMatchError), database.detect_damage(match_id):
        return read_table(db, match_id)
    return None


def build_table(db: Connection, header: MatchHeader, timeline: Timeline) -> LoadedMatch:
    # Bots and sample players have no record, so they keep their names.
    players = tuple(player_records.resolve(db, each.id) or each for each in timeline.match.players)
    match = replace(timeline.match, players=players, currency=family_settings.currency(db))
    return LoadedMatch(header, timeline, match)
