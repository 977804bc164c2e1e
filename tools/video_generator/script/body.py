"""A player's body as tapered capsules, posed by inverse kinematics from the two hands.

A capsule is a row of eight numbers: the center and radius of the sphere at each end.
"""

import math

import numpy as np

from card_vision.geometry import Array
from tools.video_generator.geometry import X, Y, Z, make_pose, normalize, rotation, transform
from tools.video_generator.script.player import Player

_UPPER_ARM_MM, _FOREARM_MM = 280, 250
_SHOULDERS = np.array([(170, 0, 440), (-170, 0, 440)])
_TRUNK = np.array(
    [
        (-55, 0, 40, 105, -75, 10, 360, 105),
        (55, 0, 40, 105, 75, 10, 360, 105),
        (-160, 0, 435, 58, 160, 0, 435, 58),
        (0, 0, 460, 55, 0, 20, 560, 48),
        (0, 55, 570, 55, 0, 40, 635, 78),
        (0, 10, 610, 72, 0, 28, 655, 80),
    ]
)
"""From the hips: the chest's two halves, the shoulders, the neck, the face and the hair."""


def _hand(wrist: Array, knuckles: Array, joints: Array, tips: Array) -> Array:
    """Joins the wrist to the thumb and four fingers."""
    bones = (
        (np.tile(wrist, (5, 1)), 23, knuckles, 13),
        (knuckles, 11, joints, 9.5),
        (joints, 9.5, tips, 7.5),
    )
    return np.vstack([np.c_[a, [a_radius] * 5, b, [b_radius] * 5] for a, a_radius, b, b_radius in bones])


_REACHING_HAND = _hand(
    np.array([0, -160, 40]),
    np.array([(-36, -118, 26), (-28, -78, 40), (-8, -74, 43), (12, -78, 40), (30, -88, 34)]),
    np.array([(-54, -88, 16), (-32, -40, 28), (-7, -32, 30), (17, -39, 28), (42, -58, 24)]),
    np.array([(-58, -58, 5), (-32, -6, 3), (-6, 4, 3), (20, -5, 3), (49, -32, 4)]),
)
"""The right hand, palm down, with its fingertips at the origin and pointing along y."""
_HOLDING_HAND = _hand(
    np.array([-72, -55, -12]),
    np.array([(-56, -20, 2), (-28, 16, -32), (-13, 2, -34), (-2, -14, -33), (4, -30, -28)]),
    np.array([(-30, 6, 14), (0, 44, -24), (20, 30, -26), (32, 10, -25), (34, -14, -20)]),
    np.array([(-2, 28, 13), (24, 60, -11), (46, 44, -11), (56, 22, -10), (54, -4, -6)]),
)
"""The left hand in the fan's coordinates, with the fingers behind the cards and the thumb in front."""

PARTS = (
    *("shirt", "shirt", "shirt", "skin", "skin", "hair"),
    *("shirt", "forearm", "shirt", "forearm"),
    *["skin"] * (len(_REACHING_HAND) + len(_HOLDING_HAND)),
)
"""What each of a body's capsules is."""


def pose_body(player: Player, fingertips: Array, fan: Array, lean_degrees: float) -> Array:
    """Returns the capsules of a player whose right hand is at `fingertips` and whose left holds `fan`."""
    hips, size = player.axes @ player.hips, player.size
    along = normalize((fingertips - hips - player.axes @ (230, 40, 0)) * (1, 1, 0))
    right_hand = _moved(
        _REACHING_HAND, make_pose(fingertips, np.array([(along[1], -along[0], 0), along, Z]).T)
    )
    left_hand = _moved(_HOLDING_HAND, fan)
    wrists = right_hand[0, :3], left_hand[0, :3]
    trunk = _lean_toward(player, hips, wrists[0], lean_degrees)
    arms = [
        _arm(shoulder, wrist, player.axes @ (side, -0.4, -0.55), size)
        for shoulder, wrist, side in zip(transform(trunk, _SHOULDERS * size), wrists, (1, -1), strict=True)
    ]
    return np.vstack([_moved(_TRUNK * size, trunk), *arms, right_hand, left_hand])


def _lean_toward(player: Player, hips: Array, wrist: Array, lean_degrees: float) -> Array:
    """Returns the trunk's pose, leaning and twisting as far as it must for the right hand to reach."""
    reach, shoulder = 0.96 * (_UPPER_ARM_MM + _FOREARM_MM) * player.size, _SHOULDERS[0] * player.size
    toward = normalize((player.axes.T @ (wrist - hips) - shoulder * X) * (1, 1, 0) + 120 * Y)
    for extra in range(45):
        tilt = rotation(np.array([-toward[1], toward[0], 0]), lean_degrees + extra)
        trunk = make_pose(hips, player.axes @ tilt @ rotation(Z, extra / 2))
        if math.dist(wrist, transform(trunk, shoulder)) < reach:
            break
    return trunk


def _arm(shoulder: Array, wrist: Array, elbow_side: Array, size: float) -> Array:
    upper, lower, length = _UPPER_ARM_MM * size, _FOREARM_MM * size, math.dist(shoulder, wrist)
    direction = (wrist - shoulder) / length
    along = (upper**2 - lower**2 + length**2) / (2 * length)
    outward = normalize(elbow_side - direction * (elbow_side @ direction))
    elbow = shoulder + direction * along + outward * math.sqrt(max(upper**2 - along**2, 0))
    return np.array([(*shoulder, 54 * size, *elbow, 43 * size), (*elbow, 39 * size, *wrist, 25)])


def _moved(capsules: Array, pose: Array) -> Array:
    spheres = capsules.reshape(-1, 4).astype(float)
    spheres[:, :3] = transform(pose, spheres[:, :3])
    return spheres.reshape(-1, 8)
