"""The face-up area of a photo: its patches, the gaps between them, and where no index was read."""

import cv2
import numpy as np

from card_vision.finding import Faces
from card_vision.indices import Array
from card_vision.judging import JudgedCard, on_one_card

Box = tuple[float, float, float, float]

_USUAL_DIAGONAL = 8.0
"""From an index to the opposite one on a standard card, in units."""
_LEAST_BARE, _MOST_BARE = 0.35, 4.0
"""The area of a bare patch that is taken for cards, in square diagonals. A card is two thirds of one."""
_INK, _LEAST_INKED = 0.65, 0.005
"""Ink is darker than this share of the paper, and even an ace has this much of it."""
_SAME_TINT = 0.35
_DEEPEST_SHADE = 0.55
"""A card in shadow is still this bright, beside the cards that were read."""
_RING = (0.2, 0.45)
"""In diagonals from a patch."""
_SAME_PAPER, _MOSTLY = 0.1, 0.4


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

    def bare_places(self, picture: Array) -> list[Array]:
        """The middle, in pixels, of each patch that looks like a card and lies apart from every index."""
        _, labels = cv2.connectedComponents(self._face_up)
        bare = ~np.isin(labels, labels[self._from_an_index < 2])
        unread = (self._faces.chances > 0.9) & (bare | (self._from_an_index > 1.3 * self._diagonal))
        _, patches, stats, middles = cv2.connectedComponentsWithStats(unread.astype(np.uint8))
        areas = stats[:, cv2.CC_STAT_AREA] / self._diagonal**2
        deck = self._colours(picture, (self._face_up > 0) & (self._from_an_index < self._diagonal / 4))
        return [
            (middles[at] + 0.5) * self._faces.cell
            for at in range(1, len(areas))
            if _LEAST_BARE < areas[at] < _MOST_BARE
            and _is_like(patch := self._colours(picture, patches == at), deck)
            and not _runs_on(patch, self._colours(picture, self._around(patches == at)))
        ]

    def _around(self, patch: Array) -> Array:
        """A ring that clears the patch's edge, and the cards that were read."""
        away = cv2.distanceTransform((~patch).astype(np.uint8), cv2.DIST_L2, 5) / self._diagonal
        on_a_read_card = (self._face_up > 0) & (self._from_an_index < self._diagonal)
        return np.asarray((away > _RING[0]) & (away < _RING[1]) & ~on_a_read_card)

    def _colours(self, picture: Array, cells: Array) -> Array:
        """A pixel from the middle of each cell."""
        rows, columns = ((np.array(np.nonzero(cells)) + 0.5) * self._faces.cell).astype(int)
        return np.asarray(picture[rows.clip(0, picture.shape[0] - 1), columns.clip(0, picture.shape[1] - 1)])

    def _patch(self, card: JudgedCard) -> int:
        return int(self._patches[self._cells(card)][0])

    def _cells(self, card: JudgedCard) -> tuple[Array, Array]:
        return self._faces.cells(np.array([seen.centre for seen in card.sightings]))


def _is_like(patch: Array, deck: Array) -> bool:
    """Whether a patch has ink on it, and the deck's paper. Wood, mats and napkins can fool the finder."""
    if not len(deck):
        return True
    paper, decks_paper = (np.percentile(colours, 80, axis=0) + 8 for colours in (patch, deck))
    inked = ((patch + 8.0) / paper).min(axis=1) < _INK
    shade = paper / decks_paper
    same_paper = np.ptp(np.log(shade)) < _SAME_TINT and shade.mean() > _DEEPEST_SHADE
    return bool(same_paper and inked.mean() > _LEAST_INKED)


def _runs_on(patch: Array, around: Array) -> bool:
    """Whether its paper goes on all round it. A card has an edge, and a printed cloth has none."""
    shades = np.log((around + 8.0) / (np.percentile(patch, 60, axis=0) + 8))
    return bool(np.count_nonzero(np.abs(shades).max(axis=1) < _SAME_PAPER) > _MOSTLY * len(around))


def _distances(places: Array, cards: list[JudgedCard]) -> Array:
    centres = np.array([seen.centre for card in cards for seen in card.sightings])
    return np.asarray(np.linalg.norm(places[:, None] - centres, axis=2).min(axis=1))


def _diagonal(cards: list[JudgedCard]) -> float:
    spans = [
        max(float(np.hypot(*first.centre - other.centre)) for other in opposite)
        for first, *others in (card.sightings for card in cards)
        if (opposite := [o for o in others if first.is_opposed_to(o) and on_one_card(first, o)])
    ]
    return float(np.median(spans or [_USUAL_DIAGONAL * card.sightings[0].unit for card in cards]))
