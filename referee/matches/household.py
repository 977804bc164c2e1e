"""One household: a data folder, and all that can be done with it."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from referee.matches.following import Cameras
from referee.matches.match_list import MatchList
from referee.matches.phones import Phones
from referee.matches.players import Players
from referee.matches.referee import Referee
from referee.store.database import Database
from referee.store.keys import Keys


def _now() -> datetime:
    return datetime.now(UTC)


class Household:
    def __init__(self, folder: Path, key: str | None = None, clock: Callable[[], datetime] = _now) -> None:
        """`key` stands in for the one that the folder holds."""
        self._key, self.clock = key, clock
        self.database = Database(folder)
        self.referee = Referee(self.database, clock)
        self.matches = MatchList(self.database, self.referee, clock)
        self.players = Players(self.database)
        self.phones = Phones(self.database, clock)
        self.cameras = Cameras(self.referee, clock)

    @cached_property
    def keys(self) -> Keys:
        """Made on first use, so that an export or an import writes no key."""
        return Keys(self.database.folder, self._key)

    def close(self) -> None:
        self.database.close()
