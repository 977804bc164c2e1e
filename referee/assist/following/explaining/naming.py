"""Which cards of a heap are news to an account, and what they may be called."""

import math
from collections.abc import Iterator

from msgspec import Struct

from card_vision.tracking.views import Point
from referee.assist.following.clues import Face, Laid
from referee.assist.following.explaining.account import Account
from referee.rules.model.cards import DECK, Card, Cards

_A_KNOWN_CARD_MISREAD = 4.0
"""Up to this cost, a card that could be one of a spread, and lies with it, is that card."""
_WRONG_SUIT = 7.0
_MOST_NEW = 9


class Naming(Struct, frozen=True):
    cards: Cards
    cost: float


class News(Struct, frozen=True):
    faces: tuple[Face, ...]
    beside: tuple[tuple[int, Point], ...]
    """Each card of the heap that is in a spread: which spread, and where it lies."""

    @property
    def firmness(self) -> float:
        return sum(face.firmness for face in self.faces if face.fresh)

    def nearest_spread(self) -> int | None:
        fresh = [face.place for face in self.faces if face.fresh]
        near = ((math.dist(place, at), index) for index, at in self.beside for place in fresh)
        return min(near, default=(0, None))[1]

    def namings(self) -> Iterator[Naming]:
        """As read; then with one card misread, or no card at all; then without what lay there before."""
        as_read = tuple(face.name for face in self.faces)
        found = [Naming(as_read, 0.0)]
        for place, face in enumerate(self.faces):
            before, after = as_read[:place], as_read[place + 1 :]
            found += [Naming((*before, card, *after), cost) for card, cost in _other_names(face)]
            found.append(Naming((*before, *after), face.firmness * face.fresh + 0.1))
        found.append(Naming(tuple(face.name for face in self.faces if face.fresh), 0.2))
        cheapest: dict[Cards, Naming] = {}
        for naming in sorted(found, key=lambda naming: naming.cost):
            if naming.cards and len(set(naming.cards)) == len(naming.cards):
                cheapest.setdefault(naming.cards, naming)
        return iter(cheapest.values())


def news_in(clue: Laid, account: Account) -> News:
    hand = account.hand
    assert hand is not None
    homes = {card: index for index, laid in enumerate(hand.spreads) for card in laid.spread.cards}
    shown = {card for seat in hand.seats.values() for card in seat.known}
    read = {face.name for face in clue.faces}
    here = {homes[card] for card in read if card in homes}
    faces, beside = [], []
    for face in sorted(clue.faces, key=lambda face: (-face.fresh, -face.firmness)):
        missing = (
            card
            for card, cost in face.names
            if cost <= _A_KNOWN_CARD_MISREAD and homes.get(card) in here and card not in read
        )
        known = face.name if face.name in homes else next(missing, None)
        if known:
            beside.append((homes[known], face.place))
        elif face.name not in shown:
            faces.append(face)
    return News(tuple(faces[:_MOST_NEW]), tuple(beside))


def _other_names(face: Face) -> list[tuple[Card, float]]:
    """A wrong suit is the commonest misreading, even where the reader was sure."""
    others = dict(face.names[1:])
    for card in DECK:
        if card.rank == face.name.rank and card != face.name:
            others[card] = min(others.get(card, _WRONG_SUIT), _WRONG_SUIT)
    return list(others.items())
