"""Batches and loss for the classifier, with the finder's false alarms among them."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from card_vision.classifier import HALF_HIDDEN, INDEX_WINDOW, NO_INDEX, RANKS, SUITS, WHOLE, classifier_input
from card_vision.geometry import Array, crop_upright, index_sizes, transform_pose
from tools.training.scenes.canvas import CARD, RANK_SHOWN, SUIT_SHOWN
from tools.training.scenes.chance import Chance
from tools.training.scenes.staging import Scene
from tools.training.scenes.tiles import TILE

BATCH = 96
_SHUFFLED_BATCHES = 16
_EITHER = 3
"""The state of an index that is only just whole, or only just half hidden."""

Example = tuple[Array, tuple[int, int]]


def batches(scenes: list[Scene], alarms: list[Array], chance: Chance) -> Iterator[tuple[Array, Array]]:
    """`alarms` holds, for each scene, the poses where the finder saw an index."""
    while True:
        examples: list[Example] = []
        while len(examples) < _SHUFFLED_BATCHES * BATCH:
            at = chance.integers(len(scenes))
            examples += _examples(scenes[at], alarms[at], chance)
        for batch in chance.permutation(_SHUFFLED_BATCHES * BATCH).reshape(-1, BATCH):
            crops, labels = zip(*(examples[at] for at in batch), strict=True)
            yield classifier_input(np.stack(crops)), np.array(labels)


def _examples(scene: Scene, alarms: Array, chance: Chance) -> Iterator[Example]:
    picture = scene.picture()
    shown = scene.indices[:, RANK_SHOWN] + scene.indices[:, SUIT_SHOWN]
    indices = scene.indices[shown > 0.3]
    for index in scene.indices[(shown > 0.6) & (index_sizes(scene.indices) > 7)]:
        least = min(index[RANK_SHOWN], index[SUIT_SHOWN])
        state = WHOLE if least > 0.75 else HALF_HIDDEN if least < 0.5 else _EITHER
        yield crop_upright(picture, _shaken(index, chance), INDEX_WINDOW), (state, int(index[CARD]))
    lookalikes = list(chance.permutation(alarms[~_near_an_index(alarms, indices)])[:3])
    made_up = _made_up_alarm(scene, indices, chance)
    if made_up[:2].min() > 0 and made_up[:2].max() < TILE and not _near_an_index(made_up[None], indices)[0]:
        lookalikes.append(made_up)
    for pose in lookalikes:
        yield crop_upright(picture, _shaken(pose, chance), INDEX_WINDOW), (NO_INDEX, 0)


def _shaken(pose: Array, chance: Chance) -> Array:
    turn, zoom, across, down = chance.normal(0, (0.08, 0.08, 0.06, 0.06)) * chance.pick((0.6, 1, 1.7))
    return transform_pose(pose, turn, math.exp(zoom), across, down)


def _near_an_index(poses: Array, indices: Array) -> Array:
    apart = poses[:, None] - indices[None, :, :4]
    errors = np.maximum(np.hypot(apart[..., 0], apart[..., 1]), index_sizes(apart)) / index_sizes(indices)
    return np.asarray((errors < 0.6).any(axis=1))


def _made_up_alarm(scene: Scene, indices: Array, chance: Chance) -> Array:
    if len(scene.decoys) and chance.happens(0.4):
        return np.asarray(scene.decoys[chance.integers(len(scene.decoys))])
    if not len(indices) or chance.happens(0.25):
        anywhere = np.array([*chance.uniform(0, TILE, 2), 0, chance.scale(6, 30)])
        return transform_pose(anywhere, chance.uniform(0, math.tau), 1, 0, 0)
    index = indices[chance.integers(len(indices))]
    if chance.happens(0.3):
        return transform_pose(index, math.pi, 1, 0, 0)
    return transform_pose(index, chance.uniform(0, math.tau), chance.scale(0.6, 2), *chance.normal(0, 1.2, 2))


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    states, ranks, suits = torch.split(logits, [3, len(RANKS), len(SUITS)], dim=1)
    state, card = labels.unbind(dim=1)
    allowed = torch.cat([torch.eye(3), 1 - torch.eye(3)[NO_INDEX : NO_INDEX + 1]])[state]
    state_loss = -(states.log_softmax(dim=1) + allowed.log()).logsumexp(dim=1)
    # A half-hidden index keeps its true label, so that the net learns how unsure to be of what shows.
    rank_loss = functional.cross_entropy(ranks, card // len(SUITS), reduction="none", label_smoothing=0.002)
    suit_loss = functional.cross_entropy(suits, card % len(SUITS), reduction="none", label_smoothing=0.002)
    weight = torch.where(state == HALF_HIDDEN, 0.5, 1.0) * (state != NO_INDEX)
    return torch.mean(state_loss + weight * (rank_loss + suit_loss))
