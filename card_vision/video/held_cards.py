"""Tells a card in a player's hand from a card on the table.

A held card sways, touches an arm, and is usually at the frame's edge. The more of these signs a card shows,
the longer it must stay still to count as on the table. Edge distances are from its center, in card diagonals.
"""

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.downscaled_frames import Cell, dilate, shift_cells

_ARM_SECONDS, _NEAR_EDGE_SECONDS, _SWAY_SECONDS, _CUT_OFF_SECONDS = 0.35, 0.9, 2.0, 2.5  # Stillness per sign.
_CUT_OFF_DISTANCE, _NEAR_EDGE_DISTANCE = 0.45, 0.95
_SWAY_RADIUS_CELLS = 5
_MARGIN_CELLS = 24  # How far a held fan can reach into the frame.
_SWAY_MEMORY_SECONDS, _FAN_READ_DELAY_SECONDS, _FAN_MEMORY_SECONDS = 6.0, 1.5, 2.5


class HeldCardFilter:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._last_sway_at, self._prior_sway_at = np.full(shape, -np.inf), np.full(shape, -np.inf)
        self._edge_faces, self._edge_face_at = np.zeros(shape, bool), np.full(shape, -np.inf)
        self.fan_cells: Array = np.zeros(shape, bool)
        self._edge, self._margin = np.ones(shape, bool), np.ones(shape, bool)
        self._edge[1:-1, 1:-1] = False
        self._margin[_MARGIN_CELLS:-_MARGIN_CELLS, _MARGIN_CELLS:-_MARGIN_CELLS] = False

    def apply_shift(self, camera_shift: Array) -> None:
        grids = self._last_sway_at, self._prior_sway_at, self._edge_faces, self._edge_face_at
        self._last_sway_at, self._prior_sway_at, self._edge_faces, self._edge_face_at = (
            shift_cells(grid, camera_shift) for grid in grids
        )

    def update_faces(self, face_cells: Array) -> None:
        """Records which of the cells that show a face-up card are connected to the frame's edge."""
        _, labels = cv2.connectedComponents((face_cells & self._margin).astype(np.uint8))
        self._edge_faces = dilate(np.isin(labels, labels[face_cells & self._edge]), 1)

    def record_sway(self, cells: list[Cell], now: float) -> None:
        if cells:
            swayed = np.zeros(self._last_sway_at.shape, bool)
            swayed[tuple(np.transpose(cells))] = True
            around = dilate(swayed, _SWAY_RADIUS_CELLS)
            self._prior_sway_at[around] = self._last_sway_at[around]
            self._last_sway_at[around] = now

    def update_fans(self, moved_at: Array, now: float) -> Array:
        """Updates `fan_cells`, and returns those that moved too recently to be worth reading."""
        self._edge_face_at[self._edge_faces] = now
        fans = self.fan_cells = dilate(self._edge_face_at > now - _SWAY_MEMORY_SECONDS, 3)
        moving = fans & (moved_at > now - _FAN_READ_DELAY_SECONDS)
        return np.asarray(fans & dilate(moving, _SWAY_RADIUS_CELLS))

    def is_cut_off(self, cell: Cell, now: float, edge_distance: float) -> bool:
        # A fan is read one region at a time, so one of its cards can briefly seem separate from the rest.
        in_fan = self._edge_faces[cell] or self._edge_face_at[cell] > now - _FAN_MEMORY_SECONDS
        return edge_distance < _CUT_OFF_DISTANCE or bool(in_fan and edge_distance < _NEAR_EDGE_DISTANCE)

    def min_still_seconds(self, cell: Cell, now: float, edge_distance: float, *, on_arm: bool) -> float:
        # One drift is a card sliding into place. Two mean that it is held.
        sways = bool(self._prior_sway_at[cell] > now - _SWAY_MEMORY_SECONDS)
        if self.is_cut_off(cell, now, edge_distance):
            return _CUT_OFF_SECONDS * (1 + 2 * sways)
        near_edge = edge_distance < _NEAR_EDGE_DISTANCE
        return _ARM_SECONDS * on_arm + _NEAR_EDGE_SECONDS * near_edge * (1 + on_arm) + _SWAY_SECONDS * sways
