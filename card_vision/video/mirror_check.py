"""Decides, from the cards that are read, whether the video is mirrored."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from card_vision.classifier import Detection, classify_poses
from card_vision.geometry import Array, Cropper
from card_vision.mirror import mirror_evidence
from card_vision.networks import Network


@dataclass(frozen=True)
class MirrorConfig:
    """Evidence is in log odds that the video is mirrored. A clear index gives about 6 either way."""

    mirrored: float = 9.0  # More than any one index gives, and less than one card.
    not_mirrored: float = -30.0  # Three cards. Then the check stops, and costs nothing.
    diagonal: float = 10.0  # For which diagonal a card's two indices are on. It tells even for an A, 8 or Q.
    min_diagonal_slope: float = 0.35  # Half a card's, and more than between two corners of one side.
    min_confidence: float = 0.8  # Of an index that counts.


CONFIG = MirrorConfig()


class MirrorCheck:
    def __init__(self, classifier: Network) -> None:
        self._classifier = classifier
        self._evidence: dict[int, float] = {}  # By card, since reading one again repeats the same errors.

    @property
    def is_mirrored(self) -> bool:
        return sum(self._evidence.values()) > CONFIG.mirrored

    def add(self, image: Array, detections: Sequence[Detection]) -> None:
        if sum(self._evidence.values()) < CONFIG.not_mirrored:
            return
        cards: dict[int, list[Detection]] = defaultdict(list)
        for detection in detections:
            if detection.is_whole and detection.confidence > CONFIG.min_confidence:
                cards[detection.card_id].append(detection)
        for card_id, indices in cards.items():
            evidence = self._weigh_ranks(Cropper(image), indices[:2]) + _weigh_diagonal(indices)
            self._evidence[card_id] = max(evidence, self._evidence.get(card_id, 0.0), key=abs)

    def _weigh_ranks(self, cropper: Cropper, indices: list[Detection]) -> float:
        # They are classified again, so that both ways round are judged from the same crop.
        outputs = classify_poses(cropper, [index.pose for index in indices], self._classifier)
        as_seen = [replace(index, probabilities=row[3:]) for index, row in zip(indices, outputs, strict=True)]
        return mirror_evidence(cropper, as_seen, self._classifier)


def _weigh_diagonal(indices: list[Detection]) -> float:
    """A deck with an index in every corner tells nothing."""
    if len(indices) != 2 or not indices[0].is_inverted_from(indices[1]):
        return 0.0
    one, other = (index.pose for index in indices)
    offset = complex(*(other - one)[:2]) / complex(
        *(one - other)[2:] / 2
    )  # Along the index, and to its left.
    is_diagonal = offset.real > 0 and abs(offset.imag) > CONFIG.min_diagonal_slope * offset.real
    return math.copysign(CONFIG.diagonal, offset.imag) if is_diagonal else 0.0
