"""Which cards lie together, and whether a face-up card lies where no index was read."""

import math

import cv2
import numpy as np

from card_vision.finding import Faces
from card_vision.indices import Array
from card_vision.judging import JudgedCard, on_one_card

Box = tuple[float, float, float, float]

_USUAL_DIAGONAL = 8.0
"""From an index to the opposite one on a standard card, in units."""
_GAP = 0.2
"""Cards nearer than this share of that diagonal lie together."""


class FaceUpArea:
    """The face-up area of a photo, with the cards read on it. Lengths are in the area's cells."""

    def __init__(self, faces: Faces, cards: list[JudgedCard]) -> None:
        self._cards, self._faces = cards, faces
        self._face_up = (faces.chances > 0.5).astype(np.uint8)
        self._plainly_face_up = faces.chances > 0.9
        self._diagonal = _diagonal(cards) / faces.cell
        elsewhere = np.ones_like(self._face_up)
        for card in cards:
            elsewhere[self._cells(card)] = 0
        self._from_an_index = cv2.distanceTransform(elsewhere, cv2.DIST_L2, 5)

    def groups(self) -> list[tuple[list[JudgedCard], Box]]:
        """Each with its cards in the order they lie, and its box in pixels."""
        area = self._face_up & (self._from_an_index < self._diagonal) | (self._from_an_index < 1.5)
        reach = cv2.distanceTransform(1 - area, cv2.DIST_L2, 5) <= _GAP * self._diagonal / 2
        _, labels = cv2.connectedComponents(reach.astype(np.uint8))
        members: dict[int, list[JudgedCard]] = {}
        for card in self._cards:
            members.setdefault(int(labels[self._cells(card)][0]), []).append(card)
        groups = [(_in_order(cards), self._box(area & (labels == label))) for label, cards in members.items()]
        return sorted(groups, key=lambda group: group[1])

    def has_unread_card(self) -> bool:
        """Whether a third of a card's worth of face lies apart from every index read."""
        _, labels = cv2.connectedComponents(self._face_up)
        bare = ~np.isin(labels, labels[self._from_an_index < 2])
        unread = self._plainly_face_up & (bare | (self._from_an_index > 1.3 * self._diagonal))
        _, _, stats, _ = cv2.connectedComponentsWithStats(unread.astype(np.uint8))
        return bool((stats[1:, cv2.CC_STAT_AREA] > 0.25 * self._diagonal**2).any())

    def _cells(self, card: JudgedCard) -> tuple[Array, Array]:
        return self._faces.cells(np.array([seen.centre for seen in card.sightings]))

    def _box(self, area: Array) -> Box:
        left, top, width, height = (self._faces.cell * length for length in cv2.boundingRect(area))
        return left, top, left + width, top + height


def _diagonal(cards: list[JudgedCard]) -> float:
    spans = [
        max(float(np.hypot(*first.centre - other.centre)) for other in opposite)
        for first, *others in (card.sightings for card in cards)
        if (opposite := [o for o in others if first.pose[2:] @ o.pose[2:] < 0 and on_one_card(first, o)])
    ]
    return float(np.median(spans or [_USUAL_DIAGONAL * card.sightings[0].unit for card in cards]))


def _in_order(cards: list[JudgedCard]) -> list[JudgedCard]:
    """Left to right, or top to bottom for a column, by the index of each that lies among the others'."""
    middle = np.median([seen.centre for card in cards for seen in card.sightings], axis=0)
    places = np.array(
        [
            min((seen.centre for seen in card.sightings), key=lambda at: math.dist(at, middle))
            for card in cards
        ]
    )
    across, down = np.ptp(places, axis=0)
    return [cards[at] for at in np.argsort(places[:, int(down > 1.5 * across)])]
