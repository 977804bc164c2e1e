"""Places on the table, in card heights from its middle. A point is x + yj, with y towards the camera."""

import cmath
import math
from collections.abc import Iterable
from random import Random
from typing import NamedTuple


class Pose(NamedTuple):
    at: complex
    angle: float = 0.0
    """Clockwise. At zero a card is upright to the camera."""
    width: float = 1.0
    """How much of its width a card shows while it is turned over."""

    def point(self, offset: complex) -> complex:
        return self.at + offset * cmath.rect(1, self.angle)

    def moved(self, by: complex) -> "Pose":
        return self._replace(at=self.at + by)

    def jittered(self, random: Random, reach: float, turn: float) -> "Pose":
        slip = complex(random.uniform(-reach, reach), random.uniform(-reach, reach))
        return Pose(self.at + slip, self.angle + random.uniform(-turn, turn))

    def towards(self, other: "Pose", share: float) -> "Pose":
        return Pose(
            self.at + (other.at - self.at) * share,
            self.angle + math.remainder(other.angle - self.angle, math.tau) * share,
            self.width + (other.width - self.width) * share,
        )

    def box(self, width: float, height: float) -> list[complex]:
        return [
            self.point(complex(x * width, y * height) / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]


def facing(side: complex) -> float:
    """The angle of a card that is upright to someone on this side."""
    return cmath.phase(side) - math.pi / 2


def middle(poses: Iterable[Pose]) -> complex:
    points = [pose.at for pose in poses]
    return sum(points) / len(points)
