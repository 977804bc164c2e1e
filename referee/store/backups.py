"""Backups of the database: one a day, and one before each migration.

A backup is replaced or removed only when a newer one contains all of its matches and log entries.
"""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from datetime import date
from pathlib import Path

from referee.store.data_folder import BACKUPS_DIR, temporary_file

MAX_DAILY_BACKUPS = 7

ConnectionSource = Callable[[], AbstractContextManager[sqlite3.Connection]]
"""Locks and yields the database connection. Only copying holds the lock, so comparisons block no request."""

_IS_ANYTHING_MISSING = """
    SELECT EXISTS (SELECT 1 FROM old.matches WHERE id NOT IN (SELECT id FROM main.matches))
    OR EXISTS (
        SELECT 1 FROM old.entries AS was LEFT JOIN main.entries AS now USING (match_id, version)
        WHERE (now.kind, now.at, now.moves, now.facts) IS NOT (was.kind, was.at, was.moves, was.facts)
    )"""

_log = logging.getLogger(__name__)


def create(source: ConnectionSource, folder: Path, name: str) -> Path:
    """Writes a backup atomically and returns its path."""
    (folder / BACKUPS_DIR).mkdir(mode=0o700, exist_ok=True)
    temporary = folder / BACKUPS_DIR / f"{name}.part"
    temporary.unlink(missing_ok=True)  # A crash may have left one that SQLite cannot open.
    with temporary_file(temporary):
        with closing(sqlite3.connect(temporary)) as target, source() as connection:
            target.execute("PRAGMA fullfsync = ON")
            connection.backup(target)
        return temporary.replace(_choose_path(temporary))


def rotate_daily(source: ConnectionSource, folder: Path, today: date, *, refresh: bool) -> None:
    """Creates today's backup if there is none or `refresh` is set, then removes the oldest ones."""
    name = f"daily-{today.isoformat()}"
    if not refresh and _list_backups(folder, name):
        return
    with source() as connection:
        if not connection.execute("SELECT 1 FROM matches").fetchone():
            return
    newest = create(source, folder, name)
    for old in list_daily(folder)[:-MAX_DAILY_BACKUPS]:
        if old != newest and _contains_all(newest, old):
            old.unlink()


def list_daily(folder: Path) -> list[Path]:
    """Returns the daily backups, oldest first."""
    return _list_backups(folder, "daily-")


def _list_backups(folder: Path, prefix: str) -> list[Path]:
    def natural_order(path: Path) -> list[str]:
        return [part.zfill(9) for part in path.stem.split("-")]

    return sorted((folder / BACKUPS_DIR).glob(f"{prefix}*.sqlite3"), key=natural_order)


def _choose_path(temporary: Path) -> Path:
    """Returns the last of `name`, `name-2`, ... if it is safe to overwrite, or else the next in line."""
    last, number = temporary.with_suffix(".sqlite3"), 1
    while (next_path := temporary.with_name(f"{temporary.stem}-{number + 1}.sqlite3")).exists():
        last, number = next_path, number + 1
    if not last.exists() or _contains_all(temporary, last):
        return last
    _log.warning("The backup %s has games or moves that the database doesn't, so it was kept.", last)
    return next_path


def _contains_all(new: Path, old: Path) -> bool:
    try:
        with closing(sqlite3.connect(new)) as connection:
            connection.execute("ATTACH ? AS old", (str(old),))
            return not connection.execute(_IS_ANYTHING_MISSING).fetchone()[0]
    except sqlite3.DatabaseError:
        return False  # Keep a backup that cannot be compared.
