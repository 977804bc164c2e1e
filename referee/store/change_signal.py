"""Tells listeners, from any thread, that a household has changed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class ChangeSignal:
    """To miss no change, read `count`, then read the data, then call `listening` with that count."""

    def __init__(self) -> None:
        self.count = 0
        self._lock = threading.Lock()
        self._listeners: list[Callable[[], object]] = []

    @property
    def listener_count(self) -> int:
        return len(self._listeners)

    def notify(self) -> None:
        """Call this after the change is visible to readers."""
        with self._lock:
            self.count += 1
            for listener in self._listeners:
                listener()

    @contextmanager
    def listening(self, listener: Callable[[], object], since: int) -> Iterator[None]:
        """Calls `listener`, which must not block, at each change, and at once if one came after `since`."""
        with self._lock:
            self._listeners.append(listener)
            if self.count != since:
                listener()
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)
