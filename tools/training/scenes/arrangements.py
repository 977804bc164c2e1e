"""Where cards lie. Lengths are in card heights, and later cards cover earlier ones."""

import math
from dataclasses import dataclass

import numpy as np

from card_vision.geometry import Array
from tools.training.scenes.chance import Chance
from tools.training.scenes.decks import Layout

SLIVER = 0.08
"""The least that a slipped card shows, as a share of what would show its index."""


@dataclass(frozen=True)
class Placed:
    card: str
    corners: Array
    """Clockwise from the top left."""

    def moved(self, angle: float, to: Array) -> "Placed":
        return Placed(self.card, self.corners @ turning(angle).T + to)


def turning(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _place(card: str, layout: Layout, angle: float, pivot: Array, at: Array) -> Placed:
    """The card turned about one of its own points, which lands at `at`."""
    corners = np.array([(0, 0), (layout.width, 0), (layout.width, 1), (0, 1)]) - pivot
    return Placed(card, corners).moved(angle, at)


def _index_reach(layout: Layout) -> float:
    return layout.index_x + max(layout.ten_width, layout.rank_width * 1.2, layout.suit_width) / 2


def fan(
    cards: list[str], layout: Layout, chance: Chance, slip: float = 0.0, showing: float = SLIVER
) -> list[Placed]:
    """Turned about a point near the origin. With no `slip`, every index just shows or better."""
    pivot = np.array([chance.uniform(0.08, 0.4), chance.uniform(0.85, 1.3)])
    lever = pivot[1] - layout.suit_y - layout.suit_height / 2
    least = _index_reach(layout) / lever
    step = min(least * chance.triangular(1, 1.1, 2.4), max(least, 2.6 / len(cards)))
    steps = [
        least * chance.uniform(showing, 1)
        if chance.happens(slip)
        else max(least, step * chance.uniform(0.8, 1.25))
        for _ in cards
    ]
    angles = np.cumsum(steps) - steps[0]
    angles -= angles[-1] / 2
    return [
        _place(card, layout, angle, pivot + np.array([0, chance.normal(0, 0.015)]), np.zeros(2))
        for card, angle in zip(cards, angles, strict=True)
    ]


def mirrored(cards: list[Placed]) -> list[Placed]:
    """As a left-handed player holds them, which only a deck with four indices allows."""
    return [Placed(placed.card, placed.corners[[1, 0, 3, 2]] * (-1, 1)) for placed in cards]


def row(cards: list[str], layout: Layout, chance: Chance, slip: float = 0.0) -> list[Placed]:
    least = _index_reach(layout) + 0.025
    step = chance.uniform(least, 0.4) if chance.happens(0.7) else layout.width + chance.uniform(0, 0.08)
    steps = [least * chance.uniform(SLIVER, 0.9) if chance.happens(slip) else step for _ in cards]
    pivot = np.array([layout.index_x, layout.suit_y])
    return [
        _place(card, layout, chance.normal(0, 0.04), pivot, np.array([x, chance.normal(0, 0.025)]))
        for card, x in zip(cards, np.cumsum(steps), strict=True)
    ]


def loose_row(cards: list[str], layout: Layout, chance: Chance) -> list[Placed]:
    """Laid one by one, with the table showing between them."""
    gap, middle = chance.uniform(0.05, 0.3), np.array([layout.width / 2, 0.5])
    places = np.cumsum([layout.width + gap * chance.uniform(0.8, 1.2) for _ in cards])
    return [
        _place(card, layout, chance.normal(0, 0.05), middle, np.array([x, chance.normal(0, 0.04)]))
        for card, x in zip(cards, places, strict=True)
    ]


def column(cards: list[str], layout: Layout, chance: Chance, slip: float = 0.0) -> list[Placed]:
    least = layout.suit_y + layout.suit_height / 2 + 0.02
    steps = [least * chance.uniform(*((SLIVER, 1) if chance.happens(slip) else (1, 1.4))) for _ in cards]
    pivot = np.array([layout.index_x, 0])
    return [
        _place(card, layout, chance.normal(0, 0.04), pivot, np.array([chance.normal(0, 0.025), y]))
        for card, y in zip(cards, np.cumsum(steps), strict=True)
    ]


def heap(cards: list[str], layout: Layout, chance: Chance, spread: float) -> list[Placed]:
    middle, twist = np.array([layout.width / 2, 0.5]), chance.pick((0.25, 3.0))
    return [
        _place(card, layout, chance.normal(0, twist), middle, chance.normal(0, spread, 2)) for card in cards
    ]


def pile(cards: list[str], layout: Layout, chance: Chance, most_mess: float = 0.09) -> list[Placed]:
    """Discards, from nearly squared up to untidy."""
    middle, mess = np.array([layout.width / 2, 0.5]), chance.scale(0.012, most_mess)
    return [
        _place(card, layout, chance.normal(0, 1.5 * mess), middle, chance.normal(0, mess, 2))
        for card in cards
    ]


def around_a_table(groups: list[list[Placed]], chance: Chance) -> list[Placed]:
    """Each group at its own angle, as near the middle as leaves half a card's height around it."""
    laid: list[Placed] = []
    for group in groups:
        middle = np.mean([placed.corners for placed in group], axis=(0, 1))
        angle = chance.normal(0, 0.25) + chance.pick((0, 0, 0.5, 1, 1.5)) * math.pi
        centred = [placed.moved(0, -middle).moved(angle, np.zeros(2)) for placed in group]
        reach, gap = 0.0, chance.uniform(0.5, 0.8)
        while True:
            at = turning(chance.uniform(0, math.tau))[0] * (1.3 * reach, reach)
            moved = [placed.moved(0, at) for placed in centred]
            if not laid or _distance(moved, laid) > gap:
                break
            reach += 0.02
        laid += moved
    return laid


def _distance(some: list[Placed], others: list[Placed]) -> float:
    mine, theirs = (np.concatenate([_dots(placed) for placed in cards]) for cards in (some, others))
    return float(np.abs(mine[:, None] - theirs[None]).min())


def _dots(placed: Placed) -> Array:
    corners = placed.corners @ (1, 1j)
    return np.asarray(np.append(np.linspace(corners, np.roll(corners, 1), 4, endpoint=False), corners.mean()))
