"""Tells a card in someone's hand from one on the table.

A hand sways, is joined to an arm, and is mostly at the picture's edge. The more such signs there are, the
longer a card must keep perfectly still before it counts as lying.
"""

import cv2
import numpy as np

from card_vision.indices import Array
from card_vision.tracking.thumbnails import grown, knocked_cells

_IN_AN_ARM, _NEAR_THE_EDGE, _WHERE_CARDS_SWAY, _RUNS_OFF = 0.35, 0.9, 2.0, 2.5
"""In seconds."""
_CUT_OFF, _NEAR = 0.45, 0.95
_AROUND, _FAN_REACH = 5, 24
"""In cells."""
_SWAY_KEPT_FOR = 6.0
_READ_AFTER, _READ_PIECEMEAL = 1.5, 2.5


class Holding:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._last_sway, self._sway_before = np.full(shape, -np.inf), np.full(shape, -np.inf)
        self._running_off, self._ran_off_at = np.zeros(shape, bool), np.full(shape, -np.inf)
        self.fans: Array = np.zeros(shape, bool)
        self._rim, self._border = np.ones(shape, bool), np.ones(shape, bool)
        self._rim[1:-1, 1:-1] = False
        self._border[_FAN_REACH:-_FAN_REACH, _FAN_REACH:-_FAN_REACH] = False

    def move(self, knock: Array) -> None:
        known = self._last_sway, self._sway_before, self._running_off, self._ran_off_at
        self._last_sway, self._sway_before, self._running_off, self._ran_off_at = (
            knocked_cells(cells, knock) for cells in known
        )

    def see_faces(self, faces: Array) -> None:
        """`faces` marks the cells with a face-up card on them."""
        _, labels = cv2.connectedComponents((faces & self._border).astype(np.uint8))
        self._running_off = grown(np.isin(labels, labels[faces & self._rim]), 1)

    def swayed(self, cells: list[tuple[int, int]], at: float) -> None:
        if cells:
            marked = np.zeros(self._last_sway.shape, bool)
            marked[tuple(np.transpose(cells))] = True
            around = grown(marked, _AROUND)
            self._sway_before[around] = self._last_sway[around]
            self._last_sway[around] = at

    def not_worth_reading(self, moved_at: Array, at: float) -> Array:
        """Where a fan has lately moved."""
        self._ran_off_at[self._running_off] = at
        fans = self.fans = grown(self._ran_off_at > at - _SWAY_KEPT_FOR, 3)
        return np.asarray(fans & grown(fans & (moved_at > at - _READ_AFTER), _AROUND))

    def is_cut_off(self, cell: tuple[int, int], at: float, from_edge: float) -> bool:
        """`from_edge` is from the card's middle to the picture's edge, in card diagonals."""
        # A fan is read piecemeal, so one of its cards may seem for a moment to be apart from the rest.
        in_a_fan = self._running_off[cell] or self._ran_off_at[cell] > at - _READ_PIECEMEAL
        return from_edge < _CUT_OFF or bool(in_a_fan and from_edge < _NEAR)

    def stillness_needed(
        self, cell: tuple[int, int], at: float, *, in_an_arm: bool, from_edge: float
    ) -> float:
        # Once is a card being slid into place. Twice is a hand.
        sways = bool(self._sway_before[cell] > at - _SWAY_KEPT_FOR)
        if self.is_cut_off(cell, at, from_edge):
            return _RUNS_OFF * (1 + 2 * sways)
        near_edge = from_edge < _NEAR
        return (
            _IN_AN_ARM * in_an_arm + _NEAR_THE_EDGE * near_edge * (1 + in_an_arm) + _WHERE_CARDS_SWAY * sways
        )
