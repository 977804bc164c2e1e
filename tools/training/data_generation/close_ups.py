"""Generates the counter's training data: close-ups of a card's corner, some with a hidden card behind."""

import math
from dataclasses import dataclass, replace

import numpy as np

from card_vision.geometry import Array, index_sizes
from card_vision.photo.hidden_cards import CORNER_WINDOW, NO_CARD, ONE_CARD, PILE
from tools.training.data_generation import arrangements, augmentation, surfaces
from tools.training.data_generation.arrangements import PlacedCard
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import LAYER, RANK_VISIBLE, SUIT_VISIBLE, Canvas
from tools.training.data_generation.card_renderer import CardRenderer
from tools.training.data_generation.decks import CardLayout, Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import (
    SceneSetup,
    compose_scene,
    create_card_renderer,
    deal_cards,
    rearrange,
)

_VIEWS_PER_DECK = 14
_LEGIBLE, _ILLEGIBLE = 0.75, 0.6
_MAX_BEHIND_DISTANCE = 1.9
"""A card is behind an index if its own index is within this many index sizes."""
_MIN_COVERAGE = 0.004
"""The fraction of the counter's window that a card must fill to be counted."""
_GLYPH_GRID = np.array([(x, y) for x in np.linspace(-0.42, 0.42, 5) for y in np.linspace(-0.42, 0.42, 3)])
_WINDOW_GRID = (
    np.mgrid[: CORNER_WINDOW.width, : CORNER_WINDOW.height : 3].reshape(2, -1).T
    - (CORNER_WINDOW.index_x, CORNER_WINDOW.index_y)
) / CORNER_WINDOW.index_size


@dataclass(frozen=True)
class CloseUp:
    jpeg: bytes
    pose: Array
    """The pose of the visible index."""
    behind: int
    """NO_CARD, ONE_CARD or PILE."""
    hidden_position: Array
    """The hidden index's position in the image."""


