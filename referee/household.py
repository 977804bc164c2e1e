"""What a family keeps around its matches: the list, the live one, notes, deletions and players.

None of these changes is a step, so none touches a match's version, undo or redo.
"""

from datetime import timedelta
from functools import cache
from sqlite3 import Connection

from msgspec.structs import replace

from referee.errors import Forbidden
from referee.names import clean_name
from referee.rules.refusals import Invalid
from referee.service import Referee, Request
from referee.store import listings, log, members
from referee.store.listings import Listed
from referee.store.records import LONGEST_NOTE, Kind, Member

PAGE_SIZE = 20
LIVE_FOR = timedelta(hours=1)


class Household:
    def __init__(self, referee: Referee) -> None:
        self._referee, self._database, self._clock = referee, referee.database, referee.clock

    def matches(
        self, after: str | None = None, limit: int = PAGE_SIZE, kind: Kind = "real"
    ) -> tuple[list[Listed], str | None]:
        """A page of matches, newest first, and the cursor of the next page."""
        with self._database.reading() as db:
            if after and not log.exists(db, after):
                raise Invalid("after", "is not a cursor that this list gave.")
            before = (log.header(db, after)[0].created_at, after) if after else None
            found = listings.newest(db, kind, limit + 1, before)
            return _named(db, found[:limit]), found[limit - 1].id if len(found) > limit else None

    def newest(self, kind: Kind = "real") -> Listed | None:
        found, _ = self.matches(limit=1, kind=kind)
        return found[0] if found else None

    def live_id(self) -> str | None:
        """The real, unfinished match with the latest step in the past hour."""
        now = self._clock()
        with self._database.reading() as db:
            return listings.latest_in_play(db, "real", now - LIVE_FOR, now + LIVE_FOR)

    def live(self) -> Listed | None:
        with self._database.reading() as db:
            live_id = self.live_id()
            return _named(db, listings.one(db, live_id))[0] if live_id else None

    def rematch(self, match_id: str, request: Request) -> str:
        """The same seats and rules again. Two phones that both ask for it get the same match."""
        with self._database.reading():
            old, live = self._referee.table(match_id), self.live()
            match, kind = old.match, old.header.kind
            if kind == "practice":
                raise Forbidden("A practice match is started from the practice page.")
            seated = tuple(match.players[player] for player in match.order)
            ended_at = old.timeline.last.at if old.timeline.last else old.header.created_at
            if (
                live
                and live.id != match_id
                and live.created_at >= ended_at
                and live.summary.players == seated
            ):
                return live.id
            players = seated if kind == "real" else match.seated_names
            table, _ = self._referee.start(
                players, match.rules, match.order.index(match.dealer), request, kind
            )
            return table.id

    def deleted(self) -> list[Listed]:
        with self._database.reading() as db:
            return _named(db, listings.deleted(db))

    def set_deleted(self, match_id: str, deleted: bool) -> None:
        with self._database.writing() as db:
            log.set_deleted(db, log.header(db, match_id)[0].id, self._clock() if deleted else None)

    def set_note(self, match_id: str, note: str) -> None:
        note = note.replace("\r\n", "\n").strip()
        if len(note) > LONGEST_NOTE:
            raise Invalid("note", f"a note is at most {LONGEST_NOTE} characters, and this has {len(note)}.")
        with self._database.writing() as db:
            log.set_note(db, log.header(db, match_id)[0].id, note)

    def players(self) -> list[Member]:
        with self._database.reading() as db:
            return members.everyone(db)

    def rename(self, member_id: str, name: str) -> None:
        with self._database.writing() as db:
            members.rename(db, member_id, clean_name(name))

    def merge(self, member_id: str, into_id: str) -> None:
        with self._database.writing() as db:
            members.merge(db, member_id, into_id)

    def unmerge(self, member_id: str) -> None:
        with self._database.writing() as db:
            members.unmerge(db, member_id)


def _named(db: Connection, found: list[Listed]) -> list[Listed]:
    now = cache(lambda player: members.current(db, player.id) or player)
    return [
        replace(each, summary=replace(each.summary, players=tuple(map(now, each.summary.players))))
        for each in found
    ]
