"""Tells whether an image is mirrored, as by a selfie camera, from which way its ranks are easier to read."""

from collections.abc import Sequence

import numpy as np

from card_vision.classifier import RANKS, SUITS, Detection, classifier_input, classify_poses
from card_vision.geometry import Array, Cropper
from card_vision.networks import Network

_ASYMMETRIC = [i for i, rank in enumerate(RANKS) if rank not in ("A", "8", "Q")]
"""An A, 8 or Q reads the same both ways. A mirrored 4, 6 or 10 is often taken for one, with confidence."""
_MIN_ERROR_RATE = 0.0005  # The classifier is never more certain than this, whatever it claims.
_CERTAIN = 0.995  # Of the asymmetric ranks, only a J reads this surely in a mirror.


def mirror_evidence(cropper: Cropper, detections: Sequence[Detection], classifier: Network) -> float:
    """Returns roughly the log odds that the image is mirrored, summed over the whole indices.

    A clear index adds about 6 if it is mirrored and -6 if not. An A, 8 or Q adds about nothing.
    """
    indices = [d for d in detections if d.is_whole and d.confidence > 0.5]
    if not indices:
        return 0.0
    poses = [d.pose for d in indices]
    flipped = classify_poses(cropper, poses, classifier, lambda crops: classifier_input(crops[:, :, ::-1]))
    as_seen = np.array([d.probabilities for d in indices])
    return float((_legibility(flipped[:, 3:]) - _legibility(as_seen)).sum())


def is_plainly_unmirrored(detections: Sequence[Detection]) -> bool:
    """A shortcut that runs no network: two different ranks are certain that never are in a mirror."""
    certain = (d for d in detections if d.is_whole and min(d.confidence, d.card_probability) > _CERTAIN)
    return len({d.card_id // len(SUITS) for d in certain} & set(_ASYMMETRIC) - {RANKS.index("J")}) > 1


def _legibility(cards: Array) -> Array:
    """Returns, for each row of card probabilities, how surely it names an asymmetric rank: 0 to 7.6."""
    ranks = cards.reshape(len(cards), len(RANKS), len(SUITS)).sum(axis=2)
    return np.asarray(-np.log(1 + _MIN_ERROR_RATE - ranks[:, _ASYMMETRIC].max(axis=1)))
