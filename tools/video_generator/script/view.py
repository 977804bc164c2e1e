"""Where the camera stands, and so which part of the table it sees."""

import cmath
import math
from dataclasses import dataclass
from random import Random

KNOCK_ROOM = 0.045
"""The share of the frame's height, at each edge, in which no card is laid, so that a knock loses none."""


@dataclass(frozen=True)
class View:
    size: tuple[int, int]
    tilt: float
    distance: float
    roll: float = 0.0
    zoom: float = 1.0
    centre: complex = 0j

    @classmethod
    def over(cls, players: int, size: tuple[int, int], tilt: float, random: Random) -> "View":
        """As close as leaves room for this many players' cards."""
        depth = 2.2 + 0.17 * players
        plain = cls(size, tilt, random.uniform(10, 14))
        far, near = plain.pixel(-depth * 1j).imag, plain.pixel(depth * 1j).imag
        zoom = min(size[1] / (near - far), size[0] / (depth * 3.3))
        centre = complex(size[0] * random.uniform(0.48, 0.52), size[1] / 2 - zoom * (near + far) / 2)
        return cls(size, tilt, plain.distance, random.uniform(-0.09, 0.09), zoom, centre)

    def pixel(self, point: complex) -> complex:
        nearness = 1 - point.imag * math.sin(self.tilt) / self.distance
        seen = complex(point.real, point.imag * math.cos(self.tilt)) / nearness
        return self.centre + seen * cmath.rect(self.zoom, self.roll)

    def scale(self, point: complex) -> float:
        """The pixels to a card's height, for something that faces the camera there."""
        return abs(self.pixel(point + 0.5) - self.pixel(point - 0.5))

    def shows(self, point: complex, margin: float = 0.0) -> bool:
        pixel, (width, height) = self.pixel(point), self.size
        inset = margin * height
        return inset <= pixel.real <= width - inset and inset <= pixel.imag <= height - inset

    def edge(self, side: complex) -> complex:
        """Where the way from the middle to this side leaves the frame."""
        step = side / abs(side) * 0.05
        point = step
        while self.shows(point):
            point += step
        return point
