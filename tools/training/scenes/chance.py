"""Seeded choices."""

import math
from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np

from card_vision.geometry import Array

T = TypeVar("T")
Colour = tuple[float, float, float]


class Chance(np.random.Generator):
    def __init__(self, *seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.integers(len(options)))]

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return int(self.integers(low, high + 1))

    def scale(self, low: float, high: float) -> float:
        """Uniform in the logarithm."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def colour(self, around: Colour = (128, 128, 128), spread: float = 128) -> Colour:
        red, green, blue = (min(255.0, max(0.0, level + self.uniform(-spread, spread))) for level in around)
        return red, green, blue

    def clouds(self, size: tuple[int, int], across: int, down: int) -> Array:
        """Smooth noise with a spread of about one, and so many bumps across and down."""
        bumps = self.standard_normal((down, across), np.float32)
        return cv2.resize(bumps, size, interpolation=cv2.INTER_CUBIC)
