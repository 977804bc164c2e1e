"""The second listener, with TLS. A browser lends its camera only to a secure page."""

import logging
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from flask import Flask

THREADS = 16

_log = logging.getLogger(__name__)


class _Adapter(BuiltinSSLAdapter):
    """cheroot shakes hands where it accepts, so one phone that stalled there would hold up all the others."""

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https"}


class _Server(wsgi.Server):
    """Serves a socket that is already bound."""

    listener: socket.socket

    def bind(self, *_: Any) -> socket.socket:
        self.socket = self.listener
        return self.listener

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        _log.debug(msg, exc_info=traceback)  # Every phone's first visit is a broken handshake.


def adapter_for(certificate: Path) -> BuiltinSSLAdapter:
    """Raises an `OSError` if that file is no certificate."""
    return _Adapter(str(certificate), str(certificate))


@contextmanager
def serving(app: Flask, listener: socket.socket, adapter: BuiltinSSLAdapter) -> Iterator[None]:
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = _Server(
        listener.getsockname()[:2], app, THREADS, "tonk-referee", request_queue_size=64, shutdown_timeout=1
    )
    server.listener, server.ssl_adapter = listener, adapter
    server.prepare()
    threading.Thread(target=server.serve, name="https", daemon=True).start()
    try:
        yield
    finally:
        server.stop()
