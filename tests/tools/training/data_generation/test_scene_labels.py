"""Generated scenes are reproducible, and their labels are correct."""

import numpy as np
import pytest

from card_vision import read_photo
from card_vision.classifier import CARDS
from card_vision.geometry import index_sizes
from card_vision.photo.hidden_cards import NO_CARD, ONE_CARD, PILE
from tools.training import evaluation
from tools.training.data_generation.arrangements import PlacedCard
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import CARD, RANK_VISIBLE
from tools.training.data_generation.close_ups import generate_close_ups, index_visibility
from tools.training.data_generation.decks import CardLayout
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.training_tiles import generate_tiles


@pytest.mark.parametrize("generate", [generate_tiles, generate_close_ups])
def test_the_same_seed_generates_the_same_scenes(generate):
    def jpegs(seed):
        return [scene.jpeg for scene in generate(5, Assets(), Rng(seed))]

    assert jpegs(1) == jpegs(1) != jpegs(2)


def test_labels_lie_on_the_indices_that_the_reader_finds():
    scene = evaluation.generate_fan_case(0, Assets(), Rng(5)).scene
    size = scene.image().shape[1::-1]
    reading = read_photo(scene.jpeg)
    assert len(reading.cards) == 5
    for found in reading.cards:
        labels = scene.indices[scene.indices[:, CARD] == CARDS.index(found.card)]
        distance = np.hypot(*(labels[:, :2] - np.multiply(found.corners[0], size)).T) / index_sizes(labels)
        assert distance.min() < 0.25
        assert labels[distance.argmin(), RANK_VISIBLE] > 0.5


@pytest.mark.parametrize(("shift", "visible"), [(0.01, 0.0), (0.3, 1.0)])
def test_an_index_is_visible_only_if_the_next_card_does_not_cover_it(shift, visible):
    layout = CardLayout.generate(Rng(1))
    under = PlacedCard("7H", np.array([(0, 0), (layout.width, 0), (layout.width, 1), (0, 1)]))
    assert index_visibility([under, under.transformed(0, np.array([shift, 0]))], layout)[:, 0].tolist() == [
        visible,
        1.0,
    ]


def test_close_ups_show_each_count_and_put_a_hidden_index_beside_the_one_that_shows():
    close_ups = generate_close_ups(60, Assets(), Rng(1))
    assert {close_up.behind for close_up in close_ups} == {NO_CARD, ONE_CARD, PILE}
    for close_up in close_ups:
        distance = np.hypot(*close_up.hidden_position - close_up.pose[:2]) / index_sizes(close_up.pose)
        assert distance == 0 if close_up.behind == NO_CARD else 0 < distance < 3.5
