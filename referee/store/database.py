"""The SQLite connection: locking, transactions, the size limit, and error messages for users."""

import logging
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from msgspec import DecodeError

from referee.errors import Busy, DamagedMatchError, NotFound, StorageFailed, TooLarge
from referee.rules.refusals import Refusal
from referee.store import backups, data_folder, erasure, migrations
from referee.store.change_signal import ChangeSignal

# A rollback journal with EXTRA loses no acknowledged commit, even to a power cut. WAL can.
# On macOS only fullfsync gets a commit past the disk's own cache.
PRAGMAS = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
BUSY_TIMEOUT_SECONDS = 5.0
LIMITED_TABLES = frozenset({"matches", "entries", "players", "rule_books", "withdrawn_requests"})
"""A database at its size limit takes no new rows in these. Joining and deleting still work."""

_log = logging.getLogger(__name__)


class Database:
    """One connection behind a mutex, which is faster than SQLite's own sleep-and-retry locking."""

    def __init__(
        self, folder: Path, max_bytes: int | None = None, changes: ChangeSignal | None = None
    ) -> None:
        self.changes = changes or ChangeSignal()
        """Notified after each commit of this process that changes a row."""
        self.max_bytes, self._instance_id = max_bytes, secrets.token_hex(4)
        self.folder, self.path = folder, folder / data_folder.DATABASE_FILE
        self._lock = threading.RLock()
        self._backups_lock = threading.Lock()
        """Held while writing to the backups. Always acquire it before `_lock`."""
        self.damaged_ids: frozenset[str] = frozenset()
        """The matches found to be damaged since the database was opened."""
        self.rollback_count = 0
        """How many transactions changed a row and were then rolled back, which may leave a cache wrong."""
        data_folder.prepare(folder)
        with self._translate_errors():
            if daily := backups.list_daily(folder):
                if not self.path.exists():
                    _log.warning(
                        "There was no database, so this one is new. The last backup is %s.", daily[-1]
                    )
                elif not self.path.stat().st_size:
                    raise self._damage_error("it is empty")
            data_folder.create_private(self.path)
            self.inode = self.path.stat().st_ino
            """Identifies the open file, which is no longer the one at `path` if that has been replaced."""
            self._connection = sqlite3.connect(
                self.path, timeout=BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
            )
            # An invalid byte then breaks only its own match, not every query that scans its row.
            self._connection.text_factory = partial(str, encoding="utf-8", errors="replace")
            try:
                self._check_and_migrate()
            except BaseException:
                self._connection.close()
                raise

    @contextmanager
    def locked(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._translate_errors():
            yield self._connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Runs the block as one atomic, durable transaction. A nested block joins the outer one."""
        with self.locked() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            changes_before = connection.total_changes
            try:
                with self._enforce_size_limit():
                    yield connection
                connection.execute("COMMIT")
            except BaseException:
                self.rollback_count += connection.total_changes != changes_before
                connection.rollback()
                raise
            if connection.total_changes != changes_before:
                self.changes.notify()

    @contextmanager
    def detect_damage(self, match_id: str) -> Iterator[None]:
        """Records a failure to decode or replay this match, and raises it as `DamagedMatchError`.

        SQLite cannot detect damage inside a row, so it shows only on reading.
        """
        try:
            yield
        except (Busy, NotFound, StorageFailed):
            raise  # A `ValueError` that says nothing about the match's data.
        except (DecodeError, ValueError, LookupError, AssertionError, TypeError) as error:
            if match_id not in self.damaged_ids:
                _log.warning("Game %s can't be read. The others aren't affected.", match_id)
                _log.debug("The cause:", exc_info=error)
                self.damaged_ids |= {match_id}
            raise DamagedMatchError(
                "This game's saved data can't be read. The others are safe. "
                "Your data, in Settings, says how to get it back."
            ) from error

    @contextmanager
    def scratch_copy(self) -> Iterator[sqlite3.Connection]:
        """Yields an in-memory copy of the database, for a dry run."""
        with closing(sqlite3.connect(":memory:")) as copy:
            with self.locked() as connection:
                connection.backup(copy)
            yield copy

    def free_disk_bytes(self) -> int:
        with self._translate_errors():
            return shutil.disk_usage(self.folder).free

    def erase(self, match_ids: Collection[str]) -> int:
        """Erases those of these matches that are deleted, here and in the backups. Returns how many.

        The backups go first, because one that held a match missing from the database would never rotate out.
        """
        with self._backups_lock:
            with self.transaction() as db:
                erased = erasure.deleted_ids(db).intersection(match_ids)
                if not erased:
                    return 0
                erasure.erase_from_backups(self.folder, erased)
                erasure.erase(db, erased)
            self.damaged_ids -= erased
        try:
            with self.locked() as db:
                db.execute("VACUUM")
        except (StorageFailed, Busy):
            _log.warning("%s couldn't be compacted. Its free pages will be reused.", self.path)
        return len(erased)

    def revision(self) -> str:
        """Returns a cheap ETag that changes after any write or rollback, or a write by another process."""
        with self.locked() as connection:
            (external_changes,) = connection.execute("PRAGMA data_version").fetchone()
            return f"{self._instance_id}-{external_changes}-{connection.total_changes}-{self.rollback_count}"

    def back_up(self, today: date, *, refresh: bool = False) -> None:
        with self._backups_lock, self._translate_errors():
            backups.rotate_daily(self.locked, self.folder, today, refresh=refresh)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _enforce_size_limit(self) -> Iterator[None]:
        """Checks the size only as a transaction begins, so the one that crosses the limit is stored whole."""
        if not self.max_bytes or used_bytes(self._connection) < self.max_bytes:
            yield
            return
        self._connection.set_authorizer(_deny_growth)
        try:
            yield
        finally:
            self._connection.set_authorizer(None)

    def _check_and_migrate(self) -> None:
        self._connection.executescript(PRAGMAS)
        (result,) = self._connection.execute("PRAGMA quick_check(1)").fetchone()
        if result != "ok":
            raise self._damage_error(result.splitlines()[-1])
        migrations.migrate(self._connection, self.path)

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            with data_folder.translate_os_errors(self.folder):
                yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # A bug, not a storage failure.
        except sqlite3.DatabaseError as error:
            raise self._to_refusal(error) from error

    def _to_refusal(self, error: sqlite3.DatabaseError) -> Refusal:
        match getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return Busy("Another program is using the database, so nothing was changed. Try again.")
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                return self._damage_error(str(error))
            case sqlite3.SQLITE_AUTH if self.max_bytes:
                return TooLarge(
                    f"That wasn't saved. A family can store {self.max_bytes / 1e6:g} MB here, "
                    "and yours is full. To make room, save an export from Your data, "
                    "then delete some old games and erase them in Past games."
                )
            case sqlite3.SQLITE_FULL:
                cause = "the disk is full. Free up some space"
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                cause = f"the data folder {self.folder} is read-only or has moved. Make it writable"
            case _:
                cause = f"the disk failed ({error}). Check that it has free space"
        return StorageFailed(f"That wasn't saved: {cause}, then try again. Everything before it is safe.")

    def _damage_error(self, detail: str) -> StorageFailed:
        daily = backups.list_daily(self.folder)
        hint = (
            f"copy {daily[-1]} in its place" if daily else "start again and import an export, if you have one"
        )
        return StorageFailed(
            f"The database {self.path} is damaged ({detail}). Nothing in it was changed. "
            f"Stop the app, move the file aside, then {hint}."
        )


def used_bytes(db: sqlite3.Connection) -> int:
    """Returns the size of the file, minus its free pages."""
    (size,) = db.execute(
        "SELECT (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    ).fetchone()
    return int(size)


def _deny_growth(action: int, table: str | None, column: str | None, *_: str | None) -> int:
    """A SQLite authorizer that denies the writes that would grow a full database."""
    adds_row = action == sqlite3.SQLITE_INSERT and table in LIMITED_TABLES
    sets_note = (action, table, column) == (sqlite3.SQLITE_UPDATE, "matches", "note")
    return sqlite3.SQLITE_DENY if adds_row or sets_note else sqlite3.SQLITE_OK


def format_time(moment: datetime) -> str:
    """Formats a time in UTC at a fixed width, so that stored times sort as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
