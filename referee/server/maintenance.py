"""The server's chores: the backups, and keeping the laptop awake while a match is live."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from referee.matches.household import Household
from referee.rules.refusals import Refusal

ROUND_SECONDS = 20

_log = logging.getLogger(__name__)


def staying_awake(platform: str = sys.platform) -> AbstractContextManager[object]:
    import wakepy  # Slow to import, and not needed until a match is live.

    # A Windows laptop with Modern Standby sleeps once its display is off, whatever else is asked of it.
    mode = wakepy.keep.presenting if platform == "win32" else wakepy.keep.running
    return mode(on_fail=lambda _: _log.warning("This laptop cannot be kept awake: turn sleep off."))


class Maintenance:
    def __init__(
        self, household: Household, stay_awake: Callable[[], AbstractContextManager[object]] = staying_awake
    ) -> None:
        self._household, self._stay_awake = household, stay_awake
        self._awake: ExitStack | None = None
        self._last_complaint = ""

    def do_round(self) -> None:
        with self._complaining():
            is_live = self._household.matches.live_id() is not None
            has_ended = self._awake is not None and not is_live
            self.keep_awake(is_live)
            # The day's copy is taken again when play stops, so that it holds the evening.
            self._back_up(refresh=has_ended)

    def keep_awake(self, wanted: bool) -> None:
        if wanted and self._awake is None:
            self._awake = ExitStack()
            self._awake.enter_context(self._stay_awake())
        elif not wanted and self._awake is not None:
            self._awake.close()
            self._awake = None

    @contextmanager
    def at_work(self) -> Iterator[None]:
        stop = threading.Event()

        def work() -> None:
            self.do_round()
            while not stop.wait(ROUND_SECONDS):
                self.do_round()
            self.keep_awake(False)

        thread = threading.Thread(target=work, name="housekeeping", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            with self._complaining():
                self._back_up(refresh=True)

    def _back_up(self, *, refresh: bool) -> None:
        self._household.database.back_up(self._household.clock().astimezone().date(), refresh=refresh)

    @contextmanager
    def _complaining(self) -> Iterator[None]:
        try:
            yield
        except Refusal as failure:
            if str(failure) != self._last_complaint:
                _log.warning("Today's backup failed. %s", failure)
            self._last_complaint = str(failure)
