"""Which cells of the frame show cards, which are in players' hands, and which are worth reading."""

from collections.abc import Sequence

import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import MOTION
from card_vision.video.downscaled_frames import (
    CELL_PX,
    Cell,
    cells_around,
    dilate,
    find_paper_colors,
    shift_cells,
)
from card_vision.video.stabilizer import StabilizedFrame
from card_vision.video.table_plane import CARD_LENGTH, TablePlane


class CardAreas:
    def __init__(self, frame: StabilizedFrame, plane: TablePlane) -> None:
        shape = np.array(frame.thumbnail.shape[:2]) // CELL_PX
        self.faces, self.played, self.fans = np.zeros((3, *shape), bool)
        self.held_at = np.full(shape, -np.inf)  # When a held card was last seen there, if that was lately.
        self._cell_px = np.array(frame.image.shape[1::-1]) / shape[::-1]
        self.centers: Array = (np.indices(shape)[::-1].transpose(1, 2, 0) + 0.5) * self._cell_px
        self._plane, self._points = plane, plane.to_table(self.centers) @ (1, 1j)

    def set_plane(self, plane: TablePlane) -> None:
        if plane is not self._plane:
            self._plane, self._points = plane, plane.to_table(self.centers) @ (1, 1j)

    def apply_shift(self, thumbnail_shift: Array) -> None:
        self.faces, self.played = (shift_cells(cells, thumbnail_shift) for cells in (self.faces, self.played))

    def cell(self, pixel: Array) -> Cell:
        """Returns the cell under a pixel, or the nearest cell."""
        (rows, columns), (column, row) = self.faces.shape, (pixel / self._cell_px).tolist()
        return min(max(int(row), 0), rows - 1), min(max(int(column), 0), columns - 1)

    def mark(self, lying: Sequence[Array], held: Sequence[tuple[float, Array]]) -> None:
        """Takes the pixels of the indices on the table, and the times and centers of held cards."""
        for pixel in lying:
            self.played[cells_around(self.cell(pixel), MOTION.play_radius_cells)] = True
        self.held_at = np.full(self.fans.shape, -np.inf)
        latest = dict(sorted((self.cell(pixel), at) for at, pixel in held))
        for cell in sorted(latest, key=latest.__getitem__):
            self.held_at[np.abs(self._points - self._points[cell]) < CARD_LENGTH] = latest[cell]
        self.fans = np.isfinite(self.held_at)

    def find_swaying(self, still_seconds: Array) -> Array:
        """Returns the places of held cards that are moving, except where cards have been played."""
        moving = self.fans & (still_seconds < MOTION.fan_still_seconds)
        return np.asarray(self.fans & dilate(moving, MOTION.fan_radius_cells) & ~self.played)

    def find_printed(self, frame: StabilizedFrame, lying: Sequence[Array]) -> Array:
        """Returns the cells with ink on paper like that under the `lying` pixels. Indices are only there."""
        if not lying:
            return frame.ink_cells
        colors = find_paper_colors(frame.thumbnail) + np.float32(1)
        paper = np.median([colors[self.cell(pixel)] for pixel in lying], axis=0)
        red, green, blue = (colors / paper).transpose(2, 0, 1)
        least, greatest = np.minimum(np.minimum(red, green), blue), np.maximum(np.maximum(red, green), blue)
        is_paper = (least > MOTION.min_paper_lightness) & (least > MOTION.min_paper_grayness * greatest)
        return np.asarray(dilate(frame.ink_cells & is_paper, MOTION.faint_ink_cells) & is_paper)
