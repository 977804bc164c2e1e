"""Tracks cards through video frames: which lie still, where, since when, and which arm brought them.

OpenCV is imported only when a tracker is created, so `snapshot` and the errors can be used without it.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from card_vision.errors import TruncatedVideo, require_opencv
from card_vision.video.snapshot import TableSnapshot

if TYPE_CHECKING:
    from card_vision.video.tracker import Tracker

__all__ = ["TruncatedVideo", "new_tracker", "track_video"]


def new_tracker(jokers: bool = False) -> "Tracker":
    """With `jokers`, it also looks for those, and reports them among the unread patches."""
    require_opencv()
    from card_vision.video.tracker import Tracker

    return Tracker(jokers)


def track_video(path: Path, jokers: bool = False) -> Iterator[TableSnapshot]:
    """Yields a snapshot for each sampled frame. Raises `BadVideo`, or `TruncatedVideo` after the last one."""
    tracker = new_tracker(jokers)
    from card_vision.video.video_file import read_frames

    for timestamp, image in read_frames(path):
        yield tracker.see_image(image, timestamp)
