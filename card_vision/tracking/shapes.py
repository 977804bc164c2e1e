"""Where a card lies, given an index of it. The deck's proportions and the camera's slant are learnt."""

import math
from collections import deque

import numpy as np

from card_vision.indices import Array

_USUAL_DIAGONAL = 9.0
"""From an index to the opposite one, in units."""
_MARGINS = 2.2
_ANGLE = math.radians(37)
"""Between that diagonal and the card's long side. Decks differ in it by a few degrees."""
_SQUASHES = np.linspace(0.25, 1, 31)
_REMEMBERED = 15


class CardShape:
    """Lengths are in pixels, as they would be with no slant."""

    def __init__(self) -> None:
        self._pairs: deque[Array] = deque(maxlen=_REMEMBERED)
        self.squash, self._diagonal = 0.85, _USUAL_DIAGONAL

    @property
    def measured(self) -> int:
        return len(self._pairs)

    def learn(self, one: Array, other: Array) -> None:
        """From the poses of the opposite indices of one card."""
        self._pairs.append(np.array([(one[2:] - other[2:]) / 2, other[:2] - one[:2]]))
        stretched = np.array(self._pairs)[None] / np.stack([_SQUASHES**0, _SQUASHES], axis=1)[:, None, None]
        downs, diagonals = stretched[:, :, 0], stretched[:, :, 1]
        units, lengths = np.linalg.norm(downs, axis=2), np.linalg.norm(diagonals, axis=2)
        angles = np.arccos(((downs * diagonals).sum(axis=2) / units / lengths).clip(-1, 1))
        best = int((np.abs(angles - _ANGLE).clip(0, 0.35).sum(axis=1) - 0.15 * _SQUASHES).argmin())
        self.squash, self._diagonal = float(_SQUASHES[best]), float(np.median(lengths[best] / units[best]))

    def size(self, pose: Array) -> float:
        """A standard card's is from index to index. Large indices lie further in, which is allowed for."""
        diagonal = (self._diagonal + _MARGINS) * _USUAL_DIAGONAL / (_USUAL_DIAGONAL + _MARGINS)
        return diagonal * math.hypot(pose[2], pose[3] / self.squash)

    def span(self, pose: Array) -> float:
        """From an index to the opposite one."""
        return self._diagonal * math.hypot(pose[2], pose[3] / self.squash)

    def middle(self, pose: Array, mirrored: bool) -> Array:
        dx, dy = pose[2], pose[3] / self.squash
        along = self._diagonal / 2 * math.cos(_ANGLE)
        across = self._diagonal / 2 * math.sin(_ANGLE) * (-1 if mirrored else 1)
        return np.array(
            [pose[0] + along * dx + across * dy, pose[1] + (along * dy - across * dx) * self.squash]
        )

    def apart(self, one: Array, other: Array) -> float:
        return math.hypot(one[0] - other[0], (one[1] - other[1]) / self.squash)


def are_opposite(one: Array, other: Array) -> bool:
    """Whether two poses could be the top left and bottom right indices of one card, of any deck."""
    down, other_down = one[2:] / math.hypot(*one[2:]), other[2:] / math.hypot(*other[2:])
    between = (other[:2] - one[:2]) / math.hypot(*(one[2:] - other[2:]) / 2 + 1e-6)
    along, across = between @ down, between[0] * down[1] - between[1] * down[0]
    return bool(down @ other_down < -0.85 and 1.5 < along < 14 and 0.15 * along < across < 20)
