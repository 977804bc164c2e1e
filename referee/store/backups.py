"""Copies of the database: one a day, and one before each migration.

A copy is replaced, or let go, only for one that holds every match and step of it.
"""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from datetime import date
from pathlib import Path

from referee.store.data_folder import BACKUPS, create_private

COPIES_KEPT = 7

Source = Callable[[], AbstractContextManager[sqlite3.Connection]]
"""Lends the database's connection. It is held for the copying alone, so that comparing holds up no tap."""

_ANYTHING_LACKING = """
    SELECT EXISTS (SELECT 1 FROM old.matches WHERE id NOT IN (SELECT id FROM main.matches))
    OR EXISTS (
        SELECT 1 FROM old.entries AS was LEFT JOIN main.entries AS now USING (match_id, version)
        WHERE (now.kind, now.at, now.moves, now.facts) IS NOT (was.kind, was.at, was.moves, was.facts)
    )"""

_log = logging.getLogger(__name__)


def copy(source: Source, folder: Path, name: str) -> Path:
    """The copy gets its name only once it is whole. Where the name must stay, `name-2` is next."""
    (folder / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    draft = folder / BACKUPS / f"{name}.part"
    draft.unlink(missing_ok=True)
    try:
        create_private(draft)
        with closing(sqlite3.connect(draft)) as target, source() as connection:
            target.execute("PRAGMA fullfsync = ON")
            connection.backup(target)
        return draft.replace(_place_for(draft))
    finally:
        draft.unlink(missing_ok=True)


def keep_daily(source: Source, folder: Path, today: date, *, refresh: bool) -> None:
    """Makes today's copy if there is none, or again with `refresh`, and lets the oldest go."""
    name = f"daily-{today.isoformat()}"
    if not refresh and _copies(folder / BACKUPS, name):
        return
    with source() as connection:
        if not connection.execute("SELECT 1 FROM matches").fetchone():
            return
    newest = copy(source, folder, name)
    for old in daily(folder)[:-COPIES_KEPT]:
        if old != newest and _holds_all(newest, old):
            old.unlink()


def daily(folder: Path) -> list[Path]:
    """Oldest first."""
    return _copies(folder / BACKUPS, "daily-")


def _copies(backups: Path, name: str) -> list[Path]:
    def age(path: Path) -> list[str]:
        return [part.zfill(9) for part in path.stem.split("-")]

    return sorted(backups.glob(f"{name}*.sqlite3"), key=age)


def _place_for(draft: Path) -> Path:
    place, number = draft.with_suffix(".sqlite3"), 1
    while (following := draft.with_name(f"{draft.stem}-{number + 1}.sqlite3")).exists():
        place, number = following, number + 1
    if not place.exists() or _holds_all(draft, place):
        return place
    _log.warning("The backup %s holds matches or steps that the database lacks, so it is kept.", place)
    return following


def _holds_all(new: Path, old: Path) -> bool:
    try:
        with closing(sqlite3.connect(new)) as connection:
            connection.execute("ATTACH ? AS old", (str(old),))
            return not connection.execute(_ANYTHING_LACKING).fetchone()[0]
    except sqlite3.DatabaseError:
        return False  # What cannot be compared is not thrown away.
