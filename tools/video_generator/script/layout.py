"""Who sits where, and where cards can lie so that the camera sees them."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.camera import Camera
from tools.video_generator.geometry import (
    CARD_HEIGHT,
    TABLE_RADIUS,
    Z,
    flat_pose,
    make_pose,
    normalize,
    rectangle,
    rotation,
    transform,
)
from tools.video_generator.script.body import pose_body
from tools.video_generator.script.player import Player

_MIN_CAMERA_GAP_DEGREES = 80
"""Between the two players beside the camera."""
SPREAD_DISTANCE_MM, SHOWN_DISTANCE_MM = 220, 250
"""How far from the center players prefer to lay their cards."""
_ROW_GAP_MM = 32
_MAX_EXTENT = 0.94
"""See `Camera.extent`. The rest is a margin for a knock."""


class NoRoom(Exception):
    """Cards do not fit on their owner's side of the table, in view of the camera."""


@dataclass(frozen=True)
class CardShape:
    width: float
    index_width: float
    """How much of a card's left side must show for its index to be read."""


@dataclass(frozen=True, eq=False)
class Row:
    """Slots for overlapping cards, from left to right."""

    center: Array
    degrees: float
    step: float
    length: int

    def slot_pose(self, slot: int, random: Random) -> Array:
        offset = self.step * (slot - (self.length - 1) / 2) + random.gauss(0, 0.7), random.gauss(0, 2), 0
        degrees = self.degrees + random.gauss(0, 1.5) - 1.5 * (slot - self.length / 2)
        return flat_pose(self.center + rotation(Z, self.degrees) @ offset, 1 + 0.3 * slot, degrees)


class Layout:
    def __init__(self, count: int, camera: Camera, shape: CardShape, random: Random) -> None:
        self._camera, self._shape, self._random = camera, shape, random
        gap = max(360 / count, _MIN_CAMERA_GAP_DEGREES)
        self._spacing = (360 - gap) / (count - 1)
        # The camera often looks over a shoulder, straight at a fan.
        closest = _MIN_CAMERA_GAP_DEGREES / 2
        nearest = -90 - random.choice((closest, gap / 2, gap - closest))
        first = random.randrange(count)
        self.players = [
            Player(nearest - (first + seat) % count * self._spacing + random.uniform(-5, 5), random)
            for seat in range(count)
        ]
        """In clockwise order."""
        self.degrees = random.uniform(0, 360)
        """The direction of the stock and the pile."""
        middle = make_pose((random.gauss(0, 10), random.gauss(0, 10), 0), rotation(Z, self.degrees))
        self.stock, self.pile = transform(middle, [(-52, 0, 0), (52, 0, 0)])
        self._taken: dict[Row | None, Array] = {None: transform(middle, rectangle(185, 105))}
        bottles = [_bottle(player) for player in self.players if random.random() < 0.4]
        self.bottles = np.array(bottles).reshape(-1, 8)
        """As capsules."""
        self._obstacles = _spheres(np.vstack([self.bottles, *map(_resting_capsules, self.players)]))
        if not self._is_visible(self._taken[None]):
            raise NoRoom

    def reserve_row(self, player: int, length: int, distance: float) -> Row:
        """Finds a free place in front of a player, as near to `distance` from the center as it can."""
        random, heading = self._random, self.players[player].heading
        step = max(19, self._shape.index_width + random.uniform(4, 8))
        width = self._shape.width + step * (length - 1)
        for attempt in range(150):
            slack = min(1, 0.1 + attempt / 50)
            bearing = heading + slack * random.uniform(-1, 1) * min(40, 0.42 * self._spacing)
            center = rotation(Z, bearing) @ (0, -distance - slack * random.uniform(-110, 140), 0)
            row = Row(center, bearing + random.gauss(0, 6 + 12 * slack), step, length)
            pose = flat_pose(center, 0, row.degrees)
            outline = transform(pose, rectangle(width, CARD_HEIGHT))
            padded = transform(pose, rectangle(width + 2 * _ROW_GAP_MM, CARD_HEIGHT + 2 * _ROW_GAP_MM))
            if not any(_overlap(padded, other) for other in self._taken.values()) and self._is_visible(
                outline
            ):
                self._taken[row] = outline
                return row
        raise NoRoom

    def release(self, row: Row) -> None:
        del self._taken[row]

    def _is_visible(self, outline: Array) -> bool:
        """Returns whether the corners are on the table, in the frame, and behind nobody who sits at rest."""
        lens = self._camera.position
        if self._camera.extent(outline) > _MAX_EXTENT or np.linalg.norm(outline, axis=1).max() > TABLE_RADIUS:
            return False
        centers, radii = self._obstacles[:, :3] - lens, self._obstacles[:, 3]
        along = np.clip(
            normalize(outline - lens) @ centers.T, 0, np.linalg.norm(outline - lens, axis=1)[:, None]
        )
        nearest = along[..., None] * normalize(outline - lens)[:, None]
        return bool((np.linalg.norm(nearest - centers, axis=2) > radii).all())


def _bottle(player: Player) -> Array:
    x, y, _ = player.axes @ (-255, -375, 0)
    return np.array([(x, y, 0, 31, x, y, 85, 31), (x, y, 95, 24, x, y, 165, 11)])


def _resting_capsules(player: Player) -> Array:
    """Returns the body, and a capsule that stands for the fan."""
    left, right = transform(player.grip, [(-25, 55, 0), (25, 55, 0)])
    body = pose_body(player, player.right_rest[:3, 3], player.grip, player.lean_degrees(0))
    return np.vstack([body, (*left, 42, *right, 42)])


def _spheres(capsules: Array) -> Array:
    return np.linspace(capsules[:, :4], capsules[:, 4:], 5).reshape(-1, 4)


def _overlap(*outlines: Array) -> bool:
    first, second = (outline[:, :2].astype(np.float32) for outline in outlines)
    return cv2.intersectConvexConvex(first, second)[0] > 0
