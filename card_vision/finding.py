"""Looks for indices of any size and rotation, on a pyramid of the photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.indices import FACE, MIDDLE_UNIT, STRIDE, Array, finder_input, peaks, sigmoid, units
from card_vision.networks import Network

_LARGEST_SIDE = 1280
_SMALLEST_SIDE = 100
_MOST_ENLARGEMENT = 1.6
_PADDED_TO = 2 * STRIDE
_LEAST_HEAT = 0.12
_MOST_FINDS = 160


@dataclass(frozen=True)
class Faces:
    """How likely each cell of a grid is to lie on a face-up card."""

    chances: Array
    cell: float
    """A cell's side in the photo's pixels."""


@dataclass(frozen=True)
class Finds:
    poses: Array
    heats: Array
    levels: list[Faces]

    def faces(self, unit: float) -> Faces:
        """From the level where indices of this size are seen best."""
        return min(
            self.levels, key=lambda level: abs(np.log(unit * STRIDE / level.cell / (0.8 * MIDDLE_UNIT)))
        )


def find(picture: Array, finder: Network) -> Finds:
    zoom = min(_MOST_ENLARGEMENT, _LARGEST_SIDE / max(picture.shape))
    level = _brightened(_scaled(picture, zoom))
    poses, heats, levels = [], [], []
    while True:
        height, width = level.shape[:2]
        padded = cv2.copyMakeBorder(
            level, 0, -height % _PADDED_TO, 0, -width % _PADDED_TO, cv2.BORDER_REPLICATE
        )
        maps = finder.run(finder_input(padded[None]))[0]
        found, heat = peaks(maps, _LEAST_HEAT)
        poses.append(found / zoom)
        heats.append(heat)
        levels.append(Faces(sigmoid(maps[FACE]), STRIDE / zoom))
        if max(height, width) < 2 * _SMALLEST_SIDE:
            return Finds(*_distinct(np.concatenate(poses), np.concatenate(heats)), levels)
        level, zoom = _scaled(level, 0.5), zoom / 2


def _scaled(picture: Array, zoom: float) -> Array:
    if zoom < 0.5:
        return _scaled(_scaled(picture, 0.5), 2 * zoom)
    size = max(1, round(picture.shape[1] * zoom)), max(1, round(picture.shape[0] * zoom))
    return cv2.resize(picture, size)


def _brightened(picture: Array) -> Array:
    brightest = float(np.percentile(picture[::8, ::8], 99.5))
    return picture if brightest > 200 else cv2.convertScaleAbs(picture, alpha=200 / max(brightest, 40))


def _distinct(poses: Array, heats: Array) -> tuple[Array, Array]:
    """Neighbouring levels find the same index. Keep the hottest of each."""
    kept: list[int] = []
    for at in np.argsort(-heats)[: 4 * _MOST_FINDS]:
        apart = poses[kept] - poses[at]
        if not (np.maximum(np.hypot(*apart[:, :2].T), units(apart)) < 0.45 * units(poses[kept])).any():
            kept.append(at)
    return poses[kept[:_MOST_FINDS]], heats[kept[:_MOST_FINDS]]
