"""Finds the table among the planes that cards are seen on, by consensus.

Cards on the table agree on one plane, and each held hand has a plane of its own. The best evidence is a face:
a whole outline around two opposite indices, which gives the plane and the deck's shape at once.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from card_vision.geometry import Array
from card_vision.video.card_edges import count_edges, trace_outline
from card_vision.video.card_measurements import MeasuredCard, adds_nothing, is_among, is_face, measure_cards
from card_vision.video.config import PLANE
from card_vision.video.plane_fit import Kind, Measurement, PlaneFit
from card_vision.video.table_plane import CARD_LENGTH, project
from card_vision.video.tracks import Track


class PlaneEstimator:
    def __init__(self, image: Array) -> None:
        self.fit: PlaneFit | None = None
        self.is_measured = False  # The fit is of the table, and not just of the only card in view.
        self._size = np.array(image.shape[1::-1])
        self._outlines: list[Array] = []
        self._visible: list[MeasuredCard] = []
        self._landmarks: list[Track] = []  # They lay on the plane when a card in view last measured it.
        self._changed_at = 0.0

    @property
    def knows_deck(self) -> bool:
        """Whether the size of an index on the table has been measured."""
        return bool(self.is_measured and self.fit and self.fit.count(Kind.DIAGONAL))

    @property
    def is_waiting(self) -> bool:
        """Whether the plane is that of one card's indices, which no outline contradicts."""
        has_only_indices = {card[0].kind for card in self._visible} == {Kind.DIAGONAL}
        return bool(not self.is_measured and has_only_indices and self.fit and self.fit.count(Kind.DIAGONAL))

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
        visible = measure_cards(self._outlines, [track for track in tracks if track.hidden_at is None])
        before, is_replaced = [measurement for card in self._visible for measurement in card], False
        if len(visible) != len(self._visible) or not all(adds_nothing(card, before) for card in visible):
            if self._members(self.fit):
                self._landmarks = [track for track in tracks if track.on_table]
            self._visible = sorted(visible, key=lambda card: (card[0].kind, self._off_center(card)))
            self._changed_at, is_replaced = now, self._choose_plane(image)
        self.is_measured |= self.is_waiting and now - self._changed_at >= PLANE.lone_card_seconds
        return is_replaced

    def _choose_plane(self, image: Array) -> bool:
        if self.fit:
            self.fit = self._grow(self.fit, image)
        members, is_replaced = self._members(self.fit), False
        self.is_measured |= _count_votes(members) >= PLANE.min_votes
        is_in_place = bool(members) or any(track.on_table for track in self._landmarks)
        if self.fit and self.fit.count(Kind.FACE) >= PLANE.enough_faces and is_in_place:
            return False  # The plane is certain, and the camera has not moved.
        seeds = [card for card in self._visible if not (self.fit and _agrees(self.fit, card))]
        for seed in seeds[: PLANE.max_challengers]:
            if seed not in members and (challenger := self._challenge(seed, image)):
                rivals = self._members(challenger)
                is_same_plane = self._refines(challenger, rivals, members)
                if is_same_plane or self._outvotes(rivals, members):
                    is_replaced |= self.is_measured and not is_same_plane
                    self.fit, members = challenger, rivals
                    self.is_measured = _count_votes(members) >= PLANE.min_votes
        return is_replaced

    def _refines(
        self, challenger: PlaneFit, rivals: Sequence[MeasuredCard], members: Sequence[MeasuredCard]
    ) -> bool:
        """Whether it fits more cards at little cost, and loses no card in view and no face of the past."""
        added = len(rivals) - len(members)
        if not self.fit or not members or added <= 0 or any(card not in rivals for card in members):
            return False
        faces = (each for each in self.fit.measurements if each.kind is Kind.FACE and not each.is_traced)
        keeps_faces = all(is_among(face, challenger.measurements) for face in faces)
        return keeps_faces and challenger.cost < self.fit.cost + PLANE.max_added_cost * added

    def _outvotes(self, rivals: Sequence[MeasuredCard], members: Sequence[MeasuredCard]) -> bool:
        if not self.fit:
            return True
        if _count_votes(rivals) < PLANE.min_votes or (len(rivals) == 1 and len(members) >= PLANE.firm_cards):
            return False
        # Cards that were read outweigh outlines, which may be pips or a pattern.
        if not self.fit.count(Kind.DIAGONAL) and _count_read(rivals):
            return True
        if self.knows_deck and not _count_read(rivals):
            return False
        return _count_votes(rivals) > _count_votes(members) + PLANE.incumbent_votes * self.knows_deck

    def _challenge(self, seed: MeasuredCard, image: Array) -> PlaneFit | None:
        """Returns the plane of one card and of those that agree with it, if that could be the table."""
        fit, may_be_held = PlaneFit(seed, self._size), self._may_be_held(seed)
        if fit.cost > _max_error(seed) * len(seed):
            return None
        traced = self._add_traced_outline(fit, seed, image)
        if may_be_held and not traced:
            return None
        fit = self._grow(traced or fit, image)
        return None if may_be_held and _count_read(self._members(fit)) < PLANE.min_votes else fit

    def _grow(self, fit: PlaneFit, image: Array) -> PlaneFit:
        """Adds the cards that agree, one at a time, since each narrows what the next may be."""
        for card in self._visible:
            is_trusted = fit.count(Kind.DIAGONAL) or not self._may_be_held(card)
            if is_trusted and not adds_nothing(card, fit.measurements) and _agrees(fit, card):
                grown = self._add(fit, card)
                if card[0].kind is not Kind.DIAGONAL:
                    fit = grown
                elif grown.cost - fit.cost < PLANE.max_added_cost:
                    traced = self._add_traced_outline(grown, card, image)
                    fit = traced or (grown if _lies_flat(card[0], grown, image) else fit)
        return fit

    def _add(self, fit: PlaneFit, card: MeasuredCard) -> PlaneFit:
        others = [each for each in fit.measurements if not is_among(each, card)]
        by_kind = ([each for each in others if each.kind is kind] for kind in Kind)
        kept = [each for same_kind in by_kind for each in same_kind[-PLANE.max_history :]]
        return PlaneFit([*kept, *card], self._size, fit.parameters)

    def _add_traced_outline(self, fit: PlaneFit, card: MeasuredCard, image: Array) -> PlaneFit | None:
        """Finds the face around a diagonal, for a table on which no card lies alone against a plain color."""
        if card[0].kind is not Kind.DIAGONAL or fit.count(Kind.FACE) >= PLANE.enough_faces:
            return None
        corners = trace_outline(image, fit.plane, *_locate(card[0], fit))
        if corners is None or not is_face(corners, card[0]):
            return None
        face = (Measurement(Kind.FACE, corners, is_traced=True),)
        is_new = not is_among(face[0], fit.measurements)
        return self._add(fit, face) if is_new and _agrees(fit, face) else None

    def _members(self, fit: PlaneFit | None) -> list[MeasuredCard]:
        """Returns the cards in view that a fit includes."""
        return [card for card in self._visible if fit and is_among(card[0], fit.measurements)]

    def _may_be_held(self, card: MeasuredCard) -> bool:
        """Whether it shows only its indices, and is too far out to be trusted to measure the deck."""
        return card[0].kind is Kind.DIAGONAL and self._off_center(card) > PLANE.max_off_center

    def _off_center(self, card: MeasuredCard) -> float:
        return float(np.hypot(*(card[0].center / self._size - 0.5)))


