"""The face-up area of a photo: its patches, the gaps between them, and where no index was read."""

import cv2
import numpy as np

from card_vision.finding import Faces
from card_vision.indices import Array
from card_vision.judging import JudgedCard, on_one_card

Box = tuple[float, float, float, float]

_USUAL_DIAGONAL = 8.0
"""From an index to the opposite one on a standard card, in units."""
_LEAST_BARE, _MOST_BARE = 0.25, 4.0
"""The area of a bare patch that is taken for cards, in square diagonals. A card is two thirds of one."""


class FaceUpArea:
    """Private lengths are in the cells of the finder's grid."""

    def __init__(self, faces: Faces, cards: list[JudgedCard]) -> None:
        self.diagonal = _diagonal(cards)
        """From an index to the opposite one, in pixels."""
        self._faces, self._diagonal = faces, self.diagonal / faces.cell
        self._face_up = (faces.chances > 0.5).astype(np.uint8)
        elsewhere = np.ones_like(self._face_up)
        for card in cards:
            elsewhere[self._cells(card)] = 0
        self._from_an_index = cv2.distanceTransform(elsewhere, cv2.DIST_L2, 5)
        area = self._face_up & (self._from_an_index < self._diagonal) | (self._from_an_index < 1.5)
        _, self._patches = cv2.connectedComponents(area)

    def gaps(self, cards: list[JudgedCard]) -> Array:
        """Between the patches on which each two cards lie, in diagonals. It is zero within a patch."""
        patches = [self._patch(card) for card in cards]
        masks = {patch: self._patches == patch for patch in patches}
        gaps = {}
        for patch, mask in masks.items():
            away = cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 5)
            gaps[patch] = {other: max(0.0, away[masks[other]].min() - 0.5) for other in masks}
        return np.array([[gaps[one][other] / self._diagonal for other in patches] for one in patches])

    def box(self, cards: list[JudgedCard], others: list[JudgedCard]) -> Box:
        """Around these cards, in pixels. A patch that they share with `others` goes to the nearer index."""
        rows, columns = np.nonzero(np.isin(self._patches, [self._patch(card) for card in cards]))
        places = (np.column_stack([columns, rows]) + 0.5) * self._faces.cell
        patches = {self._patch(card) for card in cards}
        if sharing := [card for card in others if self._patch(card) in patches]:
            own = _distances(places, cards)
            places = places[own <= np.maximum(_distances(places, sharing), own.min())]
        left, top = places.min(axis=0) - self._faces.cell / 2
        right, bottom = places.max(axis=0) + self._faces.cell / 2
        return left, top, right, bottom

    def bare_places(self) -> list[Array]:
        """The middle, in pixels, of each patch of face that lies apart from every index read."""
        _, labels = cv2.connectedComponents(self._face_up)
        bare = ~np.isin(labels, labels[self._from_an_index < 2])
        unread = (self._faces.chances > 0.9) & (bare | (self._from_an_index > 1.3 * self._diagonal))
        _, _, stats, middles = cv2.connectedComponentsWithStats(unread.astype(np.uint8))
        areas = stats[1:, cv2.CC_STAT_AREA] / self._diagonal**2
        return list((middles[1:][(areas > _LEAST_BARE) & (areas < _MOST_BARE)] + 0.5) * self._faces.cell)

    def _patch(self, card: JudgedCard) -> int:
        return int(self._patches[self._cells(card)][0])

    def _cells(self, card: JudgedCard) -> tuple[Array, Array]:
        return self._faces.cells(np.array([seen.centre for seen in card.sightings]))


def _distances(places: Array, cards: list[JudgedCard]) -> Array:
    centres = np.array([seen.centre for card in cards for seen in card.sightings])
    return np.asarray(np.linalg.norm(places[:, None] - centres, axis=2).min(axis=1))


def _diagonal(cards: list[JudgedCard]) -> float:
    spans = [
        max(float(np.hypot(*first.centre - other.centre)) for other in opposite)
        for first, *others in (card.sightings for card in cards)
        if (opposite := [o for o in others if first.pose[2:] @ o.pose[2:] < 0 and on_one_card(first, o)])
    ]
    return float(np.median(spans or [_USUAL_DIAGONAL * card.sightings[0].unit for card in cards]))
