"""Looks behind each card that was read, for the edge of one that was not."""

import math
from dataclasses import dataclass

import numpy as np

from card_vision.cropping import Cropper
from card_vision.indices import CORNER_WINDOW, NO_CARD, ONE_CARD, PILE, Array, corner_input, jittered, sigmoid
from card_vision.judging import TABLE, JudgedCard
from card_vision.networks import Network
from card_vision.sightings import SECOND_LOOKS, Sighting

_PLAINLY_NONE = 0.15
"""With less chance than this of a card behind it, an index gets no second look."""
_IN_A_HAND, _ON_A_TABLE, _ALONE = 0.55, 0.94, 0.95
"""The chance at which a card is suspected. One that overlaps none of the others seldom hides one."""
_COUNTED = 0.75
_HAND = 6
"""So many cards read are still one hand."""
_NEIGHBOURLY, _OVERLAPPING = 1.0, 0.55
"""The indices of a row lie within so many diagonals of each other, and those of a fan within so many."""
_SAME_PLACE = 0.45


@dataclass(frozen=True, eq=False)
class Hidden:
    """What peeps out behind one card."""

    behind: JudgedCard
    place: Array
    chance: float
    is_pile: bool

    @property
    def is_counted(self) -> bool:
        """One that is only suspected makes a reading unsure, but is not asked for."""
        return self.chance > _COUNTED


def look_behind(cropper: Cropper, cards: list[JudgedCard], diagonal: float, counter: Network) -> list[Hidden]:
    """`diagonal` is how far an index lies from the opposite one."""
    looks = [(card, *corner) for card in cards for corner in _telling_corners(card, cards, diagonal)]
    if not looks:
        return []
    glances = cropper.show(counter, [seen.pose for _, seen, _ in looks], CORNER_WINDOW, corner_input)
    found = []
    for (card, seen, needed), glance, odds in zip(looks, glances, _log_odds(glances), strict=True):
        if sigmoid(odds) < _PLAINLY_NONE:
            continue
        poses = [jittered(seen.pose, *look) for look in SECOND_LOOKS]
        outputs = np.vstack([glance, cropper.show(counter, poses, CORNER_WINDOW, corner_input)])
        chance, mean = float(sigmoid(_log_odds(outputs).mean())), outputs.mean(axis=0)
        place = jittered(seen.pose, 0, 1, *mean[3:])[:2]
        if chance > needed and not _is_read(place, card, cards):
            found.append(Hidden(card, place, chance, bool(mean[PILE] > mean[ONE_CARD])))
    # Two corners of a card may show the same card behind it.
    return list({each.behind: each for each in sorted(found, key=lambda each: each.chance)}.values())


def _log_odds(outputs: Array) -> Array:
    """That anything lies behind each corner."""
    return np.asarray(np.logaddexp(outputs[:, ONE_CARD], outputs[:, PILE]) - outputs[:, NO_CARD])


def _telling_corners(
    card: JudgedCard, cards: list[JudgedCard], diagonal: float
) -> list[tuple[Sighting, float]]:
    """Where to look, and the chance that is needed there.

    In a fan that is only the corner among the other indices: at the far end, read cards peep out too.
    """
    others = [seen for other in cards if other is not card for seen in other.whole]

    def from_a_neighbour(seen: Sighting) -> float:
        alike = (other for other in others if other.pose[2:] @ seen.pose[2:] > 0.5 * seen.unit * other.unit)
        return min((math.dist(seen.centre, other.centre) / diagonal for other in alike), default=math.inf)

    nearest = min(map(from_a_neighbour, card.whole), default=math.inf)
    fanned = float(np.interp(len(cards), (_HAND, TABLE), (_IN_A_HAND, _ON_A_TABLE)))
    return [
        (seen, fanned if nearest < _OVERLAPPING else _ALONE)
        for seen in card.whole
        if nearest > _NEIGHBOURLY or from_a_neighbour(seen) < nearest + seen.unit / diagonal
    ]


def _is_read(place: Array, front: JudgedCard, cards: list[JudgedCard]) -> bool:
    """Whether the half-hidden index that the counter saw is one that names a card all the same."""
    return any(
        math.dist(place, seen.centre) < _SAME_PLACE * seen.unit
        for card in cards
        for seen in card.sightings
        if card is not front and seen.whole < 0.97 and seen.chances[card.number] > 0.5
    )
