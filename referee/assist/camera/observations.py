"""Events that the camera saw on the table. An observation is revised as later frames show more."""

import math
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from card_vision.video.snapshot import Point, TrackedCard
from referee.assist.camera.observers.config import CARDS
from referee.rules.model.cards import JOKER, Card, Cards

UNREAD = JOKER
"""The name of a card that was seen but not read. A joker has no index, so it is never read either."""


class ObservedCard(Struct, frozen=True):
    """One card face, with the classifier's uncertainty expressed as costs."""

    names: tuple[tuple[Card, float], ...]
    """The cards that it may be, each with its cost, likeliest first."""
    evidence: float
    """The cost of assuming that there was no card."""
    position: Point = (0.0, 0.0)
    fresh: bool = True
    """Whether it was not lying there before."""
    whole: bool = False

    @property
    def name(self) -> Card:
        return self.names[0][0]

    @property
    def is_unread(self) -> bool:
        return self.name == UNREAD

    @property
    def runner_up_cost(self) -> float:
        return self.names[1][1] if len(self.names) > 1 else math.inf

    @property
    def is_firm(self) -> bool:
        """Whether it is unlikely to be a false detection."""
        return self.evidence >= CARDS.firm_evidence

    @property
    def is_certain(self) -> bool:
        """Whether it was seen clearly and no other name comes close."""
        has_rival = self.runner_up_cost < CARDS.min_runner_up_cost
        return self.evidence >= CARDS.certain_evidence and not has_rival and not self.is_unread


class _Observation(Struct, frozen=True, kw_only=True):
    id: int
    timestamp: float
    brought_from: float | None = None
    arm_bearings: tuple[float, ...] = ()
    """The bearings of the arms that reached for the stock or the pile since the last discard."""
    unwatched_seconds: float = 0.0
    """How long the camera saw nothing since the last discard."""
    predates_camera: bool = False


class PileObservation(_Observation, frozen=True, kw_only=True):
    """A card appeared on the discard pile."""

    face: ObservedCard
    whole: bool = True
    beneath: bool = False
    """Another card was clearly on top of it."""
    during_blur: bool = False
    """Its time and arm are those of a hand at the pile, which may only have drawn or passed over it."""
    lifted_after_seconds: float | None = None
    """How long it lay there, if it was seen to go before another card came."""
    lifted_by: float | None = None

    @property
    def was_lifted(self) -> bool:
        return self.lifted_after_seconds is not None


Fate = Literal["lying", "grew", "withdrawn", "stayed"]
"""What became of laid cards: still there, soon joined by more, picked up again, or there after the turn."""


class LaidCardsObservation(_Observation, frozen=True, kw_only=True):
    """Cards were laid away from the pile. `faces` has their whole cluster, including older cards."""

    faces: tuple[ObservedCard, ...]
    bearing: float = 0.0
    fate: Fate = "lying"


Observation = PileObservation | LaidCardsObservation


def sorted_cards(cards: Iterable[Card]) -> Cards:
    """Returns the distinct cards, by rank and then suit."""
    return tuple(sorted(set(cards), key=lambda card: (card.rank, card.suit)))


def with_name(laid: LaidCardsObservation, index: int, card: Card) -> LaidCardsObservation:
    """Returns the observation with one face named by a user, which no later reading overturns."""
    face = replace(laid.faces[index], names=((card, 0.0),), evidence=CARDS.answered_evidence)
    return replace(laid, faces=(*laid.faces[:index], face, *laid.faces[index + 1 :]))


def reread(face: ObservedCard, card: TrackedCard) -> ObservedCard:
    """Returns the face as the card now reads, unless the earlier reading had more evidence."""
    new = replace(observe_card(card, face.fresh), position=face.position)
    return new if new.evidence >= face.evidence else face


def observe_card(card: TrackedCard, fresh: bool = True) -> ObservedCard:
    """Converts a tracked card. Costs are rounded so that tiny changes do not restart the search."""
    if card.name == UNREAD:
        evidence = CARDS.joker_evidence if card.confidence == 1 else CARDS.unread_evidence
        return ObservedCard(((UNREAD, 0.0),), evidence, card.position, fresh)
    best = card.probabilities[0][1]
    names = tuple(
        (Card(name), round(2 * math.log(best / probability)) / 2) for name, probability in card.probabilities
    )
    evidence = -math.log(1 - CARDS.max_confidence * card.confidence)
    evidence *= CARDS.unnamed_share + (1 - CARDS.unnamed_share) * best
    evidence += CARDS.whole_evidence * card.whole
    return ObservedCard(names, round(2 * evidence) / 2, card.position, fresh, card.whole)
