"""Remembers recent arms, and works out from which seat each one came."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from card_vision.video.config import ARMS
from card_vision.video.snapshot import Arm, Point, TableView, bearing


class ArmHistory:
    """Keeps arms in fractions of the frame, so that they gain from a later measurement of the plane."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Point, Point]] = deque(maxlen=ARMS.max_sightings)

    def record(
        self, endpoints: Sequence[tuple[Point, Point]], view: TableView, center: Point, now: float
    ) -> tuple[Arm, ...]:
        self._recent.extend((now, *ends) for ends in endpoints)
        return tuple(_to_arm(*ends, view, center) for ends in endpoints)

    def mirror(self) -> None:
        """Flips what it remembers left to right, when the frames are."""
        flipped = [(at, (1 - a[0], a[1]), (1 - b[0], b[1])) for at, a, b in self._recent]
        self._recent = deque(flipped, ARMS.max_sightings)

    def find_bearing(self, position: Point, placed_at: float, view: TableView, center: Point) -> float | None:
        """Returns the bearing of the latest arm near a card, unless an earlier one came much closer."""
        candidates = []
        for seen_at, forearm, tip in self._recent:
            if not -0.1 < (age := placed_at - seen_at) < ARMS.max_age_seconds:
                continue
            if (distance := math.dist(view.to_table(tip), position)) < ARMS.max_distance_meters:
                candidates.append((distance + ARMS.meters_per_second * abs(age), forearm, tip))
        return _to_arm(*min(candidates)[1:], view, center).bearing if candidates else None


def _to_arm(forearm: Point, tip: Point, view: TableView, center: Point) -> Arm:
    """Follows the forearm back to the shoulder, which stays put wherever the hand reaches."""
    x, y = view.to_table(tip)
    start, direction = np.subtract((x, y), center), np.subtract(view.to_table(forearm), (x, y))
    direction[1] += ARMS.forearm_slope * np.hypot(*direction) / math.tan(math.radians(view.elevation))
    direction += ARMS.outward_pull * start
    direction /= np.hypot(*direction) + 1e-9
    along = start @ direction
    length = -along + math.sqrt(max(0.0, along**2 + ARMS.shoulder_meters**2 - start @ start))
    return Arm(round(bearing(start + length * direction, (0, 0)), 1), (round(x, 4), round(y, 4)))
