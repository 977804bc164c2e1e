"""Detects arms by background subtraction: an arm is moving foreground that reaches in over the table."""

from collections.abc import Iterator

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import ARMS
from card_vision.video.downscaled_frames import (
    CELL_PX,
    changed_cells,
    copy_cells,
    dilate,
    match_exposure,
    shift_cells,
    shift_thumbnail,
)
from card_vision.video.overhead_grid import OverheadGrid
from card_vision.video.snapshot import Point, TableView


class ArmDetector:
    def __init__(self, thumbnail: Array) -> None:
        self._background = thumbnail.copy()
        # What a resting arm covered, so that the table it uncovers is not taken for another arm.
        self._old_background = thumbnail.copy()
        self.covered = np.zeros((thumbnail.shape[0] // CELL_PX, thumbnail.shape[1] // CELL_PX), bool)
        self.changed_at = np.full(self.covered.shape, -np.inf)  # When something was let go or taken there.
        self._occupancy, self._updated_at = np.zeros(self.covered.shape), np.inf
        self.arms: list[tuple[Point, Point]] = []  # Forearm and tip, as fractions of width and height.

    @property
    def often_covered(self) -> Array:
        """The cells covered for much of the occupancy window: by held cards or a body, not a reaching arm."""
        return dilate(self._occupancy > ARMS.body_occupancy, 1)

    def apply_shift(self, camera_shift: Array, thumbnail: Array) -> None:
        self._background = shift_thumbnail(self._background, camera_shift, thumbnail)
        self._old_background = shift_thumbnail(self._old_background, camera_shift, thumbnail)
        self._occupancy = shift_cells(self._occupancy, camera_shift)
        self.changed_at = shift_cells(self.changed_at, camera_shift)

    def update(
        self, thumbnail: Array, still_seconds: Array, view: TableView, center: Point, now: float
    ) -> None:
        self._background = match_exposure(self._background, thumbnail)
        self._old_background = match_exposure(self._old_background, thumbnail)
        changed = changed_cells(self._background, thumbnail, ARMS.tolerance)
        if changed.mean() > ARMS.max_foreground and np.median(still_seconds[changed]) > 0:
            self._background, self._old_background = thumbnail.copy(), thumbnail.copy()
            changed[:] = False
        self.covered, self.arms = np.zeros_like(changed), []
        if changed.any():
            foreground = _clean(changed & changed_cells(self._old_background, thumbnail, ARMS.tolerance))
            grid = OverheadGrid(view, center, ARMS.reach_meters, ARMS.cell_meters)
            off_table = ~grid.footprint(changed.shape)
            off_table[[0, -1]] = off_table[:, [0, -1]] = True
            _, labels = cv2.connectedComponents(foreground.astype(np.uint8))
            self.covered = np.isin(labels, labels[foreground & off_table])
            moving = still_seconds < ARMS.max_idle_seconds
            found = _find_arms(foreground, moving, self.often_covered, grid)
            self.arms = [(view.to_image(forearm), view.to_image(tip)) for forearm, tip in found]
        weight = min(1.0, max(now - self._updated_at, 0) / ARMS.occupancy_seconds)
        self._occupancy += weight * (self.covered - self._occupancy)
        self._updated_at = now
        resting = self.covered & (still_seconds > ARMS.rest_seconds)
        settled = ~dilate(self.covered, 1) & (still_seconds > ARMS.object_rest_seconds)
        # A change that came with no motion is one of light or focus.
        is_placed = settled & changed & (still_seconds < ARMS.rest_seconds)
        self.changed_at[is_placed] = now - still_seconds[is_placed]
        copy_cells(self._old_background, self._background, resting | (settled & changed))
        copy_cells(self._background, thumbnail, resting | settled)


def _find_arms(
    foreground: Array, moving: Array, bodies: Array, grid: OverheadGrid
) -> Iterator[tuple[Point, Point]]:
    """Yields the middle of the forearm and the tip of each blob that reaches in from the rim."""
    rim = dilate(~grid.warp(np.ones_like(foreground)), grid.count(ARMS.min_width_meters))
    foreground, moving, bodies = grid.warp(foreground), grid.warp(moving & ~bodies), grid.warp(bodies)
    wrist = np.ones((grid.count(ARMS.min_width_meters),) * 2, np.uint8)
    _, labels = cv2.connectedComponents(cv2.morphologyEx(foreground.astype(np.uint8), cv2.MORPH_OPEN, wrist))
    rim_labels = np.unique(labels[rim & (labels > 0)])
    detached = (labels > 0) & ~np.isin(labels, rim_labels) & moving
    for label in rim_labels:
        arm = labels == label
        depths = cv2.distanceTransform((~(arm & rim)).astype(np.uint8), cv2.DIST_L2, 3) * ARMS.cell_meters
        if (length := depths[arm & moving].max(initial=0)) < ARMS.min_length_meters:
            continue
        near_end = dilate(arm & (depths >= length), grid.count(ARMS.max_gap_meters))
        arm |= np.isin(labels, labels[detached & near_end])
        length = depths[arm & moving].max()
        tip = np.argwhere(arm & moving & (depths > length - ARMS.hand_meters)).mean(axis=0)
        cells = np.argwhere(arm)
        distances = np.hypot(*(cells - tip).T) * ARMS.cell_meters / min(ARMS.forearm_meters, length)
        if len(forearm := cells[(distances > 0.5) & (distances < 1)]):
            weights = np.where(bodies[tuple(forearm.T)], ARMS.body_weight, 1)
            yield grid.to_table(np.average(forearm, 0, weights)[::-1]), grid.to_table(tip[::-1])


def _clean(foreground: Array) -> Array:
    kernel = np.ones((3, 3), np.uint8)
    closed = cv2.morphologyEx(foreground.astype(np.uint8), cv2.MORPH_CLOSE, kernel, iterations=2)
    return np.asarray(cv2.morphologyEx(closed, cv2.MORPH_OPEN, kernel) > 0)
