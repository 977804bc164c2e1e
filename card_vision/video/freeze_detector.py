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
    samples: int = 240  # Along the frame's long side.
    noise_level: int = 8  # Gray levels by which an encoder still refines a repeated frame.
    max_changed: float = 0.0005  # The share of samples that may differ by more in a repeated frame.


CONFIG = FreezeConfig()


class FreezeDetector:
    def __init__(self) -> None:
        self._samples: Array = np.zeros((0, 0))
        self._changed_at = 0.0
        self._stopped_in_motion = False

    def is_frozen(self, image: Array, now: float, *, shows_motion: bool) -> bool:
        """Takes every frame. `shows_motion` is whether somebody was moving in the one before it."""
        step = max(1, max(image.shape) // CONFIG.samples)
        previous, self._samples = self._samples, image[::step, ::step, 1].copy()
        if previous.shape != self._samples.shape or _differ(previous, self._samples):
            self._changed_at, self._stopped_in_motion = now, False
        else:
            self._stopped_in_motion |= shows_motion
        return self._stopped_in_motion and now - self._changed_at >= CONFIG.min_seconds


def _differ(one: Array, other: Array) -> bool:
    return bool(np.mean(cv2.absdiff(one, other) > CONFIG.noise_level) > CONFIG.max_changed)
