"""Runs uvicorn, with or without TLS, in a background thread for each listening socket."""

import asyncio
import errno
import gc
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

import uvicorn

from referee.errors import StateConflict
from referee.server.connections import IDLE_SECONDS, ConnectionLimiter, LimitedConnection
from referee.server.wsgi_adapter import WsgiAdapter

MAX_CONNECTIONS = 300 if sys.platform == "win32" else 4000
"""Windows' `select` takes 512 sockets, including those accepted but not yet counted."""
SHUTDOWN_SECONDS = 5
GIL_SWITCH_SECONDS = 0.0005
"""The GIL switch interval. A tap waits this long for a busy thread at each of its dozens of SQLite calls."""
GC_THRESHOLD = 20_000
"""At Python's default of 700, open polls and cached matches are scanned so often that taps wait for it."""


def listen(host: str, port: int, flag: str) -> socket.socket:
    """Returns a listening socket. If that fails, the refusal names `flag` as the way to change the port."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    is_dual_stack = host == "::" and socket.has_dualstack_ipv6()
    try:
        # On Windows this omits SO_REUSEADDR, which there would let a second copy share the port.
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=is_dual_stack)
    except (OSError, OverflowError, UnicodeError, TypeError) as error:
        message = f"Can't listen on {host}, port {port}: {error}. Check --host and {flag}."
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop the program that has it, or choose another {flag}."
        raise StateConflict(message) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Accepted sockets inherit it.
    return listener


@contextmanager
def serving(
    app: WsgiAdapter, listener: socket.socket, certificate: Path | None = None
) -> Iterator[threading.Thread]:
    """Serves until the block ends. Raises an `OSError` if `certificate` is not a key and a certificate."""
    limit = _connection_limit()
    config = uvicorn.Config(
        app,
        interface="asgi3",
        http=cast(Any, partial(LimitedConnection, ConnectionLimiter(limit))),
        ws="none",
        lifespan="off",
        ssl_certfile=certificate,
        backlog=limit // 8,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        proxy_headers=False,
        server_header=False,
        access_log=False,  # A join link has the key in its query string.
        log_config=None,
        log_level="error",
    )
    config.load()
    server = uvicorn.Server(config)
    sys.setswitchinterval(GIL_SWITCH_SECONDS)
    gc.set_threshold(GC_THRESHOLD)
    thread = threading.Thread(target=_run, args=(server, listener), name="http", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join(SHUTDOWN_SECONDS + 1)


def wait_until_interrupted(server: threading.Thread) -> None:
    with suppress(KeyboardInterrupt):
        while server.is_alive():
            time.sleep(0.5)  # On Windows, Ctrl+C does not interrupt `join`.
        raise StateConflict("The server stopped unexpectedly. Start it again.")


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    # Windows' default event loop closes the listener when one `accept` fails.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.serve([listener]))


def _connection_limit() -> int:
    """Raises the limit on open files, often 256 or 1,024, and leaves over half of it for other uses."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = MAX_CONNECTIONS * 5 // 2
    if hard != resource.RLIM_INFINITY:
        files = min(files, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files * 2 // 5
