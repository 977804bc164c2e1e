"""Splits the face-up area of a photo into connected patches, and finds those that have no readable index."""

import cv2
import numpy as np

from card_vision.detector import FaceUpMask
from card_vision.geometry import Array
from card_vision.photo.merge_detections import DetectedCard, fit_one_card

_DEFAULT_DIAGONAL = 8.0  # Of a standard card, in index sizes.
_MIN_UNREAD_AREA, _MAX_UNREAD_AREA = 0.35, 4.0  # In square diagonals. One card is about two thirds.
_MAX_INK_BRIGHTNESS = 0.65  # Relative to the paper.
_MIN_INK_FRACTION = 0.005  # Even an ace has this much ink.
_MAX_TINT_DIFFERENCE = 0.35
_MIN_SHADOW_BRIGHTNESS = 0.55  # Of a card in shadow, relative to the cards that were read.
_RING_RADII = (0.2, 0.45)  # In diagonals from a patch.
_MAX_PAPER_DIFFERENCE, _MAX_RING_PAPER_FRACTION = 0.1, 0.4


class FaceUpArea:
    """A diagonal is the distance between a card's opposite indices. Private lengths are in face map cells."""

    def __init__(self, face_map: FaceUpMask, cards: list[DetectedCard]) -> None:
        self.diagonal_px = _measure_diagonal(cards)
        self._face_map, self._diagonal = face_map, self.diagonal_px / face_map.cell_px
        self._face_up = (face_map.probabilities > 0.5).astype(np.uint8)
        has_index = np.zeros_like(self._face_up, bool)
        for card in cards:
            has_index[self._cells(card)] = True
        self._index_distance = _distance_from(has_index)
        self._on_read_card = (self._face_up > 0) & (self._index_distance < self._diagonal)
        area = self._on_read_card | (self._index_distance < 1.5)
        _, self._patches = cv2.connectedComponents(area.astype(np.uint8))

    def measure_gaps(self, cards: list[DetectedCard]) -> Array:
        """Returns the distance between each two cards' patches, in diagonals. It is zero within a patch."""
        patches = [self._patch(card) for card in cards]
        masks = {patch: self._patches == patch for patch in patches}
        gaps = {}
        for patch, mask in masks.items():
            distances = _distance_from(mask)
            gaps[patch] = {other: max(0.0, distances[masks[other]].min() - 0.5) for other in masks}
        return np.array([[gaps[a][b] / self._diagonal for b in patches] for a in patches])

    def bounding_box(self, cards: list[DetectedCard], others: list[DetectedCard]) -> tuple[float, ...]:
        """Returns left, top, right, bottom in pixels. Splits a patch shared with `others` by distance."""
        patches, cell_px = [self._patch(card) for card in cards], self._face_map.cell_px
        rows, columns = np.nonzero(np.isin(self._patches, patches))
        points = (np.column_stack([columns, rows]) + 0.5) * cell_px
        if sharing := [card for card in others if self._patch(card) in patches]:
            own = _distance_to_indices(points, cards)
            points = points[own <= np.maximum(_distance_to_indices(points, sharing), own.min())]
        return (*(points.min(axis=0) - cell_px / 2), *(points.max(axis=0) + cell_px / 2))

    def find_unread_patches(self, image: Array) -> list[Array]:
        """Returns the center, in pixels, of each patch that looks like a card but is far from every index."""
        _, labels = cv2.connectedComponents(self._face_up)
        no_index = ~np.isin(labels, labels[self._index_distance < 2])
        is_far = self._index_distance > 1.3 * self._diagonal
        unread = (self._face_map.probabilities > 0.9) & (no_index | is_far)
        _, patches, stats, centers = cv2.connectedComponentsWithStats(unread.astype(np.uint8))
        areas = stats[:, cv2.CC_STAT_AREA] / self._diagonal**2
        deck = self._sample_colors(image, (self._face_up > 0) & (self._index_distance < self._diagonal / 4))
        return [
            (centers[i] + 0.5) * self._face_map.cell_px
            for i in range(1, len(areas))
            if _MIN_UNREAD_AREA < areas[i] < _MAX_UNREAD_AREA
            and _matches_deck(patch := self._sample_colors(image, patches == i), deck)
            and _has_edge(patch, self._sample_colors(image, self._ring_around(patches == i)))
        ]

    def _ring_around(self, patch: Array) -> Array:
        """Returns a ring of cells outside the patch's edge, excluding the cards that were read."""
        distances = _distance_from(patch) / self._diagonal
        return np.asarray((distances > _RING_RADII[0]) & (distances < _RING_RADII[1]) & ~self._on_read_card)

    def _sample_colors(self, image: Array, cells: Array) -> Array:
        """Returns the pixel at the center of each cell."""
        rows, columns = ((np.array(np.nonzero(cells)) + 0.5) * self._face_map.cell_px).astype(int)
        return np.asarray(image[rows.clip(0, image.shape[0] - 1), columns.clip(0, image.shape[1] - 1)])

    def _patch(self, card: DetectedCard) -> int:
        return int(self._patches[self._cells(card)][0])

    def _cells(self, card: DetectedCard) -> tuple[Array, Array]:
        return self._face_map.cells_at(np.array([d.center for d in card.detections]))


def _matches_deck(patch: Array, deck: Array) -> bool:
    """Whether a patch has ink and the deck's paper color. Wood, mats and napkins can fool the detector."""
    if not len(deck):
        return True
    paper, deck_paper = (np.percentile(colors, 80, axis=0) + 8 for colors in (patch, deck))
    is_ink = ((patch + 8.0) / paper).min(axis=1) < _MAX_INK_BRIGHTNESS
    ratio = paper / deck_paper
    same_paper = np.ptp(np.log(ratio)) < _MAX_TINT_DIFFERENCE and ratio.mean() > _MIN_SHADOW_BRIGHTNESS
    return bool(same_paper and is_ink.mean() > _MIN_INK_FRACTION)


def _has_edge(patch: Array, ring: Array) -> bool:
    """Whether the patch's paper color ends around it. A card has an edge, and a printed cloth does not."""
    differences = np.abs(np.log((ring + 8.0) / (np.percentile(patch, 60, axis=0) + 8))).max(axis=1)
    return bool(np.count_nonzero(differences < _MAX_PAPER_DIFFERENCE) <= _MAX_RING_PAPER_FRACTION * len(ring))


def _distance_from(mask: Array) -> Array:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 5)


def _distance_to_indices(points: Array, cards: list[DetectedCard]) -> Array:
    centers = np.array([d.center for card in cards for d in card.detections])
    return np.asarray(np.linalg.norm(points[:, None] - centers, axis=2).min(axis=1))


def _measure_diagonal(cards: list[DetectedCard]) -> float:
    diagonals = [
        max(float(np.hypot(*first.center - d.center)) for d in opposite)
        for first, *others in (card.detections for card in cards)
        if (opposite := [d for d in others if first.is_inverted_from(d) and fit_one_card(first, d)])
    ]
    return float(np.median(diagonals or [_DEFAULT_DIAGONAL * c.detections[0].index_size for c in cards]))
