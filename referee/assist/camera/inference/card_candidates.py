"""Which cards of a heap are news to an account, and what they may be called."""

import math
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from card_vision.video.snapshot import Point
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, ObservedCard, in_order
from referee.rules.model.cards import DECK, Card, Cards

_A_KNOWN_CARD_MISREAD = 4.0
"""Up to this cost, a card that could be one of a spread, and lies with it, is that card."""
_WRONG_SUIT, _WRONG_COLOUR = 7.0, 1.0
_RED = "HD"
_FIRM = 2.0
_MAX_NEW = 9


class CardCandidate(Struct, frozen=True):
    cards: Cards
    cost: float


class NewCards(Struct, frozen=True):
    faces: tuple[ObservedCard, ...]
    beside: tuple[tuple[int, Point], ...]
    """Each card of the heap that is in a spread: which spread, and where it lies."""
    may_be_held: bool

    @property
    def firmness(self) -> float:
        return sum(face.firmness for face in self.faces if face.fresh)

    @property
    def firm_cards(self) -> Cards:
        return in_order(face.name for face in self.faces if face.firmness >= _FIRM)

    def nearest_spread(self) -> int | None:
        fresh = [face.place for face in self.faces if face.fresh and face.firmness >= _FIRM]
        near = ((math.dist(place, at), index) for index, at in self.beside for place in fresh)
        return min(near, default=(0, None))[1]

    def namings(self) -> Iterator[CardCandidate]:
        """With or without the faint cards and those that lay there before; one may be misread, or no card."""
        found = []
        firm = [face for face in self.faces if face.firmness >= _FIRM]
        for faces in (self.faces, firm, [face for face in firm if face.fresh]):
            as_read = tuple(face.name for face in faces)
            cost = sum(_taking(face) if face in faces else _leaving(face) for face in self.faces)
            found.append(CardCandidate(as_read, cost))
            for place, face in enumerate(faces):
                before, after = as_read[:place], as_read[place + 1 :]
                found += [
                    CardCandidate((*before, card, *after), cost + more) for card, more in _other_names(face)
                ]
                found.append(CardCandidate((*before, *after), cost - _taking(face) + _leaving(face)))
        cheapest: dict[Cards, CardCandidate] = {}
        for naming in sorted(found, key=lambda naming: naming.cost):
            if naming.cards and len(set(naming.cards)) == len(naming.cards):
                cheapest.setdefault(naming.cards, naming)
        return iter(cheapest.values())


def news_in(clue: LaidCardsObservation, account: Hypothesis) -> NewCards:
    hand = account.hand
    assert hand is not None
    homes = {card: index for index, laid in enumerate(hand.spreads) for card in laid.spread.cards}
    shown = {card for seat in hand.seats.values() for card in seat.known}
    read = {face.name for face in clue.faces}
    here = {homes[card] for card in read if card in homes}
    # One card of a spread or a shown hand, newly come far from its fellows, is misread.
    groups = [laid.spread.cards for laid in hand.spreads] + [seat.known for seat in hand.seats.values()]
    placed = read & {*homes, *shown}
    strays = (
        placed if len(placed) == 1 and any(len(each) > 1 and placed < set(each) for each in groups) else set()
    )
    is_a_newcomer = len(read) > len(strays) or account.match.phase == "showdown"
    lying = {face.name for face in clue.faces if not face.fresh}
    faces, beside = [], []
    for face in sorted(clue.faces, key=lambda face: (-face.fresh, -face.firmness)):
        missing = (
            card
            for card, cost in face.names
            if cost <= _A_KNOWN_CARD_MISREAD and homes.get(card) in here and card not in read
        )
        known = face.name if face.name in homes else next(missing, None)
        rivals = tuple((card, cost) for card, cost in face.names[1:] if cost <= _FIRM and card not in homes)
        if face.fresh and face.name in lying & homes.keys() and rivals:
            faces.append(replace(face, names=rivals))  # The card that it was taken for lies beside it.
        elif face.fresh and face.name in strays and is_a_newcomer:
            if others := tuple(sorted(_other_names(face), key=lambda name: name[1])):
                faces.append(replace(face, names=tuple((card, cost / 2) for card, cost in others)))
        elif known:
            beside.append((homes[known], face.place))
        elif face.name not in shown:
            faces.append(face)
    # Cards on the table were put there by an arm, and the top one shows whole. A thumb is on a fan's.
    signs = (clue.brought_from is not None) + any(face.whole for face in clue.faces)
    by_a_spread = any(face.name in homes and face.firmness >= _FIRM for face in clue.faces) and bool(beside)
    may_be_held = not by_a_spread and signs < 1 + any(face.cut_off for face in faces)
    return NewCards(tuple(faces[:_MAX_NEW]), tuple(beside), may_be_held)


def _other_names(face: ObservedCard) -> list[tuple[Card, float]]:
    """A wrong suit is the commonest misreading, even where the reader was sure."""
    others = dict(face.names[1:])
    for card in DECK:
        if card.rank == face.name.rank and card != face.name:
            most = _WRONG_SUIT + _WRONG_COLOUR * ((card.suit in _RED) != (face.name.suit in _RED))
            others[card] = min(others.get(card, most), most)
    return list(others.items())


def _taking(face: ObservedCard) -> float:
    return max(0.0, _FIRM + 0.5 - face.firmness)


def _leaving(face: ObservedCard) -> float:
    return face.firmness * face.fresh + 0.1
