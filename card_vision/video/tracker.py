"""The entry point for frames: skips idle and frozen ones, and passes the rest to the pipeline."""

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
from card_vision.video.arm_history import ArmHistory
from card_vision.video.config import MOTION
from card_vision.video.downscaled_frames import changed_cells, make_thumbnail
from card_vision.video.framing import Framing
from card_vision.video.freeze_detector import FreezeDetector
from card_vision.video.hints import CameraHint
from card_vision.video.pipeline import VideoPipeline
from card_vision.video.snapshot import TableSnapshot


class Tracker:
    """Takes frames in order, with timestamps in seconds. Keeps only the latest few frames, in memory."""

    def __init__(self, jokers: bool = False) -> None:
        self._jokers, self._arm_history = jokers, ArmHistory()
        # It has its own networks, so that a photo of a dispute never waits behind the camera's frames.
        self._networks, self._track_ids = Networks(), count()
        self._pipeline: VideoPipeline | None = None
        self._frame_size: tuple[int, ...] = (0, 0)
        self._framing, self._freeze = Framing(), FreezeDetector()
        self._snapshot = TableSnapshot(0.0)
        self._idle_thumbnail: Array | None = None
        self._idle_at = 0.0

    def see_image(self, image: Array, timestamp: float) -> TableSnapshot:
        """Takes a frame of a video file, as RGB pixels."""
        shows_motion = self._pipeline is not None and self._pipeline.shows_motion
        if self._freeze.is_frozen(image, timestamp, shows_motion=shows_motion):
            return replace(
                self._snapshot, timestamp=timestamp, arms=(), is_blind=True, hints=(CameraHint.FROZEN,)
            )
        return self._skip_if_idle(lambda: image, timestamp) or self._process(image, timestamp)

    def see_photo(self, photo: bytes, timestamp: float) -> TableSnapshot:
        """Takes an encoded frame from a live camera, which itself knows when it is frozen.

        Raises `PhotoTooLarge`, before decoding, over `MAX_FRAME_MEGAPIXELS`.
        """
        snapshot = self._skip_if_idle(partial(_decode_quarter_size, photo, self._frame_size), timestamp)
        return snapshot or self._process(np.asarray(decode_image(photo, is_frame=True)), timestamp)

    def see_no_change(self, timestamp: float) -> TableSnapshot:
        """Advances the time as if the last frame had arrived again."""
        if self._pipeline is None:
            return TableSnapshot(timestamp, is_settling=True)
        previous = self._snapshot.timestamp
        if self._pipeline.is_idle(previous) and timestamp - previous < MOTION.max_skip_seconds:
            return replace(self._snapshot, timestamp=timestamp, is_settling=False)
        return self._advance(self._pipeline, timestamp)

    def _skip_if_idle(self, preview: Callable[[], Array | None], now: float) -> TableSnapshot | None:
        """Returns the last snapshot again if the table was idle and a preview changes only in held cards."""
        if self._pipeline is None or not self._pipeline.is_idle(self._snapshot.timestamp):
            self._idle_thumbnail = None
            return None
        if (image := preview()) is None:
            return None
        thumbnail = make_thumbnail(self._framing.picture(image))
        earlier, held = self._idle_thumbnail, self._pipeline.held_cells
        is_recent = now - self._idle_at < MOTION.max_skip_seconds
        if earlier is not None and earlier.shape == thumbnail.shape and is_recent:
            changed = changed_cells(earlier, thumbnail)
            if changed.shape == held.shape and (changed & ~held).sum() < MOTION.min_changed_cells:
                return replace(self._snapshot, timestamp=now, is_settling=False)
        self._idle_thumbnail, self._idle_at = thumbnail, now
        return None

    def _process(self, image: Array, now: float) -> TableSnapshot:
        frame = _limit_size(image)
        if frame.shape[1::-1] != self._frame_size:
            self._frame_size, self._pipeline = frame.shape[1::-1], None
            self._framing = Framing(is_mirrored=self._framing.is_mirrored)
        self._framing = self._framing.widened_for(frame)
        picture = self._framing.picture(frame)
        if self._pipeline is None or self._pipeline.frame.image.shape != picture.shape:
            self._pipeline = VideoPipeline(
                picture, now, self._networks, self._track_ids, self._arm_history, self._jokers
            )
        else:
            self._pipeline.add_frame(picture, now)
        return self._advance(self._pipeline, now)

    def _advance(self, pipeline: VideoPipeline, now: float) -> TableSnapshot:
        snapshot = pipeline.advance(now)
        if pipeline.mirror.is_mirrored:
            self._framing = replace(self._framing, is_mirrored=not self._framing.is_mirrored)
            self._pipeline = None
            self._arm_history.mirror()
            snapshot = TableSnapshot(now, is_settling=True)
        self._snapshot = replace(snapshot, view=self._framing.frame_view(snapshot.view))
        return self._snapshot


def _limit_size(image: Array) -> Array:
    height, width = image.shape[:2]
    scale = min(1.0, MOTION.max_side_px / max(height, width))
    if min(height, width) * scale < MOTION.min_side_px:
        raise BadPhoto(f"A {width} × {height} picture is too small to show cards. Use another camera.")
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else image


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
