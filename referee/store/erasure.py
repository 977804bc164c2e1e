"""Permanent removal of deleted matches, from a database and from its backups."""

import logging
import shutil
import sqlite3
from collections.abc import Set
from contextlib import closing
from pathlib import Path

from referee.store.data_folder import BACKUPS_DIR, temporary_file

_log = logging.getLogger(__name__)


def deleted_ids(db: sqlite3.Connection) -> set[str]:
    return {match_id for (match_id,) in db.execute("SELECT id FROM matches WHERE deleted_at IS NOT NULL")}


def erase(db: sqlite3.Connection, match_ids: Set[str]) -> None:
    db.execute("PRAGMA secure_delete = ON")  # Overwrites the rows, which would otherwise stay in free pages.
    for table, column in (("appearances", "match_id"), ("entries", "match_id"), ("matches", "id")):
        db.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(match_id,) for match_id in match_ids])


def erase_from_backups(folder: Path, match_ids: Set[str]) -> None:
    """Erases the matches from a copy of each backup and swaps it in, so that a crash leaves it intact."""
    for backup in sorted((folder / BACKUPS_DIR).glob("*.sqlite3")):
        if not _contains_any(backup, match_ids):
            continue
        with temporary_file(backup.with_name("erasing.part")) as temporary:
            shutil.copyfile(backup, temporary)
            with closing(sqlite3.connect(temporary)) as db:
                db.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
                )
                erase(db, match_ids)
                db.commit()
            temporary.replace(backup)


def _contains_any(backup: Path, match_ids: Set[str]) -> bool:
    """Returns False for a damaged backup, so that it is left alone and cannot block an erasure."""
    try:
        with closing(sqlite3.connect(backup)) as db:
            if not any(match_id in match_ids for (match_id,) in db.execute("SELECT id FROM matches")):
                return False
            if db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                return True
    except sqlite3.DatabaseError:
        pass
    _log.warning("The backup %s is damaged, so nothing was erased from it.", backup)
    return False
