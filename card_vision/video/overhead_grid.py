"""A square grid on the table, around its middle, on which what is far is as large as what is near."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.snapshot import Point, TableView


class OverheadGrid:
    """Its cells are addressed as (column, row). Those beyond `radius` meters of the center stay empty."""

    def __init__(self, view: TableView, center: Point, radius: float, cell_meters: float) -> None:
        self._cell_meters = cell_meters
        self._disc = _disc(self.count(radius))
        left, top = self._origin = np.subtract(center, self.count(radius) * cell_meters)
        to_table = [[cell_meters, 0, left], [0, cell_meters, top], [0, 0, 1]]
        self._to_frame = np.array(view.homography) @ to_table

    def count(self, meters: float) -> int:
        """Returns how many cells span this distance."""
        return round(meters / self._cell_meters)

    def warp(self, image: Array) -> Array:
        """Takes the frame at any resolution, or a mask of it."""
        source = image.view(np.uint8) if image.dtype == bool else image
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        warped = cv2.warpPerspective(source, self._to_pixels(image.shape), self._disc.shape, flags=flags)
        warped[~self._disc] = 0
        return warped.astype(image.dtype, copy=False)

    def footprint(self, shape: tuple[int, ...]) -> Array:
        """Returns the part of the frame that the grid covers, as a mask of this shape."""
        return cv2.warpPerspective(self._disc.view(np.uint8), self._to_pixels(shape), shape[::-1]) > 0

    def fill(self, polygons: Sequence[Sequence[Point]]) -> Array:
        mask = np.zeros(self._disc.shape, np.uint8)
        for polygon in polygons:
            cv2.fillConvexPoly(mask, self._to_cells(polygon), 1)
        return mask > 0

    def disc(self, center: Point, radius: float) -> Array:
        mask = np.zeros(self._disc.shape, np.uint8)
        return cv2.circle(mask, self._to_cells(center).tolist(), self.count(radius), 1, cv2.FILLED) > 0

    def to_table(self, cell: Array | Sequence[float]) -> Point:
        x, y = (self._origin + np.multiply(cell, self._cell_meters)).round(4).tolist()
        return x, y

    def _to_cells(self, points: Point | Sequence[Point]) -> Array:
        return np.asarray(np.rint((points - self._origin) / self._cell_meters), np.int32)

    def _to_pixels(self, shape: tuple[int, ...]) -> Array:
        return np.asarray(np.array([[shape[1], 0, -0.5], [0, shape[0], -0.5], [0, 0, 1]]) @ self._to_frame)


@cache
def _disc(radius: int) -> Array:
    return np.asarray(np.hypot(*np.indices((2 * radius + 1,) * 2) - radius) < radius)
