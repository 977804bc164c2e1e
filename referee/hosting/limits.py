"""Every limit of a host. docs/hosting.md gives the same numbers, and a test holds it to them."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from referee.errors import Busy, TooMany
from referee.rules.text_format import count

MB, MINUTE, HOUR = 1_000_000, 60, 3600

MAX_HOUSEHOLDS = 20_000
MAX_OPEN = 300
MAX_STORED_BYTES = 50 * MB
MAX_IMPORT_BYTES = 40 * MB
FREE_DISK_BYTES = 1000 * MB
"""With less than this free, nothing is started or imported, so that matches in play have room."""
MAX_CAMERAS = 3
DAYS_TO_RESTORE = 30
_MAX_REMEMBERED = 100_000


@dataclass(frozen=True)
class RateLimit:
    """`times` at once, and then one more for each share of `seconds`."""

    what: str
    times: int
    seconds: int


NEW_HOUSEHOLDS = RateLimit("tries at a new household", 20, HOUR)
WRONG_KEYS = RateLimit("wrong keys", 30, 10 * MINUTE)
VISITS = RateLimit("requests from a visitor", 300, MINUTE)
PHOTOS = RateLimit("photos", 200, HOUR)
FRAMES = RateLimit("camera frames", 600, MINUTE)
TRANSFERS = RateLimit("imports and exports", 30, HOUR)


@dataclass(frozen=True)
class ConcurrencyLimit:
    """How many may be under way at once."""

    what: str
    for_each: int
    in_all: int | None = None


REQUESTS_AT_ONCE = ConcurrencyLimit("requests", 12)
PHOTOS_AT_ONCE = ConcurrencyLimit("photos", 2)
TRANSFERS_AT_ONCE = ConcurrencyLimit("imports and exports", 1, 1)


class RateLimiter:
    def __init__(self, clock: Callable[[], datetime]) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._paid_off_at: dict[tuple[RateLimit, str], float] = {}
        self._under_way = Counter[tuple[ConcurrencyLimit, str | None]]()

    def charge(self, rate: RateLimit, who: str) -> None:
        now, share = self._clock().timestamp(), rate.seconds / rate.times
        with self._lock:
            owed = min(max(self._paid_off_at.get((rate, who), 0) - now, 0), rate.seconds) + share
            if owed > rate.seconds + share / 1000:
                wait = math.ceil(owed - rate.seconds)
                span = (
                    count(wait, "second") if wait < 2 * MINUTE else count(math.ceil(wait / MINUTE), "minute")
                )
                raise TooMany(f"That is too many {rate.what} for now. Try again in {span}.", wait)
            self._paid_off_at.pop((rate, who), None)
            self._paid_off_at[rate, who] = now + owed
            if len(self._paid_off_at) > _MAX_REMEMBERED:
                del self._paid_off_at[next(iter(self._paid_off_at))]

    @contextmanager
    def taking(self, room: ConcurrencyLimit, who: str) -> Iterator[None]:
        places = Counter[tuple[ConcurrencyLimit, str | None]]([(room, who), (room, None)])
        with self._lock:
            if self._under_way[room, who] >= room.for_each:
                raise TooMany(f"This household has too many {room.what} under way. Try again in a moment.", 1)
            if room.in_all and self._under_way[room, None] >= room.in_all:
                raise Busy(f"The referee is busy with other {room.what}. Try again in a moment.")
            self._under_way += places
        try:
            yield
        finally:
            with self._lock:
                self._under_way -= places
