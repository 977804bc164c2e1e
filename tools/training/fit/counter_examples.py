"""Batches and loss for the counter."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from card_vision.geometry import Array, crop_upright, transform_pose
from card_vision.photo.hidden_cards import CORNER_WINDOW, NO_CARD, ONE_CARD, counter_input
from tools.training.scenes.chance import Chance
from tools.training.scenes.corners import CloseUp
from tools.training.scenes.staging import decoded

BATCH = 64


def batches(corners: list[CloseUp], chance: Chance) -> Iterator[tuple[Array, Array]]:
    while True:
        crops, targets = zip(*(_example(chance.pick(corners), chance) for _ in range(BATCH)), strict=True)
        yield counter_input(np.stack(crops)), np.array(targets, np.float32)


def _example(corner: CloseUp, chance: Chance) -> tuple[Array, tuple[float, float, float]]:
    turn, zoom, across, down = chance.normal(0, (0.06, 0.08, 0.07, 0.08))
    pose = transform_pose(corner.pose, turn, math.exp(zoom), across, down)
    crop = crop_upright(decoded(corner.jpeg), pose, CORNER_WINDOW)
    if chance.happens(0.5):
        crop = crop[..., chance.permutation(3)]
    (x, y), (dx, dy) = corner.place - pose[:2], pose[2:] / (pose[2:] @ pose[2:])
    return crop, (corner.behind, x * dy - y * dx, x * dx + y * dy)


def loss(outputs: Tensor, targets: Tensor) -> Tensor:
    behind = targets[:, 0].long()
    count = functional.cross_entropy(outputs[:, :3], behind, label_smoothing=0.002)
    weight = torch.where(behind == ONE_CARD, 1.0, 0.3) * (behind != NO_CARD)
    return torch.add(count, ((outputs[:, 3:] - targets[:, 1:]).abs().sum(dim=1) * weight).mean())
