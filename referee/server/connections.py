"""An idle timeout and a connection limit for uvicorn.

uvicorn itself never closes a connection that stalls in mid-request, and past its `limit_concurrency` it
keeps the idle connections and refuses the working ones.
"""

import asyncio
from collections import OrderedDict
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

IDLE_SECONDS = 60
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


class LimitedConnection(H11Protocol, asyncio.BufferedProtocol):
    """Built on h11, since uvicorn's faster httptools protocol accepts headers of any size."""

    def __init__(self, pool: ConnectionLimiter, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._pool, self._active_at = pool, self.loop.time()

    @property
    def is_waiting_for_app(self) -> bool:
        return self.cycle is not None and not (self.cycle.more_body or self.cycle.response_started)

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._idle_timer = self.loop.call_later(IDLE_SECONDS, self._close_if_idle)
        self._pool.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle_timer.cancel()
        self._pool.by_activity.pop(self, None)
        super().connection_lost(exc)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._pool.read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._mark_active()
        self.data_received(bytes(self._pool.read_buffer[:nbytes]))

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
        if self in self._pool.by_activity:
            self._pool.by_activity.move_to_end(self)

    def _close_if_idle(self) -> None:
        if self.is_waiting_for_app:
            self._mark_active()
        seconds_left = self._active_at + IDLE_SECONDS - self.loop.time()
        if seconds_left > 0:
            self._idle_timer = self.loop.call_later(seconds_left, self._close_if_idle)
        else:
            self.transport.abort()
