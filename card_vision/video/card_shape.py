"""Locates a card from one of its indices, using estimates of the deck's proportions and the camera's tilt."""

import math
from collections import deque

import numpy as np

from card_vision.geometry import Array

_DEFAULT_DIAGONAL, _CORNER_MARGINS = 9.0, 2.2  # Between opposite indices and beyond them, in index sizes.
_DIAGONAL_ANGLE = math.radians(37)  # From the card's long side. Decks differ by a few degrees.
_FORESHORTENINGS = np.linspace(0.25, 1, 31)
_MAX_SAMPLES = 15


class CardShape:
    """Lengths are in pixels, corrected for the camera's tilt."""

    def __init__(self) -> None:
        self._samples: deque[Array] = deque(maxlen=_MAX_SAMPLES)
        self.foreshortening, self._diagonal = 0.85, _DEFAULT_DIAGONAL

    @property
    def is_calibrated(self) -> bool:
        return bool(self._samples)

    def calibrate(self, pose: Array, opposite: Array) -> None:
        """Updates the estimates from the poses of one card's opposite indices."""
        self._samples.append(np.array([(pose[2:] - opposite[2:]) / 2, opposite[:2] - pose[:2]]))
        scales = np.stack([_FORESHORTENINGS**0, _FORESHORTENINGS], axis=1)
        corrected = np.array(self._samples)[None] / scales[:, None, None]
        downs, diagonals = corrected[:, :, 0], corrected[:, :, 1]
        sizes, lengths = np.linalg.norm(downs, axis=2), np.linalg.norm(diagonals, axis=2)
        angles = np.arccos(((downs * diagonals).sum(axis=2) / sizes / lengths).clip(-1, 1))
        errors = np.abs(angles - _DIAGONAL_ANGLE).clip(0, 0.35).sum(axis=1)
        best = int((errors - 0.15 * _FORESHORTENINGS).argmin())
        self.foreshortening = float(_FORESHORTENINGS[best])
        self._diagonal = float(np.median(lengths[best] / sizes[best]))

    def card_size(self, pose: Array) -> float:
        """Equals `diagonal` on a standard card. Corrects for large indices, which are printed farther in."""
        size = (self._diagonal + _CORNER_MARGINS) * _DEFAULT_DIAGONAL / (_DEFAULT_DIAGONAL + _CORNER_MARGINS)
        return size * math.hypot(pose[2], pose[3] / self.foreshortening)

    def diagonal(self, pose: Array) -> float:
        """Returns the distance from an index to the opposite one."""
        return self._diagonal * math.hypot(pose[2], pose[3] / self.foreshortening)

    def center(self, pose: Array, mirrored: bool) -> Array:
        dx, dy = pose[2], pose[3] / self.foreshortening
        along = self._diagonal / 2 * math.cos(_DIAGONAL_ANGLE)
        across = self._diagonal / 2 * math.sin(_DIAGONAL_ANGLE) * (-1 if mirrored else 1)
        x, y = pose[0] + along * dx + across * dy, pose[1] + (along * dy - across * dx) * self.foreshortening
        return np.array([x, y])

    def distance(self, a: Array, b: Array) -> float:
        return math.hypot(a[0] - b[0], (a[1] - b[1]) / self.foreshortening)


def are_opposite_corners(a: Array, b: Array) -> bool:
    """Whether two poses could be the top left and bottom right indices of one card, of any deck."""
    down, other_down = a[2:] / math.hypot(*a[2:]), b[2:] / math.hypot(*b[2:])
    offset = (b[:2] - a[:2]) / math.hypot(*(a[2:] - b[2:]) / 2 + 1e-6)
    along, across = offset @ down, offset[0] * down[1] - offset[1] * down[0]
    return bool(down @ other_down < -0.85 and 1.5 < along < 14 and 0.15 * along < across < 20)
