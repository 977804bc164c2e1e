"""Blur, black bars and repeated frames, measured without the networks."""

import cv2
import numpy as np
import pytest

from card_vision.video.focus import FocusMonitor, measure_blur
from card_vision.video.framing import WHOLE_FRAME, Framing
from card_vision.video.freeze_detector import FreezeDetector
from card_vision.video.snapshot import TableView

EVERY_CELL = np.ones((45, 80), bool)
LEFT_HALF = np.tile(np.arange(80) < 40, (45, 1))


def table(blur=0.6, paper=230):
    image = np.full((360, 640, 3), 70, np.uint8)
    for center in (160, 180), (480, 180):
        cv2.fillConvexPoly(image, cv2.boxPoints((center, (90, 130), 20)).astype(int), (paper,) * 3)
    noise = np.random.default_rng(0).normal(0, 1.5, (360, 640, 1))
    return (cv2.GaussianBlur(image, (0, 0), blur) + noise).astype(np.uint8)


def with_bars(image, top, left):
    return cv2.copyMakeBorder(image, top, top, left, left, cv2.BORDER_CONSTANT, value=(16, 16, 16))


@pytest.mark.parametrize("blur", [1.2, 2.5, 5])
@pytest.mark.parametrize("paper", [160, 240])
def test_blur_is_measured_in_pixels_whatever_the_contrast(blur, paper):
    assert measure_blur(table(blur, paper), EVERY_CELL, 50) == pytest.approx(blur, rel=0.25)


def test_a_bare_table_is_not_blurred():
    focus = FocusMonitor()
    focus.update(table(4, paper=80), EVERY_CELL, [10], 0)
    assert not focus.is_blind


def test_something_sharp_nearby_does_not_hide_that_the_cards_are_blurred():
    focus = FocusMonitor()
    focus.update(np.hstack([table(3)[:, :320], table()[:, 320:]]), LEFT_HALF, [10], 0)
    assert focus.is_blind


@pytest.mark.parametrize(("first_blur", "is_blind"), [(0.6, True), (1.6, False)])
def test_a_soft_frame_is_read_only_if_the_camera_has_never_done_better(first_blur, is_blind):
    focus = FocusMonitor()
    for now, blur in enumerate([first_blur, 1.6]):
        focus.update(table(blur), EVERY_CELL, [11], now)
    assert focus.is_blind is is_blind


@pytest.mark.parametrize(("index_sizes", "is_read_again"), [([11], True), ([], False)])
def test_a_slightly_sharper_picture_is_read_again_only_if_cards_lie_in_it(index_sizes, is_read_again):
    focus, improvements = FocusMonitor(), []
    focus.update(table(1.1), EVERY_CELL, [11], 0)
    for now in range(1, 4):
        focus.update(table(0.5), EVERY_CELL, index_sizes, now)
        improvements.append(focus.has_improved)
    assert any(improvements) is is_read_again


@pytest.mark.parametrize(("top", "left"), [(60, 0), (0, 400), (40, 90)])
def test_black_bars_are_cropped(top, left):
    frame = with_bars(table(), top, left)
    picture = Framing().widened_for(frame).picture(frame)
    assert picture.shape[:2] == pytest.approx((360, 640), abs=8)
    assert picture.min() > 50


def test_a_room_that_fades_into_the_dark_has_no_bars():
    lamplight = np.sin(np.linspace(0, np.pi, 640))[:, None] ** 2
    assert Framing().widened_for((table() * lamplight).astype(np.uint8)).box == WHOLE_FRAME


def test_bars_are_found_after_black_frames_and_give_way_to_the_picture_but_never_grow():
    barred = with_bars(table()[:, :440], 0, 100)
    framing = Framing().widened_for(barred * 0).widened_for(barred)
    assert framing.box[0] == pytest.approx(100 / 640, abs=0.01)
    assert framing.widened_for(table()).widened_for(barred).box == WHOLE_FRAME


def test_the_table_behind_a_bar_is_not_readable():
    view = Framing((0.2, 0, 0.8, 1)).frame_view(TableView())
    assert [view.is_readable_at((x, 0.3)) for x in (-0.1, 0.1)] == [False, True]


@pytest.mark.parametrize(
    ("moving_frames", "shows_motion", "is_frozen"), [(4, True, True), (4, False, False), (1, True, False)]
)
def test_repeated_frames_are_frozen_only_if_somebody_stopped_in_motion(
    moving_frames, shows_motion, is_frozen
):
    detector, image = FreezeDetector(), table()
    frames = [np.roll(image, 3 * step, axis=1) for step in reversed(range(moving_frames))] + [image] * 4
    frozen = [detector.is_frozen(each, now, shows_motion=shows_motion) for now, each in enumerate(frames)]
    assert frozen[-3:] == [False, is_frozen, is_frozen]
    assert not detector.is_frozen(frames[0][::-1], 9, shows_motion=True)


def test_a_hand_that_comes_to_rest_in_a_live_image_is_not_frozen():
    detector, image = FreezeDetector(), table()
    for now in range(10):
        frame = np.roll(image, 3 * min(now, 4), axis=1)
        frame[20:24, 20:24] += 20 * (now % 2)
        assert not detector.is_frozen(frame, now, shows_motion=True)
