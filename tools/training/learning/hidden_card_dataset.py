"""The counter's batches and loss."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from card_vision.geometry import Array, crop_upright, offset_from, transform_pose
from card_vision.photo.hidden_cards import CORNER_WINDOW, NO_CARD, ONE_CARD, counter_input
from tools.training.data_generation.close_ups import CloseUp
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import decode_image

BATCH_SIZE = 64


def generate_batches(close_ups: list[CloseUp], rng: Rng) -> Iterator[tuple[Array, Array]]:
    while True:
        crops, targets = zip(
            *(_crop_example(rng.pick(close_ups), rng) for _ in range(BATCH_SIZE)), strict=True
        )
        yield counter_input(np.stack(crops)), np.array(targets, np.float32)


def _crop_example(close_up: CloseUp, rng: Rng) -> tuple[Array, tuple[float, float, float]]:
    angle, zoom, across, down = rng.normal(0, (0.06, 0.08, 0.07, 0.08))
    pose = transform_pose(close_up.pose, angle, math.exp(zoom), across, down)
    crop = crop_upright(decode_image(close_up.jpeg), pose, CORNER_WINDOW)
    if rng.chance(0.5):
        crop = crop[..., rng.permutation(3)]
    across, down = offset_from(pose, close_up.hidden_position)
    return crop, (close_up.behind, across, down)


def compute_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    behind = targets[:, 0].long()
    count_loss = functional.cross_entropy(outputs[:, :3], behind, label_smoothing=0.002)
    weight = torch.where(behind == ONE_CARD, 1.0, 0.3) * (behind != NO_CARD)
    return torch.add(count_loss, ((outputs[:, 3:] - targets[:, 1:]).abs().sum(dim=1) * weight).mean())
