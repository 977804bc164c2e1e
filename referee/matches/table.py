"""A stored match as it stands."""

from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from referee.matches.timeline import Timeline
from referee.rules.model.state import Match
from referee.store import player_records
from referee.store.records import MatchHeader


class Table(Struct, frozen=True):
    """`match` has its players' present names."""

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
    def counts(self) -> bool:
        """Whether it is one of the household's own: listed, in the standings, and perhaps live."""
        return self.header.kind == "real"

    @property
    def has_own_dealer(self) -> bool:
        """Whether a program holds the cards. It then makes every step, and there is no undo or override."""
        return self.header.kind == "practice"


def table_of(db: Connection, header: MatchHeader, played: Timeline) -> Table:
    return Table(
        header, played, replace(played.match, players=player_records.as_known_now(db, played.match.players))
    )
