"""The shipped models read decks that they were not trained on."""

from dataclasses import replace

import pytest

from card_vision import read_photo
from tools.training.data_generation import arrangements, surfaces
from tools.training.data_generation.card_renderer import JOKER
from tools.training.data_generation.decks import FRENCH, GERMAN, Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import SceneSetup, render_scene


def read_cards(names, assets, deck):
    cards = arrangements.row(names, deck.layout, deck.rng)
    photo = render_scene(SceneSetup(assets, deck, surfaces.wood(deck.rng), cards), (1200, 900), 0, 0.2, 0.2)
    return [found.card for found in read_photo(photo.jpeg).cards]


@pytest.mark.parametrize("seed", range(4))
def test_jokers_are_not_cards(held_out, seed):
    assert read_cards([JOKER, "KH", JOKER], held_out, Deck.generate(held_out, Rng(seed))) == ["KH"]


@pytest.mark.parametrize("letters", [GERMAN, FRENCH], ids=["K D B", "R D V 1"])
@pytest.mark.parametrize("seed", range(2))
def test_german_and_french_letters_are_read_as_their_ranks(held_out, letters, seed):
    rng, hand = Rng(seed), ["KS", "QH", "JC", "AD", "8S", "10H"]
    deck = replace(Deck.generate(held_out, rng), letters=letters, lettering=held_out.pick_font(rng))
    assert read_cards(hand, held_out, deck) == hand
