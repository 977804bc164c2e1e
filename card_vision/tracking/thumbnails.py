"""Small copies of frames, in which change is cheap to find."""

import cv2
import numpy as np

from card_vision.indices import Array

SIDE = 480
CELL = 4
"""Change is kept for each square of this many thumbnail pixels."""
_NOISE, _SHARE_OF_LEVEL = 9, 0.1
_CHANGED_SHARE = 30
"""Of 255: two pixels of a cell."""


def thumbnail(picture: Array) -> Array:
    zoom = SIDE / max(picture.shape)
    width, height = (CELL * max(1, round(side * zoom / CELL)) for side in picture.shape[1::-1])
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_LINEAR)
    return cv2.blur(cv2.resize(picture, (width, height)), (2, 2))


def relit(old: Array, new: Array) -> Array:
    """The old thumbnail in the new one's light, so that a dimmed lamp or a new exposure is no change."""
    gains = np.median(((new[::12, ::12] + 4.0) / (old[::12, ::12] + 4.0)).reshape(-1, 3), axis=0)
    return old if np.abs(gains - 1).max() < 0.015 else cv2.transform(old, np.diag(gains))


def changed_cells(old: Array, new: Array, tolerance: float = 1.0) -> Array:
    allowed = cv2.convertScaleAbs(
        cv2.max(old, new), alpha=_SHARE_OF_LEVEL * tolerance, beta=_NOISE * tolerance
    )
    excess = cv2.transform(cv2.subtract(cv2.absdiff(old, new), allowed), np.ones((1, 3)))
    changed = cv2.threshold(excess, 0, 255, cv2.THRESH_BINARY)[1]
    shares = cv2.resize(changed, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
    return np.asarray(shares > _CHANGED_SHARE)


def inked_cells(small: Array) -> Array:
    """Where something small and dark lies on something lighter. No index is anywhere else."""
    green = cv2.extractChannel(small, 1)
    paper = cv2.morphologyEx(green, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    excess = cv2.subtract(cv2.subtract(paper, green), cv2.convertScaleAbs(paper, alpha=0.06, beta=5))
    return np.asarray(cv2.dilate(excess, np.ones((CELL, CELL), np.uint8))[2::CELL, 2::CELL] > 0)


def knocked(old: Array, knock: Array, new: Array) -> Array:
    """The old thumbnail from the camera's new position. What has come into view is as in the new one."""
    return cv2.warpAffine(old, knock, new.shape[1::-1], new.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def knocked_cells(cells: Array, knock: Array) -> Array:
    """What is known of each cell, from the camera's new position. One new to view is as its nearest."""
    flags, border = cv2.INTER_NEAREST, cv2.BORDER_REPLICATE
    moved = cv2.warpAffine(cells.astype(float), knock / (1, 1, CELL), cells.shape[::-1], None, flags, border)
    return moved.astype(cells.dtype)


def cells_around(cell: tuple[int, int], reach: int) -> tuple[slice, slice]:
    row, column = cell
    return slice(max(row - reach, 0), row + reach + 1), slice(max(column - reach, 0), column + reach + 1)


def copy_cells(into: Array, source: Array, cells: Array) -> None:
    pixels = cv2.resize(cells.astype(np.uint8), None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)
    cv2.copyTo(source, pixels, into)


def grown(cells: Array, by: int) -> Array:
    return np.asarray(cv2.dilate(cells.astype(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)) > 0)


def cell_at(cells: Array, point: Array, picture: Array) -> tuple[int, int]:
    """The row and column under a point of the picture, or the nearest."""
    rows, columns = cells.shape[:2]
    row, column = int(point[1] * rows / picture.shape[0]), int(point[0] * columns / picture.shape[1])
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
