"""Clusters cards into hands and spreads by cutting the edges of a minimum spanning tree.

The spacing on the table gives each edge a score for being cut. Known hand sizes can flip a score near zero.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from card_vision.geometry import Array
from card_vision.photo.merge_detections import DetectedCard

_MAX_GAP = 0.2  # In card diagonals. Closer cards are in one group.
_MAX_LOOSE_GAP, _MAX_LOOSE_GAP_RATIO = 0.55, 0.65
"""Single cards in a group may be this far apart, if that is under this fraction of the gap to other cards."""
_HAND_SIZE_BONUS = 0.9  # How much cut score is outweighed by one more group that has a hand's size.
_TOUCHING_SCORE, _ALIGNED_SCORE = -1.5, -10.0  # For touching cards: at any angle, and as in a fan or a row.
_MAX_FLIPPED_EDGES, _MAX_AMBIGUOUS_EDGES = 3, 12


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
    ambiguous = [edge for edge in edges if abs(edge.cut_score) < 2 * _HAND_SIZE_BONUS]
    ambiguous = sorted(ambiguous, key=lambda edge: abs(edge.cut_score))[:_MAX_AMBIGUOUS_EDGES]

    def groups_with(flipped: tuple[_Edge, ...]) -> list[list[int]]:
        return _connected_components(len(cards), kept.symmetric_difference(flipped))

    def score(flipped: tuple[_Edge, ...]) -> float:
        matches = Counter(map(len, groups_with(flipped))) & Counter(hands)
        return _HAND_SIZE_BONUS * matches.total() - sum(abs(edge.cut_score) for edge in flipped)

    counts = range(1 + _MAX_FLIPPED_EDGES if hands else 1)
    best = max((flipped for count in counts for flipped in combinations(ambiguous, count)), key=score)
    return [_sort_by_position([cards[i] for i in group]) for group in groups_with(best)]


def _misalignment(card: DetectedCard, other: DetectedCard, diagonal_px: float) -> float:
    """Returns the indices' distance in diagonals plus a penalty for their angle. It is small within a fan."""
    return min(
        math.dist(a.center, b.center) / diagonal_px
        + 1
        - float(a.pose[2:] @ b.pose[2:]) / (a.index_size * b.index_size)
        for a in card.detections
        for b in other.detections
    )


def _cut_score(gaps: Array, a: int, b: int, misalignment: float) -> float:
    gap, max_gap = float(gaps[a, b]), _MAX_GAP
    if not gap:
        return _TOUCHING_SCORE if misalignment > 0.8 else _ALIGNED_SCORE
    is_single = np.count_nonzero(gaps == 0, axis=1) == 1
    if is_single[a] and is_single[b]:
        # Grow the chain of single cards with about this spacing, then measure its gap to all other cards.
        chain = np.isin(np.arange(len(gaps)), (a, b))
        for _ in gaps:
            chain |= is_single & (gaps[chain].min(axis=0) < gap / _MAX_LOOSE_GAP_RATIO)
        clearance = gaps[chain][:, ~chain].min(initial=math.inf)
        max_gap = float(np.clip(_MAX_LOOSE_GAP_RATIO * clearance, _MAX_GAP, _MAX_LOOSE_GAP))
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
