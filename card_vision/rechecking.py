"""Shows each unclear sighting to the nets again: upright, at their best size, and with its contrast mended.

The finder takes in a whole photo at once, so it may misjudge an index's size or take a pip for its suit.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from card_vision.cropping import Cropper
from card_vision.indices import (
    FACE,
    NO_INDEX,
    STRIDE,
    WHOLE,
    Array,
    Window,
    crop_input,
    finder_input,
    jittered,
    peaks,
    sigmoid,
    softmax,
    units,
)
from card_vision.networks import Network, Networks
from card_vision.sightings import Sighting, classify

_VIEWS = (Window(96, 96, 17.0, 48, 48), Window(96, 96, 22.0, 48, 48))
_COLD, _WARM, _HOT = 0.15, 0.4, 0.7
_WHOLE, _PLAIN = 0.9, 0.97
_NEARBY, _TAKEN, _SAME = 0.7, 0.45, 0.3
"""In units: how far a mark may stray, how near it is a plain index's, and how near two marks are one."""
_MOST_MARKS = 4
_FIRST_SAY = 4
"""The first sighting's weight against one mark's, since it already pools several looks."""


class _Mark(NamedTuple):
    """Where the finder puts an index."""

    pose: Array
    heat: float
    on_face: float


def recheck(cropper: Cropper, sightings: list[Sighting], networks: Networks) -> list[Sighting]:
    plain = [seen for seen in sightings if _is_plain(seen)]
    return [
        _rechecked(cropper, seen, plain, networks) if seen not in plain and _may_be_whole(seen) else seen
        for seen in sightings
    ]


def _is_legible(seen: Sighting) -> bool:
    return min(seen.presence * seen.whole, seen.clarity) > _PLAIN


def _is_plain(seen: Sighting) -> bool:
    return _is_legible(seen) and seen.heat > _HOT and seen.on_face > 0.5


def _may_be_whole(seen: Sighting) -> bool:
    half_hidden = seen.presence * (1 - seen.whole) > _WHOLE
    return not half_hidden and (seen.heat > _WARM or seen.presence * seen.whole > 0.5)


def _rechecked(cropper: Cropper, seen: Sighting, plain: list[Sighting], networks: Networks) -> Sighting:
    found = [mark for view in _VIEWS for mark in _marks(cropper, seen.pose, view, networks.finder)]
    free = [mark for mark in found if not any(_within(_TAKEN, mark.pose, other.pose) for other in plain)]
    free.sort(key=lambda mark: -mark.heat)
    if _is_legible(seen):
        same = [mark for mark in free if _within(_SAME, mark.pose, seen.pose)]
        return _backed(seen, same)
    if free and (better := _reread(cropper, seen, free[:_MOST_MARKS], networks.classifier)):
        return better
    return replace(seen, heat=min(seen.heat, max((mark.heat for mark in found), default=_COLD)))


def _reread(cropper: Cropper, seen: Sighting, found: list[_Mark], classifier: Network) -> Sighting | None:
    """The index that the marks agree on, if any of them shows a whole one."""
    marks = [_Mark(seen.pose, seen.heat, seen.on_face), *found]
    poses = np.array([mark.pose for mark in marks])
    beliefs = classify(cropper, list(poses), classifier)
    whole = beliefs[:, WHOLE]
    merits = (whole > _WHOLE) * whole * beliefs[:, 3:].max(axis=1) * [mark.heat for mark in marks]
    if not merits[1:].any():
        return None
    pose = seen.pose if seen.presence * seen.whole > _WHOLE else poses[1 + merits[1:].argmax()]
    same = [at for at, other in enumerate(poses) if _within(_SAME, other, pose)]
    weights = whole[same] * np.where(same, 1, _FIRST_SAY)
    weights /= weights.sum()
    names = [classify(cropper, list(poses[same]), classifier, mend)[:, 3:] for mend in (_sharpened, _inked)]
    states = weights @ beliefs[same, :3]
    presence = float(1 - states[NO_INDEX])
    return replace(
        _backed(seen, [marks[at] for at in same]),
        pose=pose,
        presence=presence,
        whole=float(states[WHOLE] / presence),
        chances=softmax(weights[None] @ np.log(np.array(names) + 1e-9).mean(axis=0))[0],
    )


def _backed(seen: Sighting, marks: list[_Mark]) -> Sighting:
    return replace(
        seen,
        heat=max([seen.heat, *(mark.heat for mark in marks)]),
        on_face=max([seen.on_face, *(mark.on_face for mark in marks)]),
    )


def _within(reach: float, pose: Array, other: Array) -> bool:
    return math.dist(pose[:2], other[:2]) < reach * float(units(other))


def _marks(cropper: Cropper, pose: Array, view: Window, finder: Network) -> list[_Mark]:
    """What the finder sees near the pose in an upright view, as poses in the photo."""
    maps = cropper.show(finder, [pose], view, lambda crops: finder_input(_stretched(crops, 97, None)))[0]
    marks = []
    for (x, y, dx, dy), heat in zip(*peaks(maps, 2 * _COLD, shoulder=_WARM), strict=True):
        across, down = (x - view.index_x) / view.unit, (y - view.index_y) / view.unit
        if math.hypot(across, down) < _NEARBY:
            moved = jittered(pose, math.atan2(-dx, dy), math.hypot(dx, dy) / view.unit, across, down)
            on_face = sigmoid(maps[FACE, int(y // STRIDE), int(x // STRIDE)])
            marks.append(_Mark(moved, float(heat), float(on_face)))
    return marks


def _stretched(crops: Array, paper: int, axis: tuple[int, ...] | None) -> Array:
    """The darkest ink made nearly black, and the percentile `paper` nearly white."""
    low, high = np.percentile(crops, (2, paper), axis=axis, keepdims=True)
    return np.asarray(np.clip(20 + (crops - low) * 200 / (high - low + 8), 0, 255))


def _inked(crops: Array) -> Array:
    """Each colour stretched alone, since warm glare turns black ink red."""
    return crop_input(_stretched(crops, 85, (1, 2)))


def _sharpened(crops: Array) -> Array:
    """Blur rounds a club into a spade."""
    return crop_input(
        np.stack([cv2.addWeighted(crop, 3, cv2.GaussianBlur(crop, (0, 0), 2), -2, 0) for crop in crops])
    )
