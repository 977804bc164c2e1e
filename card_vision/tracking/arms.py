"""Arms: whatever reaches in from the picture's edge, and was not there a moment ago."""

import cv2
import numpy as np

from card_vision.indices import Array
from card_vision.tracking.thumbnails import (
    CELL,
    changed_cells,
    copy_cells,
    grown,
    knocked,
    knocked_cells,
    relit,
)

_SCENERY_AFTER = 5.0
"""What has not moved for this long is part of the table."""
_ALONE_AFTER = 0.5
"""So is what lies still and touches no arm: a card, or a plate."""
_MOST_OF_THE_PICTURE = 0.45
_TOLERANCE = 0.6
"""An arm may be much the colour of the table."""
_IDLE_AFTER = 1.0
_LINGERS_FOR = 8.0
"""What is at the edge for a good share of this long is a fan of cards, or a body, and no arm's way in."""
_SHORTEST, _SMALLEST, _WIDEST_GAP = 8, 40, 12
"""In cells."""


class Arms:
    def __init__(self, small: Array) -> None:
        self._table = small.copy()
        # What a resting arm covered, so that its leaving is not taken for another arm.
        self._beneath = small.copy()
        self.cover = np.zeros((small.shape[0] // CELL, small.shape[1] // CELL), bool)
        self._lingering, self._seen_at = np.zeros(self.cover.shape), np.inf
        self.reaching: list[tuple[Array, Array]] = []
        """For each arm, where it enters and where it ends, as fractions of the width and height."""

    @property
    def lingering(self) -> Array:
        return grown(self._lingering > 0.35, 1)

    def move(self, knock: Array, small: Array) -> None:
        self._table, self._beneath = knocked(self._table, knock, small), knocked(self._beneath, knock, small)
        self._lingering = knocked_cells(self._lingering, knock)

    def see(self, small: Array, still_for: Array, at: float) -> None:
        self._table, self._beneath = relit(self._table, small), relit(self._beneath, small)
        differs = changed_cells(self._table, small, _TOLERANCE)
        if differs.mean() > _MOST_OF_THE_PICTURE and np.median(still_for[differs]) > 0:
            self._table, self._beneath = small.copy(), small.copy()
            differs[:] = False
        self.cover, self.reaching = np.zeros_like(differs), []
        if differs.any():
            self._find(differs & changed_cells(self._beneath, small, _TOLERANCE), still_for)
        share, self._seen_at = min(1.0, max(at - self._seen_at, 0) / _LINGERS_FOR), at
        self._lingering += share * (self.cover - self._lingering)
        resting = self.cover & (still_for > _SCENERY_AFTER)
        settled = ~grown(self.cover, 1) & (still_for > _ALONE_AFTER)
        copy_cells(self._beneath, self._table, resting | (settled & differs))
        copy_cells(self._table, small, resting | settled)

    def _find(self, new: Array, still_for: Array) -> None:
        square = np.ones((3, 3), np.uint8)
        closed = cv2.morphologyEx(new.astype(np.uint8), cv2.MORPH_CLOSE, square, iterations=2)
        _, labels = cv2.connectedComponents(cv2.morphologyEx(closed, cv2.MORPH_OPEN, square))
        rim = np.ones_like(new)
        rim[1:-1, 1:-1] = False
        entering = np.unique(labels[rim & (labels > 0)])
        self.cover = np.isin(labels, entering)
        # Over something of its own colour an arm has a gap, and its hand seems to be apart from it.
        apart = (labels > 0) & ~self.cover & (still_for < _ALONE_AFTER)
        passing = ~self.lingering
        for label in entering:
            own = labels == label
            if (arm := own & passing).sum() < _SMALLEST or still_for[arm].min() > _IDLE_AFTER:
                continue
            way_in = arm & rim if (arm & rim).sum() > 2 else own & rim
            depths = cv2.distanceTransform((~way_in).astype(np.uint8), cv2.DIST_L2, 3)
            if (length := depths[arm].max()) >= _SHORTEST:
                end = grown(arm & (depths > length - 2), _WIDEST_GAP) & (length > 3 * _SHORTEST)
                with_hand = arm | np.isin(labels, labels[apart & end])
                self.reaching.append(_ends(arm, with_hand, way_in, depths))


def _ends(own: Array, with_hand: Array, at_rim: Array, depths: Array) -> tuple[Array, Array]:
    tip = np.argwhere(with_hand & (depths > depths[with_hand].max() - _SHORTEST / 2)).mean(axis=0)
    # An arm may touch a fan of cards or another arm, which come in elsewhere than where it points from.
    cells, entries = np.argwhere(own) - tip, np.argwhere(at_rim) - tip
    lengths, to_entries = np.hypot(*cells.T), np.hypot(*entries.T)
    forearm = cells[lengths < max(0.6 * to_entries.min(), lengths.min() + _SHORTEST)].mean(axis=0)
    pointed_from = entries[(entries @ forearm / (to_entries + 1)).argmax()]
    entry = tip + entries[np.hypot(*(entries - pointed_from).T) < _SHORTEST].mean(axis=0)
    return ((entry + 0.5) / own.shape)[::-1], ((tip + 0.5) / own.shape)[::-1]
