"""Who sits where, and where there is room for cards."""

import cmath
import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from tools.video_generator.script.poses import Pose, facing
from tools.video_generator.script.timeline import CHILD
from tools.video_generator.script.view import KNOCK_ROOM, View

_OVAL = 1.5
"""How much wider than deep the ring of seats is."""
_GAP = 0.28
_LEAST_MOVE = 0.5
_CARD_WIDTH = 0.73


class NoRoom(Exception):
    """The cards do not fit on their owner's side of the table."""


@dataclass(frozen=True)
class SeatLayout:
    bearing: float
    side: complex
    """One card's height, from the middle towards the player."""
    edge: complex
    fan: Pose
    shows_faces: bool
    """Whether the camera looks over this player's shoulder."""


@dataclass(frozen=True)
class Row:
    """Places for overlapping cards, from left to right."""

    pose: Pose
    step: float
    length: int

    def place(self, number: int) -> Pose:
        return Pose(self.pose.point((number - (self.length - 1) / 2) * self.step), self.pose.angle)


class TableLayout:
    def __init__(self, players: int, view: View, index_width: float, random: Random) -> None:
        self.view, self._index_width, self._random = view, index_width, random
        share = math.tau / players
        first = random.uniform(0, math.tau)
        bearings = [first + share * (number + random.uniform(-0.1, 0.1)) for number in range(players)]
        self.seats = {player: self._seat(bearing, share) for player, bearing in enumerate(bearings)}
        self.seats[CHILD] = self._seat(first + share * (random.randrange(players) + 0.5), share)
        self._leeway = min(0.9, share * 0.4)
        self._faces_owner = random.random() < 0.7
        self._taken: dict[str, list[complex]] = {}
        centre = Pose(0j, random.choice((0, math.pi))).jittered(random, 0.15, 0.3)
        self.stock = Pose(centre.point(-0.65), centre.angle)
        self.pile = Pose(centre.point(0.55), centre.angle)
        self._taken["middle"] = centre.box(2.3, 1.3)

    def hold_fan(self, player: int) -> None:
        fan = self.seats[player].fan
        self._taken[f"fan {player}"] = Pose(fan.point(-0.5j), fan.angle).box(1.8, 1.5)

    def free(self, name: str) -> None:
        self._taken.pop(name, None)

    def row(self, name: str, player: int, length: int, outwards: float) -> Row:
        """Takes room for cards on a player's side, about this share of the way to the frame's edge."""
        step = self._index_width + self._random.uniform(0.05, 0.12)
        angle = facing(self.seats[player].side) if self._faces_owner else 0.0
        pose = self.room(name, player, (_CARD_WIDTH + step * (length - 1), 1.05), outwards, angle)
        return Row(pose, step, length)

    def room(self, name: str, player: int, size: tuple[float, float], outwards: float, angle: float) -> Pose:
        """A place that is clear of everything else, and well away from any that `name` had before."""
        seat, random = self.seats[player], self._random
        for attempt in range(400):
            looseness = min(1.0, 0.2 + attempt / 80)
            side = _side(seat.bearing + random.uniform(-1, 1) * self._leeway * looseness)
            reach = abs(seat.edge) * (outwards + random.uniform(-0.4, 0.4) * looseness)
            pose = Pose(side * reach, angle + random.uniform(-0.5, 0.5) * looseness)
            if self._is_clear(name, pose, size):
                self._taken[name] = pose.box(*size)
                return pose
        raise NoRoom

    def _is_clear(self, name: str, pose: Pose, size: tuple[float, float]) -> bool:
        if (before := self._taken.get(name)) and abs(sum(before) / len(before) - pose.at) < _LEAST_MOVE:
            return False
        if not all(self.view.shows(corner, KNOCK_ROOM) for corner in pose.box(*size)):
            return False
        padded = pose.box(size[0] + 2 * _GAP, size[1] + 2 * _GAP)
        return not any(
            _overlap(padded, other) for other_name, other in self._taken.items() if other_name != name
        )

    def _seat(self, bearing: float, share: float) -> SeatLayout:
        side = _side(bearing)
        shows_faces = side.imag > -0.3
        beside = _side(bearing + min(0.5, share * 0.35))
        inwards = self._random.uniform(-0.15, 0.25) if shows_faces else self._random.uniform(-0.7, -0.4)
        fan = Pose(
            self.view.edge(beside) - beside * inwards, facing(beside) + self._random.uniform(-0.2, 0.2)
        )
        return SeatLayout(bearing, side, self.view.edge(side), fan, shows_faces)


def _side(bearing: float) -> complex:
    return cmath.rect(1, math.atan2(math.sin(bearing), math.cos(bearing) * _OVAL))


def _overlap(*boxes: list[complex]) -> bool:
    first, second = (np.array([(point.real, point.imag) for point in box], np.float32) for box in boxes)
    return cv2.intersectConvexConvex(first, second)[0] > 0
