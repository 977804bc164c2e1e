"""Drawn scenes repeat, and their labels are true."""

import numpy as np
import pytest

from card_vision import read_photo
from card_vision.classifier import CARDS
from card_vision.geometry import index_sizes
from card_vision.photo.hidden_cards import NO_CARD, ONE_CARD, PILE
from tools.training import evaluation
from tools.training.scenes.arrangements import Placed
from tools.training.scenes.canvas import CARD, RANK_SHOWN
from tools.training.scenes.chance import Chance
from tools.training.scenes.corners import draw_corners, legibility
from tools.training.scenes.decks import Layout
from tools.training.scenes.materials import Materials
from tools.training.scenes.tiles import draw_tiles


@pytest.mark.parametrize("draw", [draw_tiles, draw_corners])
def test_a_seed_always_draws_the_same_scenes(draw):
    def drawn(seed):
        return [scene.jpeg for scene in draw(5, Materials(), Chance(seed))]

    assert drawn(1) == drawn(1) != drawn(2)


def test_labels_lie_on_the_indices_that_the_reader_finds():
    scene = evaluation.fan_case(0, Materials(), Chance(5)).scene
    size = scene.picture().shape[1::-1]
    reading = read_photo(scene.jpeg)
    assert len(reading.cards) == 5
    for seen in reading.cards:
        labels = scene.indices[scene.indices[:, CARD] == CARDS.index(seen.card)]
        away = np.hypot(*(labels[:, :2] - np.multiply(seen.corners[0], size)).T) / index_sizes(labels)
        assert away.min() < 0.25
        assert labels[away.argmin(), RANK_SHOWN] > 0.5


@pytest.mark.parametrize(("shift", "shown"), [(0.01, 0.0), (0.3, 1.0)])
def test_an_index_is_legible_only_where_the_next_card_leaves_it_bare(shift, shown):
    layout = Layout.invent(Chance(1))
    under = Placed("7H", np.array([(0, 0), (layout.width, 0), (layout.width, 1), (0, 1)]))
    assert legibility([under, under.moved(0, np.array([shift, 0]))], layout)[:, 0].tolist() == [shown, 1.0]


def test_close_ups_show_each_count_and_put_a_hidden_index_beside_the_one_that_shows():
    corners = draw_corners(60, Materials(), Chance(1))
    assert {corner.behind for corner in corners} == {NO_CARD, ONE_CARD, PILE}
    for corner in corners:
        away = np.hypot(*corner.place - corner.pose[:2]) / index_sizes(corner.pose)
        assert away == 0 if corner.behind == NO_CARD else 0 < away < 3.5
