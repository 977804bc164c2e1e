"""Decides when a hosted household is backed up, from when it was last used and written to."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from referee.store.data_folder import FileVersion

IDLE_AFTER = timedelta(minutes=10)
MAX_BACKUP_DELAY = timedelta(hours=1)
"""A household that never stops writing is backed up this often."""


@dataclass
class BackupSchedule:
    used_at: datetime
    last_write_at: datetime
    first_unsaved_write_at: datetime | None
    """None when the newest backup holds every write."""
    version: FileVersion | None

    @property
    def is_unsaved(self) -> bool:
        return self.first_unsaved_write_at is not None

    def observe(self, version: FileVersion | None) -> None:
        """Records the database file's version. A change is attributed to the previous request."""
        if version != self.version:
            self.version, self.last_write_at = version, self.used_at
            self.first_unsaved_write_at = self.first_unsaved_write_at or self.used_at

    def is_backup_due(self, now: datetime) -> bool:
        return self.first_unsaved_write_at is not None and (
            now - self.last_write_at > IDLE_AFTER or now - self.first_unsaved_write_at > MAX_BACKUP_DELAY
        )

    def is_idle(self, now: datetime) -> bool:
        return now - self.used_at > IDLE_AFTER
