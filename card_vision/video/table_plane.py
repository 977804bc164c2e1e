"""The table's plane, as a homography from the frame's pixels to meters, and the shape of the deck on it."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from card_vision.geometry import Array

CARD_LENGTH = 0.0889  # In meters, of poker and bridge cards alike. It sets the scale of the plane.
_MIN_NEARNESS = 0.05  # Keeps a point at or above the horizon finite, and in front of the camera.


@dataclass(frozen=True)
class CardShape:
    """The deck's measurements, in meters. The defaults are between those of common decks."""

    width: float = 0.061
    diagonal: float = 0.077  # From an index to the opposite one.
    diagonal_angle: float = math.radians(40)  # From the card's long side.
    index_size: float = 0.0105

    def center(self, pose: Array, mirrored: bool) -> Array:
        """Locates a card from the pose of an index on the table. A mirrored one is at the top right."""
        angle = math.atan2(pose[3], pose[2]) + self.diagonal_angle * (1 if mirrored else -1)
        return np.asarray(pose[:2] + self.diagonal / 2 * np.array([math.cos(angle), math.sin(angle)]))


@dataclass(frozen=True, eq=False)
class TablePlane:
    homography: Array
    """Its last row gives a pixel's nearness: the camera's height over the depth of the table there."""
    shape: CardShape = field(default_factory=CardShape)

    @cached_property
    def inverse(self) -> Array:
        return np.linalg.inv(self.homography)

    def to_table(self, pixels: Array) -> Array:
        return project(self.homography, pixels)

    def to_frame(self, points: Array) -> Array:
        return project(self.inverse, points)

    def pose_to_table(self, pose: Array) -> Array:
        return project_pose(self.homography, pose)

    def jacobian(self, pixel: Array) -> Array:
        """Returns the matrix that turns a small offset from a pixel into meters."""
        return jacobian(self.homography, pixel)

    def distortion(self, other: "TablePlane", pixel: Array) -> float:
        """Returns how much an index at a pixel is stretched on this plane, compared with the other."""
        change = self.jacobian(pixel) @ np.linalg.inv(other.jacobian(pixel))
        stretches = np.linalg.svd(change * other.shape.index_size / self.shape.index_size, compute_uv=False)
        return float(np.abs(np.log(stretches)).max())


def project(homography: Array, points: Array) -> Array:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / np.maximum(mapped[..., 2:], _MIN_NEARNESS))


def jacobian(homography: Array, pixel: Array) -> Array:
    points = project(homography, pixel + np.array([[0, 0], [1, 0], [0, 1]]))
    return np.asarray((points[1:] - points[0]).T)


def project_pose(homography: Array, pose: Array) -> Array:
    rank, suit = project(homography, pose_endpoints(pose))
    return np.concatenate([(rank + suit) / 2, suit - rank])


def pose_endpoints(pose: Array) -> Array:
    """Returns the centers of the rank and the suit."""
    return np.array([pose[:2] - pose[2:] / 2, pose[:2] + pose[2:] / 2])
