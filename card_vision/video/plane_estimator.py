"""Finds the table among the planes that cards are seen on, by consensus.

Cards on the table agree on one plane, and each held hand has a plane of its own. The best evidence is a face:
a whole outline around two opposite indices, which gives the plane and the deck's shape at once.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from card_vision.geometry import Array
from card_vision.video.association import find_opposite_indices
from card_vision.video.card_edges import count_edges, trace_outline
from card_vision.video.outlines import contains
from card_vision.video.plane_fit import Kind, Measurement, PlaneFit
from card_vision.video.table_plane import CARD_LENGTH, project
from card_vision.video.tracks import Track


@dataclass(frozen=True)
class ConsensusConfig:
    """Each measurement in view has one vote for a plane that includes it."""

    max_error: float = 16.0  # Squared Mahalanobis distance. About 1 in 300 lying cards exceeds it.
    max_unnamed_error: float = 9.0  # Lower, because a thick stock's silhouette is nearly a card's.
    enough_faces: int = 3  # In the fit. Then no more are traced.
    face_votes: int = 3  # No finger covers any of a face's outline, so it is not held.
    max_unnamed_votes: int = 2  # In all, since such outlines may be coasters or a pattern.
    min_votes: int = 2  # For a plane to be the table.
    incumbent_votes: int = 1  # The head start of a plane on which the deck has been measured.
    min_edges: int = 3  # That a card must show on the plane, for its indices to measure it.
    pile_distance: float = 2.0  # Card lengths from the stock, within which one edge fewer is enough.
    max_off_center: float = 0.3  # Of the frame, for indices alone to start a plane. Hands are farther out.
    lone_card_seconds: float = 1.0  # After this long with nothing to contradict it, one card is enough.
    min_outline_size: float = 3.0  # In sizes of the nearest index. A diamond pip is smaller.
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

    @property
    def is_waiting(self) -> bool:
        """Whether the plane is that of one card's indices, which no outline contradicts."""
        has_only_indices = {card[0].kind for card in self._visible} == {Kind.DIAGONAL}
        return bool(not self.is_measured and has_only_indices and self.fit and self.fit.has(Kind.DIAGONAL))

    def replace_outlines(self, outlines: Iterable[Array], is_in_region: Callable[[Array], bool]) -> None:
        """Records the outlines that are now in a region of the frame."""
        elsewhere = [corners for corners in self._outlines if not is_in_region(corners.mean(axis=0))]
        self._outlines = elsewhere + [corners for corners in outlines if is_in_region(corners.mean(axis=0))]

    def apply_shift(self, camera_shift: Array) -> None:
        shift = np.vstack([camera_shift, (0, 0, 1)])
        self._outlines = [project(shift, corners) for corners in self._outlines]
        if self.fit:
            shifted = [replace(each, points=project(shift, each.points)) for each in self.fit.measurements]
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
        self.is_measured |= self.is_waiting and now - self._changed_at >= CONFIG.lone_card_seconds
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
            and _could_be_one_card(corners, tracks)
        ]
        others += [pair for pair in pairs if not any(pair in face for face in faces)]
        cards: list[_Card] = [*faces, *((each,) for each in others)]
        return sorted(cards, key=lambda card: (card[0].kind, self._off_center(card[0])))

    def _choose_plane(self, image: Array) -> bool:
        if self.fit:
            self.fit = self._grow(self.fit, image)
        members, is_replaced = self._members(self.fit), False
        self.is_measured |= _count_votes(members) >= CONFIG.min_votes
        seeds = [card for card in self._visible if not (self.fit and _agrees(self.fit, card))]
        if (
            self.fit
            and sum(each.kind is Kind.FACE for each in self.fit.measurements) >= CONFIG.enough_faces
            and members
        ):
            seeds = []  # The plane is certain, and the camera has not moved.
        for seed in seeds[: CONFIG.max_challengers]:
            if seed not in members and (challenger := self._challenge(seed, image)):
                rivals = self._members(challenger)
                is_same_plane = bool(members) and all(card in rivals for card in members)
                if _count_votes(rivals) > (
                    _count_votes(members) if is_same_plane else self._to_beat(challenger)
                ):
                    is_replaced |= self.is_measured and not is_same_plane
                    self.fit, members = challenger, rivals
                    self.is_measured = _count_votes(members) >= CONFIG.min_votes
        return is_replaced

    def _to_beat(self, challenger: PlaneFit) -> int:
        if not self.fit:
            return 0
        # Cards that were read outweigh any number of outlines, which may not be cards at all.
        is_outweighed = challenger.has(Kind.DIAGONAL) and not self.fit.has(Kind.DIAGONAL)
        votes = 0 if is_outweighed else _count_votes(self._members(self.fit))
        return max(votes + CONFIG.incumbent_votes * self.knows_deck, CONFIG.min_votes - 1)

    def _challenge(self, seed: _Card, image: Array) -> PlaneFit | None:
        """Returns the plane of one card and of those that agree with it, if that could be the table."""
        fit = PlaneFit(seed, self._size)
        if fit.cost > _max_error(seed) * len(seed):
            return None
        fit = self._add_traced_outline(fit, seed[0], image)
        may_be_held = self._may_be_held(seed)
        if may_be_held and not fit.has(Kind.FACE):
            return None
        fit = self._grow(fit, image)
        read = [card for card in self._members(fit) if card[0].kind is not Kind.OUTLINE]
        return None if may_be_held and len(read) < CONFIG.min_votes else fit

    def _grow(self, fit: PlaneFit, image: Array) -> PlaneFit:
        """Adds the cards that agree, one at a time, since each narrows what the next may be."""
        for card in self._visible:
            is_known = _is_among(card[0], fit.measurements) and _is_among(
                card[-1], fit.measurements, CONFIG.same_reading
            )
            if (
                not is_known
                and _agrees(fit, card)
                and (fit.has(Kind.DIAGONAL) or not self._may_be_held(card))
            ):
                grown = self._add(fit, card)
                traced = self._add_traced_outline(grown, card[0], image)
                if (
                    card[0].kind is not Kind.DIAGONAL
                    or traced is not grown
                    or _lies_flat(card[0], grown, image)
                ):
                    fit = traced
        return fit

    def _add(self, fit: PlaneFit, card: _Card) -> PlaneFit:
        others = [each for each in fit.measurements if not _is_among(each, card)]
        kept = [
            each for kind in Kind for each in [m for m in others if m.kind is kind][-CONFIG.max_history :]
        ]
        return PlaneFit([*kept, *card], self._size, fit.parameters)

    def _add_traced_outline(self, fit: PlaneFit, measurement: Measurement, image: Array) -> PlaneFit:
        """Finds the face around a diagonal, for a table on which no card lies alone against a plain color."""
        faces = sum(each.kind is Kind.FACE for each in fit.measurements)
        if measurement.kind is Kind.DIAGONAL and faces < CONFIG.enough_faces:
            corners = trace_outline(image, fit.plane, *_locate(measurement, fit))
            if corners is not None and _is_face(corners, measurement):
                face = (Measurement(Kind.FACE, corners, is_traced=True),)
                is_new = not _is_among(face[0], fit.measurements)
                return self._add(fit, face) if is_new and _agrees(fit, face) else fit
        return fit

    def _members(self, fit: PlaneFit | None) -> list[_Card]:
        """Returns the cards in view that a fit includes."""
        return [card for card in self._visible if fit and _is_among(card[0], fit.measurements)]

    def _may_be_held(self, card: _Card) -> bool:
        """Whether it shows only its indices, and is too far out to be trusted to measure the deck."""
        return card[0].kind is Kind.DIAGONAL and self._off_center(card[0]) > CONFIG.max_off_center

    def _off_center(self, measurement: Measurement) -> float:
        return float(np.hypot(*(measurement.center / self._size - 0.5)))


