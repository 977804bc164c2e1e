"""The households of one server: starting them, finding them by a key, and keeping a bounded number open."""

import hmac
import logging
import threading
import weakref
from _thread import LockType
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from referee.errors import Busy, Forbidden
from referee.hosting import limits
from referee.hosting.backup_schedule import BackupSchedule
from referee.hosting.household_folders import HouseholdFolders, name_in
from referee.matches.camera_sessions import QUIET_AFTER
from referee.matches.household import Household, id_in, now
from referee.rules.refusals import Refusal
from referee.store.data_folder import DATABASE, version_of
from referee.store.keys import Keys
from referee.store.names import clean_name

INVITE_VARIABLE = "TONK_REFEREE_INVITE"

_log = logging.getLogger(__name__)


class Host:
    def __init__(self, data: Path, invite: str = "", clock: Callable[[], datetime] = now) -> None:
        self.invite, self.clock = invite, clock
        self.folders, self.meter = HouseholdFolders(data, clock), limits.RateLimiter(clock)
        self._lock = threading.Lock()
        # A household closes when its last request lets go of it, so none is ever closed under a request.
        self._alive = weakref.WeakValueDictionary[str, Household]()
        self._opening = weakref.WeakValueDictionary[str, LockType]()
        self._recent: dict[str, Household] = {}
        self._inodes = weakref.WeakKeyDictionary[Household, int | None]()
        """Of the database file that each one has open."""
        self._activity: dict[str, BackupSchedule] = {}
        self._cameras: dict[str, tuple[str, datetime]] = {}

    def start(self, name: str, invite: str, address: str) -> Household:
        name = clean_name(name)
        self.meter.charge(
            limits.NEW_HOUSEHOLDS, address
        )  # Before the invite is tried, since that could be guessed.
        if self.invite and not hmac.compare_digest(invite.strip().encode(), self.invite.encode()):
            raise Forbidden(
                "That is not the invitation word. Ask whoever runs this server for it.", field="invite"
            )
        return self.open(self.folders.create(name))

    def household_of(self, credential: str) -> Household | None:
        household_id = id_in(credential)
        if not self.folders.find(household_id):
            self._let_go(household_id)  # The operator may have deleted it.
            return None
        household = self.open(household_id)
        version, used_at = version_of(household.database.path), self.clock()
        with self._lock:
            # It counts as unsaved at first, since a crash may have come before its last backup.
            activity = self._activity.setdefault(
                household_id, BackupSchedule(used_at, used_at, used_at, version)
            )
            activity.observe(version)
            activity.used_at = used_at
        return household

    def open(self, household_id: str) -> Household:
        with self._lock:
            opening = self._opening.setdefault(household_id, threading.Lock())
        with opening:  # One that is slow to open holds up no other.
            household = self._alive.get(household_id)
            # The operator may have put a copy in the place of the file that is open.
            if household is None or self._inodes[household] != _inode(household):
                path = self.folders.path_of(household_id)
                household = Household(
                    path, clock=self.clock, id=household_id, most_bytes=limits.MAX_STORED_BYTES
                )
                weakref.finalize(household, household.database.close)
                self._inodes[household] = _inode(household)
                self._alive[household_id] = household
        with self._lock:
            self._recent.pop(household_id, None)
            self._recent[household_id] = household
            if len(self._recent) > limits.MAX_OPEN:
                del self._recent[next(iter(self._recent))]
        return household

    def name_of(self, household_id: str) -> str | None:
        path = self.folders.find(household_id)
        return name_in(path) if path else None

    def new_link(self, household_id: str) -> str:
        """Gives the new key, and puts out every phone."""
        household = self.open(household_id)
        household.phones.change_link()
        return household.keys.household

    def delete(self, household: Household) -> None:
        self.folders.delete(household.id, "family")
        self._let_go(household.id)

    def can_bring_back(self, key: str) -> bool:
        """Whether this is the key of a household that its own family deleted."""
        copy = self.folders.restorable(id_in(key))
        if copy is None or copy.by != "family":
            return False
        return Keys(copy.path, prefix=f"{copy.id}.").role_of(key) == "player"

    def admit_camera(self, household: Household, token: str) -> None:
        """Each camera costs a good share of a core, so only a few follow at once."""
        with self._lock:
            quiet = {
                each: old for each, (old, at) in self._cameras.items() if self.clock() - at > QUIET_AFTER
            }
            if household.id not in self._cameras and len(self._cameras) >= limits.MAX_CAMERAS:
                if not quiet:
                    household.cameras.stop(token)
                    raise Busy(
                        "This server's cameras are all in use. Go on by taps: this one starts when it can."
                    )
                other, its_token = quiet.popitem()
                del self._cameras[other]
                if evicted := self._alive.get(other):
                    evicted.cameras.stop(its_token)
            self._cameras[household.id] = (token, self.clock())

    def rest(self, *, everyone: bool = False) -> None:
        """Backs up each household whose writes have stopped, and closes each that nobody is using."""
        for household_id, activity in self._activity.copy().items():
            path = self.folders.find(household_id)
            with self._lock:
                activity.observe(version_of(path / DATABASE) if path else None)
                is_due = activity.is_unsaved if everyone else activity.is_backup_due(self.clock())
                if is_due:  # Cleared first, so that a write during the backup counts as unsaved.
                    activity.first_unsaved_write_at = None
            if path and is_due:
                self._back_up(household_id, activity)
            with self._lock:
                if everyone or activity.is_idle(self.clock()):
                    self._recent.pop(household_id, None)
                    if not activity.is_unsaved:
                        del self._activity[household_id]

    def _back_up(self, household_id: str, activity: BackupSchedule) -> None:
        try:
            self.open(household_id).database.back_up(self.clock().date(), refresh=True)
        except Refusal as failure:
            _log.warning("The backup of household %s failed, and will be retried. %s", household_id, failure)
            with self._lock:
                activity.first_unsaved_write_at = activity.last_write_at = self.clock()

    def _let_go(self, household_id: str) -> None:
        with self._lock:
            self._recent.pop(household_id, None)


def _inode(household: Household) -> int | None:
    version = version_of(household.database.path)
    return version.inode if version else None
