"""Reads photos one at a time, with a bounded queue so that taps are never blocked. Photos are not stored."""

import threading
from collections.abc import Sequence
from typing import IO

import card_vision
from referee.errors import Busy

MAX_PHOTOS_WAITING = 6
"""Well under the server's threads, so that some are always free for taps."""

_queue = threading.BoundedSemaphore(MAX_PHOTOS_WAITING)
_reader_lock = threading.Lock()


def read(
    photo: IO[bytes], expect: int | None, hands: Sequence[int] = (), jokers: bool = False
) -> card_vision.Reading:
    if not _queue.acquire(blocking=False):
        raise Busy("Other photos are still being read. Try again in a moment, or tap in the cards.")
    try:
        with _reader_lock:
            return card_vision.read_photo(photo.read(), expect=expect, hands=hands, jokers=jokers)
    finally:
        _queue.release()
