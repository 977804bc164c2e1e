"""Finds the regions of a frame that need reading: those that changed and have since stopped moving."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import MOTION
from card_vision.video.downscaled_frames import (
    CELL_PX,
    Cell,
    cells_around,
    changed_cells,
    copy_cells,
    dilate,
    match_exposure,
    shift_cells,
    shift_thumbnail,
)


@dataclass(frozen=True)
class ChangedRegion:
    cells: Array
    read_count: int  # Since it changed.


class ChangeDetector:
    """A cell is moving if it differs from the previous frame, and stale if it differs from its last read."""

    def __init__(self, thumbnail: Array, now: float) -> None:
        shape = thumbnail.shape[0] // CELL_PX, thumbnail.shape[1] // CELL_PX
        self._previous, self._last_read = thumbnail, thumbnail.copy()
        self._stale = np.zeros(shape, bool)
        self.moved_at, self._stale_at = np.full(shape, now), np.full(shape, now)
        self._due_at, self._read_counts = np.full(shape, now), np.zeros(shape, int)
        self._read_at, self._misses = np.full(shape, now), np.zeros(shape, int)

    def update(self, thumbnail: Array, now: float) -> Array:
        """Returns the cells that are moving."""
        moving = changed_cells(match_exposure(self._previous, thumbnail), thumbnail)
        self.moved_at[moving] = now
        self._last_read = match_exposure(self._last_read, thumbnail)
        stale = changed_cells(self._last_read, thumbnail, MOTION.stale_tolerance)
        self._stale_at[stale & ~self._stale] = now
        self._stale, self._previous = stale, thumbnail
        return moving

    def ignore_change(self, thumbnail: Array) -> None:
        """Takes a frame that differs from the last for another reason than motion."""
        self._previous = thumbnail

    def apply_shift(self, camera_shift: Array, thumbnail: Array) -> None:
        self._previous = shift_thumbnail(self._previous, camera_shift, thumbnail)
        self._last_read = shift_thumbnail(self._last_read, camera_shift, thumbnail)
        self._misses[:] = 0
        grids = self._stale, self._due_at, self._read_counts, self.moved_at, self._stale_at
        self._stale, self._due_at, self._read_counts, self.moved_at, self._stale_at = (
            shift_cells(grid, camera_shift) for grid in grids
        )

    def still_since(self, cell: Cell) -> float:
        """Going stale counts as motion, which catches what moves too slowly to show between two frames."""
        around = cells_around(cell, 1)
        return float(max(self.moved_at[around].max(), self._stale_at[around].max()))

    def has_pending_reads(self, now: float, ignored: Array) -> bool:
        """Whether any region has just moved, or is scheduled for another read."""
        pending = (self._due_at < np.inf) | (self.moved_at > now - MOTION.recent_motion_seconds)
        return bool((pending & ~ignored).sum() >= MOTION.min_region_cells)

    def request_read(self, cell: Cell, now: float) -> None:
        around = self._due_at[cells_around(cell, 1)]
        np.minimum(around, now, out=around)

    def read_again(self, cells: Array, now: float) -> None:
        """Starts the reads of these cells over, as if they had just changed."""
        self._due_at[cells], self._read_counts[cells] = now, 0

    def regions_to_read(self, now: float, ignored: Array) -> list[ChangedRegion]:
        readable = ~dilate(self.moved_at > now - MOTION.min_still_seconds, 1) & ~ignored
        is_rested = now - self._read_at >= np.take(MOTION.rest_seconds, self._misses, mode="clip")
        due = (self._stale | (self._due_at <= now)) & readable & is_rested
        if not due.any():
            return []
        count, labels = cv2.connectedComponents(dilate(due, MOTION.merge_radius_cells).astype(np.uint8))
        regions = []
        for label in range(1, count):
            cells = due & (labels == label)
            if cells.sum() >= MOTION.min_region_cells:
                is_new = (cells & self._stale).sum() >= MOTION.min_region_cells
                read_count = 0 if is_new else int(self._read_counts[cells].max())
                regions.append(ChangedRegion(readable & (labels == label), read_count))
            else:
                self._due_at[cells] = np.inf
        return regions

    def record_misses(self, read: Array, face_cells: Array, now: float) -> None:
        """Cells that are read again and again with no card in them, as on a striped shirt, get a rest."""
        self._misses[now - self._read_at > MOTION.miss_memory_seconds] = 0
        self._misses[read] += 1
        self._misses[dilate(face_cells, MOTION.face_radius_cells)] = 0
        self._read_at[read] = now

    def mark_read(self, region: ChangedRegion, face_cells: Array, now: float) -> None:
        """Records a read, and schedules another for the cells that show a face-up card."""
        copy_cells(self._last_read, self._previous, region.cells)
        self._stale &= ~region.cells
        self._due_at[region.cells] = np.inf
        self._read_counts[region.cells] = region.read_count + 1
        if region.read_count < len(MOTION.reread_delays_seconds):
            self._due_at[region.cells & face_cells] = now + MOTION.reread_delays_seconds[region.read_count]
