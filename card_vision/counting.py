"""Looks behind each card that was read, for the edge of one that was not."""

import math
from dataclasses import dataclass

import numpy as np

from card_vision.cropping import Cropper
from card_vision.indices import CORNER_WINDOW, NO_CARD, PILE, Array, jittered, softmax
from card_vision.judging import JudgedCard
from card_vision.networks import Network
from card_vision.sightings import SECOND_LOOKS, Sighting

_PLAINLY_NONE, _COUNTED = 0.15, 0.8
"""The chance of a card behind an index at which it gets no second look, and at which the card counts."""
_NEIGHBOURLY = 7.0
"""The indices of a fan or a row lie within so many units of each other."""
_SAME_PLACE = 0.45


@dataclass(frozen=True, eq=False)
class Hidden:
    """What peeps out behind one card."""

    behind: JudgedCard
    place: Array
    chance: float
    is_pile: bool


def look_behind(cropper: Cropper, cards: list[JudgedCard], counter: Network) -> list[Hidden]:
    looks = [(card, seen) for card in cards for seen in _telling_corners(card, cards)]
    if not looks:
        return []
    glances = cropper.show(counter, [seen.pose for _, seen in looks], CORNER_WINDOW)
    found = []
    for (card, seen), glance in zip(looks, glances, strict=True):
        if 1 - softmax(glance[None, :3])[0, NO_CARD] < _PLAINLY_NONE:
            continue
        more = cropper.show(counter, [jittered(seen.pose, *look) for look in SECOND_LOOKS], CORNER_WINDOW)
        outputs = np.vstack([glance, more])
        chances = softmax(outputs[:, :3]).mean(axis=0)
        chance, place = (
            float(1 - chances[NO_CARD]),
            jittered(seen.pose, 0, 1, *outputs[:, 3:].mean(axis=0))[:2],
        )
        if chance > _COUNTED and not _is_read(place, card, cards):
            found.append(Hidden(card, place, chance, bool(chances[PILE] > chance / 2)))
    # Two corners of a card may show the same card behind it.
    return list({each.behind: each for each in sorted(found, key=lambda each: each.chance)}.values())


def _telling_corners(card: JudgedCard, cards: list[JudgedCard]) -> list[Sighting]:
    """In a fan, only the corner among the other indices: at the far end, read cards peep out too."""
    whole = [seen for seen in card.sightings if seen.is_whole]
    others = [seen for other in cards if other is not card for seen in other.sightings if seen.is_whole]

    def from_a_neighbour(seen: Sighting) -> float:
        alike = (other for other in others if other.pose[2:] @ seen.pose[2:] > 0.5 * seen.unit * other.unit)
        return min((math.dist(seen.centre, other.centre) / seen.unit for other in alike), default=math.inf)

    nearest = min(map(from_a_neighbour, whole), default=math.inf)
    return [seen for seen in whole if nearest > _NEIGHBOURLY or from_a_neighbour(seen) < nearest + 1]


def _is_read(place: Array, front: JudgedCard, cards: list[JudgedCard]) -> bool:
    """Whether the half-hidden index that the counter saw is one that names a card all the same."""
    others = (seen for card in cards if card is not front for seen in card.sightings if seen.whole < 0.97)
    return any(math.dist(place, seen.centre) < _SAME_PLACE * seen.unit for seen in others)
