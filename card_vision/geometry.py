"""The geometry of a corner index (a card's rank above its suit), and upright crops around one.

A pose is a row (x, y, dx, dy): the point midway between the centers of the rank and the suit, and the
vector from the rank to the suit. That vector's length is the index size, the unit of most distances here.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_MAX_DOWNSCALE = 1.7  # A crop that shrinks the image by more than this aliases.


class CropWindow(NamedTuple):
    """A crop's dimensions, and the size and position of the upright index in it, in the crop's pixels."""

    width: int
    height: int
    index_size: float
    index_x: float
    index_y: float


class Cropper:
    """Takes upright crops from one image, using halved copies of it (mipmaps) for large indices."""

    def __init__(self, image: Array) -> None:
        self._mipmaps = [image]

    def crop(self, poses: Iterable[Array], window: CropWindow) -> Array:
        return np.stack([self._crop_one(pose, window) for pose in poses])

    def _crop_one(self, pose: Array, window: CropWindow) -> Array:
        level, max_size = 0, _MAX_DOWNSCALE * window.index_size
        while index_sizes(pose) / 2**level > max_size and min(self._mipmaps[level].shape[:2]) > 1:
            level += 1
            if level == len(self._mipmaps):
                half = cv2.resize(self._mipmaps[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
                self._mipmaps.append(half)
        return crop_upright(self._mipmaps[level], pose / 2**level, window)


def index_sizes(poses: Array) -> Array:
    return np.asarray(np.hypot(poses[..., 2], poses[..., 3]))


def transform_pose(pose: Array, radians: float, scale: float, across: float, down: float) -> Array:
    """Rotates and scales a pose, and moves it along its own axes by multiples of its index size."""
    x, y, dx, dy = pose[:4]
    cos, sin = scale * np.cos(radians), scale * np.sin(radians)
    return np.array(
        [x + across * dy + down * dx, y - across * dx + down * dy, dx * cos - dy * sin, dx * sin + dy * cos]
    )


def offset_from(pose: Array, point: Array) -> Array:
    """Returns how far a point is across and down from an index, in index sizes, as `transform_pose` moves."""
    (x, y), (dx, dy) = point - pose[:2], pose[2:4]
    return np.asarray(np.array([x * dy - y * dx, x * dx + y * dy]) / (dx * dx + dy * dy))


def alignment(pose: Array, other: Array) -> float:
    """Returns the cosine between two indices' directions: 1 side by side, and -1 at a card's two ends."""
    (x, y), (other_x, other_y) = pose[2:4].tolist(), other[2:4].tolist()
    return float(x * other_x + y * other_y) / (math.hypot(x, y) * math.hypot(other_x, other_y))


def crop_upright(image: Array, pose: Array, window: CropWindow) -> Array:
    dx, dy = pose[2:4] / window.index_size
    axes = np.array([[dy, dx], [-dx, dy]])
    origin = pose[:2] - 0.5 - axes @ (window.index_x - 0.5, window.index_y - 0.5)
    matrix, flags = np.column_stack([axes, origin]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, matrix, (window.width, window.height), None, flags, cv2.BORDER_REPLICATE)
