"""The households of one server: starting them, finding them by a key, and keeping a bounded number open."""

import hmac
import logging
import threading
import weakref
from _thread import LockType
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from referee.errors import Busy, Forbidden
from referee.hosting import limits
from referee.hosting.folders import Folders, name_in
from referee.matches.following import QUIET_AFTER
from referee.matches.household import Household, id_in, now
from referee.rules.refusals import Refusal
from referee.store.keys import Keys
from referee.store.names import clean_name

INVITE_VARIABLE = "TONK_REFEREE_INVITE"
RESTS_AFTER = timedelta(minutes=10)

_log = logging.getLogger(__name__)


class Host:
    def __init__(self, data: Path, invite: str = "", clock: Callable[[], datetime] = now) -> None:
        self.invite, self.clock = invite, clock
        self.folders, self.meter = Folders(data, clock), limits.Meter(clock)
        self._lock = threading.Lock()
        # A household closes when its last request lets go of it, so none is ever closed under a request.
        self._alive = weakref.WeakValueDictionary[str, Household]()
        self._opening = weakref.WeakValueDictionary[str, LockType]()
        self._recent: dict[str, Household] = {}
        self._used_at: dict[str, datetime] = {}
        """Of those that have not been backed up since."""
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
        self._used_at[household_id] = self.clock()
        return self.open(household_id)

    def open(self, household_id: str) -> Household:
        with self._lock:
            opening = self._opening.setdefault(household_id, threading.Lock())
        with opening:  # One that is slow to open holds up no other.
            household = self._alive.get(household_id)
            if household is None:
                path = self.folders.path_of(household_id)
                household = Household(
                    path, clock=self.clock, id=household_id, most_bytes=limits.MOST_STORED_BYTES
                )
                weakref.finalize(household, household.database.close)
                self._alive[household_id] = household
        with self._lock:
            self._recent.pop(household_id, None)
            self._recent[household_id] = household
            if len(self._recent) > limits.MOST_OPEN:
                del self._recent[next(iter(self._recent))]
        return household

    def name_of(self, household_id: str) -> str | None:
        path = self.folders.find(household_id)
        return name_in(path) if path else None

    def new_link(self, household_id: str) -> str:
        """Gives the new key, and puts out every phone."""
        household = self.open(household_id)
        household.keys.change()
        household.phones.remove_all()
        return household.keys.household

    def delete(self, household: Household) -> None:
        self.folders.delete(household.id, "family")
        self._let_go(household.id)

    def can_bring_back(self, key: str) -> bool:
        """Whether this is the key of a household that its own family deleted."""
        deleted = (each for each in self.folders.deleted(id_in(key)) if each.by == "family")
        return any(Keys(each.path, prefix=f"{each.id}.").role_of(key) == "player" for each in deleted)

    def admit_camera(self, household: Household, token: str) -> None:
        """Each camera costs a good share of a core, so only a few follow at once."""
        with self._lock:
            quiet = {
                each: old for each, (old, at) in self._cameras.items() if self.clock() - at > QUIET_AFTER
            }
            if household.id not in self._cameras and len(self._cameras) >= limits.MOST_CAMERAS:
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
        """Backs up and closes each household in which play has stopped."""
        for household_id, used_at in self._used_at.copy().items():
            if everyone or self.clock() - used_at > RESTS_AFTER:
                del self._used_at[household_id]
                try:
                    if self.folders.find(household_id):
                        self.open(household_id).database.back_up(self.clock().date(), refresh=True)
                except Refusal as failure:
                    _log.warning("The backup of household %s failed. %s", household_id, failure)
                self._let_go(household_id)

    def _let_go(self, household_id: str) -> None:
        with self._lock:
            self._recent.pop(household_id, None)
