"""Which cards lie together."""

from collections.abc import Sequence

from card_vision.video.snapshot import Point, TableSnapshot, TrackedCard

Cluster = list[TrackedCard]

_TOUCHING = 0.92
"""Between the middles of cards that lie side by side, in card diagonals."""


def heaps(cards: Sequence[TrackedCard], view: TableSnapshot) -> list[Cluster]:
    found: list[Cluster] = []
    for card in cards:
        near = [heap for heap in found if any(_touch(card, other, view) for other in heap)]
        found = [heap for heap in found if heap not in near] + [[*(c for heap in near for c in heap), card]]
    return found


def middle(heap: Sequence[TrackedCard]) -> Point:
    return sum(card.position[0] for card in heap) / len(heap), sum(card.position[1] for card in heap) / len(
        heap
    )


def marks_of(cards: Sequence[TrackedCard]) -> frozenset[int]:
    return frozenset(mark for card in cards for mark in card.track_ids)


def _touch(one: TrackedCard, other: TrackedCard, view: TableSnapshot) -> bool:
    return view.distance(one.position, other.position) < _TOUCHING * (one.size + other.size) / 2
