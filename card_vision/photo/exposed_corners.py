"""Chooses the indices beside which an unread card could show, and how much evidence each one needs."""

import math
from dataclasses import dataclass

import numpy as np

from card_vision.classifier import Detection
from card_vision.geometry import alignment
from card_vision.photo.config import HIDDEN, MERGE, Thresholds
from card_vision.photo.merge_detections import DetectedCard


@dataclass(frozen=True, eq=False)
class ExposedCorner:
    card: DetectedCard
    index: Detection
    is_in_fan: bool
    card_count: int  # In the photo.

    def choose_threshold(self, thresholds: Thresholds) -> float:
        hand, table, lone_card = thresholds
        counts = (HIDDEN.max_hand_cards, MERGE.min_table_cards)
        return float(np.interp(self.card_count, counts, (hand, table))) if self.is_in_fan else lone_card


def find_exposed_corners(cards: list[DetectedCard], diagonal_px: float) -> list[ExposedCorner]:
    """Skips a fan's far end, where cards that were read also show their edges."""
    corners = []
    for card in cards:
        others = [d for other in cards if other is not card for d in other.whole_detections]
        distances = {index: _distance_to_neighbor(index, others) for index in card.whole_detections}
        nearest = min(distances.values(), default=math.inf)
        corners += [
            ExposedCorner(card, index, nearest < HIDDEN.max_fan_spacing * diagonal_px, len(cards))
            for index, distance in distances.items()
            if nearest > HIDDEN.max_row_spacing * diagonal_px or distance < nearest + index.index_size
        ]
    return corners


def _distance_to_neighbor(index: Detection, others: list[Detection]) -> float:
    aligned = (d for d in others if alignment(d.pose, index.pose) > HIDDEN.min_fan_alignment)
    return min((math.dist(index.center, d.center) for d in aligned), default=math.inf)
