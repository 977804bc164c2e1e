"""Periodic background work: backups, cleanup on a host, and keeping a laptop awake during a match."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from referee.history.standings import compute_standings
from referee.hosting.host import Host
from referee.matches.household import Household
from referee.rules.refusals import Refusal

HOME_INTERVAL_SECONDS = 20
HOST_INTERVAL_SECONDS = 60

_log = logging.getLogger(__name__)


def prevent_sleep(platform: str = sys.platform) -> AbstractContextManager[object]:
    import wakepy  # Slow to import, and not needed until a match is live.

    # A Windows laptop with Modern Standby sleeps once its display is off, whatever else is requested.
    mode = wakepy.keep.presenting if platform == "win32" else wakepy.keep.running
    return mode(on_fail=lambda _: _log.warning("The app can't keep this laptop awake. Turn off sleep."))


class _FailureLog:
    """Logs a job's failure in place of raising it, which would end the thread and with it every backup."""

    def __init__(self) -> None:
        self._last_errors: dict[str, str] = {}

    @contextmanager
    def logged(self, message: str) -> Iterator[None]:
        """A job that keeps failing in the same way is logged once."""
        previous = self._last_errors.pop(message, None)
        try:
            yield
        except Exception as error:
            self._last_errors[message] = str(error)
            if str(error) != previous:
                _log.warning("%s %s", message, error, exc_info=not isinstance(error, Refusal))


class Maintenance:
    """A laptop's maintenance: a daily backup, and no sleep while any match is live."""

    def __init__(
        self,
        household: Household,
        prevent_sleep: Callable[[], AbstractContextManager[object]] = prevent_sleep,
    ) -> None:
        self._household, self._prevent_sleep = household, prevent_sleep
        self._wake_lock: ExitStack | None = None
        self._failures = _FailureLog()

    def run_once(self) -> None:
        has_ended = False
        with self._failures.logged("Couldn't check whether a game is being played."):
            is_live = bool(self._household.matches.tables.overview().live)
            has_ended = self._wake_lock is not None and not is_live
            self._keep_awake(is_live)
        # Today's backup is refreshed when play stops, so that it includes the evening's matches.
        self._back_up(refresh=has_ended)

    @contextmanager
    def running(self) -> Iterator[None]:
        def work(stop: threading.Event) -> None:
            self.run_once()
            with self._failures.logged("Couldn't count the leaderboard."):
                compute_standings(self._household)  # Fills its cache before the first visit.
            while not stop.wait(HOME_INTERVAL_SECONDS):
                self.run_once()
            self._keep_awake(False)

        try:
            with _in_background(work):
                yield
        finally:
            self._back_up(refresh=True)

    def _keep_awake(self, wanted: bool) -> None:
        if wanted and self._wake_lock is None:
            self._wake_lock = ExitStack()
            self._wake_lock.enter_context(self._prevent_sleep())
        elif not wanted and self._wake_lock is not None:
            self._wake_lock.close()
            self._wake_lock = None

    def _back_up(self, *, refresh: bool) -> None:
        with self._failures.logged("Today's backup failed."):
            self._household.database.back_up(self._household.clock().astimezone().date(), refresh=refresh)


@contextmanager
def maintain_host(host: Host) -> Iterator[None]:
    """Backs up and closes idle households, and purges expired ones. When the block ends, closes them all."""

    def work(stop: threading.Event) -> None:
        failures = _FailureLog()
        while not stop.wait(HOST_INTERVAL_SECONDS):
            with failures.logged("The families' backups failed."):
                host.run_maintenance()
            with failures.logged("Deleted families couldn't be removed."):
                host.folders.purge()

    try:
        with _in_background(work):
            yield
    finally:
        host.run_maintenance(shutdown=True)


@contextmanager
def _in_background(work: Callable[[threading.Event], None]) -> Iterator[None]:
    """Runs `work` in a thread. When the block ends, sets the event passed to it and waits for it."""
    stop = threading.Event()
    thread = threading.Thread(target=work, args=(stop,), name="maintenance", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
