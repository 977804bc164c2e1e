"""Matches that cannot be read back. SQLite cannot see damage inside a row, so they are found by trying."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import DecodeError

from referee.errors import NotFound, StorageFailed

_log = logging.getLogger(__name__)


class DamagedMatchError(StorageFailed):
    pass


class DamagedMatches:
    """Those found since the database was opened."""

    def __init__(self) -> None:
        self.ids: frozenset[str] = frozenset()

    @contextmanager
    def noting(self, match_id: str) -> Iterator[None]:
        """Around the decoding or the replay of one stored match."""
        try:
            yield
        except (NotFound, StorageFailed):
            raise
        except (DecodeError, ValueError, LookupError, AssertionError, TypeError) as error:
            if match_id not in self.ids:
                _log.warning("Match %s cannot be read. The others are not affected.", match_id)
                _log.debug("The cause:", exc_info=error)
                self.ids |= {match_id}
            raise DamagedMatchError(
                "This match is damaged and cannot be read. The others are safe. "
                "Your data, in the menu, says how to get it back."
            ) from error
