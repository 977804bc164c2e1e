"""Generates the cover detector's training data: small scenes in which something lies on or near an index."""

import math
from dataclasses import dataclass

import numpy as np

from card_vision.geometry import Array, transform_pose
from tools.training.data_generation import arrangements, augmentation, surfaces
from tools.training.data_generation.arrangements import PlacedCard
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import LAYER, Canvas, is_legible
from tools.training.data_generation.card_renderer import BACK, JOKER, CardRenderer
from tools.training.data_generation.close_ups import arrange_for_close_up
from tools.training.data_generation.decks import CardLayout, Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import (
    Scene,
    SceneSetup,
    capture,
    compose_scene,
    create_card_renderer,
    deal_cards,
    rearrange,
)

_TILE_PX = 192
_VIEWS_PER_DECK = 8


@dataclass(frozen=True)
class CoveredTile:
    scene: Scene
    covered: Array
    """The labels that the covered indices had before they were covered."""


def generate_covered_tiles(count: int, assets: Assets, rng: Rng) -> list[CoveredTile]:
    """Every tile shows at least one legible index."""
    backgrounds = [surfaces.random_surface(assets, rng) for _ in range(1 + count // 40)]
    tiles: list[CoveredTile] = []
    while len(tiles) < count:
        deck = Deck.generate(assets, rng)
        names = [rng.pick((BACK, JOKER)) if rng.chance(0.03) else name for name in deal_cards(5, rng)]
        zoom = rng.log_uniform(9.5, 16) / deck.layout.index_size
        renderer = create_card_renderer(deck, assets, zoom)
        for setup in rearrange(assets, deck, names, backgrounds, _arrange, _VIEWS_PER_DECK):
            tile = _render_tile(setup, renderer, zoom)
            if is_legible(tile.scene.indices).any():
                tiles.append(tile)
    return tiles[:count]


def _arrange(names: list[str], layout: CardLayout, rng: Rng) -> tuple[list[PlacedCard], bool]:
    if rng.chance(0.25):
        return arrangements.loose_fan(names, layout, rng), False
    if rng.chance(0.25):
        return arrangements.fan(names, layout, rng), rng.chance(0.5)
    return arrange_for_close_up(names, layout, rng)


def _render_tile(setup: SceneSetup, renderer: CardRenderer, zoom: float) -> CoveredTile:
    rng = setup.deck.rng
    aim = np.average(rng.pick(setup.cards).corners, axis=0, weights=(8, 1, 0, 2))
    tilt = rng.uniform(0.6, 1.05) if rng.chance(0.2) else rng.uniform(0, 0.6)
    view = augmentation.view_homography(rng, aim, rng.uniform(0, math.tau), tilt, rng.uniform(4, 10))
    homography = augmentation.zoom_and_shift(view, zoom, np.full(2, _TILE_PX / 2))
    canvas = compose_scene(setup, homography, (_TILE_PX, _TILE_PX), renderer)
    before = canvas.index_labels()
    if is_legible(before).any() and rng.chance(0.75):
        _draw_cover(canvas, rng.pick(list(before[is_legible(before)])))
    scene = capture(canvas, zoom * setup.deck.layout.index_size, rng.pick((0.1, 0.4, 0.7, 0.9)))
    shown = scene.indices[is_legible(scene.indices)]
    # On a deck with four indices, the other one at the same end still names the card.
    same_end = (before[:, None, LAYER] == shown[:, LAYER]) & (before[:, 2:4] @ shown[:, 2:4].T > 0)
    return CoveredTile(scene, before[is_legible(before) & ~same_end.any(axis=1)])


def _draw_cover(canvas: Canvas, pose: Array) -> None:
    rng = canvas.rng
    if rng.chance(0.3):
        pose = transform_pose(pose, 0, 1, *rng.normal(0, 2, 2))  # A near miss, which hides no card.
    if rng.chance(0.75):
        canvas.draw_finger_on(pose)
    else:
        canvas.draw_blot_on(pose, is_glare=rng.chance(0.4))
