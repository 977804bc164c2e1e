"""Decides when to remind a household to save a copy of its matches."""

from datetime import datetime, timedelta

from referee.matches.household import Household
from referee.store import last_export

REMIND_AFTER = timedelta(days=30)


def record_export(household: Household, started_at: datetime) -> None:
    last_export.write(household.database.folder, started_at)


def is_due(household: Household) -> bool:
    """Whether some play has gone without an export for `REMIND_AFTER`."""
    now, exported_at = household.clock(), last_export.read(household.database.folder)
    if exported_at and exported_at > now:  # The clock was wrong then, so the date proves nothing.
        exported_at = None
    with household.database.locked() as db:
        return last_export.has_play_between(db, exported_at, now - REMIND_AFTER)
