"""Batches and loss for the finder."""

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
from tools.training.scenes.canvas import RANK_SHOWN, SUIT_SHOWN
from tools.training.scenes.chance import Chance
from tools.training.scenes.staging import FACES_STRIDE, Scene
from tools.training.scenes.tiles import TILE

BATCH = 16
_SIDE = 192
_CELLS = _SIDE // STRIDE
_Y, _X = np.mgrid[:_CELLS, :_CELLS] + 0.5
_PEAK, _COUNTED, _POSED, _FACED = range(LOG_SIZE + 1, LOG_SIZE + 5)
"""After the finder's own channels, a target has weights: of each peak, other cell, pose and face."""
_LARGEST_FOR_FACES = 21
"""With larger indices, the blank of a card fills the finder's view as a white table does."""


def batches(scenes: list[Scene], chance: Chance) -> Iterator[tuple[Array, Array]]:
    while True:
        pictures, targets = zip(*(_example(chance.pick(scenes), chance) for _ in range(BATCH)), strict=True)
        yield detector_input(np.stack(pictures)), np.stack(targets)


def _example(scene: Scene, chance: Chance) -> tuple[Array, Array]:
    left, top = chance.integers(0, (TILE - _SIDE) // FACES_STRIDE + 1, 2) * FACES_STRIDE
    picture = scene.picture()[top : top + _SIDE, left : left + _SIDE]
    faces = scene.faces[top // FACES_STRIDE :, left // FACES_STRIDE :][: 2 * _CELLS, : 2 * _CELLS]
    target = np.zeros((_FACED + 1, _CELLS, _CELLS), np.float32)
    target[FACE] = faces.reshape(_CELLS, 2, _CELLS, 2).mean(axis=(1, 3)) / 255
    target[_COUNTED] = 1
    target[_FACED] = 2 if scene.unit < _LARGEST_FOR_FACES else 0.1
    for index in scene.indices[scene.indices[:, RANK_SHOWN] + scene.indices[:, SUIT_SHOWN] > 0.3]:
        _mark(target, index, (index[0] - left) / STRIDE, (index[1] - top) / STRIDE)
    return picture, target


def _mark(target: Array, index: Array, x: float, y: float) -> None:
    unit, shown = float(index_sizes(index)), (index[RANK_SHOWN] + index[SUIT_SHOWN]) / 2
    away = np.hypot(_X - x, _Y - y)
    margin = min(x, y, _CELLS - x, _CELLS - y) * STRIDE
    wanted = 6 < unit < 28 and shown >= 0.35 and margin >= 0.4 * unit
    weight = 1.0 if shown > 0.7 else 0.5
    heat = np.exp(-(away**2) / (2 * (0.45 + 0.02 * unit) ** 2))
    near = (away < 1.1) & (heat > target[SCORE])
    if wanted:
        target[SCORE] = np.maximum(target[SCORE], heat)
        target[_PEAK, int(y), int(x)] = weight
    else:
        # The finder may find this one or not, but must not mistake its size if it does.
        target[_COUNTED][away < max(1.2, 0.6 * unit / STRIDE)] = 0
        weight = 0.3
    target[_POSED][near] = weight * heat[near]
    target[OFFSET][:, near] = x - _X[near], y - _Y[near]
    target[DIRECTION][:, near] = index[2:4, None] / unit
    target[LOG_SIZE][near] = np.log(unit / BASE_INDEX_PX)


def loss(maps: Tensor, target: Tensor) -> Tensor:
    logits, peak, posed = maps[:, SCORE], target[:, _PEAK], target[:, _POSED]
    heat = logits.sigmoid()
    missed = -peak * (1 - heat) ** 2 * functional.logsigmoid(logits)
    elsewhere = target[:, _COUNTED] * (peak == 0) * (1 - target[:, SCORE]) ** 4
    alarms = -elsewhere * heat**2 * functional.logsigmoid(-logits)
    errors = (maps[:, OFFSET.start :] - target[:, OFFSET.start : _PEAK]).abs()
    pose = (errors.sum(dim=1) + errors[:, -1]) * posed
    face = functional.binary_cross_entropy_with_logits(maps[:, FACE], target[:, FACE], target[:, _FACED])
    focal = (missed.sum() + alarms.sum()) / peak.sum().clamp(min=BATCH)
    return torch.add(focal + face, pose.sum() / posed.sum().clamp(min=BATCH))
