"""Splits the face-up area of a photo into connected patches, and finds those that have no readable index."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.detector import FaceUpMask
from card_vision.geometry import Array
from card_vision.photo.config import CARD_SHAPE, FACE_UP, FAR_CARDS
from card_vision.photo.merge_detections import DetectedCard, fit_one_card


@dataclass(frozen=True, eq=False)
class Patch:
    """The shape of a face-up patch, in the photo's pixels."""

    center: Array
    spreads: Array  # The standard deviations along its axes, the shorter first.
    axes: Array  # Their directions, as columns.


class FaceUpArea:
    """A diagonal is the distance between a card's opposite indices. Private lengths are in face map cells."""

    def __init__(self, face_map: FaceUpMask, cards: list[DetectedCard]) -> None:
        self.diagonal_px = _measure_diagonal(cards)
        self._face_map, self._diagonal = face_map, self.diagonal_px / face_map.cell_px
        self._face_up = (face_map.probabilities > 0.5).astype(np.uint8)
        has_index = np.zeros_like(self._face_up, bool)
        cells = {card: face_map.cells_at(np.array([d.center for d in card.detections])) for card in cards}
        for rows, columns in cells.values():
            has_index[rows, columns] = True
        self._index_distance = _distance_from(has_index)
        self._on_read_card = (self._face_up > 0) & (self._index_distance < self._diagonal)
        area = self._on_read_card | (self._index_distance < 1.5)
        _, self._patches = cv2.connectedComponents(area.astype(np.uint8))
        self._patch_of = {card: int(self._patches[cells[card]][0]) for card in cards}

    def is_on_read_card(self, point: Array) -> bool:
        return bool(self._patches[self._face_map.cells_at(point)])

    def lies_alone(self, card: DetectedCard) -> bool:
        return list(self._patch_of.values()).count(self._patch_of[card]) == 1

    def measure_gaps(self) -> Array:
        """Returns the distance between each two cards' patches, in diagonals. It is zero within a patch."""
        patches = list(self._patch_of.values())
        masks = {patch: self._patches == patch for patch in patches}
        gaps = {}
        for patch, mask in masks.items():
            distances = _distance_from(mask)
            gaps[patch] = {other: max(0.0, distances[masks[other]].min() - 0.5) for other in masks}
        return np.array([[gaps[a][b] / self._diagonal for b in patches] for a in patches])

    def bounding_box(self, cards: list[DetectedCard]) -> tuple[float, ...]:
        """Returns left, top, right, bottom in pixels. Splits a patch shared with other cards by distance."""
        patches, cell_px = [self._patch_of[card] for card in cards], self._face_map.cell_px
        rows, columns = np.nonzero(np.isin(self._patches, patches))
        points = (np.column_stack([columns, rows]) + 0.5) * cell_px
        if sharing := [
            card for card in self._patch_of if card not in cards and self._patch_of[card] in patches
        ]:
            own = _distance_to_indices(points, cards)
            points = points[own <= np.maximum(_distance_to_indices(points, sharing), own.min())]
        return (*(points.min(axis=0) - cell_px / 2), *(points.max(axis=0) + cell_px / 2))

    def find_patches_without_index(self) -> list[Patch]:
        """Returns those that may be a distant card, the likeliest first."""
        probabilities = self._face_map.probabilities
        candidates = [
            cells
            for cells in self._split(probabilities > FAR_CARDS.min_face_probability, FAR_CARDS.min_area)
            if self._index_distance[cells].min() >= FACE_UP.index_radius_cells
            and probabilities[cells].max() > FAR_CARDS.min_peak_probability
        ]
        candidates.sort(key=lambda cells: -probabilities[cells].mean())
        return [self._measure(cells) for cells in candidates[: FAR_CARDS.max_patches]]

    def find_unread_patches(self, image: Array) -> list[Array]:
        """Returns the center, in pixels, of each patch that looks like a card but is far from every index."""
        _, labels = cv2.connectedComponents(self._face_up)
        no_index = ~np.isin(labels, labels[self._index_distance < FACE_UP.index_radius_cells])
        is_far = self._index_distance > FACE_UP.max_card_reach * self._diagonal
        unread = (self._face_map.probabilities > FACE_UP.sure_face_probability) & (no_index | is_far)
        by_index = self._index_distance < FACE_UP.deck_sample_radius * self._diagonal
        deck = self._sample_colors(image, (self._face_up > 0) & by_index)
        centers = []
        for cells in self._split(unread, FACE_UP.min_unread_area / FACE_UP.max_stretch):
            patch, colors = self._measure(cells), self._sample_colors(image, cells)
            stretch = np.clip(
                patch.spreads[1] / patch.spreads[0] / FACE_UP.card_aspect, 1, FACE_UP.max_stretch
            )
            if (
                stretch * cells.sum() > FACE_UP.min_unread_area * self._diagonal**2
                and _matches_deck(colors, deck)
                and _has_edge(colors, self._sample_colors(image, self._ring_around(cells)))
            ):
                centers.append(patch.center)
        return centers

    def _split(self, mask: Array, min_area: float) -> list[Array]:
        """Returns a mask for each connected part that is neither too small nor too large to be cards."""
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
        areas = stats[:, cv2.CC_STAT_AREA] / self._diagonal**2
        return [labels == i for i in range(1, len(areas)) if min_area < areas[i] < FACE_UP.max_unread_area]

    def _measure(self, cells: Array) -> Patch:
        points, cell_px = np.argwhere(cells)[:, ::-1] + 0.5, self._face_map.cell_px
        variances, axes = np.linalg.eigh(
            np.cov(points.T, bias=True) + np.eye(2) / 12
        )  # A cell is a unit square.
        return Patch(points.mean(axis=0) * cell_px, np.sqrt(variances) * cell_px, axes)

    def _ring_around(self, patch: Array) -> Array:
        """Returns a ring of cells outside the patch's edge, excluding the cards that were read."""
        distances = _distance_from(patch) / self._diagonal
        inner, outer = FACE_UP.ring_radii
        return np.asarray((distances > inner) & (distances < outer) & ~self._on_read_card)

    def _sample_colors(self, image: Array, cells: Array) -> Array:
        """Returns the pixel at the center of each cell."""
        rows, columns = ((np.array(np.nonzero(cells)) + 0.5) * self._face_map.cell_px).astype(int)
        return np.asarray(image[rows.clip(0, image.shape[0] - 1), columns.clip(0, image.shape[1] - 1)])


