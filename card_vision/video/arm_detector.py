"""Detects arms by background subtraction: an arm is new foreground that reaches in from the frame's edge."""

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video import downscaled_frames
from card_vision.video.downscaled_frames import CELL_PX, changed_cells, copy_cells, dilate, match_exposure

_BACKGROUND_SECONDS = 5.0  # Anything that is still for this long becomes background.
_DETACHED_BACKGROUND_SECONDS = 0.5  # The same for an object that touches no arm, such as a card or a plate.
_MAX_FOREGROUND_FRACTION = 0.45
_TOLERANCE = 0.6  # Low, because an arm can be nearly the color of the table.
_MAX_IDLE_SECONDS = 1.0
_OCCUPANCY_WINDOW_SECONDS = 8.0
_MIN_LENGTH_CELLS, _MIN_AREA_CELLS, _MAX_GAP_CELLS = 8, 40, 12


class ArmDetector:
    def __init__(self, thumbnail: Array) -> None:
        self._background = thumbnail.copy()
        # What a resting arm covered, so that the table it uncovers is not taken for another arm.
        self._old_background = thumbnail.copy()
        self.covered = np.zeros((thumbnail.shape[0] // CELL_PX, thumbnail.shape[1] // CELL_PX), bool)
        self._occupancy, self._updated_at = np.zeros(self.covered.shape), np.inf
        self.arms: list[tuple[Array, Array]] = []  # Entry point and tip, as fractions of width and height.

    @property
    def often_covered(self) -> Array:
        """The cells covered for much of the occupancy window: by held cards or a body, not a reaching arm."""
        return dilate(self._occupancy > 0.35, 1)

    def apply_shift(self, camera_shift: Array, thumbnail: Array) -> None:
        self._background = downscaled_frames.shift_thumbnail(self._background, camera_shift, thumbnail)
        self._old_background = downscaled_frames.shift_thumbnail(
            self._old_background, camera_shift, thumbnail
        )
        self._occupancy = downscaled_frames.shift_cells(self._occupancy, camera_shift)

    def update(self, thumbnail: Array, still_seconds: Array, now: float) -> None:
        self._background = match_exposure(self._background, thumbnail)
        self._old_background = match_exposure(self._old_background, thumbnail)
        changed = changed_cells(self._background, thumbnail, _TOLERANCE)
        if changed.mean() > _MAX_FOREGROUND_FRACTION and np.median(still_seconds[changed]) > 0:
            self._background, self._old_background = thumbnail.copy(), thumbnail.copy()
            changed[:] = False
        self.covered, self.arms = np.zeros_like(changed), []
        if changed.any():
            foreground = changed & changed_cells(self._old_background, thumbnail, _TOLERANCE)
            self._find_arms(foreground, still_seconds)
        weight, self._updated_at = min(1.0, max(now - self._updated_at, 0) / _OCCUPANCY_WINDOW_SECONDS), now
        self._occupancy += weight * (self.covered - self._occupancy)
        resting = self.covered & (still_seconds > _BACKGROUND_SECONDS)
        settled = ~dilate(self.covered, 1) & (still_seconds > _DETACHED_BACKGROUND_SECONDS)
        copy_cells(self._old_background, self._background, resting | (settled & changed))
        copy_cells(self._background, thumbnail, resting | settled)

    def _find_arms(self, foreground: Array, still_seconds: Array) -> None:
        kernel = np.ones((3, 3), np.uint8)
        closed = cv2.morphologyEx(foreground.astype(np.uint8), cv2.MORPH_CLOSE, kernel, iterations=2)
        _, labels = cv2.connectedComponents(cv2.morphologyEx(closed, cv2.MORPH_OPEN, kernel))
        edge = np.ones_like(foreground)
        edge[1:-1, 1:-1] = False
        edge_labels = np.unique(labels[edge & (labels > 0)])
        self.covered = np.isin(labels, edge_labels)
        # An arm's mask has a gap where it crosses something of its own color, which detaches the hand.
        detached = (labels > 0) & ~self.covered & (still_seconds < _DETACHED_BACKGROUND_SECONDS)
        transient = ~self.often_covered
        for label in edge_labels:
            blob = labels == label
            arm = blob & transient
            if arm.sum() < _MIN_AREA_CELLS or still_seconds[arm].min() > _MAX_IDLE_SECONDS:
                continue
            entry = arm & edge if (arm & edge).sum() > 2 else blob & edge
            depths = cv2.distanceTransform((~entry).astype(np.uint8), cv2.DIST_L2, 3)
            if (length := depths[arm].max()) >= _MIN_LENGTH_CELLS:
                is_long = length > 3 * _MIN_LENGTH_CELLS
                near_tip = dilate(arm & (depths > length - 2), _MAX_GAP_CELLS) & is_long
                with_hand = arm | np.isin(labels, labels[detached & near_tip])
                self.arms.append(_find_endpoints(arm, with_hand, entry, depths))


def _find_endpoints(arm: Array, with_hand: Array, entry_cells: Array, depths: Array) -> tuple[Array, Array]:
    tip = np.argwhere(with_hand & (depths > depths[with_hand].max() - _MIN_LENGTH_CELLS / 2)).mean(axis=0)
    # An arm can touch held cards or another arm that enter elsewhere, so follow the forearm back to the edge.
    cells, entries = np.argwhere(arm) - tip, np.argwhere(entry_cells) - tip
    distances, entry_distances = np.hypot(*cells.T), np.hypot(*entries.T)
    forearm_length = max(0.6 * entry_distances.min(), distances.min() + _MIN_LENGTH_CELLS)
    forearm = cells[distances < forearm_length].mean(axis=0)
    best_entry = entries[(entries @ forearm / (entry_distances + 1)).argmax()]
    entry = tip + entries[np.hypot(*(entries - best_entry).T) < _MIN_LENGTH_CELLS].mean(axis=0)
    return ((entry + 0.5) / arm.shape)[::-1], ((tip + 0.5) / arm.shape)[::-1]
