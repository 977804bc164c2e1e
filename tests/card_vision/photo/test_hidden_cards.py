"""A card that shows too little to be read is counted and located."""

import numpy as np
import pytest

from card_vision import read_photo
from support.fans import CARD_OUTLINE, HAND, make_fan, render_photo
from tools.training.data_generation.arrangements import PlacedCard


def card_names(reading):
    return [card.card for card in reading.cards]


def test_a_fan_that_shows_every_index_has_nothing_unread():
    reading = read_photo(render_photo(make_fan()))
    assert (card_names(reading), reading.unread, reading.sure) == (HAND, (), True)


@pytest.mark.parametrize("i", range(4))
@pytest.mark.sampled
def test_a_slipped_card_is_counted_and_located_beside_the_card_that_hides_it(i):
    reading = read_photo(render_photo(make_fan([HAND[i]], visible_width=0.05)))
    assert card_names(reading) == HAND[:i] + HAND[i + 1 :]
    assert not reading.sure
    assert reading.advice.startswith("Five cards, four read.")
    (position,) = reading.unread
    nearest = min(reading.cards, key=lambda card: np.hypot(*np.subtract(card.corners, position).T).min())
    assert nearest.card == HAND[i + 1]
    assert reading.as_dict()["unread"] == [list(position)]


def test_two_slipped_cards_each_get_a_position():
    reading = read_photo(render_photo(make_fan(["9C", "2S"])))
    assert len(reading.unread) == 2
    assert reading.advice.startswith("Five cards, three read.")


@pytest.mark.parametrize(
    ("expect", "advice"), [(5, "Five cards, four read."), (4, "Five cards, four read."), (6, "expected 6")]
)
def test_an_expected_count_never_hides_an_unread_card(expect, advice):
    reading = read_photo(render_photo(make_fan(["4D"])), expect=expect)
    assert (len(reading.unread), reading.sure) == (1, False)
    assert advice in reading.advice


def make_pile(*cards):
    return [
        PlacedCard(name, CARD_OUTLINE).transformed(0.015 * i, np.array([1.5, -1]) + 0.02 * i)
        for i, name in enumerate(cards)
    ]


def test_cards_under_the_top_of_a_pile_are_not_reported_as_unread():
    reading = read_photo(render_photo(make_fan() + make_pile("3C", "5D", "8S", "JD", "QH")))
    assert (card_names(reading), reading.unread) == ([*HAND, "QH"], ())


def make_pair():
    """The 3C shows a strip beside the QH."""
    return [
        PlacedCard(name, CARD_OUTLINE - (0.2, 1.1)).transformed(angle, np.array([1.7, 0]))
        for name, angle in (("3C", -0.05), ("QH", 0))
    ]


def test_one_card_behind_a_single_card_is_a_hand_of_two_and_not_a_pile():
    reading = read_photo(render_photo(make_fan() + make_pair()))
    assert (card_names(reading), len(reading.unread)) == ([*HAND, "QH"], 1)


def test_on_a_whole_table_one_card_behind_a_single_card_is_an_earlier_discard():
    spread = [
        PlacedCard(name, CARD_OUTLINE).transformed(0, np.array([0.3 * i, 0.7]))
        for i, name in enumerate(["5S", "6S", "7S"])
    ]
    reading = read_photo(render_photo(make_fan() + make_pair() + spread))
    assert (len(reading.cards), reading.unread) == (9, ())
