"""Tells a frozen video from a still table.

Compression makes a still table's frames identical too. But a table comes to rest only once the arms have
left, and nobody in view can keep perfectly still. So a video is frozen if it stops with somebody in motion.
"""

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import PICTURE


class FreezeDetector:
    def __init__(self) -> None:
        self._samples: Array = np.zeros((0, 0))
        self._changed_at = 0.0
        self._moving_frames, self._stopped_in_motion = 0, False
        self._still_frames = self._repeats = 0

    def is_frozen(self, image: Array, now: float, *, shows_motion: bool) -> bool:
        """Takes every frame. `shows_motion` is whether somebody was moving in the one before it."""
        step = max(1, max(image.shape) // PICTURE.freeze_samples)
        previous, self._samples = self._samples, image[::step, ::step, 1].copy()
        if (changed := _changed_share(previous, self._samples)) > PICTURE.max_still_change:
            self._changed_at, self._stopped_in_motion = now, False
            self._moving_frames, self._still_frames, self._repeats = self._moving_frames + 1, 0, 0
        else:
            self._stopped_in_motion |= shows_motion and self._moving_frames >= PICTURE.min_moving_frames
            self._moving_frames, self._still_frames = 0, self._still_frames + 1
            self._repeats += changed == 0
        is_repeating = self._repeats >= PICTURE.min_repeats * self._still_frames
        return self._stopped_in_motion and is_repeating and now - self._changed_at >= PICTURE.frozen_seconds


def _changed_share(one: Array, other: Array) -> float:
    if one.shape != other.shape:
        return 1.0
    return float(np.mean(cv2.absdiff(one, other) > PICTURE.repeat_noise_level))
