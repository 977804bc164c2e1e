"""A household's matches as a list: the live one, notes and deletions.

None of these changes is a step, so none touches a match's version, undo or redo.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache
from sqlite3 import Connection

from msgspec.structs import replace

from referee.rules.refusals import Invalid
from referee.store import listings, log, members
from referee.store.database import Database
from referee.store.listings import Listed
from referee.store.records import LONGEST_NOTE, Kind

PAGE_SIZE = 20
LIVE_FOR = timedelta(hours=1)


class MatchList:
    def __init__(self, database: Database, clock: Callable[[], datetime]) -> None:
        self._database, self._clock = database, clock

    def page(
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
        found, _ = self.page(limit=1, kind=kind)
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

    def current(self) -> Listed | None:
        """The match being played, or else the last, so that its final score stays up."""
        return self.live() or self.newest()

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


def _named(db: Connection, found: list[Listed]) -> list[Listed]:
    now = cache(lambda player: members.current(db, player.id) or player)
    return [
        replace(each, summary=replace(each.summary, players=tuple(map(now, each.summary.players))))
        for each in found
    ]
