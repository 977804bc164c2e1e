"""A deck and a table top from the reader's data generator. No other module here imports it."""

import dataclasses
import zlib
from functools import cache

import cv2
import numpy as np

from card_vision.geometry import Array
from referee.rules.model.cards import JOKER
from tools.training.data_generation import assets, card_renderer, surfaces
from tools.training.data_generation.decks import Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.stroke_font import StrokeFont
from tools.video_generator.geometry import CARD_HEIGHT
from tools.video_generator.script.layout import CardShape

BACK = card_renderer.BACK
MissingAssetsError = assets.MissingAssetsError

_CARD_HEIGHT_PX = 360
_MIN_RANK_HEIGHT, _MIN_SUIT_HEIGHT = 0.09, 0.062
"""In card heights. Across a table, a person could not read a smaller index in the video either."""
_CLOTH_COLORS = ((40, 98, 66), (200, 196, 186), (150, 52, 48), (70, 90, 140), (36, 36, 40))
_CLOTH_PX = 512

_load_held_out_assets = cache(assets.load_held_out_assets)


class Artwork:
    def __init__(self, deck: Deck, sources: assets.Assets, surface: Array, rim_brightness: float) -> None:
        self.surface = surface
        self.rim_brightness = rim_brightness
        """Of a card's cut edge and the thin shadow under it. At 1, overlapping cards nearly merge."""
        self._renderer = card_renderer.CardRenderer(deck, sources, _CARD_HEIGHT_PX)
        layout = deck.layout
        index_width = layout.index_x + max(layout.ten_width, layout.rank_width * 1.25, layout.suit_width) / 2
        self.shape = CardShape(layout.width * CARD_HEIGHT, index_width * CARD_HEIGHT)

    @classmethod
    def held_out(cls, name: str) -> "Artwork":
        """Uses fonts, card art and wallpapers that the reader was not trained on."""
        rng, sources = Rng(zlib.crc32(name.encode())), _load_held_out_assets()
        deck = _legible_deck(sources, rng)
        surface = surfaces.wood(rng) if rng.chance(0.5) else _tablecloth(sources, rng)
        return cls(deck, sources, surface, rng.uniform(0.75, 1))

    @classmethod
    def procedural(cls) -> "Artwork":
        """Uses only the project's own strokes and patterns, so that a video of it may be shared freely."""
        sources, black, red = assets.Assets(), (25, 25, 30), (200, 30, 40)
        deck = dataclasses.replace(
            _legible_deck(sources, Rng(8)),
            paper=(246, 245, 240),
            inks={"C": black, "D": red, "H": red, "S": black},
            lettering=StrokeFont(width=42, weight=12, bend=24, serif=0.2),
            wear=0.0,
        )
        return cls(deck, sources, surfaces.wood(Rng(2)), 0.75)

    def card(self, name: str) -> tuple[Array, Array]:
        """Returns the image of a card or of `BACK`, and the mask of its outline."""
        face = self._renderer.render(card_renderer.JOKER if name == JOKER else name)
        return face.image, face.alpha


def _tablecloth(sources: assets.Assets, rng: Rng) -> Array:
    """Returns a plain, checked or printed cloth."""
    size, color = (_CLOTH_PX, _CLOTH_PX), np.array(rng.color(rng.pick(_CLOTH_COLORS), 15))
    if rng.chance(0.2):
        return cv2.resize(rng.pick(sources.wallpapers), size, interpolation=cv2.INTER_AREA)
    stripes = (np.arange(_CLOTH_PX) + 16) // 32 % 2
    relief = 0.03 * rng.smooth_noise(size, 300, 300) + rng.pick((0, 0.2)) * (stripes + stripes[:, None] - 1)
    return np.asarray(np.clip(color * (1 + relief[..., None]), 0, 255), np.uint8)


def _legible_deck(sources: assets.Assets, rng: Rng) -> Deck:
    """Returns a deck with English indices, as Tonk is played with."""
    while True:
        deck = Deck.generate(sources, rng)
        if deck.layout.rank_height >= _MIN_RANK_HEIGHT and deck.layout.suit_height >= _MIN_SUIT_HEIGHT:
            return dataclasses.replace(deck, letters={})
