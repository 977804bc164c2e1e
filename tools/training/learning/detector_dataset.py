"""The detector's batches and loss: a CenterNet-style heatmap with focal loss, pose regression and a mask."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from card_vision.detector import (
    BASE_INDEX_PX,
    DIRECTION,
    FACE,
    LOG_SIZE,
    OFFSET,
    SCORE,
    STRIDE,
    detector_input,
)
from card_vision.geometry import Array, index_sizes
from tools.training.data_generation.canvas import RANK_VISIBLE, SUIT_VISIBLE
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import FACE_MASK_STRIDE, Scene
from tools.training.data_generation.training_tiles import TILE_PX

BATCH_SIZE = 16
_CROP_PX = 192
_CELLS = _CROP_PX // STRIDE
_Y, _X = np.mgrid[:_CELLS, :_CELLS] + 0.5
_PEAK_WEIGHT, _BACKGROUND_WEIGHT, _POSE_WEIGHT, _FACE_WEIGHT = range(LOG_SIZE + 1, LOG_SIZE + 5)
"""A target has the detector's output channels, followed by these four channels of loss weights."""
_MAX_FACE_INDEX_PX = 21
"""With larger indices, a card's blank area fills the receptive field and looks like a white table."""


def generate_batches(scenes: list[Scene], rng: Rng) -> Iterator[tuple[Array, Array]]:
    while True:
        images, targets = zip(*(_crop_example(rng.pick(scenes), rng) for _ in range(BATCH_SIZE)), strict=True)
        yield detector_input(np.stack(images)), np.stack(targets)


def _crop_example(scene: Scene, rng: Rng) -> tuple[Array, Array]:
    left, top = rng.integers(0, (TILE_PX - _CROP_PX) // FACE_MASK_STRIDE + 1, 2) * FACE_MASK_STRIDE
    image = scene.image()[top : top + _CROP_PX, left : left + _CROP_PX]
    row, column = top // FACE_MASK_STRIDE, left // FACE_MASK_STRIDE
    face_mask = scene.face_mask[row : row + 2 * _CELLS, column : column + 2 * _CELLS]
    target = np.zeros((_FACE_WEIGHT + 1, _CELLS, _CELLS), np.float32)
    target[FACE] = face_mask.reshape(_CELLS, 2, _CELLS, 2).mean(axis=(1, 3)) / 255
    target[_BACKGROUND_WEIGHT] = 1
    target[_FACE_WEIGHT] = 2 if scene.index_size < _MAX_FACE_INDEX_PX else 0.1
    for index in scene.indices[scene.indices[:, RANK_VISIBLE] + scene.indices[:, SUIT_VISIBLE] > 0.3]:
        _add_index_to_target(target, index, (index[0] - left) / STRIDE, (index[1] - top) / STRIDE)
    return image, target


def _add_index_to_target(target: Array, index: Array, x: float, y: float) -> None:
    index_size, visible = float(index_sizes(index)), (index[RANK_VISIBLE] + index[SUIT_VISIBLE]) / 2
    distance = np.hypot(_X - x, _Y - y)
    margin = min(x, y, _CELLS - x, _CELLS - y) * STRIDE
    required = 6 < index_size < 28 and visible >= 0.35 and margin >= 0.4 * index_size
    weight = 1.0 if visible > 0.7 else 0.5
    score = np.exp(-(distance**2) / (2 * (0.45 + 0.02 * index_size) ** 2))
    near = (distance < 1.1) & (score > target[SCORE])
    if required:
        target[SCORE] = np.maximum(target[SCORE], score)
        target[_PEAK_WEIGHT, int(y), int(x)] = weight
    else:
        # Detecting this index is optional, but its pose must be right if it is detected.
        target[_BACKGROUND_WEIGHT][distance < max(1.2, 0.6 * index_size / STRIDE)] = 0
        weight = 0.3
    target[_POSE_WEIGHT][near] = weight * score[near]
    target[OFFSET][:, near] = x - _X[near], y - _Y[near]
    target[DIRECTION][:, near] = index[2:4, None] / index_size
    target[LOG_SIZE][near] = np.log(index_size / BASE_INDEX_PX)


def compute_loss(maps: Tensor, target: Tensor) -> Tensor:
    logits, peak, pose_weight = maps[:, SCORE], target[:, _PEAK_WEIGHT], target[:, _POSE_WEIGHT]
    score = logits.sigmoid()
    positive_loss = -peak * (1 - score) ** 2 * functional.logsigmoid(logits)
    background_weight = target[:, _BACKGROUND_WEIGHT] * (peak == 0) * (1 - target[:, SCORE]) ** 4
    negative_loss = -background_weight * score**2 * functional.logsigmoid(-logits)
    errors = (maps[:, OFFSET.start :] - target[:, OFFSET.start : _PEAK_WEIGHT]).abs()
    pose_loss = (errors.sum(dim=1) + errors[:, -1]) * pose_weight
    face_loss = functional.binary_cross_entropy_with_logits(
        maps[:, FACE], target[:, FACE], target[:, _FACE_WEIGHT]
    )
    focal_loss = (positive_loss.sum() + negative_loss.sum()) / peak.sum().clamp(min=BATCH_SIZE)
    return torch.add(focal_loss + face_loss, pose_loss.sum() / pose_weight.sum().clamp(min=BATCH_SIZE))
