"""The classifier, the network that reads the rank and suit from an upright crop of each proposal."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from card_vision.detector import HIGH_SCORE, Proposals
from card_vision.geometry import Array, Cropper, CropWindow, index_sizes, transform_pose
from card_vision.networks import Network, softmax

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")
CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)  # A card's id is its position here.
NO_INDEX, HALF_HIDDEN, WHOLE = range(3)  # The visibility classes.
INDEX_WINDOW = CropWindow(48, 64, 20.0, 24, 32)
JITTERS = ((0.08, 0.9, 0.04, 0.0), (-0.08, 1.1, -0.04, 0.0), (0.0, 0.95, 0.0, 0.06), (0.0, 1.05, 0.0, -0.06))
"""Arguments to `transform_pose`, for test-time augmentation."""


@dataclass(frozen=True, eq=False)
class Detection:
    """A classified proposal. Its `whole_probability` and `probabilities` assume that it is an index."""

    pose: Array
    score: float  # From the detector.
    face_probability: float  # That it is on a face-up card, from the detector.
    index_probability: float  # That it is an index, whole or half hidden, from the classifier.
    whole_probability: float
    probabilities: Array  # Of each of the 52 cards.

    @property
    def center(self) -> Array:
        return self.pose[:2]

    @property
    def index_size(self) -> float:
        return math.hypot(self.pose[2], self.pose[3])

    @property
    def is_whole(self) -> bool:
        return self.whole_probability > 0.5

    @cached_property
    def card_id(self) -> int:
        return int(self.probabilities.argmax())

    @cached_property
    def card_probability(self) -> float:
        return float(self.probabilities.max())

    @property
    def confidence(self) -> float:
        """That it is an index. Both networks must agree. Being off any card lowers it, but not to zero."""
        agreement = self.index_probability * math.sqrt(min(1.0, self.score / HIGH_SCORE))
        return agreement * min(1.0, 0.4 + self.face_probability)

    def is_inverted_from(self, other: "Detection") -> bool:
        """Whether it is upside down relative to the other, as at the two ends of a card."""
        return bool(self.pose[2:] @ other.pose[2:] < 0)


def classify_proposals(cropper: Cropper, proposals: Proposals, classifier: Network) -> list[Detection]:
    if not len(proposals.poses):
        return []
    outputs = classify_poses(cropper, list(proposals.poses), classifier)
    # One crop decides most proposals. The rest are classified again from slightly different poses.
    is_clear = np.minimum(outputs[:, WHOLE], outputs[:, 3:].max(axis=1)) > 0.99
    unclear = np.flatnonzero(~is_clear & (outputs[:, NO_INDEX] < 0.99))
    if len(unclear):
        poses = [transform_pose(proposals.poses[i], *jitter) for i in unclear for jitter in JITTERS]
        jittered = classify_poses(cropper, poses, classifier).reshape(len(unclear), len(JITTERS), -1)
        outputs[unclear] = _average(np.concatenate([outputs[unclear, None], jittered], axis=1))
    return [_to_detection(proposals, i, output) for i, output in enumerate(outputs)]


def combine_corners(probabilities: Sequence[Array], weights: Array | None = None) -> Array:
    """Returns a card's probabilities from those of its corners.

    Corners share a typeface and its errors, so n corners count as sqrt(n) independent ones.
    """
    weights = np.ones(len(probabilities)) if weights is None else weights
    joint = np.exp(weights @ np.log(np.add(probabilities, 1e-6)) / math.sqrt(max(weights.sum(), 1.0)))
    return np.asarray(joint / joint.sum())


def classifier_input(crops: Array) -> Array:
    """Standardizes each crop, over all its channels together so that red stays red."""
    levels = crops.astype(np.float32).reshape(len(crops), -1)
    levels -= levels.mean(axis=1, keepdims=True)
    levels /= np.sqrt(np.einsum("ij,ij->i", levels, levels) / levels.shape[1])[:, None] + 2
    return levels.reshape(crops.shape)


def classify_poses(
    cropper: Cropper,
    poses: list[Array],
    network: Network,
    prepare: Callable[[Array], Array] = classifier_input,
) -> Array:
    """Returns a row for each pose: the probabilities of the 3 visibility classes, then of the 52 cards."""
    logits = network.run_batched(cropper.crop(poses, INDEX_WINDOW), prepare)
    visibility, ranks, suits = map(softmax, np.split(logits, [3, 3 + len(RANKS)], axis=1))
    return np.hstack([visibility, (ranks[:, :, None] * suits[:, None]).reshape(len(poses), -1)])


def _average(outputs: Array) -> Array:
    """Averages the cards in log space, so that one uninformative crop does not flatten the others."""
    cards = softmax(np.log(outputs[..., 3:] + 1e-12).mean(axis=1))
    return np.hstack([outputs[..., :3].mean(axis=1), cards])


def _to_detection(proposals: Proposals, i: int, output: Array) -> Detection:
    pose, index_probability = proposals.poses[i], float(1 - output[NO_INDEX])
    return Detection(
        pose=pose,
        score=float(proposals.scores[i]),
        face_probability=float(proposals.face_map_for(float(index_sizes(pose))).probability_at(pose[:2])),
        index_probability=index_probability,
        whole_probability=float(output[WHOLE] / max(index_probability, 1e-6)),
        probabilities=output[3:],
    )
