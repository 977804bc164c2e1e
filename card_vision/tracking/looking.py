"""Reads the indices in one part of a frame. The tracker uses the nets nowhere else."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.cropping import Cropper
from card_vision.finding import Faces, Finds
from card_vision.indices import FACE, STRIDE, Array, finder_input, peaks, sigmoid, units
from card_vision.networks import Networks
from card_vision.sightings import Sighting, sight

_BEST_UNIT = 15.0
_CONTEXT = 32
"""What the finder is shown around a region, in its own pixels."""
_PADDED_TO = 4 * STRIDE
_LEAST_HEAT, _PLAIN_HEAT = 0.15, 0.4
_MOST_FINDS = 80
_MOST_PIXELS = 1600 * 900

Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""


@dataclass(frozen=True)
class Look:
    sightings: list[Sighting]
    faces: Faces
    origin: Array
    """Of `faces`, in the frame."""

    def on_face(self, points: Array) -> Array:
        return np.asarray(self.faces.chances[self.faces.cells(points - self.origin)])


def look(picture: Array, box: Box, unit: float, wanted: Callable[[Array], bool], networks: Networks) -> Look:
    """Looks for indices of about `unit` pixels, and reads those whose pose is `wanted`."""
    margin = round(_CONTEXT * unit / _BEST_UNIT)
    left, top = max(box[0] - margin, 0), max(box[1] - margin, 0)
    part = _brightened(picture[top : box[3] + margin, left : box[2] + margin])
    zoom = min(_BEST_UNIT / unit, (_MOST_PIXELS / part.shape[0] / part.shape[1]) ** 0.5)
    maps = networks.finder.run(finder_input(_padded(_scaled(part, zoom))[None]))[0]
    poses, heats = peaks(maps, _LEAST_HEAT, shoulder=_PLAIN_HEAT)
    poses, offset = poses / zoom, np.array([left, top, 0, 0])
    kept = [at for at in _distinct(poses, heats) if wanted(poses[at] + offset)]
    faces = Faces(sigmoid(maps[FACE]), STRIDE / zoom)
    sightings = sight(Cropper(part), Finds(poses[kept], heats[kept], [faces]), networks.classifier)
    for seen in sightings:
        seen.pose[:] += offset
    return Look(sightings, faces, offset[:2])


def _scaled(part: Array, zoom: float) -> Array:
    size = max(1, round(part.shape[1] * zoom)), max(1, round(part.shape[0] * zoom))
    return cv2.resize(part, size, interpolation=cv2.INTER_AREA if zoom < 0.5 else cv2.INTER_LINEAR)


def _padded(part: Array) -> Array:
    height, width = part.shape[:2]
    return cv2.copyMakeBorder(part, 0, -height % _PADDED_TO, 0, -width % _PADDED_TO, cv2.BORDER_REPLICATE)


def _brightened(part: Array) -> Array:
    brightest = float(np.percentile(part[::8, ::8], 99.5))
    return part if brightest > 200 else cv2.convertScaleAbs(part, alpha=200 / max(brightest, 40))


def _distinct(poses: Array, heats: Array) -> list[int]:
    kept: list[int] = []
    for at in np.argsort(-heats)[: 4 * _MOST_FINDS]:
        apart = poses[kept] - poses[at]
        if not (np.maximum(np.hypot(*apart[:, :2].T), units(apart)) < 0.4 * units(poses[kept])).any():
            kept.append(at)
    return kept[:_MOST_FINDS]
