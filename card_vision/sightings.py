"""Reads each find upright."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from card_vision.cropping import Cropper
from card_vision.finding import Finds
from card_vision.indices import (
    INDEX_WINDOW,
    NO_INDEX,
    RANKS,
    WHOLE,
    Array,
    crop_input,
    jittered,
    softmax,
    units,
)
from card_vision.networks import Network

SECOND_LOOKS = (
    (0.08, 0.9, 0.04, 0.0),
    (-0.08, 1.1, -0.04, 0.0),
    (0.0, 0.95, 0.0, 0.06),
    (0.0, 1.05, 0.0, -0.06),
)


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

    def is_opposed_to(self, other: "Sighting") -> bool:
        """Whether it is upside down to the other, as at the two ends of a card."""
        return bool(self.pose[2:] @ other.pose[2:] < 0)


def sight(cropper: Cropper, finds: Finds, classifier: Network) -> list[Sighting]:
    if not len(finds.poses):
        return []
    beliefs = classify(cropper, list(finds.poses), classifier)
    # Most finds are plain at a glance. The rest get more looks, each from a slightly different pose.
    plain = np.minimum(beliefs[:, WHOLE], beliefs[:, 3:].max(axis=1)) > 0.99
    unclear = np.flatnonzero(~plain & (beliefs[:, NO_INDEX] < 0.99))
    if len(unclear):
        poses = [jittered(finds.poses[at], *look) for at in unclear for look in SECOND_LOOKS]
        more = classify(cropper, poses, classifier).reshape(len(unclear), len(SECOND_LOOKS), -1)
        beliefs[unclear] = _pooled(np.concatenate([beliefs[unclear, None], more], axis=1))
    return [_sighting(finds, at, belief) for at, belief in enumerate(beliefs)]


def _pooled(looks: Array) -> Array:
    """The names are averaged as logarithms, or else one look that sees little would blur all the others."""
    return np.hstack([looks[..., :3].mean(axis=1), softmax(np.log(looks[..., 3:] + 1e-12).mean(axis=1))])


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


def classify(
    cropper: Cropper, poses: list[Array], classifier: Network, prepare: Callable[[Array], Array] = crop_input
) -> Array:
    """For each pose, the chances of the three states and then of the 52 cards."""
    logits = cropper.show(classifier, poses, INDEX_WINDOW, prepare)
    states, ranks, suits = map(softmax, np.split(logits, [3, 3 + len(RANKS)], axis=1))
    return np.hstack([states, (ranks[:, :, None] * suits[:, None]).reshape(len(poses), -1)])
