"""Poses and motion in 3D. Lengths are in millimeters, the table top is z = 0, and its center is the origin.

A pose is a 4 × 4 matrix from an object's own coordinates to the table's.
"""

import math
from bisect import bisect, insort
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from card_vision.geometry import Array

X, Y, Z = np.eye(3)
TABLE_RADIUS = 490
CARD_HEIGHT = 88.9

Target = Array | Callable[[float], Array]
"""A fixed pose, or one that depends on the time."""


def normalize(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True)))


def rotation(axis: Array, degrees: float) -> Array:
    return np.asarray(cv2.Rodrigues(axis * math.radians(degrees))[0])


def make_pose(position: ArrayLike, axes: Array | None = None) -> Array:
    pose = np.eye(4)
    pose[:3, 3] = position
    if axes is not None:
        pose[:3, :3] = axes
    return pose


def flat_pose(center: Array, height: float, degrees: float, face_up: bool = True) -> Array:
    """Returns the pose of a card that lies on the table. Its face looks along its own z axis."""
    return make_pose((*center[:2], height), rotation(Z, degrees) @ rotation(Y, 0 if face_up else 180))


def transform(pose: Array, points: ArrayLike) -> Array:
    return np.asarray(np.asarray(points) @ pose[:3, :3].T + pose[:3, 3])


def rectangle(width: float, height: float) -> Array:
    """Returns the corners of a centered rectangle at z = 0, clockwise from the top left."""
    right, top = width / 2, height / 2
    return np.array([(-right, top, 0), (right, top, 0), (right, -top, 0), (-right, -top, 0)])


def smoothstep(at: float, start: float, end: float) -> float:
    share = min(1, max(0, (at - start) / (end - start)))
    return share * share * (3 - 2 * share)


class _Segment(NamedTuple):
    start: float
    end: float
    target: Target
    arc: float


class Trajectory:
    """An object's pose over time. It eases from each target to the next."""

    def __init__(self, first: Array) -> None:
        self._segments = [_Segment(-math.inf, -math.inf, first, 0)]

    @property
    def end(self) -> float:
        """When the last movement ends."""
        return self._segments[-1].end

    def move(self, start: float, seconds: float, target: Target, arc: float = 0) -> None:
        """Adds a movement that rises by `arc` on the way. It interrupts one that is under way."""
        insort(self._segments, _Segment(start, start + seconds, target, arc), key=lambda each: each.start)

    def pose(self, at: float) -> Array:
        return self._pose(at, self._index(at))

    def is_resting(self, at: float) -> bool:
        segment = self._segments[self._index(at)]
        return at >= segment.end and not callable(segment.target)

    def _index(self, at: float) -> int:
        return bisect(self._segments, at, key=lambda each: each.start) - 1

    def _pose(self, at: float, index: int) -> Array:
        start, end, target, arc = self._segments[index]
        goal = target(at) if callable(target) else target
        if at >= end:
            return goal
        origin, share = self._pose(start, index - 1), smoothstep(at, start, end)
        spin = cv2.Rodrigues(origin[:3, :3].T @ goal[:3, :3])[0]
        position = origin[:3, 3] + share * (goal - origin)[:3, 3] + Z * arc * math.sin(math.pi * share)
        return make_pose(position, origin[:3, :3] @ cv2.Rodrigues(spin * share)[0])
