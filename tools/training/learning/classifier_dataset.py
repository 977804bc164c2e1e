"""The classifier's batches and loss. The detector's false positives serve as hard negatives."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from card_vision.classifier import HALF_HIDDEN, INDEX_WINDOW, NO_INDEX, RANKS, SUITS, WHOLE, classifier_input
from card_vision.geometry import Array, crop_upright, index_sizes, transform_pose
from tools.training.data_generation.canvas import CARD, RANK_VISIBLE, SUIT_VISIBLE
from tools.training.data_generation.far_tiles import FarTile
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import Scene
from tools.training.data_generation.training_tiles import TILE_PX

BATCH_SIZE = 96
_SHUFFLE_BUFFER_BATCHES = 16
_BORDERLINE = 3
"""The label of an index between whole and half hidden. The loss accepts either answer."""

Example = tuple[Array, tuple[int, int]]


def generate_batches(scenes: list[Scene], detections: list[Array], rng: Rng) -> Iterator[tuple[Array, Array]]:
    """Yields batches forever. `detections` has, for each scene, the poses that the detector found."""

    def crop_scene() -> Iterator[Example]:
        i = rng.integers(len(scenes))
        scene, image = scenes[i], scenes[i].image()
        for pose, label in (*sample_indices(scene, rng), *sample_negatives(scene, detections[i], rng)):
            yield crop_upright(image, pose, INDEX_WINDOW), label

    return shuffle_into_batches(crop_scene, classifier_input, rng)


def shuffle_into_batches(
    crop_scene: Callable[[], Iterable[Example]], prepare: Callable[[Array], Array], rng: Rng
) -> Iterator[tuple[Array, Array]]:
    while True:
        examples: list[Example] = []
        while len(examples) < _SHUFFLE_BUFFER_BATCHES * BATCH_SIZE:
            examples += crop_scene()
        for batch in rng.permutation(_SHUFFLE_BUFFER_BATCHES * BATCH_SIZE).reshape(-1, BATCH_SIZE):
            crops, labels = zip(*(examples[i] for i in batch), strict=True)
            yield prepare(np.stack(crops)), np.array(labels)


def sample_indices(scene: Scene | FarTile, rng: Rng) -> Iterator[Example]:
    """Yields the jittered pose and the label of each index that shows."""
    visible = scene.indices[:, RANK_VISIBLE] + scene.indices[:, SUIT_VISIBLE]
    for index in scene.indices[(visible > 0.6) & (index_sizes(scene.indices) > 7)]:
        min_visible = min(index[RANK_VISIBLE], index[SUIT_VISIBLE])
        state = WHOLE if min_visible > 0.75 else HALF_HIDDEN if min_visible < 0.5 else _BORDERLINE
        yield _jitter(index, rng), (state, int(index[CARD]))


def sample_negatives(scene: Scene | FarTile, detections: Array, rng: Rng) -> Iterator[Example]:
    """Yields the same for a few of the detector's false positives, and one other place with no index."""
    indices = scene.indices[scene.indices[:, RANK_VISIBLE] + scene.indices[:, SUIT_VISIBLE] > 0.3]
    negatives = list(rng.permutation(detections[~_is_near_index(detections, indices)])[:3])
    sampled = _sample_negative(scene, indices, rng)
    is_in_tile = sampled[:2].min() > 0 and sampled[:2].max() < TILE_PX
    if is_in_tile and not _is_near_index(sampled[None], indices)[0]:
        negatives.append(sampled)
    for pose in negatives:
        yield _jitter(pose, rng), (NO_INDEX, 0)


def _jitter(pose: Array, rng: Rng) -> Array:
    angle, zoom, across, down = rng.normal(0, (0.08, 0.08, 0.06, 0.06)) * rng.pick((0.6, 1, 1.7))
    return transform_pose(pose, angle, math.exp(zoom), across, down)


def _is_near_index(poses: Array, indices: Array) -> Array:
    differences = poses[:, None] - indices[None, :, :4]
    errors = np.maximum(
        np.hypot(differences[..., 0], differences[..., 1]), index_sizes(differences)
    ) / index_sizes(indices)
    return np.asarray((errors < 0.6).any(axis=1))


def _sample_negative(scene: Scene | FarTile, indices: Array, rng: Rng) -> Array:
    if len(scene.hard_negatives) and rng.chance(0.4):
        return np.asarray(scene.hard_negatives[rng.integers(len(scene.hard_negatives))])
    if not len(indices) or rng.chance(0.25):
        anywhere = np.array([*rng.uniform(0, TILE_PX, 2), 0, rng.log_uniform(6, 30)])
        return transform_pose(anywhere, rng.uniform(0, math.tau), 1, 0, 0)
    index = indices[rng.integers(len(indices))]
    if rng.chance(0.3):
        return transform_pose(index, math.pi, 1, 0, 0)
    return transform_pose(index, rng.uniform(0, math.tau), rng.log_uniform(0.6, 2), *rng.normal(0, 1.2, 2))


def compute_loss(logits: Tensor, labels: Tensor) -> Tensor:
    states, ranks, suits = torch.split(logits, [3, len(RANKS), len(SUITS)], dim=1)
    state, card = labels.unbind(dim=1)
    allowed = torch.cat([torch.eye(3), 1 - torch.eye(3)[NO_INDEX : NO_INDEX + 1]])[state]
    state_loss = -(states.log_softmax(dim=1) + allowed.log()).logsumexp(dim=1)
    # A half-hidden index keeps its true label, so that the model learns calibrated probabilities for it.
    rank_loss = functional.cross_entropy(ranks, card // len(SUITS), reduction="none", label_smoothing=0.002)
    suit_loss = functional.cross_entropy(suits, card % len(SUITS), reduction="none", label_smoothing=0.002)
    weight = torch.where(state == HALF_HIDDEN, 0.5, 1.0) * (state != NO_INDEX)
    return torch.mean(state_loss + weight * (rank_loss + suit_loss))
