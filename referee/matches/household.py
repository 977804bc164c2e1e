"""One household: a data folder, and all that can be done with it."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from zlib import crc32

from referee.matches.camera_sessions import CameraSessions
from referee.matches.match_list import MatchList
from referee.matches.phones import Phones
from referee.matches.players import Players
from referee.matches.referee import Referee
from referee.matches.rule_books import RuleBooks
from referee.store.data_folder import PHONES, version_of
from referee.store.database import Database
from referee.store.keys import Keys


def now() -> datetime:
    return datetime.now(UTC)


class Household:
    def __init__(
        self,
        folder: Path,
        key: str | None = None,
        clock: Callable[[], datetime] = now,
        *,
        id: str = "",
        most_bytes: int | None = None,
    ) -> None:
        """`key` stands in for the one that the folder holds. Among many, a household has an `id`."""
        self._key, self.clock, self.id = key, clock, id
        self._prefix = id and f"{id}."
        self.database = Database(folder, most_bytes)
        self.referee = Referee(self.database, clock)
        self.matches = MatchList(self.database, self.referee, clock)
        self.rule_books = RuleBooks(self.database)
        self.players = Players(self.database)
        self.cameras = CameraSessions(self.referee, clock)
        self._minute_begins = crc32(id.encode()) % 60
        """Each at its own second, or a host would draw every phone's table at once."""

    @cached_property
    def keys(self) -> Keys:
        """Made on first use, so that an export or an import writes no key."""
        return Keys(self.database.folder, self._key, self._prefix)

    @property
    def phones(self) -> Phones:
        return Phones(self.database, self.keys, self.clock, self._prefix)

    def revision(self) -> str:
        """Differs whenever a page would, or a phone is signed out. A match can cease to be live, so it has
        the minute too.
        """
        minute = (self.clock().timestamp() + self._minute_begins) // 60
        return f"{self.database.revision()}-{hash(version_of(self.database.folder / PHONES))}-{minute:.0f}"

    def close(self) -> None:
        self.database.close()


def id_in(credential: str) -> str:
    """The id of the household that a key or a phone's token is for. At home there is none."""
    return credential.partition(".")[0] if "." in credential else ""
