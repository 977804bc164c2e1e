"""A card whose index is under a finger is counted and located."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from card_vision import read_photo
from support.fans import HAND, make_fan, render_photo

SKIN = (200, 145, 115)


@pytest.fixture(scope="module")
def fan():
    """The photo, and the position of each card's upper index."""
    photo = render_photo(make_fan())
    indices = {seen.card: min(seen.corners, key=lambda xy: xy[1]) for seen in read_photo(photo).cards}
    return Image.open(io.BytesIO(photo)), indices


def read_with_finger(image, tip, base, mirror=False):
    image = image.copy()
    tip, base = (tuple(np.multiply(point, image.size)) for point in (tip, base))
    ImageDraw.Draw(image).line([tip, base], SKIN, 80)
    ImageDraw.Draw(image).circle(tip, 40, SKIN)
    file = io.BytesIO()
    (ImageOps.mirror(image) if mirror else image).save(file, "JPEG", quality=90)
    return read_photo(file.getvalue())


@pytest.mark.parametrize("card", HAND[:4])
@pytest.mark.sampled
def test_a_card_whose_index_is_under_a_finger_is_counted_there(fan, card):
    image, indices = fan
    x, y = indices[card]
    reading = read_with_finger(image, (x, y + 0.03), (x, 0))
    assert {seen.card for seen in reading.cards} == set(HAND) - {card}
    assert not reading.sure
    assert reading.advice.startswith("Five cards, four read. Uncover every corner")
    assert reading.unread == (pytest.approx((x, y), abs=0.05),)


def test_in_a_mirrored_photo_it_is_located_as_the_photo_was_sent(fan):
    image, indices = fan
    x, y = indices["4D"]
    reading = read_with_finger(image, (x, y + 0.03), (x, 0), mirror=True)
    assert reading.unread == (pytest.approx((1 - x, y), abs=0.05),)


def test_the_top_card_is_not_counted_twice_if_its_other_corner_is_read(fan):
    image, indices = fan
    x, y = indices["7H"]
    reading = read_with_finger(image, (x, y + 0.03), (x, 0))
    assert ({seen.card for seen in reading.cards}, reading.unread) == (set(HAND), ())
    assert reading.advice.startswith("Something covers a corner.")


def test_a_thumb_below_the_indices_leaves_the_reading_sure(fan):
    image, indices = fan
    x, y = indices["KH"]
    assert read_with_finger(image, (x, y + 0.25), (x, 1)).sure
