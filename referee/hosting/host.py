"""The households of one server: creates them, finds them by key, and keeps a bounded number open."""

import hmac
import logging
import threading
import weakref
from _thread import LockType
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from cachetools import LRUCache

from referee.errors import Forbidden
from referee.hosting import limits
from referee.hosting.backup_schedule import BackupSchedule
from referee.hosting.camera_slots import CameraSlots
from referee.hosting.household_folders import HouseholdFolders, read_household_name
from referee.matches.household import Household, household_id_of, utc_now
from referee.rules.refusals import Refusal
from referee.store.access_keys import AccessKeys
from referee.store.change_signal import ChangeSignal
from referee.store.data_folder import DATABASE_FILE, file_version
from referee.store.name_validation import clean_name

INVITE_VARIABLE = "TONK_REFEREE_INVITE"

_log = logging.getLogger(__name__)


class Host:
    def __init__(self, root: Path, invite: str = "", clock: Callable[[], datetime] = utc_now) -> None:
        self.invite, self.clock = invite, clock
        self.folders, self.rate_limiter = HouseholdFolders(root, clock), limits.RateLimiter(clock)
        self._lock = threading.Lock()
        # A household closes when its last reference goes, so it is never closed during a request.
        self._open_households = weakref.WeakValueDictionary[str, Household]()
        self._open_locks = weakref.WeakValueDictionary[str, LockType]()
        self._changes = weakref.WeakValueDictionary[str, ChangeSignal]()
        """A held poll keeps only this alive, so its household can close, reopen and still wake it."""
        self._recent = LRUCache[str, Household](limits.MAX_OPEN_HOUSEHOLDS)
        """Keeps recently used households open. The cache is not thread-safe, so hold `_lock`."""
        self._schedules: dict[str, BackupSchedule] = {}
        self._camera_slots = CameraSlots(self._open_households, clock)

    def start(self, name: str, invite: str, address: str) -> Household:
        name = clean_name(name)
        self.rate_limiter.charge(limits.NEW_HOUSEHOLD_RATE, address)  # First, to limit guesses at the invite.
        if self.invite and not hmac.compare_digest(_invite_key(invite), _invite_key(self.invite)):
            raise Forbidden(
                "That isn't the invite word. Ask whoever runs this server for it.", field="invite"
            )
        return self.open(self.folders.create(name))

    def household_of(self, credential: str) -> Household | None:
        household_id = household_id_of(credential)
        # Every poll comes here, so an open household costs one system call, which shows it is still in place.
        household = self._open_households.get(household_id)
        version = file_version(household.database.path) if household else None
        if not (household and version and version.inode == household.database.inode):
            if not self.folders.find(household_id):
                self._evict(household_id)  # The operator may have deleted it.
                return None
            household = self.open(household_id)
            version = file_version(household.database.path)
        used_at = self.clock()
        with self._lock:
            self._recent[household_id] = household
            # It starts as unsaved, because the server may have crashed before the last backup.
            initial = BackupSchedule(used_at, used_at, used_at, version)
            schedule = self._schedules.setdefault(household_id, initial)
            schedule.observe(version)
            schedule.used_at = used_at
        return household

    def open(self, household_id: str) -> Household:
        with self._lock:
            open_lock = self._open_locks.setdefault(household_id, threading.Lock())
        with open_lock:  # A lock per household, so that one that is slow to open blocks no other.
            household = self._open_households.get(household_id)
            if household is None or _was_replaced(household):
                household = Household(
                    self.folders.path_of(household_id),
                    clock=self.clock,
                    id=household_id,
                    max_bytes=limits.MAX_STORED_BYTES,
                    changes=self._changes.setdefault(household_id, ChangeSignal()),
                )
                weakref.finalize(household, household.database.close)
                self._open_households[household_id] = household
        with self._lock:
            self._recent[household_id] = household
        return household

    def name_of(self, household_id: str) -> str | None:
        path = self.folders.find(household_id)
        return read_household_name(path) if path else None

    def reset_link(self, household_id: str) -> str:
        """Replaces the household's key, which signs out every phone, and returns the new key."""
        household = self.open(household_id)
        household.phones.change_link()
        return household.keys.household

    def delete(self, household: Household) -> None:
        self.folders.delete(household.id, "family")
        self._evict(household.id)
        household.changes.notify()

    def can_restore(self, key: str) -> bool:
        """Returns whether this is the key of a household that its own family deleted."""
        copy = self.folders.find_restorable(household_id_of(key))
        if copy is None or copy.by != "family":
            return False
        return AccessKeys(copy.path, prefix=f"{copy.id}.").role_of(key) == "player"

    def admit_camera(self, household: Household, token: str) -> None:
        """Gives the camera a slot, or stops it and raises `Busy`."""
        self._camera_slots.admit(household, token)

    def run_maintenance(self, *, shutdown: bool = False) -> None:
        """Backs up households whose writes have stopped and closes idle ones, or all of them at shutdown."""
        for household_id, schedule in self._schedules.copy().items():
            path = self.folders.find(household_id)
            with self._lock:
                schedule.observe(file_version(path / DATABASE_FILE) if path else None)
                is_due = schedule.is_unsaved if shutdown else schedule.is_backup_due(self.clock())
                if is_due:  # Cleared first, so that a write during the backup counts as unsaved.
                    schedule.first_unsaved_write_at = None
            if path and is_due:
                self._back_up(household_id, schedule)
            with self._lock:
                if shutdown or schedule.is_idle(self.clock()):
                    self._recent.pop(household_id, None)
                    if not schedule.is_unsaved:
                        del self._schedules[household_id]

    def _back_up(self, household_id: str, schedule: BackupSchedule) -> None:
        try:
            household = self.open(household_id)  # Held in a variable, so that it stays open.
            household.database.back_up(self.clock().date(), refresh=True)
        except Exception as error:  # Whatever the cause, the other households still need their backups.
            message = "The backup of family %s failed and will be retried. %s"
            _log.warning(message, household_id, error, exc_info=not isinstance(error, Refusal))
            with self._lock:
                schedule.first_unsaved_write_at = schedule.last_write_at = self.clock()

    def _evict(self, household_id: str) -> None:
        with self._lock:
            self._recent.pop(household_id, None)


def _invite_key(word: str) -> bytes:
    """Ignores case, because the word is passed on by speech and phones capitalize it."""
    return word.strip().casefold().encode()


def _was_replaced(household: Household) -> bool:
    """Returns whether the operator has moved the open database, or put a copy in its place."""
    version = file_version(household.database.path)
    return version is None or version.inode != household.database.inode
