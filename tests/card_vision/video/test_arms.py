"""Whose arm reaches for a card, with the players' bodies and the room in view."""

import math

import cv2
import numpy as np
import pytest

from card_vision.video.arm_detector import ArmDetector
from card_vision.video.arm_history import ArmHistory
from card_vision.video.snapshot import TableView, angle_between

SIZE, MIDDLE = (480, 272), (0.0, 0.0)
TRIPOD = TableView(((0.6, -0.3, 0.5), (0.0, 0.42, 0.5), (0.0, -0.6, 1.0)), elevation=45)
SKIN, SHIRT, WOOD = (210, 160, 130), (40, 60, 160), (90, 60, 40)


def at(bearing, meters):
    return meters * math.sin(math.radians(bearing)), -meters * math.cos(math.radians(bearing))


def draw(image, start, end, color, height=0.0):
    """Draws a limb whose start is this high, which the camera sees as farther away."""
    ends = (start[0], start[1] - height), end
    cv2.line(image, *(np.multiply(TRIPOD.to_image(p), SIZE).astype(int) for p in ends), color, 20)
    return image


def room():
    return draw(np.full((*SIZE[::-1], 3), WOOD, np.uint8), at(-20, 0.62), at(20, 0.62), SHIRT)


def arms_in(image):
    detector, history = ArmDetector(room()), ArmHistory()
    detector.update(image, np.zeros(detector.covered.shape), TRIPOD, MIDDLE, 1.0)
    return history.record(detector.arms, TRIPOD, MIDDLE, 1.0), history


@pytest.mark.parametrize("seat", [0, 60, 120, 240, 300])
@pytest.mark.parametrize("target", [MIDDLE, (0.12, -0.1)])
def test_an_arm_points_back_to_its_seat_wherever_it_reaches(seat, target):
    [arm], history = arms_in(draw(room(), at(seat, 0.55), target, SKIN, height=0.1))
    assert abs(angle_between(arm.bearing, seat)) < 10
    assert history.find_bearing(target, 1.4, TRIPOD, MIDDLE) == arm.bearing
    assert history.find_bearing((-0.2, 0.2), 1.4, TRIPOD, MIDDLE) is None


def test_somebody_who_walks_behind_the_table_is_no_arm():
    assert arms_in(draw(room(), at(0, 3), at(0, 0.7), SKIN))[0] == ()


def test_a_card_that_lands_is_no_arm():
    assert arms_in(draw(room(), (-0.1, -0.2), (0.1, -0.2), (250, 250, 250)))[0] == ()
