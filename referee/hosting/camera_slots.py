"""Limits how many cameras follow games at once, because each one takes much of a core."""

import threading
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple

from referee.errors import Busy
from referee.hosting import limits
from referee.matches.camera_sessions import QUIET_TIMEOUT, too_many_cameras
from referee.matches.household import Household


class _Slot(NamedTuple):
    household_id: str
    used_at: datetime


class CameraSlots:
    def __init__(self, open_households: Mapping[str, Household], clock: Callable[[], datetime]) -> None:
        self._households, self._clock, self._lock = open_households, clock, threading.Lock()
        self._by_token: dict[str, _Slot] = {}

    def admit(self, household: Household, token: str) -> None:
        """Gives the camera a slot, or stops it and raises `Busy`."""
        with self._lock:
            if token not in self._by_token:
                try:
                    self._make_room(household.id)
                except Busy:
                    household.cameras.stop(token)
                    raise
            self._by_token[token] = _Slot(household.id, self._clock())

    def _make_room(self, household_id: str) -> None:
        """Forgets the cameras that have stopped, and at a limit stops one that has gone quiet."""
        slots = self._by_token
        for token, slot in list(slots.items()):
            owner = self._households.get(slot.household_id)
            if not (owner and owner.cameras.is_active(token)):
                del slots[token]
        own = [token for token, slot in slots.items() if slot.household_id == household_id]
        if len(own) >= limits.MAX_CAMERAS_PER_HOUSEHOLD:
            rivals, refusal = own, too_many_cameras(limits.MAX_CAMERAS_PER_HOUSEHOLD)
        elif len(slots) >= limits.MAX_CAMERAS:
            rivals = list(slots)
            refusal = Busy("Too many cameras are in use right now. Tap in the moves until this one starts.")
        else:
            return
        quietest = min(rivals, key=lambda token: slots[token].used_at)
        if self._clock() - slots[quietest].used_at <= QUIET_TIMEOUT:
            raise refusal
        if owner := self._households.get(slots.pop(quietest).household_id):
            owner.cameras.stop(quietest)