def _count_read(cards: Sequence[MeasuredCard]) -> int:
    return sum(card[0].kind is not Kind.OUTLINE for card in cards)


def _count_votes(cards: Sequence[MeasuredCard]) -> int:
    kinds = [card[0].kind for card in cards]
    unnamed = min(kinds.count(Kind.OUTLINE), PLANE.max_unnamed_votes)
    return PLANE.face_votes * kinds.count(Kind.FACE) + kinds.count(Kind.DIAGONAL) + unnamed


def _agrees(fit: PlaneFit, card: MeasuredCard) -> bool:
    return bool(fit.errors(card).max() < _max_error(card))


def _max_error(card: MeasuredCard) -> float:
    return PLANE.max_unnamed_error if card[0].kind is Kind.OUTLINE else PLANE.max_error


def _locate(diagonal: Measurement, fit: PlaneFit) -> tuple[Array, Array]:
    """Returns a card's center on the table, and the direction of its long side."""
    rank, suit, other_rank, other_suit = points = fit.plane.to_table(diagonal.points)
    return points.mean(axis=0), suit - rank - other_suit + other_rank


def _lies_flat(diagonal: Measurement, fit: PlaneFit, image: Array) -> bool:
    """Whether the card's edges are on the plane too. Its indices alone fit too many planes."""
    center, down = _locate(diagonal, fit)
    # The pile's top card has faint edges, and a plane that no outline has measured is inexact.
    outlines = [fit.plane.to_table(m.center) for m in fit.measurements if m.kind is not Kind.DIAGONAL]
    distance = min((math.dist(center, each) for each in outlines), default=0)
    is_excused = distance < PLANE.pile_distance * CARD_LENGTH
    return count_edges(image, fit, center, down, center).sides >= PLANE.min_edges - is_excused
