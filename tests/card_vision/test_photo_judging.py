"""When sightings make a card, and when they make a doubt."""

import numpy as np
import pytest

from card_vision.indices import CARDS
from card_vision.judging import Doubt, judge
from card_vision.sightings import Sighting

TOP_LEFT, BOTTOM_RIGHT = (100, 100, 0, 20), (200, 230, 0, -20)
NEXT_IN_FAN, FAR_AWAY = (125, 98, -3, 20), (900, 100, 0, 20)


def index(pose, chances, heat=0.9, on_face=1.0, presence=1.0, whole=1.0):
    named = {chances: 1.0} if isinstance(chances, str) else chances
    by_card = np.array([named.get(card, 0.0) for card in CARDS])
    return Sighting(np.array(pose, float), heat, on_face, presence, whole, by_card)


def verdict(*sightings):
    judged = judge(list(sightings))
    return [CARDS[card.number] + "?" * card.doubtful for card in judged.cards], judged.doubts


def test_two_corners_that_agree_are_one_sure_card():
    assert verdict(index(TOP_LEFT, "7H"), index(BOTTOM_RIGHT, "7H")) == (["7H"], set())


def test_tiny_indices_far_apart_are_one_card_only_if_both_plainly_name_it():
    far_end = (300, 460, 0, -20)
    assert verdict(index(TOP_LEFT, "7H"), index(far_end, "7H")) == (["7H"], set())
    assert verdict(index(TOP_LEFT, "7H"), index(far_end, "9C")) == (["7H", "9C"], set())
    assert verdict(index(TOP_LEFT, "7H"), index(far_end, {"7H": 0.9, "7D": 0.1})) == (
        ["7H?"],
        {Doubt.UNCLEAR},
    )


def test_two_corners_that_disagree_are_one_doubtful_card():
    other_end = index(BOTTOM_RIGHT, {"6S": 0.85, "8S": 0.15})
    assert verdict(index(TOP_LEFT, "8S"), other_end) == (["8S?"], {Doubt.UNCLEAR})


def test_a_clear_corner_settles_an_unclear_one_of_the_same_card():
    unclear = index(BOTTOM_RIGHT, {"6S": 0.6, "8S": 0.4})
    assert verdict(index(TOP_LEFT, "8S"), unclear) == (["8S"], set())


def test_a_clear_corner_settles_nothing_on_another_card():
    unclear = index(FAR_AWAY, {"6S": 0.6, "8S": 0.4})
    assert verdict(index(TOP_LEFT, "8S"), unclear) == (["8S", "6S?"], {Doubt.UNCLEAR})


def test_the_same_card_twice_in_a_fan_is_doubtful():
    assert verdict(index(TOP_LEFT, "7H"), index(NEXT_IN_FAN, "7H")) == (["7H?"], {Doubt.UNCLEAR})


def test_a_half_hidden_index_of_an_unread_card_is_a_doubt_and_no_card():
    hidden = index(NEXT_IN_FAN, {"KH": 0.5, "KD": 0.5}, whole=0.0)
    assert verdict(index(TOP_LEFT, "7H"), hidden) == (["7H"], {Doubt.HIDDEN})


@pytest.mark.parametrize(
    ("read", "heat", "doubts"), [(5, 0.5, {Doubt.HIDDEN}), (12, 0.5, set()), (12, 0.9, {Doubt.HIDDEN})]
)
def test_a_faint_scrap_is_a_doubt_in_a_hand_but_not_on_a_whole_table(read, heat, doubts):
    cards = [index((100 + 500 * at, 100, 0, 20), CARDS[at]) for at in range(read)]
    scrap = index(NEXT_IN_FAN, {"KH": 0.5, "KD": 0.5}, heat=heat, whole=0.0)
    assert verdict(*cards, scrap)[1] == doubts


@pytest.mark.parametrize(("card", "half"), [("10H", "QH"), ("8S", "3S"), ("6D", "5D")])
def test_what_half_of_a_cards_far_corner_would_look_like_is_a_doubt_and_no_card(card, half):
    assert verdict(index(TOP_LEFT, card), index(BOTTOM_RIGHT, half)) == ([card], {Doubt.HIDDEN})
    assert verdict(index(TOP_LEFT, card), index(NEXT_IN_FAN, half)) == ([card, half], set())


