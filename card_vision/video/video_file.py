"""Reads a video file's frames at the rate that a live camera sends them."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2

from card_vision.errors import BadVideo, TruncatedVideo
from card_vision.geometry import Array
from card_vision.video.container_check import is_intact

FRAMES_PER_SECOND = 5
_DEFAULT_SOURCE_FPS = 30.0
_MAX_RETRIES = 10_000


def read_frames(path: Path) -> Iterator[tuple[float, Array]]:
    """Yields each timestamp in seconds with its RGB image, skipping frames down to `FRAMES_PER_SECOND`."""
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise BadVideo(f"{path} is empty. Record the hand again.")
    except OSError as error:
        raise BadVideo(f"Can't open {path}: {error.strerror}. Check the file name.") from error
    # Absolute, so that OpenCV cannot take the name for a URL. A capture that fails to open has no frames.
    capture = cv2.VideoCapture(str(path.absolute()))
    try:
        fps = capture.get(cv2.CAP_PROP_FPS)
        fps = fps if math.isfinite(fps) and 0 < fps <= 1000 else _DEFAULT_SOURCE_FPS
        grabbed, yielded, timestamp, next_due = 0, 0, 0.0, 0.0
        while capture.grab():
            # Phones record at a variable frame rate, so the file's own timestamps are preferred.
            timestamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 or grabbed / fps
            grabbed += 1
            if timestamp >= next_due and (image := capture.retrieve()[1]) is not None:
                next_due, yielded = timestamp + 0.9 / FRAMES_PER_SECOND, yielded + 1
                yield timestamp, cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        # OpenCV reports a frame that it cannot decode as the end, but only a real end has no frame after it.
        if yielded and (not is_intact(path) or any(capture.grab() for _ in range(_MAX_RETRIES))):
            last = f"{timestamp // 60:.0f}:{int(timestamp % 60):02}"
            raise TruncatedVideo(f"{path} is cut off or damaged. The last frame read is at {last}.")
        if grabbed < 2 or not yielded:
            raise BadVideo(f"{path} isn't a video the app can read. Try an MP4.")
    finally:
        capture.release()
