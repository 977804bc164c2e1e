"""A card that lies alone, far from a low camera."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

from card_vision import read_photo
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.card_renderer import CardRenderer
from tools.training.data_generation.rng import Rng
from tools.training.sample_photos import create_plain_deck

FELT = (30, 105, 60)
NEAR = {"7H": ((420, 700), 330, 0.6, 10), "KS": ((860, 690), 330, 0.6, -15)}
"""Each card's center, length in pixels, foreshortening, and rotation on the table in degrees."""


def read_table(cards):
    renderer = CardRenderer(create_plain_deck(Rng(3)), Assets(), 330)
    image = np.full((960, 1280, 3), FELT, np.uint8)
    for card, (center, length, foreshortening, degrees) in cards.items():
        face = renderer.render(card).image
        matrix = cv2.getRotationMatrix2D((0, 0), degrees, length / len(face)) * [[1], [foreshortening]]
        matrix[:, 2] = center - matrix[:, :2] @ face.shape[1::-1] / 2
        blurred = cv2.GaussianBlur(face, (0, 0), 0.4 * len(face) / length)
        cv2.warpAffine(blurred, matrix, (1280, 960), image, borderMode=cv2.BORDER_TRANSPARENT)
    file = io.BytesIO()
    Image.fromarray(image).save(file, "JPEG", quality=92)
    return read_photo(file.getvalue())


def test_a_card_too_flat_for_the_detector_is_read_as_if_from_above():
    reading = read_table(NEAR | {"4C": ((640, 300), 230, 0.27, 45)})
    assert {seen.card for seen in reading.cards} == {"7H", "KS", "4C"}
    assert [seen.card for seen in reading.cards if seen.doubtful] == ["4C"]
    assert reading.unread == ()


def test_a_card_too_far_to_read_makes_the_reading_unsure():
    reading = read_table(NEAR | {"4C": ((640, 300), 130, 0.22, 45)})
    assert not reading.sure
    assert reading.unread == (pytest.approx((640 / 1280, 300 / 960), abs=0.02),)


def test_the_near_cards_alone_are_sure():
    assert read_table(NEAR).sure
