"""One index, followed through frames: what its readings add up to, and whether it is still there."""

import math
from enum import Enum, auto

import cv2
import numpy as np

from card_vision.indices import Array, units
from card_vision.sightings import Sighting

_PATCH = 1.1
"""Half the side of what is compared from frame to frame, in units."""
_SEARCHED = 0.35
_ALIKE, _THE_SAME = 0.88, 0.96
"""Between the two, it may be another card's index in the same place, and is read again."""
_STILL_PIXELS, _STILL_UNITS = 1.2, 0.05
_HOT = 0.7
_MOST_WEIGHT = 3.0
"""Readings of a card that has not moved share their mistakes, so more of them add nothing."""


class State(Enum):
    THERE = auto()
    DRIFTED = auto()
    CHANGED = auto()


def belief_in(seen: Sighting) -> float:
    return seen.presence * math.sqrt(min(1.0, seen.heat / _HOT)) * min(1.0, 0.4 + seen.on_face)


class Corner:
    def __init__(self, mark: int, pose: Array) -> None:
        self.mark, self.pose = mark, pose
        self.chances = np.zeros(52)
        self.belief = self.whole = 0.0
        self.mirrored = False
        """Whether it is at the top right of its card, as on a deck with four indices."""
        self.since = 0.0
        self.brought_from: float | None = None
        self.lying = False
        """Whether it has been still for long enough to be on the table, and not in a hand."""
        self.runs_off = False
        """Whether its card is partly out of the picture."""
        self.hidden_at: float | None = None
        self._weight, self._is_doubted = 0.0, False
        self._patch: Array = np.zeros((1, 1), np.uint8)
        self._patch_at: Array = pose[:2]

    @property
    def centre(self) -> Array:
        return self.pose[:2]

    @property
    def unit(self) -> float:
        return math.hypot(self.pose[2], self.pose[3])

    @property
    def is_plain(self) -> bool:
        """Whether another reading could add nothing."""
        is_clear = min(self.belief, self.whole, self.chances.max()) > 0.97
        return not self._is_doubted and (is_clear or self._weight >= _MOST_WEIGHT)

    def lies_at(self, pose: Array, within: float = 0.4) -> bool:
        x, y, dx, dy = (self.pose - pose).tolist()
        return max(math.hypot(x, y), math.hypot(dx, dy)) < within * self.unit

    def could_be(self, seen: Sighting) -> bool:
        """Another card may land just where this one lay, but then its index is whole."""
        if not self.lies_at(seen.pose, 0.5):
            return False
        if seen.is_whole:
            return bool(self.chances.argmax() == seen.card or self.chances @ seen.chances > 0.25)
        return bool(self.chances @ seen.chances > 0.1 or self.lies_at(seen.pose, 0.3))

    def add(self, seen: Sighting) -> None:
        belief = belief_in(seen)
        weight = belief * (0.1 + seen.whole) + 1e-3
        share = weight / (weight + self._weight)
        self.chances = self.chances + share * (seen.chances - self.chances)
        self.belief += share * (belief - self.belief)
        self.whole += share * (seen.whole - self.whole)
        self._weight, self._is_doubted = min(self._weight + weight, _MOST_WEIGHT), False

    def pin(self, picture: Array) -> None:
        """Remembers how it looks now."""
        self._patch_at, self.hidden_at = self.centre.copy(), None
        self._patch = _around(picture, self.centre, round(_PATCH * self.unit))

    def move(self, knock: Array) -> None:
        turn = knock[:, :2]
        self.pose = np.concatenate([turn @ self.centre + knock[:, 2], turn @ self.pose[2:]])
        self._patch_at = turn @ self._patch_at + knock[:, 2]

    def state_in(self, picture: Array) -> State:
        reach = max(3, round(_SEARCHED * float(units(self.pose))))
        area = _around(picture, self._patch_at, len(self._patch) // 2 + reach)
        likeness = cv2.matchTemplate(area, self._patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        self._is_doubted |= best < _THE_SAME
        if best < _ALIKE:
            return State.CHANGED
        drift = math.hypot(_summit(likeness[y], x) - reach, _summit(likeness[:, x], y) - reach)
        return State.THERE if drift < max(_STILL_PIXELS, _STILL_UNITS * self.unit) else State.DRIFTED


def _around(picture: Array, centre: Array, radius: int) -> Array:
    part = cv2.getRectSubPix(picture, (2 * radius + 1,) * 2, (float(centre[0]), float(centre[1])))
    return cv2.blur(cv2.cvtColor(part, cv2.COLOR_RGB2GRAY), (3, 3))


def _summit(values: Array, at: int) -> float:
    """Where a peak lies, to a fraction of a pixel."""
    if not 0 < at < len(values) - 1:
        return at
    before, top, after = values[at - 1 : at + 2].tolist()
    return float(at + (before - after) / (2 * min(before - 2 * top + after, -1e-6)))
