"""Looks for indices of any size and rotation, on a pyramid of the photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.indices import FACE, MIDDLE_UNIT, STRIDE, Array, finder_input, peaks, sigmoid, units
from card_vision.networks import Network

_LARGEST_SIDE = 1280
_SMALLEST_SIDE, _THUMBNAIL = 100, 36
_MOST_ENLARGEMENT = 1.6
_PADDED_TO = 2 * STRIDE
_MOST_PIXELS = 1280 * 960
"""The finder needs about 110 bytes a pixel, so it takes a larger level in bands."""
_REACH = 5 * _PADDED_TO
"""No pixel further than this from a cell has a say in it."""
_CLOSER = 1.5
_MARGIN = 4 * _PADDED_TO
_NOTHING = -20.0
_LEAST_HEAT, _PLAIN_HEAT, _SURE_HEAT = 0.12, 0.4, 0.7
_LEAST_UNIT, _AMPLE_UNIT, _BEST_UNIT = 9.0, 15.0, 17.0
_MOST_FINDS = 160

_Part = tuple[slice, slice]
"""Rows and columns."""


@dataclass(frozen=True)
class Faces:
    """How likely each cell of a grid is to lie on a face-up card."""

    chances: Array
    cell: float
    """A cell's side in the photo's pixels."""

    def cells(self, points: Array) -> tuple[Array, Array]:
        """The rows and columns of points in the photo."""
        height, width = self.chances.shape
        cells = (points / self.cell).astype(int)
        return cells[..., 1].clip(0, height - 1), cells[..., 0].clip(0, width - 1)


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


@dataclass(frozen=True)
class _Level:
    """What the finder saw at one zoom. Poses are in the level's own pixels."""

    zoom: float
    poses: Array
    heats: Array
    faces: Faces


def find(picture: Array, finder: Network) -> Finds:
    zoom = min(_MOST_ENLARGEMENT, _LARGEST_SIDE / max(picture.shape))
    largest = _brightened(_scaled(picture, zoom))
    scaled = _scaled(largest, 0.5)
    levels = [_look(scaled, zoom / 2, finder)]
    while max(scaled.shape) >= 2 * _SMALLEST_SIDE:
        scaled = _scaled(scaled, 0.5)
        levels.append(_look(scaled, levels[-1].zoom / 2, finder))
    # The largest level costs three times all the others, and adds nothing to a close-up.
    if not _is_close_up(levels):
        levels.insert(0, _look(largest, zoom, finder))
        # Far cards, as on a whole table, are worth the cost of a closer look still.
        plain = units(levels[0].poses[levels[0].heats > _PLAIN_HEAT])
        if len(plain) and np.median(plain) < _BEST_UNIT:
            closer = _brightened(_scaled(picture, _CLOSER * zoom))
            levels.insert(0, _look(closer, _CLOSER * zoom, finder, _where_cards_lie(levels[0], _CLOSER)))
    # An index that fills the picture is too large for the finder until the picture is a thumbnail.
    while max(scaled.shape) >= 2 * _THUMBNAIL and not _show_an_index(levels):
        scaled = _scaled(scaled, 0.5)
        levels.append(_look(scaled, levels[-1].zoom / 2, finder))
    return _merged(levels)


def _is_close_up(levels: list[_Level]) -> bool:
    """Whether these levels surely show an index, and the first shows none that is small in it."""
    plain = units(levels[0].poses[levels[0].heats > _PLAIN_HEAT])
    return _show_an_index(levels) and bool((plain > _AMPLE_UNIT).all())


def _show_an_index(levels: list[_Level]) -> bool:
    return any((level.heats > _SURE_HEAT).any() for level in levels)


def _where_cards_lie(level: _Level, enlargement: float) -> _Part:
    """The part of a larger level that holds every face and every plain index of this one, with a margin."""
    faces = np.argwhere(level.faces.chances > 0.5) * STRIDE
    points = np.concatenate([faces, level.poses[level.heats > _PLAIN_HEAT, 1::-1]]) * enlargement
    top, left = np.maximum(0, points.min(axis=0) - _MARGIN) // _PADDED_TO * _PADDED_TO
    bottom, right = (points.max(axis=0) + _MARGIN) // _PADDED_TO * _PADDED_TO
    return slice(int(top), int(bottom)), slice(int(left), int(right))


def _look(scaled: Array, zoom: float, finder: Network, part: _Part = (slice(0, None),) * 2) -> _Level:
    height, width = scaled.shape[:2]
    padded = cv2.copyMakeBorder(scaled, 0, -height % _PADDED_TO, 0, -width % _PADDED_TO, cv2.BORDER_REPLICATE)
    seen = _maps(padded[part], finder)
    maps = np.full((len(seen), padded.shape[0] // STRIDE, padded.shape[1] // STRIDE), _NOTHING, seen.dtype)
    maps[:, part[0].start // STRIDE :, part[1].start // STRIDE :][:, : seen.shape[1], : seen.shape[2]] = seen
    # In a tight fan, two indices can fall in neighbouring cells, of which only one is a maximum.
    poses, heats = peaks(maps, _LEAST_HEAT, shoulder=_PLAIN_HEAT)
    return _Level(zoom, poses, heats, Faces(sigmoid(maps[FACE]), STRIDE / zoom))


def _maps(padded: Array, finder: Network) -> Array:
    height, width = padded.shape[:2]
    rows = height
    if height * width > _MOST_PIXELS:
        rows = _MOST_PIXELS // width // _PADDED_TO * _PADDED_TO - 2 * _REACH
    bands = []
    for top in range(0, height, rows):
        start = max(0, top - _REACH)
        maps = finder.run(finder_input(padded[None, start : top + rows + _REACH]))[0]
        bands.append(maps[:, (top - start) // STRIDE :][:, : rows // STRIDE])
    return np.concatenate(bands, axis=1)


def _merged(levels: list[_Level]) -> Finds:
    poses = np.concatenate([level.poses / level.zoom for level in levels])
    heats = np.concatenate([level.heats for level in levels])
    sizes = np.concatenate([units(level.poses) for level in levels])
    # Where an index looks small, the finder mistakes its size; a larger level, if any, has it too.
    measured = np.flatnonzero((sizes > _LEAST_UNIT) | (np.arange(len(sizes)) < len(levels[0].poses)))
    merits = heats - 0.3 * np.log2(sizes / _BEST_UNIT) ** 2
    kept = measured[_distinct(poses[measured], merits[measured])]
    return Finds(poses[kept], heats[kept], [level.faces for level in levels])


def _scaled(picture: Array, zoom: float) -> Array:
    if zoom < 0.5:
        return _scaled(_scaled(picture, 0.5), 2 * zoom)
    size = max(1, round(picture.shape[1] * zoom)), max(1, round(picture.shape[0] * zoom))
    return cv2.resize(picture, size)


def _brightened(picture: Array) -> Array:
    brightest = float(np.percentile(picture[::8, ::8], 99.5))
    return picture if brightest > 200 else cv2.convertScaleAbs(picture, alpha=200 / max(brightest, 40))


def _distinct(poses: Array, merits: Array) -> list[int]:
    """Neighbouring levels find the same index. Keep the best of each."""
    kept: list[int] = []
    for at in np.argsort(-merits)[: 6 * _MOST_FINDS]:
        apart = poses[kept] - poses[at]
        if not (np.maximum(np.hypot(*apart[:, :2].T), units(apart)) < 0.4 * units(poses[kept])).any():
            kept.append(at)
    return kept[:_MOST_FINDS]
