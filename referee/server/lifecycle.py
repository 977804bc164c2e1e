"""Server startup and shutdown: one server per data folder, and a clean stop on any signal."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from referee.errors import CannotDo
from referee.store import data_folder


def stop_cleanly_on_signals() -> None:
    """Makes a shutdown, a closed terminal or Ctrl+Break act like Ctrl+C. Ignored signals stay ignored."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda *_: sys.exit())


@contextmanager
def lock_data_folder(data: Path) -> Iterator[None]:
    data_folder.prepare(data)
    lock = filelock.FileLock(data / data_folder.LOCK_FILE, blocking=False, mode=0o600)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise CannotDo(
            f"Another Tonk Referee is already using {data}. Use that one, stop it, or choose another --data."
        ) from error
    except OSError as error:
        raise data_folder.write_error(data, error) from error
    try:
        yield
    finally:
        lock.release()
