"""Finds which cards of a cluster are new to a hypothesis, and which cards they could be."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from card_vision.video.snapshot import Point
from referee.assist.camera.config import SEARCH
from referee.assist.camera.inference.costs import Costs
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, ObservedCard, sorted_cards
from referee.rules.model.cards import DECK, JOKER, JOKER_COUNT, Card, Cards
from referee.rules.model.state import Hand

_RED_SUITS = "HD"


class CardCandidate(Struct, frozen=True):
    cards: Cards
    cost: float


class NewCards(Struct, frozen=True):
    faces: tuple[ObservedCard, ...]
    beside: tuple[tuple[int, Point], ...]
    """The spread index and position of each card of the cluster that is already in a spread."""
    may_be_held: bool
    costs: Costs

    @property
    def evidence(self) -> float:
        return sum(face.evidence for face in self.faces if face.fresh)

    @property
    def firm_cards(self) -> Cards:
        return sorted_cards(face.name for face in self.faces if face.is_firm)

    def assumes_joker(self, cards: Iterable[Card]) -> bool:
        """Returns whether the cards have more jokers than were recognized. A faint one is just unread."""
        recognized = sum(face.name == JOKER and face.is_firm for face in self.faces)
        return [*cards].count(JOKER) > recognized

    def nearest_spread(self) -> int | None:
        fresh = [face.position for face in self.faces if face.fresh and face.is_firm]
        near = ((math.dist(place, at), index) for index, at in self.beside for place in fresh)
        return min(near, default=(0, None))[1]

    def candidates(self) -> list[CardCandidate]:
        """Returns the sets of cards that may have been laid, cheapest first.

        It tries with and without faint, older and repeated cards, and lets one card be misread or false.
        Several may take their other names if each was in doubt.
        """
        found: list[CardCandidate] = []
        firm = tuple(face for face in self.faces if face.is_firm)
        distinct = {face.name: face for face in reversed(firm)}.values()
        fresh = tuple(face for face in firm if face.fresh)
        for faces in dict.fromkeys(
            (self.faces, firm, fresh, tuple(face for face in firm if face in distinct))
        ):
            as_read = tuple(face.name for face in faces)
            cost = sum(_include_cost(face) if face in faces else self._omit_cost(face) for face in self.faces)
            found += (CardCandidate(cards, cost + extra) for cards, extra in _close_readings(faces))
            for place, face in enumerate(faces):
                before, after = as_read[:place], as_read[place + 1 :]
                for card, extra in _other_names(face, self.costs):
                    found.append(CardCandidate((*before, card, *after), cost + extra))
                found.append(
                    CardCandidate((*before, *after), cost - _include_cost(face) + self._omit_cost(face))
                )
        cheapest: dict[Cards, CardCandidate] = {}
        for candidate in sorted(found, key=lambda candidate: candidate.cost):
            if candidate.cards and _could_be_dealt(candidate.cards):
                cheapest.setdefault(candidate.cards, candidate)
        return list(cheapest.values())

    def _omit_cost(self, face: ObservedCard) -> float:
        has_twin = sum(other.name == face.name for other in self.faces) > 1 and not face.is_unread
        evidence = min(face.evidence, self.costs.read_twice) if has_twin else face.evidence
        return evidence * face.fresh + self.costs.omitted_card


def find_new_cards(observation: LaidCardsObservation, hypothesis: Hypothesis) -> NewCards:
    hand = hypothesis.hand
    assert hand is not None
    spread_of = {card: index for index, laid in enumerate(hand.spreads) for card in laid.spread.cards}
    shown = {card for seat in hand.seats.values() for card in seat.known}
    naturals = [face for face in observation.faces if face.name != JOKER]
    read = {face.name for face in naturals}
    here = {spread_of[card] for card in read if card in spread_of}
    # A card that appears far from the rest of its spread or shown hand has been misread.
    apart = (read & {*group} for group in _groups_on_table(hand) if len(group) > 1)
    strays = {card for cards in apart if len(cards) == 1 for card in cards}
    may_be_stray = len(read) > len(strays) or hypothesis.match.phase == "showdown"
    lying = {face.name: face for face in naturals if not face.fresh and face.name in spread_of}
    faces, beside = _new_jokers(observation, hand), []
    for face in sorted(naturals, key=lambda face: (-face.fresh, -face.evidence)):
        missing = (
            card
            for card, cost in face.names
            if cost <= SEARCH.max_misread_cost and spread_of.get(card) in here and card not in read
        )
        known = face.name if face.name in spread_of else next(missing, None)
        # Of two cards that read alike, either may be the misread one.
        other_names = (*face.names[1:], *lying.get(face.name, face).names[1:])
        unplayed = dict(name for name in reversed(other_names) if name[0] not in spread_of).items()
        alternatives = tuple((card, cost) for card, cost in unplayed if cost <= SEARCH.max_alternative_cost)
        if face.fresh and face.name in lying and alternatives:
            faces.append(replace(face, names=tuple(sorted(alternatives, key=lambda name: name[1]))))
        elif face.fresh and face.name in strays and may_be_stray:
            if others := tuple(sorted(_other_names(face, hypothesis.costs), key=lambda name: name[1])):
                faces.append(replace(face, names=tuple((card, cost / 2) for card, cost in others)))
        elif known:
            beside.append((spread_of[known], face.position))
        elif face.name not in shown:
            faces.append(face)
    # Laid cards were brought by an arm, and the top one is fully visible. In a fan, a thumb covers it.
    was_laid = observation.brought_from is not None or any(face.whole for face in observation.faces)
    firm_names = {face.name for face in naturals if face.is_firm}
    by_a_spread = bool(beside and firm_names & spread_of.keys())
    may_be_held = not by_a_spread and not was_laid
    return NewCards(tuple(faces[: SEARCH.max_new_cards]), tuple(beside), may_be_held, hypothesis.costs)


def _groups_on_table(hand: Hand) -> list[Cards]:
    return [laid.spread.cards for laid in hand.spreads] + [seat.known for seat in hand.seats.values()]


def _new_jokers(observation: LaidCardsObservation, hand: Hand) -> list[ObservedCard]:
    """Returns the cluster's jokers, less those of the spreads and shown hands that it has cards of."""
    read = {face.name for face in observation.faces} - {JOKER}
    played = sum(group.count(JOKER) for group in _groups_on_table(hand) if read & {*group})
    jokers = (face for face in observation.faces if face.name == JOKER)
    return sorted(jokers, key=lambda face: face.fresh)[played:]


