"""The time of the last export, kept in a marker file beside the database."""

import logging
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from referee.store.data_folder import DATABASE, write_whole
from referee.store.database import stamp

MARKER = f"{DATABASE}.last-export"

_log = logging.getLogger(__name__)


def read(folder: Path) -> datetime | None:
    try:
        return datetime.fromisoformat((folder / MARKER).read_text(encoding="ascii")).astimezone()
    except (OSError, ValueError):
        return None


def write(folder: Path, exported_at: datetime) -> None:
    """Never fails, since an export matters most when the disk is full or read-only."""
    try:
        write_whole(folder / MARKER, stamp(exported_at).encode())
    except OSError as error:
        _log.warning("The date of this export could not be saved in %s: %s.", folder, error.strerror)


def has_play_between(db: Connection, start: datetime | None, end: datetime) -> bool:
    """Whether a real match has a step after `start`, and no later than `end`."""
    row = db.execute(
        "SELECT 1 FROM matches JOIN entries ON match_id = id"
        " WHERE matches.kind = 'real' AND deleted_at IS NULL AND played_at > :start AND created_at <= :end"
        " AND at > :start AND at <= :end",
        {"start": stamp(start) if start else "", "end": stamp(end)},
    ).fetchone()
    return row is not None
