"""The server's chores: the daily backup, and keeping the laptop awake while a match is live."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from referee.matches.household import Household
from referee.rules.refusals import Refusal

ROUND_SECONDS = 20

_log = logging.getLogger(__name__)


def _keep_running() -> AbstractContextManager[object]:
    import wakepy  # Slow to import, and not needed until a match is live.

    return wakepy.keep.running(
        on_fail=lambda _: _log.warning("This laptop cannot be kept awake: turn sleep off.")
    )


class Chores:
    def __init__(
        self, household: Household, stay_awake: Callable[[], AbstractContextManager[object]] = _keep_running
    ) -> None:
        self._household, self._stay_awake = household, stay_awake
        self._awake: ExitStack | None = None
        self._last_complaint = ""

    def do_round(self) -> None:
        try:
            is_live = self._household.matches.live_id() is not None
            has_ended = self._awake is not None and not is_live
            self.keep_awake(is_live)
            # The day's copy is taken again when play stops, so that it holds the evening.
            self._household.database.back_up(self._household.clock().astimezone().date(), refresh=has_ended)
        except Refusal as failure:
            if str(failure) != self._last_complaint:
                _log.warning("Today's backup failed. %s", failure)
            self._last_complaint = str(failure)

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
