"""Detects arms by background subtraction: an arm is moving foreground that reaches in over the table."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video import downscaled_frames
from card_vision.video.downscaled_frames import CELL_PX, changed_cells, copy_cells, dilate, match_exposure
from card_vision.video.snapshot import Point, TableView


@dataclass(frozen=True)
class ArmConfig:
    tolerance: float = 0.6  # Times the noise level. Low, because an arm can be nearly the table's color.
    max_foreground: float = 0.45  # Of the frame. If more has changed and is still, the scene is a new one.
    rest_seconds: float = 5.0  # Anything that is still for this long becomes background.
    object_rest_seconds: float = 0.5  # The same for an object that touches no arm, such as a card or a plate.
    max_idle_seconds: float = 1.0  # An arm that has not moved for this long is resting, not reaching.
    occupancy_seconds: float = 8.0  # The window over which a body is told from a passing arm.
    body_occupancy: float = 0.35  # The share of that window for which a body or a fan covers a place.
    reach_meters: float = 0.5  # The radius of the table. Bodies and the room lie beyond it.
    cell_meters: float = 0.0125  # The resolution of the view from above.
    min_length_meters: float = 0.06  # An arm reaches at least a finger's length past the rim.
    min_width_meters: float = 0.035  # Narrower than a wrist. The edge of a shaking object is narrower still.
    max_gap_meters: float = 0.08  # Where an arm crosses something of its own color, and is not seen.
    hand_meters: float = 0.05  # The end of the arm that is averaged for its tip.
    forearm_meters: float = 0.3  # From the tip. Beyond it, an arm merges with the body and its held cards.


CONFIG = ArmConfig()
_RADIUS_CELLS = round(CONFIG.reach_meters / CONFIG.cell_meters)
_DISC = np.hypot(*np.indices((2 * _RADIUS_CELLS + 1,) * 2) - _RADIUS_CELLS) < _RADIUS_CELLS


class ArmDetector:
    def __init__(self, thumbnail: Array) -> None:
        self._background = thumbnail.copy()
        # What a resting arm covered, so that the table it uncovers is not taken for another arm.
        self._old_background = thumbnail.copy()
        self.covered = np.zeros((thumbnail.shape[0] // CELL_PX, thumbnail.shape[1] // CELL_PX), bool)
        self._occupancy, self._updated_at = np.zeros(self.covered.shape), np.inf
        self.arms: list[tuple[Point, Point]] = []  # Forearm and tip, as fractions of width and height.

    @property
    def often_covered(self) -> Array:
        """The cells covered for much of the occupancy window: by held cards or a body, not a reaching arm."""
        return dilate(self._occupancy > CONFIG.body_occupancy, 1)

    def apply_shift(self, camera_shift: Array, thumbnail: Array) -> None:
        self._background = downscaled_frames.shift_thumbnail(self._background, camera_shift, thumbnail)
        self._old_background = downscaled_frames.shift_thumbnail(
            self._old_background, camera_shift, thumbnail
        )
        self._occupancy = downscaled_frames.shift_cells(self._occupancy, camera_shift)

    def update(
        self, thumbnail: Array, still_seconds: Array, view: TableView, center: Point, now: float
    ) -> None:
        self._background = match_exposure(self._background, thumbnail)
        self._old_background = match_exposure(self._old_background, thumbnail)
        changed = changed_cells(self._background, thumbnail, CONFIG.tolerance)
        if changed.mean() > CONFIG.max_foreground and np.median(still_seconds[changed]) > 0:
            self._background, self._old_background = thumbnail.copy(), thumbnail.copy()
            changed[:] = False
        self.covered, self.arms = np.zeros_like(changed), []
        if changed.any():
            foreground = _clean(changed & changed_cells(self._old_background, thumbnail, CONFIG.tolerance))
            overhead = _OverheadGrid(view, center, changed.shape)
            _, labels = cv2.connectedComponents(foreground.astype(np.uint8))
            self.covered = np.isin(labels, labels[foreground & overhead.off_table_cells])
            moving = (still_seconds < CONFIG.max_idle_seconds) & ~self.often_covered
            found = _find_arms(overhead.warp(foreground), overhead.warp(moving), overhead.rim)
            self.arms = [(overhead.to_frame(forearm), overhead.to_frame(tip)) for forearm, tip in found]
        weight = min(1.0, max(now - self._updated_at, 0) / CONFIG.occupancy_seconds)
        self._occupancy += weight * (self.covered - self._occupancy)
        self._updated_at = now
        resting = self.covered & (still_seconds > CONFIG.rest_seconds)
        settled = ~dilate(self.covered, 1) & (still_seconds > CONFIG.object_rest_seconds)
        copy_cells(self._old_background, self._background, resting | (settled & changed))
        copy_cells(self._background, thumbnail, resting | settled)


class _OverheadGrid:
    """The table as seen from above, on which a far arm is as long as a near one."""

    def __init__(self, view: TableView, center: Point, shape: tuple[int, ...]) -> None:
        (left, top), step = np.subtract(center, CONFIG.reach_meters), CONFIG.cell_meters
        self._to_frame = np.array(view.homography) @ [[step, 0, left], [0, step, top], [0, 0, 1]]
        self._to_cells = np.array([[shape[1], 0, -0.5], [0, shape[0], -0.5], [0, 0, 1]]) @ self._to_frame
        self.rim = dilate(~self.warp(np.ones(shape, bool)), _to_cells(CONFIG.min_width_meters))
        table = cv2.warpPerspective(_DISC.astype(np.uint8), self._to_cells, shape[::-1])
        self.off_table_cells = table == 0
        self.off_table_cells[[0, -1]] = self.off_table_cells[:, [0, -1]] = True

    def warp(self, cells: Array) -> Array:
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        warped = cv2.warpPerspective(cells.astype(np.uint8), self._to_cells, _DISC.shape, flags=flags)
        return np.asarray((warped > 0) & _DISC)

    def to_frame(self, cell: Array) -> Point:
        x, y, depth = self._to_frame @ (cell[1], cell[0], 1)
        return float(x / depth), float(y / depth)


def _find_arms(foreground: Array, moving: Array, rim: Array) -> Iterator[tuple[Array, Array]]:
    """Yields the middle of the forearm and the tip of each blob that reaches in from the rim."""
    wrist = np.ones((_to_cells(CONFIG.min_width_meters),) * 2, np.uint8)
    _, labels = cv2.connectedComponents(cv2.morphologyEx(foreground.astype(np.uint8), cv2.MORPH_OPEN, wrist))
    rim_labels = np.unique(labels[rim & (labels > 0)])
    detached = (labels > 0) & ~np.isin(labels, rim_labels) & moving
    for label in rim_labels:
        arm = labels == label
        depths = cv2.distanceTransform((~(arm & rim)).astype(np.uint8), cv2.DIST_L2, 3) * CONFIG.cell_meters
        if (length := depths[arm & moving].max(initial=0)) < CONFIG.min_length_meters:
            continue
        near_end = dilate(arm & (depths >= length), _to_cells(CONFIG.max_gap_meters))
        arm |= np.isin(labels, labels[detached & near_end])
        length = depths[arm & moving].max()
        tip = np.argwhere(arm & moving & (depths > length - CONFIG.hand_meters)).mean(axis=0)
        cells = np.argwhere(arm)
        distances = np.hypot(*(cells - tip).T) * CONFIG.cell_meters / min(CONFIG.forearm_meters, length)
        if len(forearm := cells[(distances > 0.5) & (distances < 1)]):
            yield forearm.mean(axis=0), tip


def _clean(foreground: Array) -> Array:
    kernel = np.ones((3, 3), np.uint8)
    closed = cv2.morphologyEx(foreground.astype(np.uint8), cv2.MORPH_CLOSE, kernel, iterations=2)
    return np.asarray(cv2.morphologyEx(closed, cv2.MORPH_OPEN, kernel) > 0)


def _to_cells(meters: float) -> int:
    return round(meters / CONFIG.cell_meters)
