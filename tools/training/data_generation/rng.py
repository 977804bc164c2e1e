"""A seeded random number generator with helpers for scene generation."""

import math
from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np

from card_vision.geometry import Array

T = TypeVar("T")
Color = tuple[float, float, float]


class Rng(np.random.Generator):
    """NumPy's generator with a few more distributions. Reordering calls changes a seed's scenes."""

    def __init__(self, *seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def chance(self, probability: float) -> bool:
        """Returns True with the given probability."""
        return self.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.integers(len(options)))]

    def randint(self, low: int, high: int) -> int:
        """Returns an integer from `low` to `high`, inclusive."""
        return int(self.integers(low, high + 1))

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def color(self, around: Color = (128, 128, 128), spread: float = 128) -> Color:
        red, green, blue = (
            min(255.0, max(0.0, channel + self.uniform(-spread, spread))) for channel in around
        )
        return red, green, blue

    def smooth_noise(self, size: tuple[int, int], columns: int, rows: int) -> Array:
        """Returns value noise with a standard deviation near 1, interpolated from a random grid."""
        grid = self.standard_normal((rows, columns), np.float32)
        return cv2.resize(grid, size, interpolation=cv2.INTER_CUBIC)
