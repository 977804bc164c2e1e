"""Follows cards through a camera's frames: which lie still, where, since when, and whose arm brought them.

OpenCV is loaded only when a tracker is made, so `views` can be used without it.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from card_vision import _require_opencv
from card_vision.errors import TruncatedVideo
from card_vision.tracking.views import View

if TYPE_CHECKING:
    from card_vision.tracking.tracker import Tracker

__all__ = ["TruncatedVideo", "new_tracker", "views_of"]


def new_tracker() -> "Tracker":
    _require_opencv()
    from card_vision.tracking.tracker import Tracker

    return Tracker()


def views_of(film: Path) -> Iterator[View]:
    """Raises a `PhotoError` whose message names the cause, if the file is no video.

    Raises `TruncatedVideo` after the last readable frame, if the video is cut off or damaged.
    """
    tracker = new_tracker()
    from card_vision.tracking.films import frames

    for at, picture in frames(film):
        yield tracker.see(picture, at)
