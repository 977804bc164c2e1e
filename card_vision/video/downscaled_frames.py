"""Downscaled frames for cheap change detection, and the grid of cells in which change is recorded."""

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import MOTION

Cell = tuple[int, int]  # Row and column.

CELL_PX = 4  # In thumbnail pixels.


def make_thumbnail(image: Array) -> Array:
    scale = MOTION.thumbnail_px / max(image.shape)
    width, height = (CELL_PX * max(1, round(side * scale / CELL_PX)) for side in image.shape[1::-1])
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_LINEAR)
    return cv2.blur(cv2.resize(image, (width, height)), (2, 2))


def match_exposure(old: Array, new: Array) -> Array:
    """Returns the old thumbnail in the new one's lighting, so that a dimmed lamp is not a change."""
    gains = np.median(((new[::12, ::12] + 4.0) / (old[::12, ::12] + 4.0)).reshape(-1, 3), axis=0)
    return old if np.abs(gains - 1).max() < MOTION.min_gain_change else cv2.transform(old, np.diag(gains))


def changed_cells(old: Array, new: Array, tolerance: float = 1.0) -> Array:
    brighter = cv2.max(old, new)
    noise = cv2.convertScaleAbs(
        brighter, alpha=MOTION.relative_noise * tolerance, beta=MOTION.noise_level * tolerance
    )
    excess = cv2.transform(cv2.subtract(cv2.absdiff(old, new), noise), np.ones((1, 3)))
    changed = cv2.threshold(excess, 0, 255, cv2.THRESH_BINARY)[1]
    means = cv2.resize(changed, None, fx=1 / CELL_PX, fy=1 / CELL_PX, interpolation=cv2.INTER_AREA)
    return np.asarray(means > MOTION.min_changed_mean)


def find_ink_cells(thumbnail: Array) -> Array:
    """Returns the cells with small dark detail on a lighter background. An index cannot be anywhere else."""
    green = cv2.extractChannel(thumbnail, 1)
    paper = cv2.morphologyEx(green, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    excess = cv2.subtract(
        cv2.subtract(paper, green),
        cv2.convertScaleAbs(paper, alpha=MOTION.relative_ink, beta=MOTION.ink_level),
    )
    return np.asarray(cv2.dilate(excess, np.ones((CELL_PX, CELL_PX), np.uint8))[2::CELL_PX, 2::CELL_PX] > 0)


def find_paper_colors(thumbnail: Array) -> Array:
    """Returns each cell's lightest color, which on a card is that of its paper."""
    return np.asarray(cv2.dilate(thumbnail, np.ones((CELL_PX, CELL_PX), np.uint8))[2::CELL_PX, 2::CELL_PX])


def shift_thumbnail(old: Array, camera_shift: Array, new: Array) -> Array:
    """Warps the old thumbnail to the camera's new position. Newly visible areas come from the new one."""
    return cv2.warpAffine(old, camera_shift, new.shape[1::-1], new.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def shift_cells(cells: Array, camera_shift: Array) -> Array:
    """Warps a grid to the camera's new position. A newly visible cell copies the nearest known one."""
    matrix, flags, border = camera_shift / (1, 1, CELL_PX), cv2.INTER_NEAREST, cv2.BORDER_REPLICATE
    shifted = cv2.warpAffine(cells.astype(float), matrix, cells.shape[::-1], None, flags, border)
    return shifted.astype(cells.dtype)


def cells_around(cell: Cell, radius: int) -> tuple[slice, slice]:
    row, column = cell
    return slice(max(row - radius, 0), row + radius + 1), slice(max(column - radius, 0), column + radius + 1)


def copy_cells(target: Array, source: Array, cells: Array) -> None:
    mask = cv2.resize(cells.astype(np.uint8), None, fx=CELL_PX, fy=CELL_PX, interpolation=cv2.INTER_NEAREST)
    cv2.copyTo(source, mask, target)


def dilate(cells: Array, radius: int) -> Array:
    return np.asarray(cv2.dilate(cells.astype(np.uint8), np.ones((2 * radius + 1,) * 2, np.uint8)) > 0)
