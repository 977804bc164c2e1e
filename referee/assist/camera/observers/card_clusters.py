"""Helpers for tracked cards: clustering them by position, and remembering which were already observed."""

from collections.abc import Iterable, Sequence
from itertools import chain

from card_vision.video.snapshot import Point, TableSnapshot, TrackedCard

Cluster = list[TrackedCard]

_TOUCHING_DIAGONALS = 0.92  # The distance between the centers of two cards that lie side by side.
_MIN_CLEAR_CONFIDENCE = 0.6


def find_clusters(cards: Sequence[TrackedCard], snapshot: TableSnapshot) -> list[Cluster]:
    """Groups the cards into connected components of touching cards."""
    found: list[Cluster] = []
    for card in cards:
        near = [cluster for cluster in found if any(_touch(card, other, snapshot) for other in cluster)]
        found = [cluster for cluster in found if cluster not in near]
        found.append([*chain(*near), card])
    return found


def cluster_center(cluster: Sequence[TrackedCard]) -> Point:
    xs, ys = zip(*(card.position for card in cluster), strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def track_ids_of(cards: Sequence[TrackedCard]) -> frozenset[int]:
    return frozenset(track_id for card in cards for track_id in card.track_ids)


def _touch(one: TrackedCard, other: TrackedCard, snapshot: TableSnapshot) -> bool:
    return snapshot.distance(one.position, other.position) < _TOUCHING_DIAGONALS * (one.size + other.size) / 2


class AlreadyObservedCards:
    """The cards that have already been observed in one part of the table."""

    def __init__(self) -> None:
        self._names: dict[int, str | None] = {}
        """Card names by track id. None for a corner that was not read clearly."""

    def has(self, card: TrackedCard) -> bool:
        return any(track_id in self._names for track_id in card.track_ids)

    def is_new(self, card: TrackedCard) -> bool:
        """Compares names too, since a card that lands on another's corner may inherit its track id."""
        names = [self._names[track_id] for track_id in card.track_ids if track_id in self._names]
        if not names:
            return True
        return (
            is_clear(card) and card.name not in names and (len(names) < len(card.track_ids) or not any(names))
        )

    def add(self, cards: Iterable[TrackedCard]) -> None:
        for card in cards:
            for track_id in card.track_ids:
                self._names[track_id] = card.name if is_clear(card) else self._names.get(track_id)

    def forget(self, track_ids: Iterable[int]) -> None:
        for track_id in track_ids:
            self._names.pop(track_id, None)

    def join(self, other: "AlreadyObservedCards") -> None:
        self._names |= other._names


def is_clear(card: TrackedCard) -> bool:
    return card.confidence * card.probabilities[0][1] > _MIN_CLEAR_CONFIDENCE
