"""What makes a set or a run, and what may be added to one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

from msgspec import Struct

from referee.rules.model.cards import DECKS, SUIT_NAMES, Card, Cards, labels
from referee.rules.model.house_rules import HouseRules
from referee.rules.refusals import BadCard, CannotHit, NotASpread
from referee.rules.text_format import listing

Kind = Literal["set", "run"]
MIN_SPREAD_SIZE, LARGEST_SET = 3, 4
DEUCE = 2
MIN_AS_THEMSELVES = 2


class Spread(Struct, frozen=True):
    """A set or a run. A run's cards are in sequence, a wild one where its lowest reading puts it."""

    kind: Kind
    cards: Cards


class _Shape(NamedTuple):
    """All that a spread depends on in the house rules."""

    deck: int
    ace_high: bool
    wild_deuces: bool

    def is_wild(self, card: Card) -> bool:
        return self.wild_deuces and card.rank == DEUCE


def in_deck(cards: Cards, rules: HouseRules) -> Cards:
    for card in cards:
        if card not in DECKS[rules.deck]:
            raise BadCard(f"{card.label} is not in a {rules.deck}-card deck.", card=card)
    return cards


def lay(cards: Cards, rules: HouseRules) -> Spread:
    """The spread that these cards make, or the reason why they make none."""
    spread = _arrange(cards, _shape(rules))
    if spread is None:
        raise NotASpread(f"{labels(cards)} is not a spread: {_flaw(cards, rules)}.", cards=cards)
    return spread


def fitting(spread: Spread, rules: HouseRules) -> Cards:
    """The cards that could hit this spread."""
    return _fitting(spread.cards, _shape(rules))


def extend(spread: Spread, card: Card, rules: HouseRules, owner: str = "") -> Spread:
    """The spread after a hit, or the reason why the card does not fit."""
    fits = fitting(spread, rules)
    if card not in fits:
        whose = f"{owner}'s " if owner else ""
        plain = [fit.label for fit in fits if not _shape(rules).is_wild(fit)]
        named = plain + ["a deuce"] * (len(plain) < len(fits))
        way_on = f"Only {listing(named, 'or')} does." if fits else "It is complete."
        raise CannotHit(f"{card.label} does not fit {whose}{labels(spread.cards)}. {way_on}", card=card)
    return lay((*spread.cards, card), rules)


def spreads_within(cards: Cards, rules: HouseRules) -> tuple[Spread, ...]:
    """The spreads within these cards, longest first. No wild card takes the place of one that is held."""
    shape = _shape(rules)
    wild = [card for card in cards if shape.is_wild(card)]
    extras = [extra for size in range(len(wild) + 1) for extra in combinations(wild, size)]
    groups = _groups(tuple(card for card in cards if card not in wild), 0 if wild else MIN_SPREAD_SIZE)
    found = (_arrange(group + extra, shape) for group in groups for extra in extras)
    return tuple(sorted(dict.fromkeys(filter(None, found)), key=lambda spread: -len(spread.cards)))


def _shape(rules: HouseRules) -> _Shape:
    return _Shape(rules.deck, rules.ace_high, rules.wild_deuces)


def _groups(cards: Cards, fewest: int) -> Iterator[Cards]:
    """Cards of one rank, and neighbours in one suit."""
    if not fewest:
        yield ()
    for rank in sorted({card.rank for card in cards}):
        alike = [card for card in cards if card.rank == rank]
        for size in range(max(fewest, 1), len(alike) + 1):
            yield from combinations(alike, size)
    for suit in SUIT_NAMES:
        suited = sorted((card for card in cards if card.suit == suit), key=lambda card: card.rank)
        ladder = suited + [card for card in suited if card.rank == 1]
        for start, end in combinations(range(len(ladder) + 1), 2):
            if fewest <= end - start <= len(suited):
                yield tuple(ladder[start:end])


@cache
def _ladder(deck: int, ace_high: bool) -> tuple[int, ...]:
    return (*sorted({card.rank for card in DECKS[deck]}), *[1] * ace_high)


def _arrange(cards: Cards, shape: _Shape) -> Spread | None:
    if len(cards) < MIN_SPREAD_SIZE:
        return None
    plain = [card for card in cards if not shape.is_wild(card)]
    if len({card.rank for card in plain}) <= 1 and len(plain) != 1:
        return Spread("set", cards) if len(cards) <= LARGEST_SET else None
    if len({card.suit for card in plain}) > 1:
        return None
    ladder, needed = _ladder(shape.deck, shape.ace_high), {card.rank for card in plain}
    as_themselves = {card.rank: card for card in cards if card.suit == plain[0].suit}
    for start in range(len(ladder) - len(cards) + 1):
        ranks = ladder[start : start + len(cards)]
        placed = {rank: as_themselves[rank] for rank in ranks if rank in as_themselves}
        if needed <= placed.keys() and len(placed) >= MIN_AS_THEMSELVES and len(set(ranks)) == len(ranks):
            wild = (card for card in cards if card not in placed.values())
            return Spread("run", tuple(placed.get(rank) or next(wild) for rank in ranks))
    return None


@lru_cache(maxsize=1024)
def _fitting(cards: Cards, shape: _Shape) -> Cards:
    return tuple(card for card in DECKS[shape.deck] if card not in cards and _arrange((*cards, card), shape))


def _flaw(cards: Cards, rules: HouseRules) -> str:
    shape = _shape(rules)
    plain = [card for card in cards if not shape.is_wild(card)]
    ranks, ladder = {card.rank for card in plain}, _ladder(rules.deck, False)
    if len(cards) < MIN_SPREAD_SIZE:
        return "a spread needs at least three cards"
    if len(plain) == 1:
        return "a spread needs two cards that stand for themselves"
    if len(ranks) == 1:
        return "a set stops at four"
    if len({card.suit for card in plain}) > 1:
        return "a set is all one rank, and a run is all one suit"
    if not rules.ace_high and _arrange(cards, _shape(replace(rules, ace_high=True))):
        return "the ace is low, so it cannot follow the king"
    if any(ranks <= set((ladder * 2)[start : start + len(cards)]) for start in range(len(ladder))):
        return "a run never goes round the corner from king to two"
    return "a run has no gaps" + (" that its deuces cannot fill" if len(plain) < len(cards) else "")
