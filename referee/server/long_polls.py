"""Holds a poll on the event loop, with no thread, until the app has something new to say.

With each fragment or 304, the app leaves a `PollHold`. A poll that has that ETag and sends
`Prefer: wait=SECONDS` (RFC 7240) waits for a change, and then the whole request runs through the app. So it
is authorized after the wait, and holds none of its household's request slots meanwhile.

A trip through Flask costs more than everything else here, so two kinds are skipped: a phone's next poll is
held without asking the app for a 304, and phones that wake together share one response.
"""

import asyncio
import re
import threading
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary
from wsgiref.types import WSGIEnvironment

from cachetools import TTLCache
from uvicorn._types import HTTPScope

from referee.server.buffered_response import BufferedResponse, Headers
from referee.store.change_signal import ChangeSignal
from referee.web.polling import PollHold

MAX_WAIT_SECONDS = 30
"""Under the idle timeout of a connection, and of common proxies."""
MAX_HELD_POLLS = 50
"""For one household. Further polls are answered at once, as if they had not asked to wait."""
DEBOUNCE_SECONDS = 0.05
"""Lets the tap that made a change be answered first, and merges a burst of changes into one response."""
MAX_EXPECTED_POLLS, EXPECTED_POLL_SECONDS = 4000, 5

_WAIT_PREFERENCE = re.compile(rb"(?:^|,)\s*wait\s*=\s*(\d{1,9})\b", re.IGNORECASE)
_REQUEST_FIELDS = ("PATH_INFO", "QUERY_STRING", "HTTP_COOKIE", "HTTP_AUTHORIZATION", "HTTP_X_HOUSEHOLD")


def requested_wait_seconds(scope: HTTPScope) -> int:
    """Returns how long the request may be held. It is 0 for anything but a long poll."""
    for name, value in scope["headers"] if scope["method"] == "GET" else ():
        if name == b"prefer" and (preference := _WAIT_PREFERENCE.search(value)):
            return min(int(preference[1]), MAX_WAIT_SECONDS)
    return 0


class Poll(NamedTuple):
    environ: WSGIEnvironment
    response: BufferedResponse
    run: Callable[[], Awaitable[None]]
    """Has the app fill `response`."""
    wait_for_disconnect: Callable[[], Awaitable[object]]


class _WokenPolls:
    """A household's polls that woke together. They take turns, to leave its request slots free for taps."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._fragments: dict[tuple[str, str | None], tuple[PollHold, Headers, bytes]] = {}

    async def answer(self, poll: Poll, hold: PollHold) -> None:
        response, key = poll.response, (hold.variant, poll.environ.get("HTTP_ACCEPT_ENCODING"))
        async with self._turn:
            if key in self._fragments:
                newer, headers, content = self._fragments[key]
                is_news = newer.since == hold.changes.count and newer.etag != hold.etag
                if is_news and hold.device in newer.joined_devices:
                    response.status, response.headers = 200, headers.copy()
                    response.hold = newer._replace(device=hold.device)
                    response.content.write(content)
                    return
            await poll.run()
            if response.hold and response.status == 200 and b"Set-Cookie" not in dict(response.headers):
                response.content.seek(0)
                self._fragments[key] = response.hold, response.headers.copy(), response.content.read()


class LongPolls(threading.local):
    """Its state is thread-local, because each listener has its own event loop."""

    def __init__(self) -> None:
        self._woken = WeakValueDictionary[ChangeSignal, _WokenPolls]()
        self._expected: TTLCache[int, PollHold] = TTLCache(MAX_EXPECTED_POLLS, EXPECTED_POLL_SECONDS)
        """The hold for each client's next poll, by `_poll_key`."""

    async def serve(self, poll: Poll, seconds: float) -> None:
        """Fills the response once there is news or the seconds have passed.

        Raises `ConnectionResetError` if the client leaves.
        """
        deadline, known_etag = time.monotonic() + seconds, poll.environ.get("HTTP_IF_NONE_MATCH")
        hold = self._expected.pop(_poll_key(poll.environ, known_etag), None)
        if hold is None or _is_full(hold):
            await poll.run()
            hold = poll.response.hold
        while hold and poll.response.status == 304 and not _is_full(hold):
            await _wait_for_change(poll, hold, min(deadline, hold.expires_at))
            await self._woken.setdefault(hold.changes, _WokenPolls()).answer(poll, hold)
            hold = poll.response.hold
            if time.monotonic() >= deadline:
                break
        if hold:
            self._expected[_poll_key(poll.environ, hold.etag)] = hold


def _is_full(hold: PollHold) -> bool:
    return hold.changes.listener_count >= MAX_HELD_POLLS


def _poll_key(environ: WSGIEnvironment, etag: str | None) -> int:
    return hash((etag, *map(environ.get, _REQUEST_FIELDS)))


async def _wait_for_change(poll: Poll, hold: PollHold, until: float) -> None:
    """The wait is a timeout around the wait for a disconnect. A change brings that timeout forward."""
    loop, is_waiting = asyncio.get_running_loop(), True
    timeout = asyncio.timeout(max(until - time.monotonic(), DEBOUNCE_SECONDS))

    def end_soon() -> None:
        soon = loop.time() + DEBOUNCE_SECONDS
        if is_waiting and not timeout.expired():
            timeout.reschedule(min(soon, timeout.when() or soon))

    try:
        async with timeout:
            with hold.changes.listening(partial(loop.call_soon_threadsafe, end_soon), hold.since):
                await poll.wait_for_disconnect()
    except TimeoutError:
        return
    finally:
        is_waiting = False
    raise ConnectionResetError
