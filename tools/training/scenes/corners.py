"""The close-ups that the counter learns from: a card's corner, with or without an unread card behind it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from card_vision.geometry import Array, index_sizes
from card_vision.photo.hidden_cards import CORNER_WINDOW, NO_CARD, ONE_CARD, PILE
from tools.training.scenes import arrangements, camera, surfaces
from tools.training.scenes.arrangements import Placed
from tools.training.scenes.canvas import LAYER, RANK_SHOWN, SUIT_SHOWN, Canvas
from tools.training.scenes.chance import Chance
from tools.training.scenes.decks import Deck, Layout
from tools.training.scenes.faces import Press
from tools.training.scenes.materials import Materials
from tools.training.scenes.staging import Setting, deal, paint, press_for

_VIEWS_OF_A_DECK = 14
_LEGIBLE, _ILLEGIBLE = 0.75, 0.6
_NEAR = 1.9
"""A card is behind an index when its own index is within so many units."""
_LEAST_SHOWN = 0.004
"""The share of the window that a card must fill to be counted."""
_BOX = np.array([(x, y) for x in np.linspace(-0.42, 0.42, 5) for y in np.linspace(-0.42, 0.42, 3)])
_WINDOW = (
    np.mgrid[: CORNER_WINDOW.width, : CORNER_WINDOW.height : 3].reshape(2, -1).T
    - (CORNER_WINDOW.index_x, CORNER_WINDOW.index_y)
) / CORNER_WINDOW.index_size


@dataclass(frozen=True)
class CloseUp:
    jpeg: bytes
    pose: Array
    """Of the index that shows."""
    behind: int
    """NO_CARD, ONE_CARD or PILE."""
    place: Array
    """Of the hidden index, in the picture."""


def draw_corners(count: int, materials: Materials, chance: Chance) -> list[CloseUp]:
    tables = [surfaces.table(materials, chance) for _ in range(1 + count // 40)]
    corners: list[CloseUp] = []
    while len(corners) < count:
        # Printing costs more than the rest, so the same few cards are laid in several ways.
        deck, names = Deck.invent(materials, chance), deal(5, chance)
        if chance.happens(0.45):
            deck = replace(deck, layout=_with_wider_margins(deck.layout, chance))
        unit = chance.scale(*chance.pick([(9, 15), (14, 26), (14, 26)]))
        press = press_for(deck, materials, chance.uniform(0.7, 0.95) * unit / deck.layout.unit)
        for _ in range(_VIEWS_OF_A_DECK):
            cards, held = _arranged([str(name) for name in chance.permutation(names)], deck.layout, chance)
            setting = Setting(materials, deck, chance.pick(tables), cards, held, boxed=chance.happens(0.08))
            if corner := _corner(setting, press, unit):
                corners.append(corner)
    return corners[:count]


def legibility(cards: list[Placed], layout: Layout) -> Array:
    """For each card and each of its indices, how much shows of the rank or the suit, whichever is less."""
    rank = _BOX * (layout.rank_width, layout.rank_height) + (layout.index_x, layout.rank_y)
    suit = _BOX * (layout.suit_width, layout.suit_height) + (layout.index_x, layout.suit_y)
    points = np.array([_at_each_index(placed, np.stack([rank, suit]), layout) for placed in cards])
    free = np.ones(points.shape[:-1], bool)
    for layer, placed in enumerate(cards):
        sides = placed.corners[[1, 3]] - placed.corners[0]
        within = (points[:layer] - placed.corners[0]) @ np.linalg.inv(sides)
        free[:layer] &= ~((within > 0) & (within < 1)).all(axis=-1)
    return np.asarray(free.mean(axis=-1).min(axis=-1))


def _at_each_index(placed: Placed, points: Array, layout: Layout) -> Array:
    """Where points given from the top left corner lie on the table, for each corner that has an index."""
    ends = [(0, 1, 3), (2, 3, 1), (1, 0, 2), (3, 2, 0)][: 4 if layout.four_corners else 2]
    at = placed.corners
    return np.array([at[o] + points / (layout.width, 1) @ (at[[x, y]] - at[o]) for o, x, y in ends])


def _with_wider_margins(layout: Layout, chance: Chance) -> Layout:
    """Or else the counter takes any wide margin for a second card."""
    x, y = (chance.uniform(0, 0.4) * min(layout.unit, 0.11) for _ in range(2))
    return replace(
        layout,
        index_x=layout.index_x + x,
        frame_x=layout.frame_x + x,
        rank_y=layout.rank_y + y,
        suit_y=layout.suit_y + y,
    )


def _arranged(names: list[str], layout: Layout, chance: Chance) -> tuple[list[Placed], bool]:
    if chance.happens(0.1):
        return arrangements.pile(names[: chance.pick((2, 4, 5, 5))], layout, chance), False
    if chance.happens(0.22):
        return arrangements.heap(
            names[: chance.between(1, 5)], layout, chance, chance.uniform(0.2, 0.7)
        ), False
    if chance.happens(0.08):
        return arrangements.loose_row(names[:3], layout, chance), False
    arrange = chance.pick([arrangements.fan] * 7 + [arrangements.row] * 3 + [arrangements.column])
    cards = arrange(names[: chance.between(3, 5)], layout, chance, chance.pick((0.0, 0.25, 0.35)))
    if layout.four_corners and chance.happens(0.2):
        return arrangements.mirrored(cards), False
    return cards, arrange is arrangements.fan and chance.happens(0.4)


def _corner(setting: Setting, press: Press, unit: float) -> CloseUp | None:
    """A view of one legible index, or None where it would teach little or its label would be a toss-up."""
    chance, layout, cards = setting.deck.chance, setting.deck.layout, setting.cards
    shown = legibility(cards, layout)
    stems = np.array([(layout.index_x, layout.rank_y), (layout.index_x, layout.suit_y)])
    places = np.array([_at_each_index(placed, stems, layout) for placed in cards])
    options = [(int(at), int(end)) for at, end in np.argwhere(shown > _LEGIBLE)]
    hiding = [(at, end) for at, end in options if _behind(at, end, places, shown, layout)]
    if not hiding and chance.happens(0.45):
        return None
    layer, end = chance.pick(hiding if hiding and chance.happens(0.75) else options)
    rank, suit = places[layer, end]
    tilt = chance.uniform(0.6, 1.0) if chance.happens(0.15) else chance.uniform(0, 0.6)
    view = camera.view(chance, suit, chance.uniform(0, math.tau), tilt, chance.uniform(4, 10))
    canvas = _painted(setting, view, (rank + suit) / 2, suit - rank, unit, press)

    indices = canvas.indices()
    centre = camera.project(canvas.homography, (rank + suit) / 2)[0]
    index = indices[np.hypot(*(indices[:, :2] - centre).T).argmin()] if len(indices) else None
    if index is None or min(index[RANK_SHOWN], index[SUIT_SHOWN]) < _ILLEGIBLE:
        return None
    window = index[:2] + _WINDOW @ np.array([(index[3], -index[2]), index[2:4]])
    layers = np.cumsum([canvas.shows(placed) for placed in cards])
    if layers[layer] != index[LAYER]:
        return None
    behind = _behind(layer, end, places, shown, layout)
    peeping = [(at, place) for at, place in behind if canvas.shown(window, layers[at]) > _LEAST_SHOWN]
    if any(shown[at].max() > _ILLEGIBLE for at, _ in peeping) or (behind and not peeping):
        return None
    place = camera.project(canvas.homography, peeping[-1][1])[0] if peeping else index[:2]
    jpeg = camera.expose(canvas.picture, float(index_sizes(index)), chance, chance.pick((0.2, 0.5, 0.7, 0.9)))
    return CloseUp(jpeg, index[:4], (NO_CARD, ONE_CARD, PILE)[min(2, len(peeping))], place)


def _painted(setting: Setting, view: Array, centre: Array, down: Array, unit: float, press: Press) -> Canvas:
    """Just the part of the picture that the counter's window can take in, and a margin."""
    zoom = unit / setting.deck.layout.unit
    start, end = camera.project(view, np.array([centre, centre + down])) * zoom
    x, y = end - start
    window = start + _WINDOW[:: len(_WINDOW) // 97] * 1.25 @ np.array([(y, -x), (x, y)])
    size = np.ptp(window, axis=0).astype(int) + 8
    return paint(setting, camera.framed(view, zoom, 4 - window.min(axis=0)), (size[0], size[1]), press)


def _behind(layer: int, end: int, places: Array, shown: Array, layout: Layout) -> list[tuple[int, Array]]:
    """The unreadable cards whose index lies near this one, with no readable index between them."""
    centres, downs = places.mean(axis=2), (places[:, :, 1] - places[:, :, 0]) / layout.unit
    near = np.linalg.norm(centres - centres[layer, end], axis=-1) < _NEAR * layout.unit
    near &= downs @ downs[layer, end] > 0.8
    found = []
    for at in reversed(range(layer)):
        if (shown[at][near[at]] > _LEGIBLE).any():
            break
        if near[at].any() and shown[at].max() <= _LEGIBLE:
            found.append((at, centres[at, near[at].argmax()]))
    return found
