import math

import cv2
import numpy as np
import pytest

from card_vision import BadPhoto
from card_vision.networks import Network
from card_vision.tracking.tracker import Tracker
from card_vision.tracking.views import Aim, turn_between
from support.pictures import BEFORE_THE_UPCARD, WITH_A_SPREAD, WITH_THE_UPCARD, shifted, still, with_arm

PILE = (545, 310)


class Camera:
    def __init__(self):
        self.tracker, self.now, self.ever = Tracker(), 0.0, set()

    def shows(self, picture, seconds=0.2):
        for _ in range(round(seconds * 5)):
            self.view = self.tracker.see(picture, self.now)
            self.ever |= {name for name, card in self.cards.items() if not card.cut_off}
            self.now += 0.2
        return self

    @property
    def cards(self):
        return {card.name: card for card in self.view.cards}


@pytest.fixture
def camera():
    return Camera()


def test_cards_on_the_table_lie_and_a_fan_that_keeps_still_is_marked_as_cut_off(camera):
    camera.shows(still(WITH_A_SPREAD), 8)
    assert {"5S", "5D", "5H", "JS"} <= set(camera.cards)
    assert camera.ever.isdisjoint({"AH", "AD", "2D", "2C", "7C"})
    assert (camera.cards["JS"].whole, camera.cards["5S"].whole) == (True, False)


def test_a_card_that_sways_in_the_middle_of_the_table_never_lies_for_long(camera):
    table, card = still(BEFORE_THE_UPCARD), still(WITH_THE_UPCARD)[225:395, 485:615]
    camera.shows(table, 1)
    longest = 0
    for frame in range(40):
        picture, left = table.copy(), 485 + round(6 * math.sin(frame / 2.5))
        picture[225:395, left : left + 130] = card
        ages = [
            camera.now - each.since
            for each in camera.shows(picture).view.cards
            if each.name == "8S" and not each.hidden
        ]
        longest = max([longest, *ages])
    assert longest < 0.7
    assert "8S" in camera.shows(picture, 4).cards


def test_a_new_card_says_when_it_came_and_from_which_side(camera):
    camera.shows(still(BEFORE_THE_UPCARD), 1).shows(with_arm(still(BEFORE_THE_UPCARD), (0, 300), PILE), 0.4)
    card = camera.shows(still(WITH_THE_UPCARD), 1).cards["8S"]
    assert card.since == pytest.approx(1.4)
    assert abs(turn_between(card.brought_from, 275)) < 15


def test_an_arm_hides_a_card_and_taking_it_removes_it(camera):
    before = camera.shows(still(WITH_THE_UPCARD), 1).cards["8S"]
    assert camera.shows(with_arm(still(WITH_THE_UPCARD), (545, 0), (545, 350)), 1).cards["8S"].hidden
    after = camera.shows(still(WITH_THE_UPCARD), 1).cards["8S"]
    assert (after.hidden, after.marks) == (False, before.marks)
    assert camera.shows(still(BEFORE_THE_UPCARD), 1).cards.get("8S") is None


def test_a_knock_and_a_dimmed_lamp_change_nothing(camera):
    before = camera.shows(still(WITH_THE_UPCARD), 2).cards["8S"]
    knocked = shifted(still(WITH_THE_UPCARD), 40, -20)
    after = camera.shows(knocked, 1).shows(cv2.convertScaleAbs(knocked, alpha=0.55), 1).cards["8S"]
    assert (after.marks, after.since) == (before.marks, before.since)
    assert after.place == pytest.approx(before.place, abs=0.003)


def test_a_still_table_is_not_read_again_and_a_change_is_read_alone(camera, monkeypatch):
    camera.shows(still(BEFORE_THE_UPCARD), 6)
    read, run = [], Network.run
    monkeypatch.setattr(Network, "run", lambda net, some: read.append(some[..., 0].size) or run(net, some))
    camera.shows(still(BEFORE_THE_UPCARD), 2)
    assert (read, camera.view.is_settling) == ([], False)
    picture = still(BEFORE_THE_UPCARD).copy()
    picture[225:395, 485:615] = still(WITH_THE_UPCARD)[225:395, 485:615]
    assert "8S" in camera.shows(picture, 0.6).cards
    assert sum(read) < picture[..., 0].size / 4


def test_word_that_nothing_changed_stands_for_the_same_frame_again(camera):
    camera.shows(still(BEFORE_THE_UPCARD), 1).shows(still(WITH_THE_UPCARD))
    assert (camera.cards, camera.view.is_settling) == ({}, True)
    assert [card.name for card in camera.tracker.see_no_change(2.0).cards if not card.cut_off] == ["8S"]


def squashed(picture, by):
    flat = cv2.resize(picture, None, fx=1.5, fy=1.5 * by, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(flat, 200, 200, 0, 0, cv2.BORDER_CONSTANT, value=(60, 45, 35))


@pytest.mark.parametrize(
    ("spoil", "aim"),
    [
        (lambda picture: cv2.convertScaleAbs(picture, alpha=0.07), Aim.TOO_DARK),
        (lambda picture: cv2.resize(picture, (300, 169), interpolation=cv2.INTER_AREA), Aim.TOO_FAR),
        (lambda picture: squashed(picture[:500], 0.38), Aim.TOO_FLAT),
        (lambda picture: picture[:, 470:].copy(), Aim.AT_THE_EDGE),
        (lambda picture: picture[:330, 300:].copy(), Aim.CUT_OFF),
        (lambda picture: picture[:, 640:].copy(), Aim.NO_CARDS),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_it_says_how_to_aim(camera, spoil, aim):
    assert camera.shows(spoil(still(WITH_THE_UPCARD)), 7).view.aim is aim


def test_a_phone_that_is_turned_finds_the_cards_again_under_new_marks(camera):
    before = camera.shows(still(WITH_THE_UPCARD), 1).cards["8S"]
    after = camera.shows(np.rot90(still(WITH_THE_UPCARD)).copy(), 1).cards["8S"]
    assert before.marks.isdisjoint(after.marks)


@pytest.mark.parametrize("shape", [(1, 1), (100, 4000)])
def test_a_picture_too_small_to_show_cards_is_refused(camera, shape):
    with pytest.raises(BadPhoto, match="too small to show cards"):
        camera.shows(np.zeros((*shape, 3), np.uint8))


@pytest.mark.parametrize("shape", [(120, 120), (121, 1919), (2161, 3841)])
def test_noise_of_any_size_shows_no_card(camera, shape):
    for seed in range(2):
        camera.shows(np.random.default_rng(seed).integers(0, 255, (*shape, 3), np.uint8))
    assert camera.ever == set()
