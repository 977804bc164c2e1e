"""A far card's pips help to name it."""

import cv2
import numpy as np
import pytest

from card_vision.classifier import CARDS, Detection
from card_vision.networks import Networks
from card_vision.video.card_body import weigh_body
from card_vision.video.region_reader import read_region
from card_vision.video.table_plane import CARD_LENGTH, TablePlane
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.card_renderer import CardRenderer
from tools.training.data_generation.rng import Rng
from tools.training.sample_photos import create_plain_deck

NETWORKS = Networks()
CARD_PX, MARGIN_PX, SQUASH = 130, 31, 0.4
RECTIFY = np.diag([1, 1 / SQUASH, 1])
INDEX_POSE = np.array([MARGIN_PX + 9.4, MARGIN_PX + 20.5, 0, 15])


def far_view(*cards):
    """Returns a row of cards from a low camera, which makes an index 6 px long."""
    renderer = CardRenderer(create_plain_deck(Rng(3)), Assets(), CARD_PX)
    table = np.full((192, 192, 3), (40, 98, 66), np.uint8)
    for place, card in enumerate(cards):
        table[MARGIN_PX:, MARGIN_PX + 32 * place :][:CARD_PX, : renderer.width] = renderer.render(card).image
    return cv2.resize(table, None, fx=1, fy=SQUASH, interpolation=cv2.INTER_AREA)


def name_with_body(frame, odds):
    probabilities = np.array([odds.get(card, 0) for card in CARDS]) / sum(odds.values())
    index = Detection(INDEX_POSE, 1, 1, 1, 1, probabilities)
    return CARDS[weigh_body(index, frame, RECTIFY, NETWORKS.body_reader).card_id]


@pytest.mark.parametrize(("card", "lookalike"), [("3C", "8C"), ("8C", "3C"), ("5S", "5C"), ("6H", "6D")])
def test_the_pips_decide_between_two_names_for_an_index(card, lookalike):
    assert name_with_body(far_view(card), {card: 2, lookalike: 3}) == card


def test_the_pips_of_the_card_on_top_are_not_taken_for_those_of_the_card_beneath():
    assert name_with_body(far_view("3C", "8C"), {"3C": 1, "8C": 2}) == "3C"


def test_the_pips_cannot_overrule_a_clear_index():
    assert name_with_body(far_view("8C"), {"3C": 1000, "8C": 1}) == "3C"


def test_a_far_card_whose_rank_is_a_smudge_is_read_by_its_pips():
    frame = far_view("4C")
    rank = np.s_[14:21, 34:47]
    frame[rank] = cv2.blur(frame[rank], (5, 5))
    plane = TablePlane(np.diag([CARD_LENGTH / CARD_PX] * 2 + [1]) @ RECTIFY)
    [index] = read_region([frame], np.array([[40, 20]]), plane, 13, lambda _: True, NETWORKS).detections
    assert CARDS[index.card_id] == "4C"
