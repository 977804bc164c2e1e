"""Helpers for tracked cards: clustering them by position, and remembering which were already observed."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain

from card_vision.video.snapshot import Point, TableSnapshot, TrackedCard
from referee.assist.camera.observers.config import CARDS, HANDS
from referee.rules.model.spreads import MIN_SPREAD_SIZE

Cluster = list[TrackedCard]


def find_clusters(cards: Sequence[TrackedCard]) -> list[Cluster]:
    """Groups the cards into connected components of touching cards."""
    found: list[Cluster] = []
    for card in cards:
        near = [
            cluster
            for cluster in found
            if any(math.dist(card.position, other.position) < CARDS.touching_distance for other in cluster)
        ]
        found = [cluster for cluster in found if cluster not in near]
        found.append([*chain(*near), card])
    return found


def cluster_center(cluster: Sequence[TrackedCard]) -> Point:
    xs, ys = zip(*(card.position for card in cluster), strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def clear_cards(snapshot: TableSnapshot) -> Cluster:
    return [card for card in snapshot.cards if is_clear(card)]


def came_together(cluster: Cluster) -> bool:
    """Returns whether the cards arrived at once, as a shown hand does. A pile grows one card at a time."""
    times = [card.still_since for card in cluster]
    return len(cluster) >= MIN_SPREAD_SIZE and max(times) - min(times) < HANDS.together_seconds


def track_ids_of(cards: Sequence[TrackedCard]) -> frozenset[int]:
    return frozenset(track_id for card in cards for track_id in card.track_ids)


class AlreadyObservedCards:
    """The cards that have already been observed in one part of the table."""

    def __init__(self) -> None:
        self._names: dict[int, str | None] = {}
        """Card names by track id. None for a corner that was not read clearly."""
        self._places: dict[str, Point] = {}
        """Where each card that was read clearly last lay."""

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

    def lay_here(self, card: TrackedCard) -> bool:
        """Goes by name and place, which outlast a track that was lost to blur or a long cover."""
        place = self._places.get(card.name)
        return place is not None and math.dist(place, card.position) < CARDS.same_place_distance

    def add(self, cards: Iterable[TrackedCard]) -> None:
        for card in cards:
            if is_clear(card):
                self._places[card.name] = card.position
            for track_id in card.track_ids:
                self._names[track_id] = card.name if is_clear(card) else self._names.get(track_id)

    def forget(self, track_ids: Iterable[int]) -> None:
        for track_id in track_ids:
            self._names.pop(track_id, None)

    def join(self, other: "AlreadyObservedCards") -> None:
        self._names |= other._names
        self._places |= other._places


def is_clear(card: TrackedCard) -> bool:
    return card.confidence * card.probabilities[0][1] > CARDS.min_clear_probability
