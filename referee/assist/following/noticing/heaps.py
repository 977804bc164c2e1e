"""Which cards lie together."""

from collections.abc import Sequence

from card_vision.tracking.views import LyingCard, Point, View

Heap = list[LyingCard]

_TOUCHING = 0.92
"""Between the middles of cards that lie side by side, in card diagonals."""


def heaps(cards: Sequence[LyingCard], view: View) -> list[Heap]:
    found: list[Heap] = []
    for card in cards:
        near = [heap for heap in found if any(_touch(card, other, view) for other in heap)]
        found = [heap for heap in found if heap not in near] + [[*(c for heap in near for c in heap), card]]
    return found


def middle(heap: Sequence[LyingCard]) -> Point:
    return sum(card.place[0] for card in heap) / len(heap), sum(card.place[1] for card in heap) / len(heap)


def marks_of(cards: Sequence[LyingCard]) -> frozenset[int]:
    return frozenset(mark for card in cards for mark in card.marks)


def _touch(one: LyingCard, other: LyingCard, view: View) -> bool:
    return view.apart(one.place, other.place) < _TOUCHING * (one.size + other.size) / 2
