"""Finds the table among the planes that cards are seen on, by consensus.

Cards on the table agree on one plane, and each held hand has a plane of its own. The best evidence is a face:
a whole outline around two opposite indices, which gives the plane and the deck's shape at once.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from card_vision.geometry import Array
from card_vision.video.association import find_opposite_indices
from card_vision.video.card_edges import count_edges
from card_vision.video.outlines import contains
from card_vision.video.plane_fit import Kind, Measurement, PlaneFit
from card_vision.video.table_plane import CARD_LENGTH, project
from card_vision.video.tracks import Track


@dataclass(frozen=True)
class ConsensusConfig:
    """Each measurement in view has one vote for a plane that includes it."""

    max_error: float = 16.0  # Squared Mahalanobis distance. About 1 in 300 lying cards exceeds it.
    face_votes: int = 3  # No finger covers any of a face's outline, so it is not held.
    max_unnamed_votes: int = 2  # In all, since such outlines may be coasters or a pattern.
    min_votes: int = 2  # For a plane to be the table.
    incumbent_votes: int = 1  # The head start of a plane on which the deck has been measured.
    min_edges: int = 3  # That a card must show on the plane, for its indices to measure it.
    pile_distance: float = 2.0  # Card lengths from the stock, within which one edge fewer is enough.
    max_off_center: float = 0.3  # Of the frame, for indices alone to start a plane. Hands are farther out.
    lone_card_seconds: float = 2.0  # After this long with nothing to contradict it, one card is enough.
    max_challengers: int = 3
    max_history: int = 10  # Measurements of each kind that the fit remembers.
    same_place: float = 0.1  # The largest difference between duplicates, relative to their size.
    same_reading: float = 0.01  # The same, for a duplicate to add nothing.
    max_face_offset: float = 0.04  # Of its sides, between the middles of a face's outline and indices.


CONFIG = ConsensusConfig()

_Card = tuple[Measurement, ...]  # An outline, a diagonal, or a face and its diagonal.


class PlaneEstimator:
    def __init__(self, image: Array) -> None:
        self.fit: PlaneFit | None = None
        self.is_measured = False  # The fit is of the table, and not just of the only card in view.
        self._size = np.array(image.shape[1::-1])
        self._outlines: list[Array] = []
        self._visible: list[_Card] = []
        self._changed_at = 0.0

    @property
    def knows_deck(self) -> bool:
        """Whether the size of an index on the table has been measured."""
        return bool(self.is_measured and self.fit and self.fit.has(Kind.DIAGONAL))

    def replace_outlines(self, outlines: Iterable[Array], is_in_region: Callable[[Array], bool]) -> None:
        """Records the outlines that are now in a region of the frame."""
        elsewhere = [corners for corners in self._outlines if not is_in_region(corners.mean(axis=0))]
        self._outlines = elsewhere + [corners for corners in outlines if is_in_region(corners.mean(axis=0))]

    def apply_shift(self, camera_shift: Array) -> None:
        shift = np.vstack([camera_shift, (0, 0, 1)])
        self._outlines = [project(shift, corners) for corners in self._outlines]
        if self.fit:
            shifted = [Measurement(each.kind, project(shift, each.points)) for each in self.fit.measurements]
            self.fit = PlaneFit(shifted, self._size, self.fit.parameters)

    def update(self, tracks: Sequence[Track], image: Array, now: float) -> bool:
        """Fits what is in view. Returns whether another plane has replaced the one that was measured."""
        visible, is_replaced = self._measure(tracks), False
        before = [card[0] for card in self._visible]
        if len(visible) != len(before) or not all(
            _is_among(card[0], before, CONFIG.same_reading) for card in visible
        ):
            self._visible, self._changed_at = visible, now
            is_replaced = self._choose_plane(image)
        if self.fit and self.fit.has(Kind.DIAGONAL) and now - self._changed_at >= CONFIG.lone_card_seconds:
            self.is_measured |= all(card[0].kind is Kind.DIAGONAL for card in visible)
        return is_replaced

    def _measure(self, tracks: Sequence[Track]) -> list[_Card]:
        """Returns faces, then other outlines, then diagonals, each from the middle of the frame outward."""
        pairs = [Measurement.of_indices(a.pose, b.pose) for a, b in find_opposite_indices(tracks)]
        faces = [
            (Measurement(Kind.FACE, c), pair) for c in self._outlines for pair in pairs if _is_face(c, pair)
        ]
        # A thick stock's silhouette includes its side, so the design on its top card is the better outline.
        others = [
            Measurement(Kind.OUTLINE, corners)
            for corners in self._outlines
            if not any(contains(face.points, corners.mean(axis=0)) for face, _ in faces)
            and not any(_encloses(corners, other) for other in self._outlines)
            and len({t.probabilities.argmax() for t in tracks if contains(corners, t.center)}) < 2
        ]
        others += [pair for pair in pairs if not any(pair in face for face in faces)]
        cards: list[_Card] = [*faces, *((each,) for each in others)]
        return sorted(cards, key=lambda card: (card[0].kind, self._off_center(card[0])))

    def _choose_plane(self, image: Array) -> bool:
        best, to_beat, seeds = None, 0, self._visible
        if self.fit:
            best = self.fit = self._grow(self.fit, image)
            votes = self._count_votes(best)
            self.is_measured |= votes >= CONFIG.min_votes
            to_beat = max(votes + CONFIG.incumbent_votes * self.knows_deck, CONFIG.min_votes - 1)
            seeds = [card for card in seeds if not _agrees(best, card)]
        seeds = [
            c
            for c in seeds
            if c[0].kind is not Kind.DIAGONAL or self._off_center(c[0]) < CONFIG.max_off_center
        ]
        for seed in seeds[: CONFIG.max_challengers]:
            challenger = PlaneFit(seed, self._size)
            if challenger.cost < CONFIG.max_error * len(seed):
                challenger = self._grow(challenger, image)
                if (votes := self._count_votes(challenger)) > to_beat:
                    best, to_beat = challenger, votes
        if best is self.fit:
            return False
        was_measured, self.fit, self.is_measured = self.is_measured, best, to_beat >= CONFIG.min_votes
        return was_measured

    def _grow(self, fit: PlaneFit, image: Array) -> PlaneFit:
        """Adds the cards that agree, one at a time, since each narrows what the next may be."""
        for card in self._visible:
            if (
                _is_among(card[-1], fit.measurements, CONFIG.same_reading)
                and _is_among(card[0], fit.measurements)
            ) or not _agrees(fit, card):
                continue
            others = [each for each in fit.measurements if not _is_among(each, card)]
            older = [[each for each in others if each.kind is kind] for kind in Kind]
            kept = [each for same_kind in older for each in same_kind[-CONFIG.max_history :]]
            grown = PlaneFit([*kept, *card], self._size, fit.parameters)
            if card[0].kind is not Kind.DIAGONAL or _lies_flat(card[0], grown, image):
                fit = grown
        return fit

    def _count_votes(self, fit: PlaneFit) -> int:
        kinds = [card[0].kind for card in self._visible if _is_among(card[0], fit.measurements)]
        unnamed = min(kinds.count(Kind.OUTLINE), CONFIG.max_unnamed_votes)
        return CONFIG.face_votes * kinds.count(Kind.FACE) + kinds.count(Kind.DIAGONAL) + unnamed

    def _off_center(self, measurement: Measurement) -> float:
        return float(np.hypot(*(measurement.center / self._size - 0.5)))


def _agrees(fit: PlaneFit, card: _Card) -> bool:
    return bool(fit.errors(card).max() < CONFIG.max_error)


def _lies_flat(diagonal: Measurement, fit: PlaneFit, image: Array) -> bool:
    """Whether the card's edges are on the plane too. Its indices alone fit too many planes."""
    outlines = [
        fit.plane.to_table(each.center) for each in fit.measurements if each.kind is not Kind.DIAGONAL
    ]
    rank, suit, other_rank, other_suit = points = fit.plane.to_table(diagonal.points)
    center = points.mean(axis=0)
    edges = count_edges(image, fit.plane, center, suit - rank - other_suit + other_rank, center)
    # The pile's top card has faint edges, and a plane that no outline has measured is inexact.
    is_pile = any(math.dist(center, other) < CONFIG.pile_distance * CARD_LENGTH for other in outlines)
    return edges >= CONFIG.min_edges - (is_pile or not outlines)


def _is_among(
    measurement: Measurement, others: Sequence[Measurement], tolerance: float = CONFIG.same_place
) -> bool:
    points = np.array([other.points for other in others if other.kind is measurement.kind]).reshape(
        -1, 4, 1, 2
    )
    differences = np.abs(points - measurement.points).max(axis=3).min(axis=2).max(axis=1)
    return bool((differences < tolerance * np.ptp(measurement.points, axis=0).max()).any())


def _encloses(outer: Array, inner: Array) -> bool:
    return outer is not inner and all(contains(outer, corner) for corner in inner)


def _is_face(corners: Array, diagonal: Measurement) -> bool:
    """Whether the indices are inside the outline and centered in it, as they are not in a row of cards."""
    if not all(contains(corners, point) for point in diagonal.points):
        return False
    a, b, c, d = corners
    sides = np.column_stack([b - a + c - d, d - a + c - b]) / 2
    offset = np.linalg.solve(sides, diagonal.center - corners.mean(axis=0))
    return bool(np.abs(offset).max() < CONFIG.max_face_offset)
