"""Which detections become cards, and which only make a reading unsure."""

import numpy as np
import pytest

from card_vision.classifier import CARDS, Detection
from card_vision.photo.merge_detections import RetakeHint, merge_detections

TOP_LEFT, BOTTOM_RIGHT = (100, 100, 0, 20), (200, 230, 0, -20)
NEXT_IN_FAN, FAR_AWAY = (125, 98, -3, 20), (900, 100, 0, 20)


def detection(
    pose, probabilities, score=0.9, face_probability=1.0, index_probability=1.0, whole_probability=1.0
):
    named = {probabilities: 1.0} if isinstance(probabilities, str) else probabilities
    by_card = np.array([named.get(card, 0.0) for card in CARDS])
    return Detection(
        np.array(pose, float), score, face_probability, index_probability, whole_probability, by_card
    )


def merge(*detections):
    """Returns the cards, each with "?" if it is doubtful, and the hints."""
    merged = merge_detections(list(detections))
    return [CARDS[card.card_id] + "?" * card.doubtful for card in merged.cards], merged.hints


def test_two_corners_that_agree_are_one_sure_card():
    assert merge(detection(TOP_LEFT, "7H"), detection(BOTTOM_RIGHT, "7H")) == (["7H"], set())


def test_tiny_indices_far_apart_are_one_card_only_if_both_name_it_with_certainty():
    far_end = (300, 460, 0, -20)
    assert merge(detection(TOP_LEFT, "7H"), detection(far_end, "7H")) == (["7H"], set())
    assert merge(detection(TOP_LEFT, "7H"), detection(far_end, "9C")) == (["7H", "9C"], set())
    assert merge(detection(TOP_LEFT, "7H"), detection(far_end, {"7H": 0.9, "7D": 0.1})) == (
        ["7H?"],
        {RetakeHint.UNCLEAR},
    )


def test_two_corners_that_disagree_are_one_doubtful_card():
    other_end = detection(BOTTOM_RIGHT, {"6S": 0.85, "8S": 0.15})
    assert merge(detection(TOP_LEFT, "8S"), other_end) == (["8S?"], {RetakeHint.UNCLEAR})


def test_a_clear_corner_resolves_an_unclear_corner_of_the_same_card():
    unclear = detection(BOTTOM_RIGHT, {"6S": 0.6, "8S": 0.4})
    assert merge(detection(TOP_LEFT, "8S"), unclear) == (["8S"], set())


def test_a_clear_corner_does_not_resolve_another_card():
    unclear = detection(FAR_AWAY, {"6S": 0.6, "8S": 0.4})
    assert merge(detection(TOP_LEFT, "8S"), unclear) == (["8S", "6S?"], {RetakeHint.UNCLEAR})


def test_the_same_card_twice_in_a_fan_is_doubtful():
    assert merge(detection(TOP_LEFT, "7H"), detection(NEXT_IN_FAN, "7H")) == (["7H?"], {RetakeHint.UNCLEAR})


def test_a_half_hidden_index_of_an_unread_card_gives_a_hint_but_no_card():
    hidden = detection(NEXT_IN_FAN, {"KH": 0.5, "KD": 0.5}, whole_probability=0.0)
    assert merge(detection(TOP_LEFT, "7H"), hidden) == (["7H"], {RetakeHint.HIDDEN})


@pytest.mark.parametrize(
    ("card_count", "score", "hints"),
    [(5, 0.5, {RetakeHint.HIDDEN}), (12, 0.5, set()), (12, 0.9, {RetakeHint.HIDDEN})],
)
def test_a_faint_fragment_gives_a_hint_in_a_hand_but_not_on_a_whole_table(card_count, score, hints):
    cards = [detection((100 + 500 * i, 100, 0, 20), CARDS[i]) for i in range(card_count)]
    fragment = detection(NEXT_IN_FAN, {"KH": 0.5, "KD": 0.5}, score=score, whole_probability=0.0)
    assert merge(*cards, fragment)[1] == hints


@pytest.mark.parametrize(("card", "lookalike"), [("10H", "QH"), ("8S", "3S"), ("6D", "5D")])
def test_a_lookalike_rank_at_the_far_corner_gives_a_hint_but_no_card(card, lookalike):
    assert merge(detection(TOP_LEFT, card), detection(BOTTOM_RIGHT, lookalike)) == (
        [card],
        {RetakeHint.HIDDEN},
    )
    assert merge(detection(TOP_LEFT, card), detection(NEXT_IN_FAN, lookalike)) == ([card, lookalike], set())


