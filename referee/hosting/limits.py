"""A host's limits, and the rate limiter. A test checks the numbers against docs/hosting.md."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from cachetools import LRUCache

from referee.errors import Busy, RateLimited
from referee.rules.grammar import pluralize

MB, MINUTE, HOUR = 1_000_000, 60, 3600

MAX_HOUSEHOLDS = 20_000
MAX_OPEN_HOUSEHOLDS = 300
MAX_STORED_BYTES = 50 * MB
MAX_IMPORT_BYTES = 40 * MB
MIN_FREE_DISK_BYTES = 1000 * MB
"""With less than this free, nothing is started or imported, so that matches in play have room."""
MAX_CAMERAS = 3
MAX_CAMERAS_PER_HOUSEHOLD = 2
"""Fewer than `MAX_CAMERAS`, so that one household cannot take them all."""
DAYS_TO_RESTORE = 30
_MAX_BUCKETS = 100_000


@dataclass(frozen=True)
class RateLimit:
    """A token bucket that holds `times` tokens and refills evenly over `seconds`."""

    what: str
    times: int
    seconds: int


NEW_HOUSEHOLD_RATE = RateLimit("tries at starting a family", 20, HOUR)
WRONG_KEY_RATE = RateLimit("wrong links", 30, 10 * MINUTE)
VISITOR_RATE = RateLimit("page loads", 300, MINUTE)
PHOTO_RATE = RateLimit("photos", 200, HOUR)
FRAME_RATE = RateLimit("camera frames", 750, MINUTE)
"""A camera sends up to 300 a minute, and one that waits for its turn asks 40 times."""
TRANSFER_RATE = RateLimit("imports and exports", 30, HOUR)


@dataclass(frozen=True)
class ConcurrencyLimit:
    """How many operations of one kind may be in progress at once."""

    what: str
    max_per_household: int
    max_total: int | None = None


REQUESTS_AT_ONCE = ConcurrencyLimit("requests", 12)
UPLOADS_AT_ONCE = ConcurrencyLimit("uploads", 12)
PHOTOS_AT_ONCE = ConcurrencyLimit("photos", 2)
TRANSFERS_AT_ONCE = ConcurrencyLimit("imports and exports", 1, 1)


class RateLimiter:
    def __init__(self, clock: Callable[[], datetime]) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._bucket_full_at = LRUCache[tuple[RateLimit, str], float](_MAX_BUCKETS)
        """When each token bucket will be full again. Even a read reorders the cache, so hold `_lock`."""
        self._in_progress = Counter[tuple[ConcurrencyLimit, str | None]]()

    def charge(self, rate: RateLimit, client: str) -> None:
        """Takes one token from the client's bucket, or raises `RateLimited`."""
        now, token_seconds = self._clock().timestamp(), rate.seconds / rate.times
        with self._lock:
            full_at = self._bucket_full_at.get((rate, client), 0.0)
            # The upper bound covers a clock that was set back, and the tolerance covers rounding.
            refill_seconds = min(max(full_at - now, 0), rate.seconds) + token_seconds
            if refill_seconds > rate.seconds + token_seconds / 1000:
                wait = math.ceil(refill_seconds - rate.seconds)
                span = pluralize(wait, "second")
                if wait >= 2 * MINUTE:
                    span = pluralize(math.ceil(wait / MINUTE), "minute")
                raise RateLimited(
                    f"That's too many {rate.what} for now. Try again in {span}.", retry_after=wait
                )
            self._bucket_full_at[rate, client] = now + refill_seconds

    @contextmanager
    def hold_slot(self, limit: ConcurrencyLimit, household_id: str) -> Iterator[None]:
        """Holds one of the limit's slots during the block, or raises `RateLimited` or `Busy`."""
        slots = Counter([(limit, household_id), (limit, None)])
        with self._lock:
            if self._in_progress[limit, household_id] >= limit.max_per_household:
                raise RateLimited(
                    f"Your family has too many {limit.what} going at once. Try again in a moment.",
                    retry_after=1,
                )
            if limit.max_total and self._in_progress[limit, None] >= limit.max_total:
                raise Busy(f"Other families' {limit.what} are still going. Try again in a moment.")
            self._in_progress += slots
        try:
            yield
        finally:
            with self._lock:
                self._in_progress -= slots
