"""Arranges cards in fans, rows and piles. Lengths are in card heights. Later cards cover earlier ones.

A card that has "slipped" lies so far behind the next one that its index is partly hidden. The `slip`
parameters are the probability of that for each card.
"""

import math
from dataclasses import dataclass

import numpy as np

from card_vision.geometry import Array
from tools.training.data_generation.decks import CardLayout
from tools.training.data_generation.rng import Rng

MIN_SLIP_FRACTION = 0.08
"""The least that a slipped card shows, as a fraction of the strip that would uncover its index."""


@dataclass(frozen=True)
class PlacedCard:
    card: str
    corners: Array
    """Clockwise from the top left."""

    def transformed(self, angle: float, offset: Array) -> "PlacedCard":
        """Returns the card rotated about the origin and then translated."""
        return PlacedCard(self.card, self.corners @ rotation_matrix(angle).T + offset)


def rotation_matrix(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _place(card: str, layout: CardLayout, angle: float, pivot: Array, position: Array) -> PlacedCard:
    """Returns the card rotated about `pivot`, a point on the card, which is moved to `position`."""
    corners = np.array([(0, 0), (layout.width, 0), (layout.width, 1), (0, 1)]) - pivot
    return PlacedCard(card, corners).transformed(angle, position)


def _index_right_edge(layout: CardLayout) -> float:
    return layout.index_x + max(layout.ten_width, layout.rank_width * 1.2, layout.suit_width) / 2


def fan(
    cards: list[str],
    layout: CardLayout,
    rng: Rng,
    slip: float = 0.0,
    min_visible: float = MIN_SLIP_FRACTION,
) -> list[PlacedCard]:
    """Returns the cards fanned about a point near the origin. With no `slip`, every index is visible."""
    pivot = np.array([rng.uniform(0.08, 0.4), rng.uniform(0.85, 1.3)])
    lever = pivot[1] - layout.suit_y - layout.suit_height / 2
    min_step = _index_right_edge(layout) / lever
    step = min(min_step * rng.triangular(1, 1.1, 2.4), max(min_step, 2.6 / len(cards)))
    steps = [
        min_step * rng.uniform(min_visible, 1)
        if rng.chance(slip)
        else max(min_step, step * rng.uniform(0.8, 1.25))
        for _ in cards
    ]
    angles = np.cumsum(steps) - steps[0]
    angles -= angles[-1] / 2
    return [
        _place(card, layout, angle, pivot + np.array([0, rng.normal(0, 0.015)]), np.zeros(2))
        for card, angle in zip(cards, angles, strict=True)
    ]


def loose_fan(cards: list[str], layout: CardLayout, rng: Rng) -> list[PlacedCard]:
    """Returns a fan as it is tossed on a table: wide and uneven, with notches between the cards."""
    turns = np.cumsum(rng.uniform(-0.1, rng.uniform(0.1, 0.55), len(cards)))
    shifts = np.cumsum(rng.uniform(0.05, rng.uniform(0.15, 0.5), len(cards)))
    pivot = np.array([rng.uniform(0, 0.3), rng.uniform(0.6, 1.1)])
    return [
        _place(card, layout, turn - turns.mean(), pivot, np.array([shift, rng.normal(0, 0.06)]))
        for card, turn, shift in zip(cards, turns, shifts, strict=True)
    ]


def mirror(cards: list[PlacedCard]) -> list[PlacedCard]:
    """Returns the fan as a left-handed player holds it. The deck must have four indices."""
    return [PlacedCard(placed.card, placed.corners[[1, 0, 3, 2]] * (-1, 1)) for placed in cards]


def row(cards: list[str], layout: CardLayout, rng: Rng, slip: float = 0.0) -> list[PlacedCard]:
    min_step = _index_right_edge(layout) + 0.025
    step = rng.uniform(min_step, 0.4) if rng.chance(0.7) else layout.width + rng.uniform(0, 0.08)
    steps = [min_step * rng.uniform(MIN_SLIP_FRACTION, 0.9) if rng.chance(slip) else step for _ in cards]
    pivot = np.array([layout.index_x, layout.suit_y])
    return [
        _place(card, layout, rng.normal(0, 0.04), pivot, np.array([x, rng.normal(0, 0.025)]))
        for card, x in zip(cards, np.cumsum(steps), strict=True)
    ]


def loose_row(cards: list[str], layout: CardLayout, rng: Rng) -> list[PlacedCard]:
    """Returns a row with gaps between the cards."""
    gap, center = rng.uniform(0.05, 0.3), np.array([layout.width / 2, 0.5])
    places = np.cumsum([layout.width + gap * rng.uniform(0.8, 1.2) for _ in cards])
    return [
        _place(card, layout, rng.normal(0, 0.05), center, np.array([x, rng.normal(0, 0.04)]))
        for card, x in zip(cards, places, strict=True)
    ]


def column(cards: list[str], layout: CardLayout, rng: Rng, slip: float = 0.0) -> list[PlacedCard]:
    min_step = layout.suit_y + layout.suit_height / 2 + 0.02
    steps = [
        min_step * (rng.uniform(MIN_SLIP_FRACTION, 1) if rng.chance(slip) else rng.uniform(1, 1.4))
        for _ in cards
    ]
    pivot = np.array([layout.index_x, 0])
    return [
        _place(card, layout, rng.normal(0, 0.04), pivot, np.array([rng.normal(0, 0.025), y]))
        for card, y in zip(cards, np.cumsum(steps), strict=True)
    ]


def heap(cards: list[str], layout: CardLayout, rng: Rng, spread: float) -> list[PlacedCard]:
    center, twist = np.array([layout.width / 2, 0.5]), rng.pick((0.25, 3.0))
    return [_place(card, layout, rng.normal(0, twist), center, rng.normal(0, spread, 2)) for card in cards]


def pile(cards: list[str], layout: CardLayout, rng: Rng, max_jitter: float = 0.09) -> list[PlacedCard]:
    """Returns a discard pile, from nearly squared up to untidy."""
    center, jitter = np.array([layout.width / 2, 0.5]), rng.log_uniform(0.012, max_jitter)
    return [
        _place(card, layout, rng.normal(0, 1.5 * jitter), center, rng.normal(0, jitter, 2)) for card in cards
    ]


def around_a_table(
    groups: list[list[PlacedCard]], rng: Rng, gaps: tuple[float, float] = (0.5, 0.8)
) -> list[PlacedCard]:
    """Places each group at a random angle, as near the center as leaves a gap in this range around it."""
    on_table: list[PlacedCard] = []
    for group in groups:
        center = np.mean([placed.corners for placed in group], axis=(0, 1))
        angle = rng.normal(0, 0.25) + rng.pick((0, 0, 0.5, 1, 1.5)) * math.pi
        centered = [placed.transformed(0, -center).transformed(angle, np.zeros(2)) for placed in group]
        radius, gap = 0.0, rng.uniform(*gaps)
        while True:
            position = rotation_matrix(rng.uniform(0, math.tau))[0] * (1.3 * radius, radius)
            moved = [placed.transformed(0, position) for placed in centered]
            if not on_table or _distance(moved, on_table) > gap:
                break
            radius += 0.02
        on_table += moved
    return on_table


def _distance(cards: list[PlacedCard], others: list[PlacedCard]) -> float:
    points = np.concatenate([_sample_points(placed) for placed in cards])
    other_points = np.concatenate([_sample_points(placed) for placed in others])
    return float(np.abs(points[:, None] - other_points[None]).min())


def _sample_points(placed: PlacedCard) -> Array:
    """Returns the card's center and points along its edges, as complex numbers."""
    corners = placed.corners @ (1, 1j)
    return np.asarray(np.append(np.linspace(corners, np.roll(corners, 1), 4, endpoint=False), corners.mean()))
