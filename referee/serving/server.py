"""Serving one household: one server to a data folder, on a port of its own."""

import errno
import logging
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import filelock
from waitress.server import create_server

from referee.errors import CannotDo
from referee.history.archive import MOST_ARCHIVE_BYTES
from referee.matches.household import Household
from referee.serving import addresses
from referee.serving.chores import Chores
from referee.store import folder
from referee.web.access import join_link
from referee.web.app import create_app

THREADS = 16
SWITCH_SECONDS = 0.0005
"""A tap waits this long for a busy thread, such as an import's, at each of its dozens of calls to SQLite."""
EVERY_NETWORK = ("0.0.0.0", "::", "")


def serve(host: str, port: int, data: Path, key: str | None, announce: Callable[[str], None]) -> None:
    """Runs until interrupted. `announce` is given the link that joins a phone, once it will work."""
    with (
        _sole_server(data),
        closing(_listen(host, port)) as listener,
        closing(Household(data, key)) as household,
    ):
        server = create_server(
            create_app(lambda _: household, addresses.for_phones),
            sockets=[listener],
            threads=THREADS,
            ident="tonk-referee",
            # Over its own cap waitress resets the connection, so it sits above any of the app's.
            max_request_body_size=2 * MOST_ARCHIVE_BYTES,
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        address = addresses.home_address() if host in EVERY_NETWORK else host
        link = join_link(addresses.origin(address, listener.getsockname()[1]), household.keys.household)
        sys.setswitchinterval(SWITCH_SECONDS)
        _stop_cleanly_on_signals()
        with Chores(household).at_work():
            announce(link)
            server.run()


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


def _listen(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if sys.platform == "win32":  # There, SO_REUSEADDR would let a second copy share the port in silence.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
    else:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen()
    except (OSError, UnicodeError, TypeError) as error:
        listener.close()
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CannotDo(
                f"Port {port} is in use. Stop the program that has it, or choose another --port."
            ) from error
        raise CannotDo(f"Cannot listen on {host}, port {port}: {error}. Check --host and --port.") from error
    return listener
