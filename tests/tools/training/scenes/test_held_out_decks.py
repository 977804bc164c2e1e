"""What the shipped nets make of decks that they never saw."""

from dataclasses import replace

import pytest

from card_vision import read_photo
from tools.training.scenes import arrangements, surfaces
from tools.training.scenes.chance import Chance
from tools.training.scenes.decks import FRENCH, GERMAN, Deck
from tools.training.scenes.faces import JOKER
from tools.training.scenes.staging import Setting, photograph


def cards_read(names, materials, deck):
    cards = arrangements.row(names, deck.layout, deck.chance)
    photo = photograph(Setting(materials, deck, surfaces.wood(deck.chance), cards), (1200, 900), 0, 0.2, 0.2)
    return [seen.card for seen in read_photo(photo.jpeg).cards]


@pytest.mark.parametrize("seed", range(4))
def test_jokers_are_not_cards(held_out, seed):
    assert cards_read([JOKER, "KH", JOKER], held_out, Deck.invent(held_out, Chance(seed))) == ["KH"]


@pytest.mark.parametrize("letters", [GERMAN, FRENCH], ids=["K D B", "R D V 1"])
@pytest.mark.parametrize("seed", range(2))
def test_german_and_french_letters_are_read_as_their_ranks(held_out, letters, seed):
    chance, hand = Chance(seed), ["KS", "QH", "JC", "AD", "8S", "10H"]
    deck = replace(Deck.invent(held_out, chance), letters=letters, lettering=held_out.any_font(chance))
    assert cards_read(hand, held_out, deck) == hand