def generate_close_ups(count: int, assets: Assets, rng: Rng) -> list[CloseUp]:
    backgrounds = [surfaces.random_surface(assets, rng) for _ in range(1 + count // 40)]
    close_ups: list[CloseUp] = []
    while len(close_ups) < count:
        deck, names = Deck.generate(assets, rng), deal_cards(5, rng)
        if rng.chance(0.45):
            deck = replace(deck, layout=_widen_margins(deck.layout, rng))
        index_size = rng.log_uniform(*rng.pick([(9, 15), (14, 26), (14, 26)]))
        zoom = rng.uniform(0.7, 0.95) * index_size / deck.layout.index_size
        renderer = create_card_renderer(deck, assets, zoom)
        for setup in rearrange(assets, deck, names, backgrounds, arrange_for_close_up, _VIEWS_PER_DECK):
            if close_up := _render_close_up(
                replace(setup, has_card_boxes=rng.chance(0.08)), renderer, index_size
            ):
                close_ups.append(close_up)
    return close_ups[:count]


def index_visibility(cards: list[PlacedCard], layout: CardLayout) -> Array:
    """Returns, for each index of each card, the visible fraction of its rank or suit, whichever is less."""
    rank = _GLYPH_GRID * (layout.rank_width, layout.rank_height) + (layout.index_x, layout.rank_y)
    suit = _GLYPH_GRID * (layout.suit_width, layout.suit_height) + (layout.index_x, layout.suit_y)
    points = np.array([_at_each_index(placed, np.stack([rank, suit]), layout) for placed in cards])
    uncovered = np.ones(points.shape[:-1], bool)
    for layer, placed in enumerate(cards):
        sides = placed.corners[[1, 3]] - placed.corners[0]
        within = (points[:layer] - placed.corners[0]) @ np.linalg.inv(sides)
        uncovered[:layer] &= ~((within > 0) & (within < 1)).all(axis=-1)
    return np.asarray(uncovered.mean(axis=-1).min(axis=-1))


def _at_each_index(placed: PlacedCard, points: Array, layout: CardLayout) -> Array:
    """Maps points measured from the card's top left corner to the table, once for each index."""
    corner_orders = [(0, 1, 3), (2, 3, 1), (1, 0, 2), (3, 2, 0)][: 4 if layout.four_corners else 2]
    corners = placed.corners
    scaled = points / (layout.width, 1)
    return np.array([corners[o] + scaled @ (corners[[x, y]] - corners[o]) for o, x, y in corner_orders])


def _widen_margins(layout: CardLayout, rng: Rng) -> CardLayout:
    """Moves the indices inward, so that the counter learns that a wide margin is not a second card."""
    x, y = (rng.uniform(0, 0.4) * min(layout.index_size, 0.11) for _ in range(2))
    return replace(
        layout,
        index_x=layout.index_x + x,
        frame_x=layout.frame_x + x,
        rank_y=layout.rank_y + y,
        suit_y=layout.suit_y + y,
    )


def arrange_for_close_up(names: list[str], layout: CardLayout, rng: Rng) -> tuple[list[PlacedCard], bool]:
    if rng.chance(0.1):
        return arrangements.pile(names[: rng.pick((2, 4, 5, 5))], layout, rng), False
    if rng.chance(0.22):
        heaped = names[: rng.randint(1, 5)]
        return arrangements.heap(heaped, layout, rng, rng.uniform(0.2, 0.7)), False
    if rng.chance(0.08):
        return arrangements.loose_row(names[:3], layout, rng), False
    arrange = rng.pick([arrangements.fan] * 7 + [arrangements.row] * 3 + [arrangements.column])
    cards = arrange(names[: rng.randint(3, 5)], layout, rng, rng.pick((0.0, 0.25, 0.35)))
    if layout.four_corners and rng.chance(0.2):
        return arrangements.mirror(cards), False
    return cards, arrange is arrangements.fan and rng.chance(0.4)


def _render_close_up(setup: SceneSetup, renderer: CardRenderer, index_size: float) -> CloseUp | None:
    """Returns a close-up of one legible index, or None if it is too easy or its label is ambiguous."""
    rng, layout, cards = setup.deck.rng, setup.deck.layout, setup.cards
    visibility = index_visibility(cards, layout)
    glyph_centers = np.array([(layout.index_x, layout.rank_y), (layout.index_x, layout.suit_y)])
    positions = np.array([_at_each_index(placed, glyph_centers, layout) for placed in cards])
    options = [(int(i), int(corner)) for i, corner in np.argwhere(visibility > _LEGIBLE)]
    hiding = [option for option in options if _find_cards_behind(*option, positions, visibility, layout)]
    if not hiding and rng.chance(0.45):
        return None
    layer, corner = rng.pick(hiding if hiding and rng.chance(0.75) else options)
    rank, suit = positions[layer, corner]
    tilt = rng.uniform(0.6, 1.0) if rng.chance(0.15) else rng.uniform(0, 0.6)
    view = augmentation.view_homography(rng, suit, rng.uniform(0, math.tau), tilt, rng.uniform(4, 10))
    canvas = _compose_window(setup, view, (rank + suit) / 2, suit - rank, index_size, renderer)

    indices = canvas.index_labels()
    center = augmentation.project(canvas.homography, (rank + suit) / 2)[0]
    index = indices[np.hypot(*(indices[:, :2] - center).T).argmin()] if len(indices) else None
    if index is None or min(index[RANK_VISIBLE], index[SUIT_VISIBLE]) < _ILLEGIBLE:
        return None
    window = index[:2] + _WINDOW_GRID @ np.array([(index[3], -index[2]), index[2:4]])
    layers = np.cumsum([canvas.is_in_frame(placed) for placed in cards])
    if layers[layer] != index[LAYER]:
        return None
    behind = _find_cards_behind(layer, corner, positions, visibility, layout)
    showing = [(i, xy) for i, xy in behind if canvas.visible_fraction(window, layers[i]) > _MIN_COVERAGE]
    if any(visibility[i].max() > _ILLEGIBLE for i, _ in showing) or (behind and not showing):
        return None
    hidden_position = augmentation.project(canvas.homography, showing[-1][1])[0] if showing else index[:2]
    harshness = rng.pick((0.2, 0.5, 0.7, 0.9))
    jpeg = augmentation.simulate_camera(canvas.image, float(index_sizes(index)), rng, harshness)
    return CloseUp(jpeg, index[:4], (NO_CARD, ONE_CARD, PILE)[min(2, len(showing))], hidden_position)


def _compose_window(
    setup: SceneSetup, view: Array, center: Array, down: Array, index_size: float, renderer: CardRenderer
) -> Canvas:
    """Draws only the area that the counter's window covers, plus a margin."""
    zoom = index_size / setup.deck.layout.index_size
    start, end = augmentation.project(view, np.array([center, center + down])) * zoom
    x, y = end - start
    window = start + _WINDOW_GRID[:: len(_WINDOW_GRID) // 97] * 1.25 @ np.array([(y, -x), (x, y)])
    size = np.ptp(window, axis=0).astype(int) + 8
    homography = augmentation.zoom_and_shift(view, zoom, 4 - window.min(axis=0))
    return compose_scene(setup, homography, (size[0], size[1]), renderer)


def _find_cards_behind(
    layer: int, corner: int, positions: Array, visibility: Array, layout: CardLayout
) -> list[tuple[int, Array]]:
    """Returns the illegible cards whose index is near this one, with no legible index in between."""
    centers, downs = positions.mean(axis=2), (positions[:, :, 1] - positions[:, :, 0]) / layout.index_size
    distances = np.linalg.norm(centers - centers[layer, corner], axis=-1)
    near = (distances < _MAX_BEHIND_DISTANCE * layout.index_size) & (downs @ downs[layer, corner] > 0.8)
    found = []
    for i in reversed(range(layer)):
        if (visibility[i][near[i]] > _LEGIBLE).any():
            break
        if near[i].any() and visibility[i].max() <= _LEGIBLE:
            found.append((i, centers[i, near[i].argmax()]))
    return found
