"""Tells a card in a player's hand from a card on the table, by whether it fits the table's plane.

A held card is tilted and raised, so on the plane it has the wrong size and shape, however still it is.
Cards that overlap are judged together, because a fan shows little of any card but the top one.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from card_vision.geometry import Array
from card_vision.video.association import TracksOfOneCard, associate_tracks, find_opposite_indices
from card_vision.video.card_edges import count_edges
from card_vision.video.config import HELD
from card_vision.video.plane_fit import Kind, Measurement, PlaneFit
from card_vision.video.table_plane import CARD_LENGTH, TablePlane
from card_vision.video.tracks import Track

_Group = list[TracksOfOneCard]


class _Places:
    """Where the centers of cards were lately. They are kept in pixels, since the plane may change."""

    def __init__(self, memory_seconds: float) -> None:
        self._memory_seconds = memory_seconds
        self._seen: dict[int, tuple[float, Array]] = {}

    @property
    def sightings(self) -> list[tuple[float, Array]]:
        return list(self._seen.values())

    def expire(self, now: float) -> None:
        self._seen = {key: seen for key, seen in self._seen.items() if now - seen[0] < self._memory_seconds}

    def add(self, cards: _Group, plane: TablePlane, now: float) -> None:
        self._seen |= {card.tracks[0].id: (now, plane.to_frame(card.center)) for card in cards}

    def apply_shift(self, camera_shift: Array) -> None:
        self._seen = {key: (at, camera_shift @ (*pixel, 1)) for key, (at, pixel) in self._seen.items()}

    def overlap(self, cards: _Group, plane: TablePlane) -> bool:
        return _overlaps(cards, plane.to_table(np.reshape([pixel for _, pixel in self.sightings], (-1, 2))))


class HeldCardFilter:
    def __init__(self) -> None:
        self._lying, self._held = _Places(HELD.lying_memory_seconds), _Places(HELD.held_memory_seconds)
        self._judged_at = 0.0

    def apply_shift(self, camera_shift: Array) -> None:
        self._lying.apply_shift(camera_shift)
        self._held.apply_shift(camera_shift)

    @property
    def held_places(self) -> list[tuple[float, Array]]:
        """When, and at which pixel, the center of each held card was last seen."""
        return self._held.sightings

    def judge(self, tracks: Sequence[Track], fit: PlaneFit, image: Array, now: float) -> None:
        """Puts on the table the tracks that fit its plane."""
        # Nothing is judged while nothing changes, so a card that was there then has at most only just gone.
        self._lying.expire(self._judged_at)
        self._held.expire(self._judged_at)
        for a, b in find_opposite_indices([track for track in tracks if track.hidden_at is None]):
            a.opposite, b.opposite = b, a
        cards = associate_tracks(tracks, fit.plane.shape)
        lying = [card for card in cards if any(track.on_table for track in card.tracks)]
        self._lying.add(lying, fit.plane, now)
        for group in _group_overlapping([card for card in cards if card not in lying]):
            if self._weigh(group, fit, image, now) >= HELD.min_evidence:
                lying += group
                self._lying.add(group, fit.plane, now)
        for track in (track for card in lying for track in card.tracks if not track.on_table):
            track.on_table = abs(fit.size_error(track.pose)) < HELD.max_size_error
        self._judged_at = now

    def _weigh(self, group: _Group, fit: PlaneFit, image: Array, now: float) -> float:
        """Returns the evidence that overlapping cards lie on the table."""
        plane, shape = fit.plane, _size_evidence(group, fit) + _diagonal_evidence(group, fit)
        # Until a lying card has measured the deck, indices of almost any size fit.
        evidence = shape if fit.count(Kind.DIAGONAL) else min(shape, 0.0) + HELD.unknown_deck_evidence
        evidence += HELD.held_place_evidence * self._held.overlap(group, plane)
        is_pile = _overlaps(group, plane.to_table(fit.center[None]), HELD.pile_distance)
        if is_touching := self._lying.overlap(group, plane):
            evidence += HELD.contact_evidence
        elif not is_pile:
            evidence += HELD.fan_evidence * _is_fanned(group)
        edges_matter = evidence + HELD.ends_evidence >= HELD.min_evidence
        edges = _edge_evidence(group, fit, image) if edges_matter else 0.0
        if shape + max(edges, 0) < HELD.misfit_evidence and not (is_touching and is_pile):
            self._held.add(group, plane, now)
        return evidence + edges


def _size_evidence(group: _Group, fit: PlaneFit) -> float:
    """Neighboring cards share the plane's error, so n of them count as sqrt(n) independent ones."""
    total = 0.0
    for card in group:
        weights = np.array([track.confidence * track.whole_probability for track in card.tracks]) + 1e-6
        error = np.average([fit.size_error(track.pose) ** 2 for track in card.tracks], weights=weights)
        total += weights.max() * (HELD.size_evidence - _surprise(error))
    return min(total / math.sqrt(len(group)), HELD.size_evidence)


def _diagonal_evidence(group: _Group, fit: PlaneFit) -> float:
    tracks = (track for card in group for track in card.tracks)
    diagonals = [Measurement.of_indices(t.pose, t.opposite.pose) for t in tracks if t.opposite]
    return HELD.diagonal_evidence - _surprise(fit.errors(diagonals).min()) if diagonals else 0.0


def _edge_evidence(group: _Group, fit: PlaneFit, image: Array) -> float:
    edges = [count_edges(image, fit, card.center, card.down, card.pivot) for card in group]
    ends = [end for each in edges for end in each.square_ends]
    has_both_ends = any((one / other).real < 0 for one, other in combinations(ends, 2))
    return HELD.ends_evidence if has_both_ends else HELD.side_evidence[max(each.sides for each in edges)]


def _surprise(squared_error: float) -> float:
    """The negative log likelihood under Student's t, whose long tails allow for a misreading."""
    return 2.5 * math.log(1 + squared_error / 4)


def _is_fanned(group: _Group) -> bool:
    turns = (complex(*a.down) / complex(*b.down) for a, b in combinations(group, 2))
    return any(abs(turn.imag) > math.sin(math.radians(HELD.min_fan_degrees)) * abs(turn) for turn in turns)


def _overlaps(group: _Group, centers: Array, card_lengths: float = HELD.overlap_distance) -> bool:
    distances = np.linalg.norm(np.array([card.center for card in group])[:, None] - centers, axis=2)
    return bool((distances < card_lengths * CARD_LENGTH).any())


def _group_overlapping(cards: _Group) -> list[_Group]:
    groups: list[_Group] = []
    for card in cards:
        near = [group for group in groups if _overlaps(group, card.center[None])]
        groups = [group for group in groups if group not in near]
        groups.append([*(other for group in near for other in group), card])
    return groups
