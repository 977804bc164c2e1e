"""Converts cards and arms from frame pixels to table coordinates, which survive a camera shift."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from card_vision.classifier import CARDS
from card_vision.geometry import Array
from card_vision.video.association import TracksOfOneCard
from card_vision.video.snapshot import Arm, Point, TableView, TrackedCard, bearing

_SHOULDER_DISTANCE = 0.2  # Beyond the frame's edge, as a fraction of its long side.
_MAX_ARM_AGE_SECONDS, _MAX_ARM_DISTANCE_DIAGONALS = 2.5, 1.3  # For an arm to have brought a card.
_MAX_CANDIDATES, _MIN_CANDIDATE_PROBABILITY = 6, 0.001


class TableCoordinates:
    def __init__(self, image: Array) -> None:
        self._size_px, self._long_side = np.array(image.shape[1::-1]), max(image.shape)
        self._transform = np.eye(3) / self._long_side
        self._recent_arms: deque[tuple[float, Arm]] = deque(maxlen=60)
        self.center = self._to_table(self._size_px / 2)

    @property
    def view(self) -> TableView:
        matrix = np.diag([*1 / self._size_px, 1]) @ np.linalg.inv(np.vstack([self._transform[:2], (0, 0, 1)]))
        a, b, c = (tuple(row) for row in matrix.tolist())
        return TableView((a, b, c))

    def apply_shift(self, camera_shift: Array) -> None:
        self._transform = self._transform @ np.linalg.inv(np.vstack([camera_shift, (0, 0, 1)]))

    def record_arms(self, endpoints: Sequence[tuple[Array, Array]], now: float) -> tuple[Arm, ...]:
        arms = tuple(self._to_arm(entry * self._size_px, tip * self._size_px) for entry, tip in endpoints)
        self._recent_arms.extend((now, arm) for arm in arms)
        return arms

    def find_arm_bearing(self, center: Array, card_size: float, placed_at: float) -> float | None:
        """Returns the bearing of the latest arm near a card, unless an earlier one came much closer."""
        position, candidates = self._to_table(center), []
        for seen_at, arm in self._recent_arms:
            distance = float(np.hypot(*np.subtract(arm.tip, position))) * self._long_side / card_size
            if distance < _MAX_ARM_DISTANCE_DIAGONALS and -0.1 < placed_at - seen_at < _MAX_ARM_AGE_SECONDS:
                candidates.append((distance + 0.6 * abs(placed_at - seen_at), arm.bearing))
        return min(candidates)[1] if candidates else None

    def to_tracked_card(self, card: TracksOfOneCard, has_pending_neighbor: bool) -> TrackedCard:
        probabilities, oldest = card.probabilities, card.oldest_track
        best = np.argsort(-probabilities)[:_MAX_CANDIDATES]
        candidates = [i for i in best if probabilities[i] > _MIN_CANDIDATE_PROBABILITY]
        bearings = (track.brought_from for track in (oldest, *card.tracks))
        return TrackedCard(
            track_ids=frozenset(track.id for track in card.agreeing_tracks),
            probabilities=tuple((CARDS[i], round(float(probabilities[i]), 3)) for i in candidates),
            confidence=round(card.confidence, 2),
            position=self._to_table(card.center),
            size=card.size / self._long_side,
            still_since=float(oldest.still_since),
            whole=card.is_whole,
            hidden=not card.is_visible,
            brought_from=next((angle for angle in bearings if angle is not None), None),
            cut_off=card.is_cut_off,
            has_pending_neighbor=has_pending_neighbor,
        )

    def _to_arm(self, entry: Array, tip: Array) -> Arm:
        """Extrapolates to the shoulder, which stays put wherever a player's arm crosses the frame's edge."""
        to_shoulder = (entry - tip) / (np.hypot(*entry - tip) + 1) * _SHOULDER_DISTANCE * self._long_side
        return Arm(bearing(self._to_table(entry + to_shoulder), self.center), self._to_table(tip))

    def _to_table(self, point: Array) -> Point:
        x, y, _ = self._transform @ (point[0], point[1], 1)
        return float(x), float(y)
