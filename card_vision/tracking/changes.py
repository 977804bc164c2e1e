"""Which parts of the picture are worth reading: those that changed, and have since come to rest."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.indices import Array
from card_vision.tracking.thumbnails import (
    CELL,
    cells_around,
    changed_cells,
    copy_cells,
    grown,
    knocked,
    knocked_cells,
    relit,
)

_AT_REST, _JUST_MOVED = 0.12, 0.3
_LOOKS_AGAIN_AFTER = (0.35, 1.0)
"""A second and third look, in other frames, find an index that the first one missed."""
_WORTH_READING = 1.4
"""A change must be this much plainer than a movement, or drifting light would have the table read again."""
_JOINED_WITHIN = 2
_FEWEST_CELLS = 6


@dataclass(frozen=True)
class Region:
    cells: Array
    look: int
    """How many times it has been read since it changed."""


class Changes:
    def __init__(self, small: Array, at: float) -> None:
        shape = small.shape[0] // CELL, small.shape[1] // CELL
        self._last, self._as_read = small, small.copy()
        self._stale = np.zeros(shape, bool)
        self._due = np.full(shape, at)
        self._looks = np.zeros(shape, int)
        self.moving = np.zeros(shape, bool)
        self.moved_at, self._stale_at = np.full(shape, at), np.full(shape, at)

    def see(self, small: Array, at: float) -> None:
        self.moving = changed_cells(relit(self._last, small), small)
        self.moved_at[self.moving] = at
        self._as_read = relit(self._as_read, small)
        stale = changed_cells(self._as_read, small, _WORTH_READING)
        self._stale_at[stale & ~self._stale] = at
        self._stale, self._last = stale, small

    def move(self, knock: Array, small: Array) -> None:
        self._last, self._as_read = knocked(self._last, knock, small), knocked(self._as_read, knock, small)
        known = self._stale, self._due, self._looks, self.moved_at, self._stale_at
        self._stale, self._due, self._looks, self.moved_at, self._stale_at = (
            knocked_cells(cells, knock) for cells in known
        )

    def still_since(self, cell: tuple[int, int]) -> float:
        """What creeps too slowly to be seen moving has not been still, once it differs from what was read."""
        around = cells_around(cell, 1)
        return float(max(self.moved_at[around].max(), self._stale_at[around].max()))

    def rest(self) -> None:
        self.moving = np.zeros_like(self.moving)

    def is_unread(self, at: float, leaving: Array) -> bool:
        """Whether anything has just moved, or is due another look."""
        unread = (self._due < np.inf) | (self.moved_at > at - _JUST_MOVED)
        return bool((unread & ~leaving).sum() >= _FEWEST_CELLS)

    def ask_for(self, cell: tuple[int, int], at: float) -> None:
        around = self._due[cells_around(cell, 1)]
        np.minimum(around, at, out=around)

    def at_rest(self, at: float) -> Array:
        return ~grown(self.moved_at > at - _AT_REST, 1)

    def regions(self, at: float, leaving: Array) -> list[Region]:
        readable = self.at_rest(at) & ~leaving
        ready = (self._stale | (self._due <= at)) & readable
        if not ready.any():
            return []
        count, labels = cv2.connectedComponents(grown(ready, _JOINED_WITHIN).astype(np.uint8))
        regions = []
        for label in range(1, count):
            own = ready & (labels == label)
            if own.sum() >= _FEWEST_CELLS:
                look = 0 if (own & self._stale).sum() >= _FEWEST_CELLS else int(self._looks[own].max())
                regions.append(Region(readable & (labels == label), look))
        return regions

    def was_read(self, cells: Array, faces: Array, look: int, at: float) -> None:
        """`faces` marks the cells with a face-up card on them, which are looked at again."""
        copy_cells(self._as_read, self._last, cells)
        self._stale &= ~cells
        self._due[cells] = np.inf
        self._looks[cells] = look + 1
        if look < len(_LOOKS_AGAIN_AFTER):
            self._due[cells & faces] = at + _LOOKS_AGAIN_AFTER[look]
