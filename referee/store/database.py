"""The one connection to the SQLite file, and its failures in words."""

import logging
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from referee.errors import Busy, StorageFailed, TooLarge
from referee.rules.refusals import Refusal
from referee.store import backups, folder, migrations
from referee.store.unreadable import Unreadable

# A rollback journal with EXTRA loses no acknowledged commit, even to a power cut. WAL can.
# On macOS only fullfsync gets a commit past the disk's own cache.
PRAGMAS = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
WAIT_SECONDS = 5.0

_log = logging.getLogger(__name__)


class Database:
    """Threads take turns on one connection, which is quicker than SQLite's own sleep-and-retry locking."""

    def __init__(self, data: Path, most_bytes: int | None = None) -> None:
        self._most_bytes, self._opening = most_bytes, secrets.token_hex(4)
        self.folder, self.path = data, data / folder.DATABASE
        self._turn = threading.RLock()
        self.unreadable = Unreadable()
        folder.prepare(data)
        with self._explained():
            if copies := backups.daily(data):
                if not self.path.exists():
                    _log.warning(
                        "There was no database, so this one is new. The last backup is %s.", copies[-1]
                    )
                elif not self.path.stat().st_size:
                    raise self._damaged("it is empty")
            folder.create_private(self.path)
            self._connection = sqlite3.connect(
                self.path, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            # A damaged byte then spoils the match that holds it, and not every query that passes its row.
            self._connection.text_factory = partial(str, encoding="utf-8", errors="replace")
            try:
                self._open()
            except BaseException:
                self._connection.close()
                raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._turn, self._explained():
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is on disk when the block ends, or none of it is.

        A nested block joins the outer transaction, which alone commits or rolls back.
        """
        with self.reading() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                connection.rollback()

    def revision(self) -> str:
        """Differs after any change, by this process or another, and costs far less than reading a match."""
        with self.reading() as connection:
            (by_others,) = connection.execute("PRAGMA data_version").fetchone()
            return f"{self._opening}-{by_others}-{connection.total_changes}"

    def back_up(self, today: date, *, refresh: bool = False) -> None:
        with self._explained():
            backups.keep_daily(self.reading, self.folder, today, refresh=refresh)

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    def _open(self) -> None:
        self._connection.executescript(PRAGMAS)
        (verdict,) = self._connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise self._damaged(verdict.splitlines()[-1])
        migrations.migrate(self._connection, self.path)
        if self._most_bytes:
            (page_size,) = self._connection.execute("PRAGMA page_size").fetchone()
            self._connection.execute(f"PRAGMA max_page_count = {self._most_bytes // page_size}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise folder.cannot_write(self.folder, error) from error
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # A fault in the program, not in the disk.
        except sqlite3.DatabaseError as error:
            raise self._failure(error) from error

    def _failure(self, error: sqlite3.DatabaseError) -> Refusal:
        match getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return Busy("Another program is using the database, so nothing was changed. Try again.")
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                return self._damaged(str(error))
            case sqlite3.SQLITE_FULL if (
                self._most_bytes and shutil.disk_usage(self.folder).free > self._most_bytes
            ):
                return TooLarge(
                    f"That was not saved: a household here holds at most {self._most_bytes / 1e6:g} MB, "
                    "and this one is full. Export it from Your data, and start another."
                )
            case sqlite3.SQLITE_FULL:
                cause = "the disk is full. Free some space"
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                cause = f"the data folder {self.folder} is read-only or has moved. Make it writable"
            case _:
                cause = f"the disk failed ({error}). Check that it has free space"
        return StorageFailed(f"That was not saved: {cause}, then try again. Earlier steps are safe.")

    def _damaged(self, detail: str) -> StorageFailed:
        copies = backups.daily(self.folder)
        way_on = (
            f"copy {copies[-1]} in its place"
            if copies
            else "start again and import an export, if you have one"
        )
        return StorageFailed(
            f"The database {self.path} is damaged ({detail}). It has not been touched. "
            f"Stop the referee, move the file aside, then {way_on}."
        )


def stamp(moment: datetime) -> str:
    """Times are stored in UTC at a fixed width, so that they sort as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