def _close_readings(faces: Sequence[ObservedCard]) -> Iterator[tuple[Cards, float]]:
    """Yields the cards as read, and with any of the most doubtful ones under their second names."""
    doubtful = [face for face in faces if face.runner_up_cost <= SEARCH.max_alternative_cost]
    doubtful = sorted(doubtful, key=lambda face: face.runner_up_cost)[: SEARCH.max_doubtful_cards]
    for names in product(*(face.names[: 1 + (face in doubtful)] for face in faces)):
        yield (
            tuple(card for card, _ in names),
            sum(cost for _, cost in names) - sum(f.names[0][1] for f in faces),
        )


def _could_be_dealt(cards: Cards) -> bool:
    return all(cards.count(card) <= (JOKER_COUNT if card == JOKER else 1) for card in cards)


@lru_cache(maxsize=512)
def _other_names(face: ObservedCard, costs: Costs) -> tuple[tuple[Card, float], ...]:
    """Returns other names with their costs. A wrong suit is a common error, even at high confidence."""
    others = dict(face.names[1:])
    for card in DECK:
        if card.rank == face.name.rank and card != face.name:
            other_color = (card.suit in _RED_SUITS) != (face.name.suit in _RED_SUITS)
            max_cost = costs.wrong_suit + costs.wrong_color * other_color
            others[card] = min(others.get(card, max_cost), max_cost)
    return tuple(others.items())


def _include_cost(face: ObservedCard) -> float:
    return max(0.0, SEARCH.clear_evidence - face.evidence)
