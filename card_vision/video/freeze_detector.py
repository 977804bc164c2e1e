"""Tells a frozen video from a still table.

Compression makes a still table's frames identical too. But a table comes to rest only once the arms have
left, and nobody in view can keep perfectly still. So a video is frozen if it stops with somebody in motion.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.geometry import Array


@dataclass(frozen=True)
class FreezeConfig:
    min_seconds: float = 3.0  # Longer than anybody holds an arm still to within a pixel.
    min_moving_frames: int = 3  # In a row, before it stops. A lamp that is switched changes only one.
    samples: int = 240  # Along the frame's long side.
    noise_level: int = 8  # Gray levels by which an encoder still refines a repeated frame.
    max_changed: float = 0.0005  # The share of samples that may differ by more in a frame that is still.
    min_repeats: float = 0.8  # The share of still frames with no such sample. A live image has a few.


CONFIG = FreezeConfig()


class FreezeDetector:
    def __init__(self) -> None:
        self._samples: Array = np.zeros((0, 0))
        self._changed_at = 0.0
        self._moving_frames, self._stopped_in_motion = 0, False
        self._still_frames = self._repeats = 0

    def is_frozen(self, image: Array, now: float, *, shows_motion: bool) -> bool:
        """Takes every frame. `shows_motion` is whether somebody was moving in the one before it."""
        step = max(1, max(image.shape) // CONFIG.samples)
        previous, self._samples = self._samples, image[::step, ::step, 1].copy()
        if (changed := _changed_share(previous, self._samples)) > CONFIG.max_changed:
            self._changed_at, self._stopped_in_motion = now, False
            self._moving_frames, self._still_frames, self._repeats = self._moving_frames + 1, 0, 0
        else:
            self._stopped_in_motion |= shows_motion and self._moving_frames >= CONFIG.min_moving_frames
            self._moving_frames, self._still_frames = 0, self._still_frames + 1
            self._repeats += changed == 0
        is_repeating = self._repeats >= CONFIG.min_repeats * self._still_frames
        return self._stopped_in_motion and is_repeating and now - self._changed_at >= CONFIG.min_seconds


def _changed_share(one: Array, other: Array) -> float:
    return float(np.mean(cv2.absdiff(one, other) > CONFIG.noise_level)) if one.shape == other.shape else 1.0
