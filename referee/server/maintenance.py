"""Periodic background work: backups, cleanup on a host, and keeping a laptop awake during a match."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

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


class Maintenance:
    """A laptop's maintenance: a daily backup, and no sleep while any match is live."""

    def __init__(
        self,
        household: Household,
        prevent_sleep: Callable[[], AbstractContextManager[object]] = prevent_sleep,
    ) -> None:
        self._household, self._prevent_sleep = household, prevent_sleep
        self._wake_lock: ExitStack | None = None
        self._last_warning = ""

    def run_once(self) -> None:
        with self._logging_failures():
            is_live = bool(self._household.matches.tables.overview().live)
            has_ended = self._wake_lock is not None and not is_live
            self._keep_awake(is_live)
            # Today's backup is refreshed when play stops, so that it includes the evening's matches.
            self._back_up(refresh=has_ended)

    def _keep_awake(self, wanted: bool) -> None:
        if wanted and self._wake_lock is None:
            self._wake_lock = ExitStack()
            self._wake_lock.enter_context(self._prevent_sleep())
        elif not wanted and self._wake_lock is not None:
            self._wake_lock.close()
            self._wake_lock = None

    @contextmanager
    def running(self) -> Iterator[None]:
        def work(stop: threading.Event) -> None:
            self.run_once()
            with suppress(Refusal):  # The leaderboard reports a failure itself.
                compute_standings(self._household)  # Fills its cache before the first visit.
            while not stop.wait(HOME_INTERVAL_SECONDS):
                self.run_once()
            self._keep_awake(False)

        try:
            with _in_background(work):
                yield
        finally:
            with self._logging_failures():
                self._back_up(refresh=True)

    def _back_up(self, *, refresh: bool) -> None:
        self._household.database.back_up(self._household.clock().astimezone().date(), refresh=refresh)

    @contextmanager
    def _logging_failures(self) -> Iterator[None]:
        try:
            yield
        except Refusal as failure:
            if str(failure) != self._last_warning:
                _log.warning("Today's backup failed. %s", failure)
            self._last_warning = str(failure)


@contextmanager
def maintain_host(host: Host) -> Iterator[None]:
    """Closes idle households and purges expired ones until the block ends, then closes them all."""

    def work(stop: threading.Event) -> None:
        while not stop.wait(HOST_INTERVAL_SECONDS):
            host.run_maintenance()
            try:
                host.folders.purge()
            except Refusal as failure:
                _log.warning("Deleted families couldn't be removed. %s", failure)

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
