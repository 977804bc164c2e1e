"""Things that were seen to happen on the table. A clue is revised as more is seen of it."""

import math
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from card_vision.video.snapshot import Point, TrackedCard
from referee.rules.model.cards import Card, Cards

_SUREST = 0.995
_WHOLE, _FIRM, _RIVAL_NAME = 2.0, 3.0, 2.0


class ObservedCard(Struct, frozen=True):
    """One card, as well as it was read."""

    names: tuple[tuple[Card, float], ...]
    """What it may be, each with its cost, likeliest first."""
    firmness: float
    """The cost of holding that there was no card."""
    place: Point = (0.0, 0.0)
    """As seen from straight above."""
    fresh: bool = True
    """Whether it was not lying there before."""
    whole: bool = False
    cut_off: bool = False
    """It may be in a hand, so it counts only beside a spread, or where hands are being shown."""

    @property
    def name(self) -> Card:
        return self.names[0][0]

    @property
    def is_surely_named(self) -> bool:
        """Whether it was firmly seen, and no other name comes close."""
        return self.firmness >= _FIRM and all(cost >= _RIVAL_NAME for _, cost in self.names[1:])


class _Observation(Struct, frozen=True, kw_only=True):
    id: int
    at: float
    brought_from: float | None = None
    visitors: tuple[float, ...] = ()
    """The bearings of the arms that reached for the stock or the pile since the last card came to it."""
    unwatched: float = 0.0
    """For how many of the seconds since then nothing could be seen."""
    found: bool = False
    """It was lying there when the camera started."""


class PileObservation(_Observation, frozen=True, kw_only=True):
    """A card came to show on the discard pile."""

    face: ObservedCard
    whole: bool = True
    beneath: bool = False
    """Another card was plainly on top."""
    lifted_after: float | None = None
    """How long it lay, if it was seen to be gone before another came."""
    lifted_by: float | None = None


Fate = Literal["lying", "grew", "withdrawn", "stayed"]
"""More cards soon joined it; it was picked up before anything else happened; it outlasted the turn."""


class LaidCardsObservation(_Observation, frozen=True, kw_only=True):
    """Cards came to lie away from the pile. `faces` is all of the heap that they are in."""

    faces: tuple[ObservedCard, ...]
    side: float = 0.0
    """The heap's bearing."""
    fate: Fate = "lying"


Observation = PileObservation | LaidCardsObservation


def in_order(cards: Iterable[Card]) -> Cards:
    """Each once, as a player would say them."""
    return tuple(sorted(set(cards), key=lambda card: (card.rank, card.suit)))


def face_of(card: TrackedCard, squash: float, fresh: bool = True) -> ObservedCard:
    """Rounded, so that a reading that has hardly changed is the same clue."""
    best = card.probabilities[0][1]
    names = tuple((Card(name), round(2 * math.log(best / chance)) / 2) for name, chance in card.probabilities)
    firmness = -math.log(1 - _SUREST * card.confidence) * (0.4 + 0.6 * best) + _WHOLE * card.whole
    x, y = card.position
    return ObservedCard(names, round(2 * firmness) / 2, (x, y / squash), fresh, card.whole, card.cut_off)
