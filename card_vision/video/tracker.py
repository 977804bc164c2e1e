"""The entry point for frames: skips idle ones, limits their size, and passes the rest to the pipeline."""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

import cv2
import numpy as np
from PIL import JpegImagePlugin

from card_vision.errors import BadPhoto
from card_vision.geometry import Array
from card_vision.image_decoder import decode_image
from card_vision.networks import Networks
from card_vision.video.downscaled_frames import changed_cells, make_thumbnail
from card_vision.video.pipeline import VideoPipeline
from card_vision.video.snapshot import TableSnapshot

_MAX_SIDE_PX, _MIN_SIDE_PX = 1920, 120
_MAX_SKIP_SECONDS = 2.0  # Then a full frame is processed, in case a card was put down where a fan was.
_MIN_CHANGED_CELLS = 3


class Tracker:
    """Takes frames in order, with timestamps in seconds. Keeps only the latest frame, in memory."""

    def __init__(self) -> None:
        # It has its own networks, so that a photo of a dispute never waits behind the camera's frames.
        self._networks, self._track_ids = Networks(), count()
        self._pipeline: VideoPipeline | None = None
        self._snapshot = TableSnapshot(0.0)
        self._idle_thumbnail: Array | None = None
        self._idle_at = 0.0

    def see_image(self, image: Array, timestamp: float) -> TableSnapshot:
        """Takes a frame as RGB pixels."""
        return self._skip_if_idle(lambda _: image, timestamp) or self._process(image, timestamp)

    def see_photo(self, photo: bytes, timestamp: float) -> TableSnapshot:
        """Takes an encoded frame. Raises `PhotoTooLarge`, before decoding, over `MAX_FRAME_MEGAPIXELS`."""
        snapshot = self._skip_if_idle(partial(_decode_quarter_size, photo), timestamp)
        return snapshot or self._process(np.asarray(decode_image(photo, is_frame=True)), timestamp)

    def see_no_change(self, timestamp: float) -> TableSnapshot:
        """Advances the time as if the last frame had arrived again."""
        if self._pipeline is None:
            return TableSnapshot(timestamp, is_settling=True)
        previous = self._snapshot.timestamp
        if self._pipeline.is_idle(previous) and timestamp - previous < _MAX_SKIP_SECONDS:
            return replace(self._snapshot, timestamp=timestamp, is_settling=False)
        self._snapshot = self._pipeline.advance(timestamp)
        return self._snapshot

    def _skip_if_idle(
        self, preview: Callable[[tuple[int, ...]], Array | None], now: float
    ) -> TableSnapshot | None:
        """Returns the last snapshot again if the table was idle and a preview changes only in held cards."""
        if self._pipeline is None or not self._pipeline.is_idle(self._snapshot.timestamp):
            self._idle_thumbnail = None
            return None
        if (image := preview(self._pipeline.frame.image.shape[1::-1])) is None:
            return None
        thumbnail, earlier, held = make_thumbnail(image), self._idle_thumbnail, self._pipeline.held_cells
        is_recent = now - self._idle_at < _MAX_SKIP_SECONDS
        if earlier is not None and earlier.shape == thumbnail.shape and is_recent:
            changed = changed_cells(earlier, thumbnail)
            if changed.shape == held.shape and (changed & ~held).sum() < _MIN_CHANGED_CELLS:
                return replace(self._snapshot, timestamp=now, is_settling=False)
        self._idle_thumbnail, self._idle_at = thumbnail, now
        return None

    def _process(self, image: Array, now: float) -> TableSnapshot:
        height, width = image.shape[:2]
        scale = min(1.0, _MAX_SIDE_PX / max(height, width))
        if min(height, width) * scale < _MIN_SIDE_PX:
            raise BadPhoto(f"A {width} × {height} picture is too small to show cards. Use another camera.")
        if scale < 1:
            image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if self._pipeline is None or self._pipeline.frame.image.shape != image.shape:
            self._pipeline = VideoPipeline(image, now, self._networks, self._track_ids)
        else:
            self._pipeline.add_frame(image, now)
        self._snapshot = self._pipeline.advance(now)
        return self._snapshot


def _decode_quarter_size(photo: bytes, size: tuple[int, ...]) -> Array | None:
    """Decodes a JPEG of exactly this size for a third of the usual cost. Returns None for any other file."""
    try:
        image = JpegImagePlugin.JpegImageFile(io.BytesIO(photo))
        if image.size != size or image.mode != "RGB":
            return None
        image.draft("RGB", (size[0] // 4, size[1] // 4))
        return np.asarray(image)
    except (OSError, SyntaxError, ValueError):
        return None
