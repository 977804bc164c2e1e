"""Reading generated photos of a deck that has jokers."""

import numpy as np
import pytest

from card_vision import read_photo
from card_vision.classifier import Detection
from card_vision.photo.jokers import _is_in_corner_of
from support.fans import HAND, joker_photo, make_fan, render_photo


def names(reading):
    return [seen.card for seen in reading.cards]


@pytest.mark.parametrize("hand", ["JK 9C 4D 2S", "9C JK 4D 2S", "9C 4D 2S JK", "JK 9C 4D JK", "9C JK JK 4D"])
@pytest.mark.sampled
def test_each_joker_in_a_fan_is_one_unread_card(hand):
    reading = read_photo(joker_photo(hand), jokers=True)
    assert names(reading) == hand.replace("JK", "").split()
    assert (len(reading.unread), reading.sure) == (hand.count("JK"), False)
    assert "joker" in reading.advice


def test_a_joker_is_marked_between_its_neighbors():
    reading = read_photo(joker_photo("9C JK 4D"), jokers=True)
    left, right = (min(seen.corners, key=lambda corner: corner[1])[0] for seen in reading.cards)
    assert left < reading.unread[0][0] < right


def test_a_joker_alone_is_one_unread_card():
    reading = read_photo(joker_photo("JK"), jokers=True)
    assert (reading.cards, len(reading.unread), reading.sure) == ((), 1, False)


def test_jokers_are_looked_for_only_on_request():
    reading = read_photo(joker_photo("JK"))
    assert (reading.cards, reading.unread) == ((), ())


@pytest.mark.parametrize(("expect", "is_sure"), [(None, False), (5, True), (6, False)])
@pytest.mark.sampled
def test_only_the_expected_count_rules_out_a_joker(expect, is_sure):
    reading = read_photo(render_photo(make_fan()), expect=expect, jokers=True)
    assert (names(reading), reading.unread, reading.sure) == (HAND, (), is_sure)


def test_a_joker_that_is_found_makes_a_reading_unsure_even_at_the_expected_count():
    assert not read_photo(joker_photo("9C JK 4D"), expect=2, jokers=True).sure


@pytest.mark.parametrize(
    ("pose", "is_own"),
    [
        ((100, 118, 0, 20), True),
        ((116, 100, 20, 0), True),
        ((116, 104, 0, 20), False),
        ((100, 130, 0, 20), False),
    ],
    ids=["the pip below", "sideways", "next in a fan", "next in a column"],
)
def test_a_peak_in_the_corner_of_a_read_card_is_not_a_joker(pose, is_own):
    index, peak = (
        Detection(np.array(p, float), 1, 1, 1, 1, np.eye(52)[0]) for p in ((100, 100, 0, 20), pose)
    )
    assert _is_in_corner_of(index, peak) == is_own
