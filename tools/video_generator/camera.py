"""The places where a family would put the camera, and a pinhole model of it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from card_vision.geometry import Array
from tools.video_generator.geometry import Z, make_pose, normalize, transform

FIELD_OF_VIEW_DEGREES = 69
"""Along the frame's longer side, as on a phone's main camera."""


@dataclass(frozen=True)
class Placement:
    height: float
    """Of the lens above the table, in millimeters."""
    distance: float
    """Of the lens from the table's center, in millimeters."""
    size: tuple[int, int] = (1920, 1080)
    stands_on_table: bool = False
    """Whether it shakes when a card is put down."""


PLACEMENTS = {
    "overhead": Placement(760, 200),  # On a lamp or an arm.
    "tripod": Placement(600, 640),  # Beside the table.
    "upright": Placement(520, 720, (1080, 1920)),  # In a mug on a shelf.
    "box": Placement(370, 470, stands_on_table=True),  # On a cereal box.
    "books": Placement(230, 470, stands_on_table=True),
    "laptop": Placement(230, 470, (1280, 720), stands_on_table=True),
}


@dataclass(frozen=True, eq=False)
class Camera:
    position: Array
    target: Array
    """The point of the table at the frame's center."""
    size: tuple[int, int]

    @cached_property
    def focal_length(self) -> float:
        """In pixels."""
        return max(self.size) / 2 / math.tan(math.radians(FIELD_OF_VIEW_DEGREES / 2))

    @cached_property
    def extrinsics(self) -> Array:
        """From the table's coordinates to the camera's: right, down and ahead."""
        ahead = normalize(self.target - self.position)
        right = normalize(np.cross(ahead, Z))
        axes = np.column_stack([right, np.cross(ahead, right), ahead])
        return np.linalg.inv(make_pose(self.position, axes))

    @cached_property
    def intrinsics(self) -> Array:
        focal, (width, height) = self.focal_length, self.size
        return np.array([(focal, 0, (width - 1) / 2), (0, focal, (height - 1) / 2), (0, 0, 1)])

    def homography(self, plane: Array | None = None) -> Array:
        """Maps the table, or the xy plane of a pose, to pixels. The third coordinate is the depth."""
        to_camera = self.extrinsics if plane is None else self.extrinsics @ plane
        return np.asarray(self.intrinsics @ to_camera[:3, [0, 1, 3]])

    def project(self, points: Array) -> Array:
        seen = transform(self.extrinsics, points) @ self.intrinsics.T
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def extent(self, points: Array) -> float:
        """Returns how far out the outermost point is: 0 at the frame's center, and 1 at its edge."""
        return float(np.abs(self.project(points) / self.size * 2 - 1).max())

    def shrunk(self, factor: int) -> "Camera":
        return replace(self, size=(self.size[0] // factor, self.size[1] // factor))
