"""Tracks unreadable matches. SQLite cannot detect damage inside a row, so it shows only on reading."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import DecodeError

from referee.errors import NotFound, StorageFailed

_log = logging.getLogger(__name__)


class DamagedMatchError(StorageFailed):
    """A stored match cannot be decoded or replayed."""


class DamagedMatches:
    """The ids of the damaged matches found since the database was opened."""

    def __init__(self) -> None:
        self.ids: frozenset[str] = frozenset()

    @contextmanager
    def detect_damage(self, match_id: str) -> Iterator[None]:
        """Records a failure to decode or replay this match, and raises it as `DamagedMatchError`."""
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
