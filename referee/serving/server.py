"""Serving one household: one server to a data folder, on a port of its own."""

import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
from flask import Flask
from waitress.server import create_server

from referee.errors import CannotDo
from referee.history.archive import MOST_ARCHIVE_BYTES
from referee.matches.household import Household
from referee.serving import addresses, certificate, https
from referee.serving.chores import Chores
from referee.serving.listening import listen
from referee.store import folder
from referee.web.access import join_link
from referee.web.app import create_app

THREADS = 16
SWITCH_SECONDS = 0.0005
"""A tap waits this long for a busy thread, such as an import's, at each of its dozens of calls to SQLite."""
EVERY_NETWORK = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Where:
    host: str
    port: int
    https_port: int | None
    """With none, the next port; or any free one, if that is what `port` asks for."""


def serve(where: Where, data: Path, key: str | None, announce: Callable[[str, str], None]) -> None:
    """Runs until interrupted. Once a phone can join, `announce` is given its link and a line about https."""
    with ExitStack() as stack:
        stack.enter_context(_sole_server(data))
        listener = stack.enter_context(listen(where.host, where.port, "--port"))
        household = stack.enter_context(closing(Household(data, key)))
        ports = addresses.Ports(listener.getsockname()[1])
        app = create_app(lambda _: household, ports.for_phones, ports.secure)
        server = create_server(
            app,
            sockets=[listener],
            threads=THREADS,
            ident="tonk-referee",
            # Over its own cap waitress resets the connection, so it sits above any of the app's.
            max_request_body_size=2 * MOST_ARCHIVE_BYTES,
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        sys.setswitchinterval(SWITCH_SECONDS)
        _stop_cleanly_on_signals()
        stack.enter_context(Chores(household).at_work())
        try:
            ports.https = stack.enter_context(_https(app, where, data))
            about_https = (
                f"A phone's camera uses https, on port {ports.https}. The Camera button leads there."
            )
        except CannotDo as failure:
            about_https = f"There is no https, so a phone's camera cannot follow the game. {failure}"
        address = addresses.home_address() if where.host in EVERY_NETWORK else where.host
        announce(join_link(addresses.origin(address, ports.http), household.keys.household), about_https)
        server.run()


@contextmanager
def _https(app: Flask, where: Where, data: Path) -> Iterator[int]:
    try:
        adapter = https.adapter_for(certificate.kept_in(data, addresses.home_address()))
    except OSError as error:
        raise CannotDo(
            f"Cannot use {data / folder.CERTIFICATE}: {error}. Delete it, and start again."
        ) from error
    port = where.port and where.port + 1 if where.https_port is None else where.https_port
    with listen(where.host, port, "--https-port") as listener, https.serving(app, listener, adapter):
        yield listener.getsockname()[1]


def _stop_cleanly_on_signals() -> None:
    """As Ctrl+C does: for a shutdown, a closed terminal, or Ctrl+Break. One that is ignored stays so."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda *_: sys.exit())


@contextmanager
def _sole_server(data: Path) -> Iterator[None]:
    folder.prepare(data)
    lock = filelock.FileLock(data / folder.LOCK, blocking=False, mode=0o600)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise CannotDo(
            f"Another Tonk Referee is already using {data}. Use that one, stop it, or choose another --data."
        ) from error
    except OSError as error:
        raise folder.cannot_write(data, error) from error
    try:
        yield
    finally:
        lock.release()
