"""Holds a poll on the event loop, with no thread, until the app has something new to say.

The app answers an unchanged poll with a 304 and a `PollHold`. If the client sent `Prefer: wait=SECONDS`
(RFC 7240), that answer is withheld, and the whole request runs again after each change. So a held poll is
authorized afresh before it gets any data, and holds none of its household's request slots meanwhile.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import partial
from weakref import WeakValueDictionary

from uvicorn._types import HTTPScope

from referee.store.change_signal import ChangeSignal
from referee.web.polling import PollHold

MAX_WAIT_SECONDS = 30
"""Under the idle timeout of a connection, and of common proxies."""
MAX_HELD_POLLS = 50
"""For one household. Further polls are answered at once, as if they had not asked to wait."""
MIN_HOLD_SECONDS = 0.1

_WAIT_PREFERENCE = re.compile(rb"(?:^|,)\s*wait\s*=\s*(\d{1,9})\b", re.IGNORECASE)

_turns = WeakValueDictionary[tuple[asyncio.AbstractEventLoop, ChangeSignal], asyncio.Lock]()


def requested_wait_seconds(scope: HTTPScope) -> int:
    """Returns how long the request may be held. It is 0 for anything but a long poll."""
    for name, value in scope["headers"] if scope["method"] == "GET" else ():
        if name == b"prefer" and (preference := _WAIT_PREFERENCE.search(value)):
            return min(int(preference[1]), MAX_WAIT_SECONDS)
    return 0


async def hold_poll(
    hold: PollHold | None,
    seconds: float,
    run_again: Callable[[], Awaitable[PollHold | None]],
    wait_for_disconnect: Callable[[], Awaitable[object]],
) -> None:
    """Runs the request again after each change, until it returns no hold or the seconds have passed.

    Raises `ConnectionResetError` if the client leaves.
    """
    loop = asyncio.get_running_loop()
    deadline = loop.time() + seconds
    while hold and hold.changes.listener_count < MAX_HELD_POLLS and (left := deadline - loop.time()) > 0:
        timeout = max(min(left, hold.max_seconds), MIN_HOLD_SECONDS)
        await _wait_for_change(hold, timeout, wait_for_disconnect)
        # A household's polls all wake at once. They take turns, to leave its request slots free for taps.
        async with _turns.setdefault((loop, hold.changes), asyncio.Lock()):
            hold = await run_again()


async def _wait_for_change(
    hold: PollHold, timeout: float, wait_for_disconnect: Callable[[], Awaitable[object]]
) -> None:
    disconnect = asyncio.ensure_future(wait_for_disconnect())
    wake = partial(asyncio.get_running_loop().call_soon_threadsafe, disconnect.cancel)
    try:
        with hold.changes.listening(wake, hold.since):
            await asyncio.wait([disconnect], timeout=timeout)
        if disconnect.done() and not disconnect.cancelled():
            raise ConnectionResetError
    finally:
        disconnect.cancel()