def test_a_card_known_only_by_a_half_hidden_index_is_doubtful():
    assert merge(detection(TOP_LEFT, "7H", whole_probability=0.1)) == (["7H?"], {RetakeHint.UNCLEAR})


def test_a_half_hidden_index_of_a_card_read_at_its_other_end_gives_no_hint():
    hidden = detection(BOTTOM_RIGHT, {"KH": 0.5, "KD": 0.5}, whole_probability=0.0)
    assert merge(detection(TOP_LEFT, "KD"), hidden) == (["KD"], set())


def test_an_index_that_the_networks_disagree_on_gives_a_hint_but_no_card():
    disputed = detection(FAR_AWAY, "2C", score=0.6, index_probability=0.4)
    assert merge(detection(TOP_LEFT, "7H"), disputed) == (["7H"], {RetakeHint.UNREAD})


def test_a_legible_index_that_only_the_detector_is_sure_of_is_a_doubtful_card():
    disputed = detection(FAR_AWAY, "2C", index_probability=0.4)
    assert merge(detection(TOP_LEFT, "7H"), disputed) == (["7H", "2C?"], {RetakeHint.UNCLEAR})


def test_a_detection_that_the_classifier_rejects_is_ignored():
    assert merge(detection(TOP_LEFT, "7H"), detection(FAR_AWAY, "2C", score=0.4, index_probability=0.01)) == (
        ["7H"],
        set(),
    )


def test_a_weak_index_of_a_very_different_size_is_ignored():
    speck = detection((500, 500, 0, 5), "2C", score=0.3, index_probability=0.8)
    assert merge(detection(TOP_LEFT, "7H"), speck) == (["7H"], set())


def test_printing_that_is_not_on_a_card_is_ignored():
    assert merge(detection(TOP_LEFT, "7H"), detection(FAR_AWAY, "AH", score=0.25, face_probability=0.0)) == (
        ["7H"],
        set(),
    )


def test_a_rank_paired_with_a_large_pip_is_not_a_second_card():
    with_the_pip = detection((110, 105, 20, 30), "9H", score=0.5)
    assert merge(detection(TOP_LEFT, "7H"), with_the_pip) == (["7H"], set())


def test_a_fragment_at_the_far_end_of_a_card_that_was_read_gives_no_hint():
    fragment = detection(BOTTOM_RIGHT, {"KC": 0.5, "QC": 0.5}, whole_probability=0.0)
    assert merge(detection(TOP_LEFT, "7H"), fragment) == (["7H"], set())


def test_an_unclear_index_at_the_far_end_of_a_fan_gives_a_hint_but_no_card():
    clipped = detection(BOTTOM_RIGHT, {"3S": 0.9, "5S": 0.1})
    fan = detection(TOP_LEFT, "8S"), detection(NEXT_IN_FAN, "KH")
    assert merge(*fan, clipped) == (["8S", "KH"], {RetakeHint.HIDDEN})
    assert merge(*fan, detection(BOTTOM_RIGHT, "4S")) == (["8S", "KH", "4S"], set())


def test_equal_indices_side_by_side_are_doubtful_only_in_a_two_index_deck():
    side_by_side = detection(TOP_LEFT, "QS"), detection((200, 100, 0, 20), "QS")
    diagonal = detection(FAR_AWAY, "7H"), detection((1000, 230, 0, -20), "7H")
    assert merge(*side_by_side) == (["QS"], set())
    assert merge(*side_by_side, *diagonal) == (["QS?", "7H"], {RetakeHint.UNCLEAR})


def test_a_faint_index_beside_another_is_a_duplicate_unless_it_clearly_names_another_card():
    nearby = (113, 100, 0, 20)
    assert merge(detection(TOP_LEFT, "7H"), detection(nearby, "7H", index_probability=0.7)) == (["7H"], set())
    assert merge(detection(TOP_LEFT, "7H"), detection(nearby, "AS", index_probability=0.7))[0] == [
        "7H",
        "AS?",
    ]


def test_an_index_neither_clearly_whole_nor_clearly_named_gives_a_hint_but_no_card():
    ambiguous = {"QH": 0.6, "QD": 0.4}
    assert merge(detection(TOP_LEFT, "7H"), detection(FAR_AWAY, ambiguous, index_probability=0.7)) == (
        ["7H"],
        {RetakeHint.UNREAD},
    )
    assert merge(detection(TOP_LEFT, "7H"), detection(FAR_AWAY, ambiguous)) == (
        ["7H", "QH?"],
        {RetakeHint.UNCLEAR},
    )
