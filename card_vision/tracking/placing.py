"""From the picture's pixels to places on the table, which stay put when the camera is knocked."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from card_vision.indices import CARDS, Array
from card_vision.tracking.gathering import GatheredCard
from card_vision.tracking.views import Arm, LyingCard, Point, bearing

_TO_THE_SHOULDER = 0.2
"""From the picture's edge, as a share of its long side."""
_BROUGHT_WITHIN, _BROUGHT_TO = 2.5, 1.3
"""In seconds, and in card diagonals."""
_MOST_CHANCES, _LEAST_CHANCE = 6, 0.001


class Placer:
    def __init__(self, picture: Array) -> None:
        self._size, self._side = np.array(picture.shape[1::-1]), max(picture.shape)
        self._to_table = np.eye(3) / self._side
        self._reaches: deque[tuple[float, Arm]] = deque(maxlen=60)
        self.middle = self._on_table(self._size / 2)

    def move(self, knock: Array) -> None:
        self._to_table = self._to_table @ np.linalg.inv(np.vstack([knock, (0, 0, 1)]))

    def arms(self, reaching: Sequence[tuple[Array, Array]], at: float) -> tuple[Arm, ...]:
        arms = tuple(self._arm(entry * self._size, tip * self._size) for entry, tip in reaching)
        self._reaches.extend((at, arm) for arm in arms)
        return arms

    def brought_from(self, middle: Array, size: float, since: float) -> float | None:
        """The latest arm to end near a card, unless an earlier one ended much nearer."""
        place = self._on_table(middle)
        reaches = [
            (apart + 0.6 * abs(since - when), arm.bearing)
            for when, arm in self._reaches
            if (apart := float(np.hypot(*np.subtract(arm.tip, place))) * self._side / size) < _BROUGHT_TO
            and -0.1 < since - when < _BROUGHT_WITHIN
        ]
        return min(reaches)[1] if reaches else None

    def lying(self, card: GatheredCard, has_company: bool) -> LyingCard:
        chances, first = card.chances, card.first_corner
        likeliest = [at for at in np.argsort(-chances)[:_MOST_CHANCES] if chances[at] > _LEAST_CHANCE]
        bearings = (corner.brought_from for corner in (first, *card.corners))
        return LyingCard(
            marks=frozenset(corner.mark for corner in card.own_corners),
            chances=tuple((CARDS[at], round(float(chances[at]), 3)) for at in likeliest),
            belief=round(card.belief, 2),
            place=self._on_table(card.middle),
            size=card.size / self._side,
            since=float(first.since),
            whole=card.whole,
            hidden=not card.showing,
            brought_from=next((each for each in bearings if each is not None), None),
            cut_off=card.is_cut_off,
            has_company=has_company,
        )

    def _arm(self, entry: Array, tip: Array) -> Arm:
        """One player's arm crosses the edge in many places, but points back to one shoulder."""
        back = (entry - tip) / (np.hypot(*entry - tip) + 1) * _TO_THE_SHOULDER * self._side
        return Arm(bearing(self._on_table(entry + back), self.middle), self._on_table(tip))

    def _on_table(self, point: Array) -> Point:
        x, y, _ = self._to_table @ (point[0], point[1], 1)
        return float(x), float(y)