def _matches_deck(patch: Array, deck: Array) -> bool:
    """Whether a patch has ink and the deck's paper color. Wood, mats and napkins can fool the detector."""
    if not len(deck):
        return True
    paper, deck_paper = (np.percentile(colors, 80, axis=0) + 8 for colors in (patch, deck))
    is_ink = ((patch + 8.0) / paper).min(axis=1) < FACE_UP.max_ink_brightness
    ratio = paper / deck_paper
    same_paper = (
        np.ptp(np.log(ratio)) < FACE_UP.max_tint_difference and ratio.mean() > FACE_UP.min_shadow_brightness
    )
    return bool(same_paper and is_ink.mean() > FACE_UP.min_ink_fraction)


def _has_edge(patch: Array, ring: Array) -> bool:
    """Whether the patch's paper color ends around it. A card has an edge, and a printed cloth does not."""
    differences = np.abs(np.log((ring + 8.0) / (np.percentile(patch, 60, axis=0) + 8))).max(axis=1)
    return bool(
        np.count_nonzero(differences < FACE_UP.max_paper_difference)
        <= FACE_UP.max_ring_paper_fraction * len(ring)
    )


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
    return float(
        np.median(diagonals or [CARD_SHAPE.default_diagonal * c.detections[0].index_size for c in cards])
    )
