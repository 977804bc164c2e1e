"""Cards that show too little to be read are counted, and their places given."""

import numpy as np
import pytest

from card_vision import read_photo
from card_vision.training.scenes.arrangements import Placed
from support.fans import CARD, HAND, fan, photo_of


def names(reading):
    return [seen.card for seen in reading.cards]


def test_a_fan_that_shows_every_index_has_nothing_unread():
    reading = read_photo(photo_of(fan()))
    assert (names(reading), reading.unread, reading.sure) == (HAND, (), True)


@pytest.mark.parametrize("at", range(4))
def test_a_card_that_has_slipped_is_counted_and_placed_beside_the_card_that_hides_it(at):
    reading = read_photo(photo_of(fan([HAND[at]], showing=0.05)))
    assert names(reading) == HAND[:at] + HAND[at + 1 :]
    assert not reading.sure
    assert reading.advice.startswith("Five cards, four read.")
    (place,) = reading.unread
    nearest = min(reading.cards, key=lambda seen: np.hypot(*np.subtract(seen.corners, place).T).min())
    assert nearest.card == HAND[at + 1]
    assert reading.as_dict()["unread"] == [list(place)]


def test_two_cards_that_have_slipped_have_a_place_each():
    reading = read_photo(photo_of(fan(["9C", "2S"])))
    assert len(reading.unread) == 2
    assert reading.advice.startswith("Five cards, three read.")


@pytest.mark.parametrize(
    ("expect", "advice"), [(5, "Five cards, four read."), (4, "Five cards, four read."), (6, "expected 6")]
)
def test_an_expected_count_never_hides_an_unread_card(expect, advice):
    reading = read_photo(photo_of(fan(["4D"])), expect=expect)
    assert (len(reading.unread), reading.sure) == (1, False)
    assert advice in reading.advice


def stacked(*names):
    return [
        Placed(name, CARD).moved(0.015 * at, np.array([1.5, -1]) + 0.02 * at) for at, name in enumerate(names)
    ]


def test_the_cards_under_the_top_of_a_pile_are_not_missed():
    reading = read_photo(photo_of(fan() + stacked("3C", "5D", "8S", "JD", "QH")))
    assert (names(reading), reading.unread) == ([*HAND, "QH"], ())


def pair():
    """The 3C shows a strip beside the QH."""
    return [
        Placed(name, CARD - (0.2, 1.1)).moved(at, np.array([1.7, 0]))
        for name, at in (("3C", -0.05), ("QH", 0))
    ]


def test_one_card_behind_a_lone_card_is_a_hand_of_two_and_no_pile():
    reading = read_photo(photo_of(fan() + pair()))
    assert (names(reading), len(reading.unread)) == ([*HAND, "QH"], 1)


def test_on_a_whole_table_one_card_behind_a_lone_card_is_an_earlier_discard():
    spread = [
        Placed(name, CARD).moved(0, np.array([0.3 * at, 0.7])) for at, name in enumerate(["5S", "6S", "7S"])
    ]
    reading = read_photo(photo_of(fan() + pair() + spread))
    assert (len(reading.cards), reading.unread) == (9, ())
