"""Server startup and shutdown: one server per data folder, and a clean stop on any signal."""

import signal
import sys
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import filelock

from referee.errors import StateConflict
from referee.store import data_folder


def stop_cleanly_on_signals() -> None:
    """Makes a shutdown, a closed terminal or Ctrl+Break act like Ctrl+C. Ignored signals stay ignored."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda *_: sys.exit())


def lock_data_folder(data: Path) -> AbstractContextManager[object]:
    data_folder.prepare(data)
    lock = filelock.FileLock(data / data_folder.LOCK_FILE, blocking=False, mode=0o600)
    with data_folder.translate_os_errors(data), suppress(filelock.Timeout):
        return lock.acquire()
    raise StateConflict(
        f"Another Tonk Referee is already using {data}. Use that one, stop it, or choose another --data."
    )
