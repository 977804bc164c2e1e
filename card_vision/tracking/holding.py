"""Tells a card in someone's hand from a card on the table. A hand sways, and is joined to an arm."""

import numpy as np

from card_vision.indices import Array
from card_vision.tracking.thumbnails import grown

_IN_AN_ARM, _AT_THE_EDGE, _WHERE_CARDS_SWAY = 1.2, 1.5, 2.5
"""How long a card must keep perfectly still, for each reason to suspect it."""
_AROUND = 5
"""In cells."""
_FORGOTTEN_AFTER = 8.0
_READ_AFTER = 1.0


class Holding:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._last_sway, self._sway_before = np.full(shape, -np.inf), np.full(shape, -np.inf)

    def swayed(self, cells: list[tuple[int, int]], at: float) -> None:
        if cells:
            marked = np.zeros(self._last_sway.shape, bool)
            marked[tuple(np.transpose(cells))] = True
            around = grown(marked, _AROUND)
            self._sway_before[around] = self._last_sway[around]
            self._last_sway[around] = at

    def swaying(self, at: float) -> Array:
        """Once is a card being slid into place. Twice is a hand."""
        return np.asarray(self._sway_before > at - _FORGOTTEN_AFTER)

    def not_worth_reading(self, moved_at: Array, at: float) -> Array:
        swaying = self.swaying(at)
        return np.asarray(swaying & grown(swaying & (moved_at > at - _READ_AFTER), 2))

    def stillness_needed(self, cell: tuple[int, int], at: float, *, in_an_arm: bool, at_edge: bool) -> float:
        sways = bool(self._sway_before[cell] > at - _FORGOTTEN_AFTER)
        return _IN_AN_ARM * in_an_arm + _AT_THE_EDGE * at_edge + _WHERE_CARDS_SWAY * sways
