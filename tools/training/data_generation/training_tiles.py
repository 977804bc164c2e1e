"""Generates the detector's and classifier's training data: small square scenes, called tiles."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from card_vision.geometry import Array
from tools.training.data_generation import arrangements, augmentation, surfaces
from tools.training.data_generation.arrangements import PlacedCard
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import Canvas
from tools.training.data_generation.card_renderer import BACK, JOKER
from tools.training.data_generation.decks import Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import (
    Scene,
    SceneSetup,
    capture,
    compose_scene,
    create_card_renderer,
    deal_cards,
)

TILE_PX = 256
_INDEX_PX_RANGES = [(6.5, 16)] * 8 + [(11, 30)] * 7 + [(16, 34)] * 4 + [(34, 70), (4, 7)]
"""The image pyramid shows the detector every scale, though it only has to detect the middle ones."""


_CardPicker = Callable[[Deck, Rng], list[str]]


def generate_tiles(count: int, assets: Assets, rng: Rng) -> list[Scene]:
    return _render_tiles(count, assets, rng, _pick_cards)


def generate_joker_tiles(count: int, assets: Assets, rng: Rng) -> list[Scene]:
    """Returns tiles with many jokers, whose corners are labeled in place of the indices."""
    tiles = _render_tiles(count, assets, rng, _pick_cards_with_jokers)
    return [replace(tile, indices=tile.joker_corners) for tile in tiles]


def _render_tiles(count: int, assets: Assets, rng: Rng, pick_cards: _CardPicker) -> list[Scene]:
    # A background is slower to draw than a tile, so each one is reused.
    backgrounds = [surfaces.random_surface(assets, rng) for _ in range(1 + count // 12)]
    return [_render_tile(assets, rng.pick(backgrounds), rng, pick_cards) for _ in range(count)]


def _render_tile(assets: Assets, surface: Array, rng: Rng, pick_cards: _CardPicker) -> Scene:
    index_size = rng.log_uniform(*rng.pick(_INDEX_PX_RANGES))
    tilt = rng.uniform(0.6, 1.12) if rng.chance(0.25) else rng.uniform(0, 0.6)
    canvas = _compose_tile(assets, surface, rng, index_size, tilt, pick_cards)
    harshness = rng.pick((0.3, 0.7, 1.0, 1.0))
    return capture(canvas, index_size * math.cos(tilt) ** 0.5, harshness, as_video=rng.chance(0.12))


def _compose_tile(
    assets: Assets, surface: Array, rng: Rng, index_size: float, tilt: float, pick_cards: _CardPicker
) -> Canvas:
    """Draws a tile as a perfect camera would see it. `index_size` is in pixels, and `tilt` in radians."""
    deck = Deck.generate(assets, rng)
    cards, held = _arrange(pick_cards(deck, rng), deck, rng)
    zoom = index_size / deck.layout.index_size
    aim = rng.pick(cards).corners[0] if rng.chance(0.8) else cards[-1].corners[2]
    center = np.mean([placed.corners for placed in cards], axis=(0, 1))
    aim = aim + (center - aim) * min(0.7, 45 / zoom) + rng.normal(0, 30 / zoom, 2)
    if rng.chance(0.2):
        aim = center + rng.normal(0, rng.pick((0.3, 0.9, 2.0)), 2)
    view = augmentation.view_homography(rng, aim, rng.uniform(0, math.tau), tilt, rng.uniform(5, 10))
    homography = augmentation.zoom_and_shift(view, zoom, np.full(2, TILE_PX / 2))
    setup = SceneSetup(assets, deck, surface, cards, held)
    canvas = compose_scene(setup, homography, (TILE_PX, TILE_PX), create_card_renderer(deck, assets, zoom))
    tip = rng.pick(cards).corners[0] + rng.normal(0, 0.15, 2)
    if rng.chance(0.1):
        canvas.draw_finger(tip, rng.uniform(0, math.tau), rng.uniform(0.16, 0.24), 0.9, rng.chance(0.6))
    elif rng.chance(0.06):
        canvas.draw_arm(tip + rng.normal(0, 0.5, 2), rng.uniform(0, math.tau))
    return canvas


def _pick_cards(deck: Deck, rng: Rng) -> list[str]:
    names = deal_cards(rng.randint(2, 8), rng)
    if deck.letters:
        names = [rng.pick(list(deck.letters)) + name[-1] if rng.chance(0.5) else name for name in names]
    elif rng.chance(0.2):
        # Court cards and aces cause most false positives, so they are oversampled.
        names = [rng.pick("AJQK") + name[-1] for name in names]
    back_or_joker_rate = rng.pick((0.0, 0.0, 0.0, 0.15, 0.6))
    return [rng.pick((BACK, JOKER)) if rng.chance(back_or_joker_rate) else name for name in names]


def _pick_cards_with_jokers(deck: Deck, rng: Rng) -> list[str]:
    return [JOKER if rng.chance(0.3) else name for name in _pick_cards(deck, rng)]


def _arrange(names: list[str], deck: Deck, rng: Rng) -> tuple[list[PlacedCard], bool]:
    """Returns the placed cards, and whether a hand holds them."""
    if rng.chance(0.05):
        return arrangements.pile(names, deck.layout, rng), False
    if rng.chance(0.22):
        return arrangements.heap(names, deck.layout, rng, rng.uniform(0.2, 0.9)), False
    arrange = rng.pick([arrangements.fan] * 4 + [arrangements.row] * 2 + [arrangements.column])
    cards = arrange(names, deck.layout, rng, rng.pick((0.0, 0.1, 0.3)))
    return cards, arrange is arrangements.fan and rng.chance(0.5)
