"""The tracker on a video that is blurred, dark, mirrored, frozen or badly aimed, or has unreadable cards."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import angle_between, bearing
from support.frames import LONGER_VIDEO, STILL_FAN, WITH_SPREAD, Camera, sample_frame, with_arm
from support.samples import IS_QUICK

pytestmark = pytest.mark.skipif(IS_QUICK, reason="reads many frames with the networks")

UPCARD_ONLY, PILE_EMPTY, SPREADS, REACHING = 10, 13, 22, 30  # Seconds of the video.
ON_THE_TABLE = ["10D", "5C", "8D", "9C", "9D", "9H", "9S"]  # At `SPREADS`.
PILE, NINES, BARE_SPOT = (655, 330), (865, 482), (640, 600)
NINES_INDICES, FIVE_INDICES = (
    [(808, 516), (821, 486), (834, 459), (924, 458), (831, 524), (843, 495), (855, 470), (902, 445)],
    [(617, 310), (693, 349)],
)


def frame(seconds):
    return sample_frame(seconds, LONGER_VIDEO)


def blurred(image, sigma=4):
    return cv2.GaussianBlur(image, (0, 0), sigma)


def painted_out(image, indices):
    image = image.copy()
    for center in indices:
        cv2.circle(image, center, 12, (244, 241, 230), cv2.FILLED)
    return image


def zoomed(across, down, size=(1280, 720), pile_at=(0.5, 0.5)):
    scaled = cv2.resize(frame(UPCARD_ONLY), None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    left, top = (np.multiply(pile_at, size) - np.multiply(PILE, (across, down))).round()
    return cv2.warpAffine(scaled, np.array([[1, 0, left], [0, 1, top]]), size, borderValue=(70, 55, 40))


def test_a_sharp_and_well_placed_video_gets_no_complaint_even_while_the_pile_is_empty():
    camera = Camera().plays(UPCARD_ONLY, SPREADS)
    assert any(not snapshot.cards for snapshot in camera.snapshots[5:])
    assert not any(each.hints or each.unread or each.is_blind for each in camera.snapshots[5:])


def test_a_still_table_is_not_frozen():
    assert Camera().shows(frame(SPREADS), 20).snapshot.hints == ()


def test_a_video_that_stops_while_an_arm_reaches_is_frozen_until_it_goes_on():
    camera = Camera().plays(REACHING - 2, REACHING).shows(frame(REACHING), 4)
    assert (camera.snapshot.hints, camera.snapshot.is_blind) == ((CameraHint.FROZEN,), True)
    assert camera.plays(REACHING + 1, REACHING + 1.2).snapshot.hints == ()


def test_lost_focus_changes_no_card_and_is_reported_if_it_lasts():
    camera = Camera().shows(frame(SPREADS), 2)
    before = camera.snapshot.cards
    assert camera.shows(blurred(frame(SPREADS))).snapshot.is_blind
    assert camera.snapshot.hints == ()
    assert camera.shows(blurred(frame(SPREADS)), 10).snapshot.hints == (CameraHint.OUT_OF_FOCUS,)
    assert camera.shows(frame(SPREADS), 1).snapshot.is_blind  # Until the whole table has been read again.
    after = camera.shows(frame(SPREADS), 1).snapshot
    assert (after.hints, after.is_blind) == ((), False)
    assert camera.names == ON_THE_TABLE
    assert all(card.track_ids <= camera.cards[card.name].track_ids for card in before)


@pytest.mark.parametrize("sigma", [2.2, 3, 6])
def test_what_was_misread_out_of_focus_is_put_right(sigma):
    assert Camera().shows(blurred(frame(SPREADS), sigma), 3).shows(frame(SPREADS), 2).names == ON_THE_TABLE


def test_a_spread_that_was_laid_out_of_focus_has_its_own_time_and_arm():
    sharp = Camera().plays(UPCARD_ONLY, SPREADS).cards["9H"]
    camera = Camera().plays(UPCARD_ONLY, 11).plays(11, SPREADS, blurred).shows(frame(SPREADS), 2)
    assert camera.names == ON_THE_TABLE
    assert camera.cards["9H"].still_since == pytest.approx(sharp.still_since, abs=1)
    assert abs(angle_between(camera.cards["9H"].brought_from, sharp.brought_from)) < 15


def test_a_blur_while_no_card_is_up_does_not_lose_a_plane_that_was_measured_sharp():
    camera = Camera().shows(frame(UPCARD_ONLY)).shows(frame(PILE_EMPTY))
    before = camera.snapshot
    assert camera.shows(blurred(frame(PILE_EMPTY)), 0.6).snapshot.is_blind
    after = camera.shows(frame(PILE_EMPTY)).snapshot
    assert before.cards == after.cards == ()
    assert after.view.min_readable_scale == pytest.approx(before.view.min_readable_scale, rel=0.02)


def test_cards_out_of_focus_elsewhere_do_not_blind_the_camera_while_the_pile_is_empty():
    def with_soft_cards(image, place=np.s_[420:560, 780:950]):
        image = image.copy()
        image[place] = blurred(frame(SPREADS), 5)[place]
        return image

    camera = Camera().shows(with_soft_cards(frame(UPCARD_ONLY)), 2)
    camera.shows(with_soft_cards(frame(PILE_EMPTY)), 2)
    assert (camera.names, any(each.is_blind for each in camera.snapshots)) == ([], False)


def test_a_plane_that_was_certain_gives_way_when_the_camera_is_propped_lower():
    corners = np.float32([[0, 0], [1280, 0], [1280, 720], [0, 720]])
    lowered = cv2.getPerspectiveTransform(
        corners, np.float32([[130, 90], [1150, 90], [1450, 680], [-170, 680]])
    )
    camera = Camera().plays(UPCARD_ONLY, SPREADS)
    assert camera.snapshot.view.elevation > 70
    camera.shows(cv2.warpPerspective(frame(SPREADS), lowered, (1280, 720)), 2)
    assert camera.snapshot.view.elevation < 55
    assert camera.names == ON_THE_TABLE


def test_the_cards_outlast_the_dark():
    camera = Camera().shows(frame(SPREADS), 2).shows(frame(SPREADS) // 12, 10)
    assert (camera.snapshot.hints, camera.names) == ((CameraHint.TOO_DARK,), ON_THE_TABLE)


def test_a_mirrored_video_with_bars_is_read_as_the_table_lies_and_drawn_as_it_was_sent():
    image = cv2.copyMakeBorder(cv2.flip(frame(SPREADS), 1), 0, 0, 200, 200, cv2.BORDER_CONSTANT)
    camera = Camera().shows(image, 2)
    assert camera.names == ON_THE_TABLE
    assert camera.ever_seen == set(ON_THE_TABLE)
    nine, pile = camera.cards["9C"].position, camera.cards["5C"].position
    assert bearing(nine, pile) == pytest.approx(bearing(NINES, PILE), abs=10)
    assert camera.pixel(nine, (1680, 720)) == pytest.approx((1480 - NINES[0], NINES[1]), abs=15)


def test_a_spread_whose_indices_cannot_be_read_is_reported_where_it_lies():
    camera = Camera().shows(painted_out(frame(SPREADS), NINES_INDICES), 5)
    [patch] = camera.snapshot.unread
    assert camera.pixel(patch.position) == pytest.approx(NINES, abs=20)
    assert not patch.may_be_joker


def test_a_discard_whose_indices_cannot_be_read_is_reported_on_the_pile():
    camera = Camera().shows(frame(UPCARD_ONLY), 2).shows(painted_out(frame(SPREADS), FIVE_INDICES), 5)
    [patch] = camera.snapshot.unread
    assert camera.pixel(patch.position) == pytest.approx(PILE, abs=20)


def test_a_fan_that_is_held_still_for_long_is_not_unread_after_an_arm_passes():
    image = sample_frame(WITH_SPREAD)
    camera = Camera().shows(image, 2).shows(with_arm(image, (1280, 100), STILL_FAN), 0.4).shows(image, 30)
    assert not any(each.unread for each in camera.snapshots)


@pytest.mark.parametrize("jokers", [True, False])
def test_a_joker_in_a_spread_is_unread_and_is_marked_in_a_game_with_jokers(jokers):
    image = np.asarray(Image.open(Path(__file__).with_name("joker-spread.jpg")))
    camera = Camera(jokers).shows(image, 5)
    assert {"10S", "JS"} <= set(camera.names)
    assert [patch.may_be_joker for patch in camera.snapshot.unread] == [jokers]


def test_a_blank_napkin_of_a_card_s_size_is_not_an_unread_card():
    image = frame(SPREADS).copy()
    cv2.fillConvexPoly(image, cv2.boxPoints((BARE_SPOT, (75, 102), 25)).astype(int), (244, 241, 230))
    assert Camera().shows(blurred(image, 0.6), 5).snapshot.unread == ()


@pytest.mark.parametrize(
    ("make_image", "hint"),
    [
        (lambda: zoomed(0.4, 0.4), CameraHint.TOO_FAR),
        (lambda: zoomed(1, 1, size=(240, 136)), CameraHint.TOO_CLOSE),
        (lambda: zoomed(1.2, 0.3), CameraHint.TOO_FLAT),
        (lambda: zoomed(1, 1, pile_at=(0.5, 0.085)), CameraHint.AT_THE_EDGE),
        (lambda: frame(0), CameraHint.NO_CARDS),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_badly_placed_camera_gets_the_matching_hint(make_image, hint):
    assert Camera().shows(make_image(), 5).snapshot.hints == (hint,)
