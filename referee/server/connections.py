"""An idle timeout, a connection limit and a header size limit for uvicorn.

uvicorn itself never closes a connection that stalls in mid-request, and past its `limit_concurrency` it
keeps the idle connections and refuses the working ones.
"""

import asyncio
from collections import OrderedDict
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from referee.server.long_polls import requested_wait_seconds

IDLE_SECONDS = 60
MAX_HEADER_BYTES = 64 * 1024
READ_BYTES = 32 * 1024
"""asyncio would read 256 KB from every connection before the app could refuse any of them."""


class ConnectionLimiter:
    """One listener's open connections. At the limit, the least recently active makes room for a new one."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.by_activity = OrderedDict["LimitedConnection", None]()
        self.read_buffer = memoryview(bytearray(READ_BYTES))

    def add(self, connection: "LimitedConnection") -> None:
        self.by_activity[connection] = None
        if len(self.by_activity) > self.limit:
            oldest = next(each for each in self.by_activity if not each.is_waiting_for_app)
            del self.by_activity[oldest]
            oldest.transport.abort()


class LimitedConnection(HttpToolsProtocol, asyncio.BufferedProtocol):
    def __init__(self, limiter: ConnectionLimiter, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._limiter, self._active_at = limiter, self.loop.time()
        self._header_bytes = 0

    @property
    def is_waiting_for_app(self) -> bool:
        """False for pipelined requests and long polls, so that a client cannot hold its place with them."""
        cycle = self.cycle
        if cycle is None or self.pipeline or cycle.more_body or cycle.response_started:
            return False
        return not requested_wait_seconds(cycle.scope)

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._idle_timer = self.loop.call_later(IDLE_SECONDS, self._close_if_idle)
        self._limiter.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle_timer.cancel()
        self._limiter.by_activity.pop(self, None)
        super().connection_lost(exc)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._limiter.read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._mark_active()
        self._header_bytes += nbytes
        self.data_received(bytes(self._limiter.read_buffer[:nbytes]))
        if self._header_bytes > MAX_HEADER_BYTES:
            self.send_400_response("The request's headers are too large.")

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def resume_writing(self) -> None:
        self._mark_active()
        super().resume_writing()

    def shutdown(self) -> None:
        """Only a request that the app is working on delays a stop."""
        if self.is_waiting_for_app:
            super().shutdown()
        else:
            self.transport.abort()

    def _mark_active(self) -> None:
        self._active_at = self.loop.time()
        if self in self._limiter.by_activity:
            self._limiter.by_activity.move_to_end(self)

    def _close_if_idle(self) -> None:
        if self.is_waiting_for_app:
            self._mark_active()
        seconds_left = self._active_at + IDLE_SECONDS - self.loop.time()
        if seconds_left > 0:
            self._idle_timer = self.loop.call_later(seconds_left, self._close_if_idle)
        else:
            self.transport.abort()
