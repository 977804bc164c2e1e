"""A seated player, and where their two hands are over time."""

import math
from collections.abc import Callable
from random import Random

import numpy as np

from card_vision.geometry import Array
from tools.video_generator.geometry import Trajectory, X, Z, make_pose, rotation

_FAN_STEP_DEGREES = 13
_SWAY_MM = np.array([4, 3, 3])
_SWAY_RADIANS_PER_SECOND = np.array([0.9, 1.3, 0.6])


class Player:
    """Holds a fan in the left hand and plays with the right.

    Their own axes are right, forward and up, from the table's center.
    """

    def __init__(self, bearing: float, random: Random) -> None:
        self.heading = bearing + 90
        self.axes = rotation(Z, self.heading)
        self.hips = np.array([0, random.uniform(-630, -600), -165])
        self.size = random.uniform(0.95, 1.1)
        self._lean, self._phase = random.uniform(4, 14), random.uniform(0, math.tau)
        self._steadiness = random.choice((-1, -1, 0, 0.7))
        """From -1, for a fan that always sways, to 1 for one that never does."""
        self.right_rest = self.pose(random.uniform(130, 210), -random.uniform(340, 410), 10)
        self.left_rest = self.pose(-150, -430, 42, tilt=5)
        self.grip = self.pose(
            random.uniform(-70, -20),
            -random.uniform(370, 420),
            random.uniform(70, 135),
            random.uniform(25, 65),
        )
        self.grip[:3, :3] = rotation(Z, random.uniform(-20, 20)) @ self.grip[:3, :3]
        self.right_hand = Trajectory(self.right_rest)
        """Of the fingertips."""
        self.left_hand = Trajectory(self.left_rest)
        """Of the fan's pivot."""

    def pose(self, right: float, forward: float, up: float = 0, tilt: float = 0) -> Array:
        return make_pose(self.axes @ (right, forward, up), self.axes @ rotation(X, tilt))

    def lean_degrees(self, at: float) -> float:
        return self._lean + 1.5 * math.sin(0.5 * at + self._phase)

    def fan_pose(self, at: float) -> Array:
        """Some players hold the fan perfectly still, for up to half a minute at a time."""
        amount = min(1, max(0, 4 * (math.sin(0.15 * at + self._phase) - self._steadiness)))
        sway = amount * _SWAY_MM * np.sin(_SWAY_RADIANS_PER_SECOND * at + self._phase)
        return np.asarray(self.left_hand.pose(at) @ make_pose(sway, rotation(X, sway[0] / 2)))

    def fan_slot(self, slot: int, count: int) -> Callable[[float], Array]:
        spin = rotation(Z, _FAN_STEP_DEGREES * ((count - 1) / 2 - slot))
        in_fan = make_pose(spin @ (0, 50, 0.5 * slot), spin)
        return lambda at: self.fan_pose(at) @ in_fan
