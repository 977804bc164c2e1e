"""Each household's latest fragments, rendered and compressed once for all of its phones."""

import threading
from collections.abc import Callable
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from referee.matches.household import Household
from referee.web.compression import SharedBody

MAX_FRAGMENTS_PER_HOUSEHOLD = 12
"""Enough for the table, Home and the TV at each of four tables."""


class _Fragments:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.latest = LRUCache[str, tuple[str, SharedBody]](MAX_FRAGMENTS_PER_HOUSEHOLD)


_by_household = WeakKeyDictionary[Household, _Fragments]()


def get_or_render(household: Household, name: str, etag: str, render: Callable[[], str]) -> SharedBody:
    """A tap and the polls that it wakes ask at the same moment. One renders, and the others wait for it."""
    fragments = _by_household.get(household) or _by_household.setdefault(household, _Fragments())
    with fragments.lock:
        cached = fragments.latest.get(name)
        if cached is None or cached[0] != etag:
            cached = fragments.latest[name] = etag, SharedBody(render().encode(), "text/html")
        return cached[1]
