"""A second look, with the shipped nets, mends a first one that went astray."""

import math
from dataclasses import replace

import numpy as np
import pytest

from card_vision.cropping import Cropper
from card_vision.decoding import decode
from card_vision.finding import find
from card_vision.indices import jittered
from card_vision.networks import Networks
from card_vision.rechecking import recheck
from card_vision.sightings import sight
from support.phone import PHOTOS

NETWORKS = Networks()


@pytest.fixture(scope="module")
def photo():
    picture = np.asarray(decode(PHOTOS / "hand-high.jpg"))
    cropper = Cropper(picture)
    sightings = sight(cropper, find(picture, NETWORKS.finder), NETWORKS.classifier)
    return cropper, max(sightings, key=lambda seen: seen.heat * seen.presence * seen.whole * seen.clarity)


def test_a_plain_index_is_left_as_it_is(photo):
    cropper, plain = photo
    assert recheck(cropper, [plain], NETWORKS) == [plain]


@pytest.mark.parametrize("astray", [(0.3, 1.3, 0.0, 0.4), (-0.3, 0.8, 0.3, -0.3)])
def test_an_index_marked_askew_is_found_again_and_named(photo, astray):
    cropper, plain = photo
    unread = replace(plain, pose=jittered(plain.pose, *astray), presence=0.3, chances=np.full(52, 1 / 52))
    (again,) = recheck(cropper, [unread], NETWORKS)
    assert (again.card, again.is_whole, again.clarity > 0.9) == (plain.card, True, True)
    assert math.dist(again.centre, plain.centre) < 0.15 * plain.unit


def test_a_second_mark_on_a_plain_index_is_not_made_into_another(photo):
    cropper, plain = photo
    echo = replace(plain, pose=jittered(plain.pose, 0.3, 1.3, 0.0, 0.4), presence=0.3)
    assert recheck(cropper, [plain, echo], NETWORKS)[1].presence == 0.3


def test_a_mark_where_the_finder_now_sees_nothing_goes_cold(photo):
    _, plain = photo
    bare = Cropper(np.full((2000, 2000, 3), 200, np.uint8))
    (again,) = recheck(bare, [replace(plain, presence=0.6)], NETWORKS)
    assert again.heat < 0.2 < plain.heat
