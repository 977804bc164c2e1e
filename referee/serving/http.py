"""The plain http server, set up for phones that poll and for connections that stall."""

import logging
import socket
import sys
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import WSGITask

THREADS = 24
MOST_CONNECTIONS = 500 if sys.platform == "win32" else 4000
"""Windows' `select` takes no more than 512."""
IDLE_SECONDS = 60
SWITCH_SECONDS = 0.0005
"""A tap waits this long for a busy thread, such as an import's, at each of its dozens of calls to SQLite."""


class _Task(WSGITask):
    def set_close_on_finish(self) -> None:
        """waitress hangs up after any answer with no length. A 304 needs none, and most polls get one."""
        asked: Any = self.request
        stays = self.version == "1.1" and asked.headers.get("CONNECTION", "").lower() != "close"
        if self.has_body or not stays:
            super().set_close_on_finish()


class _Channel(HTTPChannel):
    task_class = _Task


def server_for(app: Flask, listener: socket.socket, most_upload_bytes: int, proxy: str | None = None) -> Any:
    """Only from `proxy` is a forwarded address believed."""
    trust: dict[str, Any] = (
        {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for"} if proxy else {}
    )
    server: Any = create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        ident="tonk-referee",
        connection_limit=MOST_CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        asyncore_use_poll=True,
        # Over its own cap waitress resets the connection, so it sits above any of the app's.
        max_request_body_size=2 * most_upload_bytes,
        **trust,
    )
    server.channel_class = _Channel
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sys.setswitchinterval(SWITCH_SECONDS)
    return server
