"""The cover detector's batches and loss. Each example is an upright crop around a legible index."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from card_vision.detector import FACE, SCORE, STRIDE, detector_input
from card_vision.geometry import Array, crop_upright, transform_pose
from card_vision.photo.covered_cards import COVER_WINDOW
from tools.training.data_generation.canvas import is_legible
from tools.training.data_generation.covered_tiles import CoveredTile
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import FACE_MASK_STRIDE

BATCH_SIZE = 32
_Y, _X = np.mgrid[: COVER_WINDOW.height // STRIDE, : COVER_WINDOW.width // STRIDE] + 0.5
_SIGMA_CELLS = 0.6


def generate_batches(tiles: list[CoveredTile], rng: Rng) -> Iterator[tuple[Array, Array]]:
    while True:
        crops, targets = zip(*(_crop_example(rng.pick(tiles), rng) for _ in range(BATCH_SIZE)), strict=True)
        yield detector_input(np.stack(crops)), np.array(targets, np.float32)


def _crop_example(tile: CoveredTile, rng: Rng) -> tuple[Array, tuple[Array, Array]]:
    """The target is a heatmap of the covered indices that point the same way, and the face mask."""
    indices = tile.scene.indices[is_legible(tile.scene.indices)]
    if len(tile.covered) and rng.chance(0.4):
        indices = indices[np.hypot(*(indices - tile.covered[0])[:, :2].T).argsort()[:2]]
    angle, zoom, across, down = rng.normal(0, (0.07, 0.1, 0.15, 0.15))
    pose = transform_pose(rng.pick(list(indices)), angle, math.exp(zoom), across, down)
    crop = crop_upright(tile.scene.image(), pose, COVER_WINDOW)
    if rng.chance(0.3):
        crop = crop[..., rng.permutation(3)]
    heatmap, (dx, dy) = np.zeros_like(_X), pose[2:] / (pose[2:] @ pose[2:]) * COVER_WINDOW.index_size
    for x, y in tile.covered[tile.covered[:, 2:4] @ pose[2:] > 0, :2] - pose[:2]:
        column = (COVER_WINDOW.index_x + x * dy - y * dx) / STRIDE
        row = (COVER_WINDOW.index_y + x * dx + y * dy) / STRIDE
        heatmap += np.exp(-((_X - column) ** 2 + (_Y - row) ** 2) / (2 * _SIGMA_CELLS**2))
    face_mask = crop_upright(tile.scene.face_mask, pose / FACE_MASK_STRIDE, COVER_WINDOW)
    return crop, (heatmap, cv2.resize(face_mask, _X.shape[::-1], interpolation=cv2.INTER_AREA) / 255)


def compute_loss(maps: Tensor, target: Tensor) -> Tensor:
    """The cells' odds add up to the odds of a covered index. Learning the face mask teaches it fingers."""
    logits, heatmap = maps[:, SCORE].flatten(1), target[:, SCORE].flatten(1)
    mass = heatmap.sum(dim=1)
    is_covered = mass.clamp(max=1)  # It fades for an index that is just outside the crop.
    presence_loss = functional.binary_cross_entropy_with_logits(logits.logsumexp(dim=1), is_covered)
    position_loss = -((logits.log_softmax(dim=1) * heatmap).sum(dim=1) / mass.clamp(min=1)).mean()
    face_loss = functional.binary_cross_entropy_with_logits(maps[:, FACE], target[:, FACE])
    return torch.add(presence_loss + face_loss, 0.4 * position_loss)
