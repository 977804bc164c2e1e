"""Converts cards from frame pixels to table coordinates, which survive a camera shift."""

import numpy as np

from card_vision.classifier import CARDS
from card_vision.geometry import Array
from card_vision.video.association import TracksOfOneCard
from card_vision.video.snapshot import Point, TableView, TrackedCard

_MAX_CANDIDATES, _MIN_CANDIDATE_PROBABILITY = 6, 0.001


class TableCoordinates:
    def __init__(self, image: Array) -> None:
        self._size_px, self._long_side = np.array(image.shape[1::-1]), max(image.shape)
        self._transform = np.eye(3) / self._long_side
        self.center = self.to_table(self._size_px / 2)

    @property
    def view(self) -> TableView:
        matrix = np.diag([*1 / self._size_px, 1]) @ np.linalg.inv(np.vstack([self._transform[:2], (0, 0, 1)]))
        a, b, c = (tuple(row) for row in matrix.tolist())
        return TableView((a, b, c))

    def apply_shift(self, camera_shift: Array) -> None:
        self._transform = self._transform @ np.linalg.inv(np.vstack([camera_shift, (0, 0, 1)]))

    def to_tracked_card(self, card: TracksOfOneCard, has_pending_neighbor: bool) -> TrackedCard:
        probabilities, oldest = card.probabilities, card.oldest_track
        best = np.argsort(-probabilities)[:_MAX_CANDIDATES]
        candidates = [i for i in best if probabilities[i] > _MIN_CANDIDATE_PROBABILITY]
        bearings = (track.brought_from for track in (oldest, *card.tracks))
        return TrackedCard(
            track_ids=frozenset(track.id for track in card.agreeing_tracks),
            probabilities=tuple((CARDS[i], round(float(probabilities[i]), 3)) for i in candidates),
            confidence=round(card.confidence, 2),
            position=self.to_table(card.center),
            size=card.size / self._long_side,
            still_since=float(oldest.still_since),
            whole=card.is_whole,
            hidden=not card.is_visible,
            brought_from=next((angle for angle in bearings if angle is not None), None),
            cut_off=card.is_cut_off,
            has_pending_neighbor=has_pending_neighbor,
        )

    def to_table(self, point: Array) -> Point:
        x, y, _ = self._transform @ (point[0], point[1], 1)
        return float(x), float(y)
