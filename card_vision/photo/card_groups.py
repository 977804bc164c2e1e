"""Clusters cards into hands and spreads by cutting the edges of a minimum spanning tree.

The spacing on the table gives each edge a score for being cut. Known hand sizes can flip a score near zero.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from card_vision.geometry import Array, alignment
from card_vision.photo.config import GROUPS
from card_vision.photo.merge_detections import DetectedCard


@dataclass(frozen=True)
class _Edge:
    a: int
    b: int
    cut_score: float  # The edge is cut if this is above zero.


def group_cards(
    cards: list[DetectedCard], gaps: Array, diagonal_px: float, hands: Sequence[int]
) -> list[list[DetectedCard]]:
    """Returns each group's cards in the order that they lie. `gaps` is in card diagonals."""
    misalignment = np.array([[_misalignment(a, b, diagonal_px) for b in cards] for a in cards])
    tree = _minimum_spanning_tree(gaps + 1e-3 * misalignment)
    edges = [_Edge(a, b, _cut_score(gaps, a, b, misalignment[a, b])) for a, b in tree]
    kept = {edge for edge in edges if edge.cut_score <= 0}
    ambiguous = [edge for edge in edges if abs(edge.cut_score) < 2 * GROUPS.hand_size_bonus]
    ambiguous = sorted(ambiguous, key=lambda edge: abs(edge.cut_score))[: GROUPS.max_ambiguous_edges]

    def groups_with(flipped: tuple[_Edge, ...]) -> list[list[int]]:
        return _connected_components(len(cards), kept.symmetric_difference(flipped))

    def score(flipped: tuple[_Edge, ...]) -> float:
        matches = Counter(map(len, groups_with(flipped))) & Counter(hands)
        return GROUPS.hand_size_bonus * matches.total() - sum(abs(edge.cut_score) for edge in flipped)

    counts = range(1 + GROUPS.max_flipped_edges if hands else 1)
    best = max((flipped for count in counts for flipped in combinations(ambiguous, count)), key=score)
    return [_sort_by_position([cards[i] for i in group]) for group in groups_with(best)]


def _misalignment(card: DetectedCard, other: DetectedCard, diagonal_px: float) -> float:
    """Returns the indices' distance in diagonals plus a penalty for their angle. It is small within a fan."""
    return min(
        math.dist(a.center, b.center) / diagonal_px + 1 - alignment(a.pose, b.pose)
        for a in card.detections
        for b in other.detections
    )


def _cut_score(gaps: Array, a: int, b: int, misalignment: float) -> float:
    gap, max_gap = float(gaps[a, b]), GROUPS.max_gap
    if not gap:
        return GROUPS.touching_score if misalignment > GROUPS.max_misalignment else GROUPS.aligned_score
    is_single = np.count_nonzero(gaps == 0, axis=1) == 1
    if is_single[a] and is_single[b]:
        # Grow the chain of single cards with about this spacing, then measure its gap to all other cards.
        chain = np.isin(np.arange(len(gaps)), (a, b))
        for _ in gaps:
            chain |= is_single & (gaps[chain].min(axis=0) < gap / GROUPS.max_loose_gap_ratio)
        clearance = gaps[chain][:, ~chain].min(initial=math.inf)
        max_gap = float(np.clip(GROUPS.max_loose_gap_ratio * clearance, GROUPS.max_gap, GROUPS.max_loose_gap))
    return math.log(gap / max_gap)


def _minimum_spanning_tree(lengths: Array) -> list[tuple[int, int]]:
    in_tree, edges = np.arange(len(lengths)) == 0, []
    while not in_tree.all():
        a, b = divmod(int(np.where(in_tree[:, None] & ~in_tree, lengths, np.inf).argmin()), len(lengths))
        in_tree[b] = True
        edges.append((a, b))
    return edges


def _connected_components(count: int, edges: set[_Edge]) -> list[list[int]]:
    components = {i: [i] for i in range(count)}
    for edge in edges:
        merged = sorted(components[edge.a] + components[edge.b])
        components |= dict.fromkeys(merged, merged)
    return [component for i, component in components.items() if component[0] == i]


def _sort_by_position(cards: list[DetectedCard]) -> list[DetectedCard]:
    """Sorts left to right, or top to bottom for a column, by each card's index nearest the group's center."""
    corners = [[d.center for d in card.whole_detections or card.detections] for card in cards]
    center: Array = np.median(np.concatenate(corners), axis=0)
    positions = np.array([min(points, key=lambda point: math.dist(point, center)) for points in corners])
    width, height = np.ptp(positions, axis=0)
    return [cards[i] for i in np.argsort(positions[:, int(height > 1.5 * width)])]