def test_a_card_known_only_by_a_half_hidden_index_is_doubtful():
    assert verdict(index(TOP_LEFT, "7H", whole=0.1)) == (["7H?"], {Doubt.UNCLEAR})


def test_a_half_hidden_index_of_a_card_read_at_its_other_end_is_no_doubt():
    hidden = index(BOTTOM_RIGHT, {"KH": 0.5, "KD": 0.5}, whole=0.0)
    assert verdict(index(TOP_LEFT, "KD"), hidden) == (["KD"], set())


def test_an_index_that_the_nets_dispute_is_a_doubt_and_no_card():
    disputed = index(FAR_AWAY, "2C", heat=0.6, presence=0.4)
    assert verdict(index(TOP_LEFT, "7H"), disputed) == (["7H"], {Doubt.UNREAD})


def test_a_legible_index_that_only_the_finder_is_sure_of_is_a_doubtful_card():
    disputed = index(FAR_AWAY, "2C", presence=0.4)
    assert verdict(index(TOP_LEFT, "7H"), disputed) == (["7H", "2C?"], {Doubt.UNCLEAR})


def test_what_the_classifier_rejects_is_ignored():
    assert verdict(index(TOP_LEFT, "7H"), index(FAR_AWAY, "2C", heat=0.4, presence=0.01)) == (["7H"], set())


def test_a_weak_index_of_quite_another_size_is_ignored():
    speck = index((500, 500, 0, 5), "2C", heat=0.3, presence=0.8)
    assert verdict(index(TOP_LEFT, "7H"), speck) == (["7H"], set())


def test_print_that_lies_on_no_card_is_no_card():
    assert verdict(index(TOP_LEFT, "7H"), index(FAR_AWAY, "AH", heat=0.25, on_face=0.0)) == (["7H"], set())


def test_a_rank_paired_with_a_large_pip_is_no_second_card():
    with_the_pip = index((110, 105, 20, 30), "9H", heat=0.5)
    assert verdict(index(TOP_LEFT, "7H"), with_the_pip) == (["7H"], set())


def test_a_scrap_at_the_far_end_of_a_card_that_was_read_is_no_doubt():
    scrap = index(BOTTOM_RIGHT, {"KC": 0.5, "QC": 0.5}, whole=0.0)
    assert verdict(index(TOP_LEFT, "7H"), scrap) == (["7H"], set())


def test_an_unclear_index_at_the_far_end_of_a_fan_is_a_doubt_and_no_card():
    clipped = index(BOTTOM_RIGHT, {"3S": 0.9, "5S": 0.1})
    fan = index(TOP_LEFT, "8S"), index(NEXT_IN_FAN, "KH")
    assert verdict(*fan, clipped) == (["8S", "KH"], {Doubt.HIDDEN})
    assert verdict(*fan, index(BOTTOM_RIGHT, "4S")) == (["8S", "KH", "4S"], set())


def test_two_like_indices_abreast_are_doubted_only_in_a_deck_with_two_corners():
    abreast = index(TOP_LEFT, "QS"), index((200, 100, 0, 20), "QS")
    crosswise = index(FAR_AWAY, "7H"), index((1000, 230, 0, -20), "7H")
    assert verdict(*abreast) == (["QS"], set())
    assert verdict(*abreast, *crosswise) == (["QS?", "7H"], {Doubt.UNCLEAR})


def test_a_faint_index_close_by_another_is_its_echo_unless_it_clearly_names_another_card():
    close_by = (113, 100, 0, 20)
    assert verdict(index(TOP_LEFT, "7H"), index(close_by, "7H", presence=0.7)) == (["7H"], set())
    assert verdict(index(TOP_LEFT, "7H"), index(close_by, "AS", presence=0.7))[0] == ["7H", "AS?"]


def test_what_is_neither_plainly_whole_nor_clearly_named_is_a_doubt_and_no_card():
    either = {"QH": 0.6, "QD": 0.4}
    assert verdict(index(TOP_LEFT, "7H"), index(FAR_AWAY, either, presence=0.7)) == (["7H"], {Doubt.UNREAD})
    assert verdict(index(TOP_LEFT, "7H"), index(FAR_AWAY, either)) == (["7H", "QH?"], {Doubt.UNCLEAR})
