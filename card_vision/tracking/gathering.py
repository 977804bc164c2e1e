"""From the indices that are followed to the cards that they are on."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from card_vision.indices import Array
from card_vision.tracking.corners import Corner
from card_vision.tracking.shapes import CardShape, are_opposite

BELIEVED = 0.45
_SAME_NAME, _RIVAL_NAME = 0.4, 0.01
_LOOSELY, _CLOSELY = 0.5, 0.22
"""How far apart two indices may put their card's middle, in its diagonals, under each of those agreements."""


class GatheredCard:
    def __init__(self, corners: list[Corner], shape: CardShape) -> None:
        self.corners = corners
        self.showing = [corner for corner in corners if corner.hidden_at is None]
        self.size = float(np.mean([shape.size(corner.pose) for corner in corners]))
        pairs = [(a, b) for a, b in combinations(corners, 2) if _across_a_card(a, b, shape)]
        self.whole = any((a.hidden_at is None) == (b.hidden_at is None) for a, b in pairs)
        first = next((corner for corner in corners if not corner.mirrored), corners[0])
        self.middle: Array = (
            (pairs[0][0].centre + pairs[0][1].centre) / 2
            if pairs
            else shape.middle(first.pose, first.mirrored)
        )

    @property
    def chances(self) -> Array:
        """Two corners share a deck's lettering and so its pitfalls: they count as less than two witnesses."""
        weights = np.array([0.3 + 0.7 * corner.whole for corner in self.corners])
        logs = weights @ np.log([corner.chances + 1e-5 for corner in self.corners])
        joint = np.exp(logs / math.sqrt(max(weights.sum(), 1.0)))
        return np.asarray(joint / joint.sum())

    @property
    def own_corners(self) -> list[Corner]:
        """Without any that only might be this card's, and may be what shows of one beneath it."""
        name = self.chances.argmax()
        return [corner for corner in self.corners if corner.chances.argmax() == name] or self.corners[:1]

    @property
    def first_corner(self) -> Corner:
        """The one that has shown the longest."""
        return min(self.own_corners, key=lambda corner: (corner.hidden_at is not None, corner.since))

    @property
    def is_cut_off(self) -> bool:
        return any(corner.runs_off for corner in self.corners)

    @property
    def belief(self) -> float:
        return 1 - math.prod(1 - corner.belief * (0.6 + 0.4 * corner.whole) for corner in self.corners)


def gather(corners: Sequence[Corner], shape: CardShape) -> list[GatheredCard]:
    cards: list[list[Corner]] = []
    for corner in sorted(corners, key=lambda each: -each.belief * each.whole * each.chances.max()):
        homes = [card for card in cards if _on_one_card(card[0], corner, shape)]
        if homes:
            max(homes, key=lambda card: card[0].chances @ corner.chances).append(corner)
        elif corner.belief > BELIEVED:
            cards.append([corner])
    return [GatheredCard(card, shape) for card in cards]


def _on_one_card(one: Corner, other: Corner, shape: CardShape) -> bool:
    agreement = one.chances @ other.chances
    if agreement < _RIVAL_NAME:
        return False
    upside_down = one.pose[2:] @ other.pose[2:] < 0
    if agreement < _SAME_NAME and not upside_down:
        return False  # Neighbours in a set are much alike.
    sides = [(a, b) for a in (False, True) for b in (False, True)]
    apart = min(
        shape.apart(shape.middle(one.pose, a), shape.middle(other.pose, b))
        for a, b in (sides if agreement > _SAME_NAME else [(one.mirrored, other.mirrored)])
    )
    return bool(apart < (_LOOSELY if agreement > _SAME_NAME else _CLOSELY) * shape.size(one.pose))


def _across_a_card(one: Corner, other: Corner, shape: CardShape) -> bool:
    return are_opposite(one.pose, other.pose) or bool(
        one.pose[2:] @ other.pose[2:] < 0
        and shape.apart(one.centre, other.centre) > 0.93 * shape.span(one.pose)
    )
