"""What makes a set or a run, and what may be added to one."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Literal

from msgspec import Struct

from referee.rules.english import listing
from referee.rules.model.cards import DECK, RANKS, SUIT_NAMES, Card, Cards, labels
from referee.rules.model.house_rules import HouseRules
from referee.rules.refusals import CannotHit, NotASpread

Kind = Literal["set", "run"]
SMALLEST = 3
_HIGH_ACE = len(RANKS) + 1


class Spread(Struct, frozen=True):
    """A set or a run. A run's cards are in sequence."""

    kind: Kind
    cards: Cards


def lay(cards: Cards, rules: HouseRules) -> Spread:
    """The spread that these cards make, or the reason why they make none."""
    spread = _arrange(cards, rules.ace_high)
    if spread is None:
        raise NotASpread(f"{labels(cards)} is not a spread: {_flaw(cards, rules)}.", cards=cards)
    return spread


def fitting(spread: Spread, rules: HouseRules) -> Cards:
    """The cards that could hit this spread."""
    return _fitting(spread.cards, rules.ace_high)


def extend(spread: Spread, card: Card, rules: HouseRules, owner: str = "") -> Spread:
    """The spread after a hit, or the reason why the card does not fit."""
    fits = fitting(spread, rules)
    if card not in fits:
        whose = f"{owner}'s " if owner else ""
        way_on = f"Only {listing((fit.label for fit in fits), 'or')} does." if fits else "It is complete."
        raise CannotHit(f"{card.label} does not fit {whose}{labels(spread.cards)}. {way_on}", card=card)
    return lay((*spread.cards, card), rules)


def spreads_within(cards: Cards, rules: HouseRules) -> tuple[Spread, ...]:
    """Every spread that could be laid from these cards, longest first."""
    found = (_arrange(group, rules.ace_high) for group in _candidates(cards))
    return tuple(sorted(dict.fromkeys(filter(None, found)), key=lambda spread: -len(spread.cards)))


def _candidates(cards: Cards) -> Iterator[Cards]:
    for rank in sorted({card.rank for card in cards}):
        alike = [card for card in cards if card.rank == rank]
        for size in range(SMALLEST, len(alike) + 1):
            yield from combinations(alike, size)
    for suit in SUIT_NAMES:
        suited = sorted((card for card in cards if card.suit == suit), key=lambda card: card.rank)
        ladder = suited + [card for card in suited if card.rank == 1]
        for start, end in combinations(range(len(ladder) + 1), 2):
            if SMALLEST <= end - start <= len(suited):
                yield tuple(ladder[start:end])


def _arrange(cards: Cards, ace_high: bool) -> Spread | None:
    if len(cards) < SMALLEST:
        return None
    if len({card.rank for card in cards}) == 1:
        return Spread("set", cards)
    if len({card.suit for card in cards}) > 1:
        return None
    for ace in (1, _HIGH_ACE) if ace_high else (1,):
        places = sorted((ace if card.rank == 1 else card.rank, card) for card in cards)
        if places[-1][0] - places[0][0] == len(cards) - 1:
            return Spread("run", tuple(card for _, card in places))
    return None


@lru_cache(maxsize=1024)
def _fitting(cards: Cards, ace_high: bool) -> Cards:
    return tuple(card for card in DECK if card not in cards and _arrange((*cards, card), ace_high))


def _flaw(cards: Cards, rules: HouseRules) -> str:
    if len(cards) < SMALLEST:
        return "a spread needs at least three cards"
    if len({card.suit for card in cards}) > 1:
        return "a set is all one rank, and a run is all one suit"
    if not rules.ace_high and _arrange(cards, ace_high=True):
        return "the ace is low, so it cannot follow the king"
    ranks = {card.rank for card in cards}
    if sum(rank % len(RANKS) + 1 not in ranks for rank in ranks) == 1:
        return "a run never goes round the corner from king to two"
    return "a run has no gaps"
