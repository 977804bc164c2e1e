"""A deck and a table from the reader's scenes. No other module here imports its training."""

import dataclasses
import zlib
from functools import cache

from card_vision.geometry import Array
from tools.training.data_generation import assets, card_renderer, surfaces
from tools.training.data_generation.decks import Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.stroke_font import StrokeFont

MaterialsMissing = assets.MissingAssetsError

_CARD_PIXELS = 250
_SMALLEST_RANK, _SMALLEST_SUIT = 0.09, 0.062
"""In card heights. Across a table, a person could not read a smaller index on the film either."""

_held_out = cache(assets.load_held_out_assets)


class Artwork:
    def __init__(self, deck: Deck, stock: assets.Assets, surface: Array) -> None:
        self.surface = surface
        self._press = card_renderer.CardRenderer(deck, stock, _CARD_PIXELS)
        layout = deck.layout
        self.index_width = (
            layout.index_x + max(layout.ten_width, layout.rank_width * 1.25, layout.suit_width) / 2
        )

    @classmethod
    def held_out(cls, name: str) -> "Artwork":
        """From fonts, card art and wallpapers that the reader was not trained on."""
        chance, stock = Rng(zlib.crc32(name.encode())), _held_out()
        return cls(_legible_deck(stock, chance), stock, surfaces.random_surface(stock, chance))

    @classmethod
    def own(cls) -> "Artwork":
        """From the project's own strokes and patterns alone, so a film of it may be shared freely."""
        stock, black, red = assets.Assets(), (25, 25, 30), (200, 30, 40)
        deck = _legible_deck(stock, Rng(8))
        deck = dataclasses.replace(
            deck,
            paper=(246, 245, 240),
            inks={"C": black, "D": red, "H": red, "S": black},
            lettering=StrokeFont(width=42, weight=12, bend=24, serif=0.2),
            wear=0.0,
        )
        return cls(deck, stock, surfaces.wood(Rng(2)))

    def card(self, card: str) -> tuple[Array, Array]:
        """Its picture, and the mask of its outline."""
        face = self._press.render(card)
        return face.image, face.alpha


def _legible_deck(stock: assets.Assets, chance: Rng) -> Deck:
    """With English indices, as Tonk is played."""
    while True:
        deck = Deck.generate(stock, chance)
        if deck.layout.rank_height >= _SMALLEST_RANK and deck.layout.suit_height >= _SMALLEST_SUIT:
            return dataclasses.replace(deck, letters={})
