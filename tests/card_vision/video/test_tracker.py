"""Tracking cards through frames of the sample video."""

import math

import cv2
import numpy as np
import pytest

from card_vision import BadPhoto
from card_vision.networks import Network
from card_vision.video.snapshot import angle_between
from support.frames import (
    BEFORE_UPCARD,
    PILE,
    PILE_BOX,
    WITH_SPREAD,
    WITH_UPCARD,
    Camera,
    sample_frame,
    shifted,
    with_arm,
)
from support.samples import IS_QUICK


@pytest.fixture
def camera():
    return Camera()


def test_cards_on_the_table_are_tracked_and_a_still_fan_is_not(camera):
    camera.shows(sample_frame(WITH_SPREAD), 3)
    assert {"5S", "5D", "5H", "JS"} <= set(camera.cards)
    assert camera.ever_seen.isdisjoint({"AH", "AD", "2D", "2C", "7C", "3S", "4C"})
    assert (camera.cards["JS"].whole, camera.cards["5S"].whole) == (True, False)


def test_a_still_fan_that_is_seen_before_any_card_is_laid_does_not_become_the_table(camera):
    camera.shows(sample_frame(BEFORE_UPCARD), 2).shows(sample_frame(WITH_UPCARD), 0.6)
    assert camera.ever_seen == {"8S"}


def test_a_low_camera_reads_the_same_cards_at_the_same_distances(camera):
    corners = np.float32([[0, 0], [1280, 0], [1280, 720], [0, 720]])
    lowered = np.float32([[190, 230], [1090, 230], [1520, 600], [-240, 600]])
    image = cv2.warpPerspective(
        sample_frame(WITH_SPREAD), cv2.getPerspectiveTransform(corners, lowered), (1280, 720)
    )
    high, low = camera.shows(sample_frame(WITH_SPREAD), 0.8), Camera().shows(image, 1)
    assert low.snapshot.view.elevation < 40 < high.snapshot.view.elevation
    assert {"5S", "5D", "5H", "JS"} <= set(low.cards) & set(high.cards)
    assert {name[:-1] for name in low.cards} <= {name[:-1] for name in high.cards}
    # The jack covers the suit of the 8, so that suit may be wrong, but never likely.
    assert all(name in high.cards or card.probabilities[0][1] < 0.5 for name, card in low.cards.items())
    distances = [math.dist(each.cards["JS"].position, each.cards["5S"].position) for each in (high, low)]
    assert distances[1] == pytest.approx(distances[0], rel=0.1)


@pytest.mark.skipif(IS_QUICK, reason="reads many frames with the networks")
def test_a_swaying_card_is_never_reported_as_still_for_long(camera):
    table, card = sample_frame(BEFORE_UPCARD), sample_frame(WITH_UPCARD)[PILE_BOX]
    camera.shows(table, 1)
    longest = 0
    for frame in range(40):
        image, left = table.copy(), PILE_BOX[1].start + round(6 * math.sin(frame / 2.5))
        image[PILE_BOX[0], left : left + card.shape[1]] = card
        ages = [
            camera.now - tracked.still_since
            for tracked in camera.shows(image, 0.2).snapshot.cards
            if tracked.name == "8S" and not tracked.hidden
        ]
        longest = max([longest, *ages])
    assert longest < 0.7
    assert "8S" in camera.shows(image, 4).cards


def test_a_new_card_records_when_it_arrived_and_from_which_side(camera):
    camera.shows(sample_frame(BEFORE_UPCARD), 1).shows(
        with_arm(sample_frame(BEFORE_UPCARD), (0, 300), PILE), 0.4
    )
    card = camera.shows(sample_frame(WITH_UPCARD), 1).cards["8S"]
    assert card.still_since == pytest.approx(1.4)
    assert abs(angle_between(card.brought_from, 275)) < 15


def test_an_arm_hides_a_card_and_taking_it_removes_it(camera):
    before = camera.shows(sample_frame(WITH_UPCARD), 1).cards["8S"]
    assert (
        camera.shows(with_arm(sample_frame(WITH_UPCARD), (PILE[0], 0), (PILE[0], PILE[1] + 40)), 1)
        .cards["8S"]
        .hidden
    )
    after = camera.shows(sample_frame(WITH_UPCARD), 1).cards["8S"]
    assert (after.hidden, after.track_ids) == (False, before.track_ids)
    assert camera.shows(sample_frame(BEFORE_UPCARD), 1).cards.get("8S") is None


def test_a_camera_shift_and_a_dimmed_lamp_change_nothing(camera):
    before = camera.shows(sample_frame(WITH_UPCARD), 2).cards["8S"]
    moved = shifted(sample_frame(WITH_UPCARD), 40, -20)
    after = camera.shows(moved, 1).shows(cv2.convertScaleAbs(moved, alpha=0.55), 1).cards["8S"]
    assert (after.track_ids, after.still_since) == (before.track_ids, before.still_since)
    assert after.position == pytest.approx(before.position, abs=0.003)


def test_a_still_table_is_not_read_again_and_only_a_changed_region_is_read(camera, monkeypatch):
    camera.shows(sample_frame(BEFORE_UPCARD), 6)
    pixels_read, run = [], Network.run
    monkeypatch.setattr(
        Network,
        "run",
        lambda network, images: pixels_read.append(images[..., 0].size) or run(network, images),
    )
    camera.shows(sample_frame(BEFORE_UPCARD), 2)
    assert (pixels_read, camera.snapshot.is_settling) == ([], False)
    image = sample_frame(BEFORE_UPCARD).copy()
    image[PILE_BOX] = sample_frame(WITH_UPCARD)[PILE_BOX]
    assert "8S" in camera.shows(image, 0.6).cards
    assert sum(pixels_read) < image[..., 0].size / 4


def test_a_no_change_message_counts_as_the_same_frame_again(camera):
    camera.shows(sample_frame(BEFORE_UPCARD), 1).shows(sample_frame(WITH_UPCARD), 0.2)
    assert (camera.cards, camera.snapshot.is_settling) == ({}, True)
    assert [card.name for card in camera.tracker.see_no_change(2.0).cards] == ["8S"]


def test_rotating_the_phone_finds_the_cards_again_with_new_track_ids(camera):
    before = camera.shows(sample_frame(WITH_UPCARD), 1).cards["8S"]
    after = camera.shows(np.rot90(sample_frame(WITH_UPCARD)).copy(), 1).cards["8S"]
    assert before.track_ids.isdisjoint(after.track_ids)


@pytest.mark.parametrize("shape", [(1, 1), (100, 4000)])
def test_a_frame_too_small_to_show_cards_is_refused(camera, shape):
    with pytest.raises(BadPhoto, match="too small to show cards"):
        camera.shows(np.zeros((*shape, 3), np.uint8))


@pytest.mark.parametrize("shape", [(120, 120), (121, 1919), (2161, 3841)])
def test_noise_of_any_size_shows_no_card(camera, shape):
    for seed in range(2):
        camera.shows(np.random.default_rng(seed).integers(0, 255, (*shape, 3), np.uint8), 0.2)
    assert camera.ever_seen == set()
