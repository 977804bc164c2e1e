"""Reads each find upright."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.finding import Finds
from card_vision.indices import (
    CROP_UNIT,
    NO_INDEX,
    RANKS,
    WHOLE,
    Array,
    classifier_input,
    jittered,
    units,
    upright_crop,
)
from card_vision.networks import Network

_SECOND_LOOKS = (
    (0.08, 0.9, 0.04, 0.0),
    (-0.08, 1.1, -0.04, 0.0),
    (0.0, 0.95, 0.0, 0.06),
    (0.0, 1.05, 0.0, -0.06),
)
_BATCH = 32


@dataclass(frozen=True, eq=False)
class Sighting:
    """Something that may be an index."""

    pose: Array
    heat: float
    """The finder's belief in it."""
    on_face: float
    """The finder's belief that it lies on a face-up card."""
    presence: float
    """The classifier's belief that it is an index, whole or half hidden."""
    whole: float
    """How likely it is to be whole, if it is an index."""
    chances: Array
    """Of each of the 52 cards, if it is an index."""

    @property
    def centre(self) -> Array:
        return self.pose[:2]

    @property
    def rank_centre(self) -> Array:
        return np.asarray(self.pose[:2] - self.pose[2:] / 2)

    @property
    def unit(self) -> float:
        return float(units(self.pose))

    @property
    def is_whole(self) -> bool:
        return self.whole > 0.5

    @property
    def card(self) -> int:
        return int(self.chances.argmax())

    @property
    def clarity(self) -> float:
        return float(self.chances.max())


def sight(picture: Array, finds: Finds, classifier: Network) -> list[Sighting]:
    if not len(finds.poses):
        return []
    copies = _halvings(picture, units(finds.poses).max())
    beliefs = _classify(copies, list(finds.poses), classifier)
    # Most finds are plain at a glance. The rest get more looks, each from a slightly different pose.
    plain = np.minimum(beliefs[:, WHOLE], beliefs[:, 3:].max(axis=1)) > 0.99
    unclear = np.flatnonzero(~plain & (beliefs[:, NO_INDEX] < 0.99))
    if len(unclear):
        poses = [jittered(finds.poses[at], *look) for at in unclear for look in _SECOND_LOOKS]
        more = _classify(copies, poses, classifier).reshape(len(unclear), len(_SECOND_LOOKS), -1)
        beliefs[unclear] = (beliefs[unclear] + more.sum(axis=1)) / (1 + len(_SECOND_LOOKS))
    return [_sighting(finds, at, belief) for at, belief in enumerate(beliefs)]


def _sighting(finds: Finds, at: int, belief: Array) -> Sighting:
    pose, presence = finds.poses[at], float(1 - belief[NO_INDEX])
    faces = finds.faces(float(units(pose)))
    return Sighting(
        pose=pose,
        heat=float(finds.heats[at]),
        on_face=float(faces.chances[faces.cells(pose[:2])]),
        presence=presence,
        whole=float(belief[WHOLE] / max(presence, 1e-6)),
        chances=belief[3:],
    )


def _halvings(picture: Array, largest_unit: float) -> list[Array]:
    copies = [picture]
    while len(copies) <= _level(largest_unit) and min(copies[-1].shape[:2]) > 1:
        copies.append(cv2.resize(copies[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return copies


def _level(unit: float) -> int:
    """How many halvings bring an index near enough to the crop's scale that it does not alias."""
    return max(0, int(np.ceil(np.log2(unit / (1.7 * CROP_UNIT)))))


def _classify(copies: list[Array], poses: list[Array], classifier: Network) -> Array:
    """For each pose, the chances of the three states and then of the 52 cards."""
    levels = [min(_level(float(units(pose))), len(copies) - 1) for pose in poses]
    crops = np.stack([upright_crop(copies[at], pose / 2**at) for pose, at in zip(poses, levels, strict=True)])
    batches = (classifier_input(crops[at : at + _BATCH]) for at in range(0, len(crops), _BATCH))
    logits = np.concatenate([classifier.run(batch) for batch in batches])
    states, ranks, suits = map(_softmax, np.split(logits, [3, 3 + len(RANKS)], axis=1))
    return np.hstack([states, (ranks[:, :, None] * suits[:, None]).reshape(len(poses), -1)])


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
