"""When a patch that the finder takes for a card, and that bears no index, is asked about."""

import numpy as np
import pytest

from card_vision.face_up import FaceUpArea
from card_vision.finding import Faces
from card_vision.judging import JudgedCard
from card_vision.sightings import Sighting

PAPER, FELT, INK = (230, 230, 225), (30, 110, 60), (20, 20, 20)
READ, BARE = np.s_[80:260, 80:210], np.s_[300:480, 500:630]


@pytest.mark.parametrize(("surface", "places"), [(FELT, [(565, 390)]), (PAPER, [])])
def test_a_patch_is_a_card_only_if_its_paper_ends(surface, places):
    picture, face_up = np.full((600, 800, 3), surface, np.uint8), np.zeros((600, 800))
    for card in (READ, BARE):
        picture[card], face_up[card] = PAPER, 1
    picture[370:410, 545:585] = INK
    index = Sighting(np.array([100.0, 110, 0, 20]), 1, 1, 1, 1, np.eye(52)[0])
    area = FaceUpArea(Faces(face_up[::10, ::10], 10), [JudgedCard([index])])
    assert [tuple(place) for place in area.bare_places(picture)] == places
