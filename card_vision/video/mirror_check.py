"""Decides, from the cards that are read, whether the video is mirrored."""

import math
from collections import defaultdict
from collections.abc import Sequence

from card_vision.classifier import SUITS
from card_vision.video.config import PICTURE
from card_vision.video.region_reader import RegionResult
from card_vision.video.tracks import Track


class MirrorCheck:
    def __init__(self) -> None:
        self._ranks: dict[int, float] = {}  # By card, since reading one again repeats the same errors.
        self._diagonals = 0.0  # Of the cards in view.

    @property
    def is_mirrored(self) -> bool:
        return self._evidence > PICTURE.mirrored_evidence

    @property
    def _evidence(self) -> float:
        return sum(self._ranks.values()) + self._diagonals

    def add(self, result: RegionResult, tracks: Sequence[Track]) -> None:
        """Takes a read, and every track once its detections have been added."""
        if self._evidence < PICTURE.not_mirrored_evidence:
            return
        tests = defaultdict(list)
        for detection, test in zip(result.detections, result.mirror_tests, strict=True):
            tests[detection.card_id].append(test)
        for card_id, corners in tests.items():
            evidence = sum(test() for test in corners[:2])
            self._ranks[card_id] = max(evidence, self._ranks.get(card_id, 0.0), key=abs)
        by_rank = defaultdict(list)
        for track in tracks:
            by_rank[track.probabilities.argmax() // len(SUITS)].append(track)
        self._diagonals = sum(map(_weigh_diagonal, by_rank.values()))


def _weigh_diagonal(corners: list[Track]) -> float:
    """Takes all the indices of one rank. More than two may be of a deck with one in every corner."""
    confidence = min(corner.confidence * corner.whole_probability for corner in corners)
    if len(corners) != 2 or confidence < PICTURE.min_diagonal_confidence:
        return 0.0
    one, other = (corner.pose for corner in corners)
    if one[2:] @ other[2:] > 0:
        return 0.0
    offset = complex(*(other - one)[:2]) / complex(*(one - other)[2:] / 2)  # Along the index, and across it.
    is_diagonal = offset.real > 0 and abs(offset.imag) > PICTURE.min_diagonal_slope * offset.real
    is_diagonal &= abs(offset) < PICTURE.max_diagonal
    return math.copysign(PICTURE.diagonal_evidence, offset.imag) if is_diagonal else 0.0
