"""Copies of the database: one a day, and one before each migration."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from referee.store.folder import BACKUPS, create_private

DAYS_KEPT = 7


def copy(connection: sqlite3.Connection, folder: Path, name: str) -> None:
    """The copy gets its name only once it is whole."""
    (folder / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    draft = folder / BACKUPS / f"{name}.part"
    draft.unlink(missing_ok=True)
    try:
        create_private(draft)
        with closing(sqlite3.connect(draft)) as target:
            connection.backup(target)
        draft.replace(draft.with_suffix(".sqlite3"))
    finally:
        draft.unlink(missing_ok=True)


def keep_daily(connection: sqlite3.Connection, folder: Path, today: date, *, refresh: bool) -> None:
    """Makes today's copy if there is none, or again with `refresh`, and lets the oldest go."""
    name = f"daily-{today.isoformat()}"
    is_due = refresh or name not in {path.stem for path in daily(folder)}
    # An empty database must not push out the copies that it may need to be restored from.
    if is_due and connection.execute("SELECT 1 FROM matches").fetchone():
        copy(connection, folder, name)
        for old in daily(folder)[:-DAYS_KEPT]:
            old.unlink()


def daily(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted((folder / BACKUPS).glob("daily-*.sqlite3"))
