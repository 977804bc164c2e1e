"""Takes the camera's own movement out of its frames: a tremble is undone, and a knock is measured."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from card_vision.indices import Array
from card_vision.tracking.thumbnails import inked_cells, thumbnail

_UNNOTICED, _KNOCK = 0.18, 2.5
"""In thumbnail pixels."""
_FEWEST_POINTS = 10
_LEAST_SPAN = 0.1
"""Points that move together over less of the picture than this are a hand, not the camera."""
_RENEWED_AFTER = 3.0


@dataclass(frozen=True)
class Frame:
    picture: Array
    small: Array
    knock: Array | None = None
    """From where things were in the picture to where they now are, if the camera has a new position."""

    @cached_property
    def inked(self) -> Array:
        return inked_cells(self.small)


class Steadier:
    def __init__(self) -> None:
        self._anchor: Array | None = None
        self._points: Array | None = None
        self._anchored_at = 0.0

    def steady(self, picture: Array, at: float) -> Frame:
        small = thumbnail(picture)
        texture = _texture(small)
        shift = self._shift(texture)
        moved = 0.0 if shift is None else _farthest_move(shift, small)
        due = self._anchor is None or at - self._anchored_at > _RENEWED_AFTER
        if shift is None or moved < _UNNOTICED:
            if due:
                self._take_anchor(texture, at)
            return Frame(picture, small)
        shift[:, 2] *= picture.shape[1] / small.shape[1]
        if moved > _KNOCK or due:
            self._take_anchor(texture, at)
            return Frame(picture, small, shift)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        steadied = cv2.warpAffine(picture, shift, picture.shape[1::-1], None, flags, cv2.BORDER_REPLICATE)
        return Frame(steadied, thumbnail(steadied))

    def _take_anchor(self, texture: Array, at: float) -> None:
        self._anchor, self._anchored_at = texture, at
        self._points = cv2.goodFeaturesToTrack(texture, 80, 0.004, 22)

    def _shift(self, texture: Array) -> Array | None:
        if self._anchor is None or self._points is None or len(self._points) < _FEWEST_POINTS:
            return None
        found, kept, _ = cv2.calcOpticalFlowPyrLK(
            self._anchor, texture, self._points, self._points.copy(), winSize=(15, 15), maxLevel=3
        )
        before, after = self._points[kept > 0], found[kept > 0]
        unmoved = int((np.hypot(*(after - before).T) < _UNNOTICED).sum())
        if len(before) < _FEWEST_POINTS or unmoved > 0.4 * len(before):
            return None
        shift, agree = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=0.7)
        if shift is None:
            return None
        agreed = before[agree.ravel() > 0]
        enough = len(agreed) >= max(_FEWEST_POINTS, 0.3 * len(before), 2 * unmoved)
        wide = enough and np.hypot(*agreed.std(axis=0)) > _LEAST_SPAN * max(texture.shape)
        return shift if wide and _fits_better(self._anchor, shift, texture) else None


def _texture(small: Array) -> Array:
    """Each pixel against its surroundings, which a change of light leaves alone."""
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    return cv2.divide(grey, cv2.blur(grey, (25, 25)), scale=128)


def _fits_better(anchor: Array, shift: Array, texture: Array) -> bool:
    """Points on a wood grain slide along it when the light changes, though nothing has moved."""
    moved = cv2.warpAffine(anchor, shift, texture.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    unlike = [np.count_nonzero(cv2.absdiff(old, texture) > 4) for old in (moved, anchor)]
    return bool(unlike[0] < 0.9 * unlike[1])


def _farthest_move(shift: Array, small: Array) -> float:
    height, width = small.shape[:2]
    points = np.array([[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]]) * (width, height)
    return float(np.hypot(*(points @ shift[:, :2].T + shift[:, 2] - points).T).max())
