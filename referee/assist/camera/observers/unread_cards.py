"""Gives the cards that are seen but not read the shape of those that are, so that they can be observed."""

import math
from collections import deque
from itertools import count

from card_vision.video.snapshot import CARD_SIZE, Point, TableSnapshot, TrackedCard
from referee.assist.camera.observations import UNREAD
from referee.assist.camera.observers.config import CARDS, HANDS


class UnreadCards:
    """An unread card has no corner to track, so it keeps its id by staying in one place."""

    def __init__(self) -> None:
        self._ids = count(-1, -1)  # The tracker's own ids are not negative.
        self._places: deque[tuple[Point, int]] = deque(maxlen=HANDS.max_observations)

    def as_cards(self, snapshot: TableSnapshot) -> list[TrackedCard]:
        """A card's confidence is 1 if it looks like a joker, and otherwise too low for it to be clear."""
        return [
            TrackedCard(
                track_ids=frozenset([self._id_at(patch.position)]),
                probabilities=((UNREAD, 1.0),),
                confidence=1.0 if patch.may_be_joker else CARDS.min_clear_probability,
                position=patch.position,
                size=CARD_SIZE,
                still_since=patch.still_since,
                brought_from=patch.brought_from,
            )
            for patch in snapshot.unread
        ]

    def _id_at(self, position: Point) -> int:
        for place, known in self._places:
            if math.dist(place, position) < CARDS.same_place_distance:
                return known
        self._places.append((position, next(self._ids)))
        return self._places[-1][1]