def _count_votes(cards: Sequence[_Card]) -> int:
    kinds = [card[0].kind for card in cards]
    unnamed = min(kinds.count(Kind.OUTLINE), CONFIG.max_unnamed_votes)
    return CONFIG.face_votes * kinds.count(Kind.FACE) + kinds.count(Kind.DIAGONAL) + unnamed


def _agrees(fit: PlaneFit, card: _Card) -> bool:
    return bool(fit.errors(card).max() < _max_error(card))


def _max_error(card: _Card) -> float:
    return CONFIG.max_unnamed_error if card[0].kind is Kind.OUTLINE else CONFIG.max_error


def _locate(diagonal: Measurement, fit: PlaneFit) -> tuple[Array, Array]:
    """Returns a card's center on the table, and the direction of its long side."""
    rank, suit, other_rank, other_suit = points = fit.plane.to_table(diagonal.points)
    return points.mean(axis=0), suit - rank - other_suit + other_rank


def _lies_flat(diagonal: Measurement, fit: PlaneFit, image: Array) -> bool:
    """Whether the card's edges are on the plane too. Its indices alone fit too many planes."""
    center, down = _locate(diagonal, fit)
    # The pile's top card has faint edges, and a plane that no outline has measured is inexact.
    is_excused = _is_by_outline(diagonal, fit) or not (fit.has(Kind.FACE) or fit.has(Kind.OUTLINE))
    return count_edges(image, fit, center, down, center) >= CONFIG.min_edges - is_excused


def _is_by_outline(diagonal: Measurement, fit: PlaneFit) -> bool:
    """Whether a card is as near to an outline as the pile is to the stock."""
    outlines = np.reshape([m.center for m in fit.measurements if m.kind is not Kind.DIAGONAL], (-1, 2))
    distances = np.linalg.norm(fit.plane.to_table(outlines) - fit.plane.to_table(diagonal.center), axis=1)
    return bool((distances < CONFIG.pile_distance * CARD_LENGTH).any())


def _could_be_one_card(corners: Array, tracks: Sequence[Track]) -> bool:
    """Whether an outline is neither a row of cards nor a pip."""
    indices = [track for track in tracks if track.is_confident]
    nearest = min(indices, key=lambda track: math.dist(track.center, corners[0]), default=None)
    if nearest and np.ptp(corners, axis=0).max() < CONFIG.min_outline_size * math.hypot(*nearest.pose[2:]):
        return False
    return len({track.probabilities.argmax() for track in indices if contains(corners, track.center)}) < 2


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
