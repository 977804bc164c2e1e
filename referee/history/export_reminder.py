"""Decides when to remind a household to save a copy of its matches."""

import logging
from datetime import datetime, timedelta

from referee.matches.household import Household
from referee.store import data_folder, match_queries
from referee.store.database import format_time

REMIND_AFTER = timedelta(days=30)
LAST_EXPORT_FILE = f"{data_folder.DATABASE_FILE}.last-export"

_log = logging.getLogger(__name__)


def record_export(household: Household, started_at: datetime) -> None:
    """Saves the time. Never raises, because an export matters most when the disk is full or read-only."""
    folder = household.database.folder
    try:
        data_folder.write_atomically(folder / LAST_EXPORT_FILE, format_time(started_at).encode())
    except OSError as error:
        _log.warning("The date of this export couldn't be saved in %s: %s.", folder, error.strerror)


def is_due(household: Household) -> bool:
    """Returns whether any play has gone without an export for `REMIND_AFTER`."""
    now, path = household.clock(), household.database.folder / LAST_EXPORT_FILE
    try:
        exported_at = datetime.fromisoformat(path.read_text(encoding="ascii")).astimezone()
    except (OSError, ValueError):
        exported_at = None
    if exported_at and exported_at > now:  # The clock was wrong then, so the date proves nothing.
        exported_at = None
    with household.database.locked() as db:
        return match_queries.has_play_between(db, exported_at, now - REMIND_AFTER)
