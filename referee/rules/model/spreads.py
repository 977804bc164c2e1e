"""Validates sets and runs, and finds the cards that can extend them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

from msgspec import Struct

from referee.rules.grammar import join_words
from referee.rules.model.cards import JOKER, SUIT_NAMES, Card, Cards, build_deck, labels, no_jokers, without
from referee.rules.model.house_rules import HouseRules
from referee.rules.refusals import BadCard, CannotHit, NotASpread

SpreadKind = Literal["set", "run"]
MIN_SPREAD_SIZE, MAX_SET_SIZE = 3, 4
DEUCE = 2
MIN_NATURAL_CARDS = 2


class Spread(Struct, frozen=True):
    """A set or a run. A run's cards are in sequence, with wild cards placed to make the lowest run."""

    kind: SpreadKind
    cards: Cards


class _SpreadRules(NamedTuple):
    """The house rules that affect spreads. A small cache key, in place of the whole `HouseRules`."""

    deck: int
    ace_high: bool
    wild_deuces: bool
    jokers: bool

    def is_wild(self, card: Card) -> bool:
        return card == JOKER or (self.wild_deuces and card.rank == DEUCE)


def require_in_deck(cards: Cards, rules: HouseRules) -> Cards:
    for card in cards:
        if card == JOKER and not rules.jokers:
            raise no_jokers()
        if card not in rules.cards:
            raise BadCard(f"{card.label} isn't in a {rules.deck}-card deck.", card=card)
    return cards


def make_spread(cards: Cards, rules: HouseRules) -> Spread:
    """Returns the spread that the cards form, or raises `NotASpread` with the reason."""
    spread = _arrange(cards, _spread_rules(rules))
    if spread is None:
        raise NotASpread(f"You can't spread {labels(cards)}. {_explain_invalid(cards, rules)}.", cards=cards)
    return spread


def is_spread(cards: Cards, rules: HouseRules) -> bool:
    return _arrange(cards, _spread_rules(rules)) is not None


def fitting_cards(spread: Spread, rules: HouseRules) -> Cards:
    """Returns the cards that could hit the spread."""
    return _fitting_cards(spread.cards, _spread_rules(rules))


def extend_spread(spread: Spread, card: Card, rules: HouseRules, owner: str = "") -> Spread:
    """Returns the spread after a hit, or raises `CannotHit` with the cards that would fit."""
    fits = fitting_cards(spread, rules)
    if card not in fits:
        whose = f"{owner}'s " if owner else ""
        naturals = [fit.label for fit in fits if not _spread_rules(rules).is_wild(fit)]
        named = [*naturals, *(f"a {name}" for name in name_wild_cards(fits, rules))]
        hint = f"Only {join_words(named, 'or')} fits." if fits else "That spread is full."
        raise CannotHit(f"You can't hit {whose}{labels(spread.cards)} with {card.label}. {hint}", card=card)
    return make_spread((*spread.cards, card), rules)


def name_wild_cards(cards: Iterable[Card], rules: HouseRules) -> list[str]:
    """Returns which kinds of wild card are among the cards: `deuce`, `joker`, both or neither."""
    is_wild = _spread_rules(rules).is_wild
    return sorted({"joker" if card == JOKER else "deuce" for card in cards if is_wild(card)})


def find_spreads(cards: Cards, rules: HouseRules) -> tuple[Spread, ...]:
    """Returns the spreads in a hand, longest first. A wild card never replaces a card that is held."""
    spread_rules = _spread_rules(rules)
    wild = sorted(filter(spread_rules.is_wild, cards), key=lambda card: card == JOKER)
    extras = [extra for size in range(len(wild) + 1) for extra in combinations(wild, size)]
    naturals = tuple(card for card in cards if card not in wild)
    groups = _candidate_groups(naturals, 0 if wild else MIN_SPREAD_SIZE)
    found = (_arrange(group + extra, spread_rules) for group in groups for extra in extras)
    return tuple(sorted(dict.fromkeys(filter(None, found)), key=lambda spread: -len(spread.cards)))


def _spread_rules(rules: HouseRules) -> _SpreadRules:
    return _SpreadRules(rules.deck, rules.ace_high, rules.wild_deuces, rules.jokers)


def _candidate_groups(cards: Cards, min_size: int) -> Iterator[Cards]:
    """Yields candidate spreads: cards of one rank, and neighboring cards of one suit."""
    if not min_size:
        yield ()
    for rank in sorted({card.rank for card in cards}):
        same_rank = [card for card in cards if card.rank == rank]
        for size in range(max(min_size, 1), len(same_rank) + 1):
            yield from combinations(same_rank, size)
    for suit in SUIT_NAMES:
        suited = sorted((card for card in cards if card.suit == suit), key=lambda card: card.rank)
        sequence = suited + [card for card in suited if card.rank == 1]
        for start, end in combinations(range(len(sequence) + 1), 2):
            if min_size <= end - start <= len(suited):
                yield tuple(sequence[start:end])


@cache
def _rank_order(deck: int, ace_high: bool) -> tuple[int, ...]:
    ranks = sorted({card.rank for card in build_deck(deck, False)})
    return (*ranks, 1) if ace_high else tuple(ranks)


def _arrange(cards: Cards, spread_rules: _SpreadRules) -> Spread | None:
    if len(cards) < MIN_SPREAD_SIZE:
        return None
    naturals = [card for card in cards if not spread_rules.is_wild(card)]
    if len({card.rank for card in naturals}) <= 1 and len(naturals) != 1:
        # With nothing but wild cards, the deuces are the natural ones.
        is_set = len(cards) <= MAX_SET_SIZE and len(cards) - cards.count(JOKER) >= MIN_NATURAL_CARDS
        return Spread("set", cards) if is_set else None
    if len({card.suit for card in naturals}) > 1:
        return None
    sequence, needed = _rank_order(spread_rules.deck, spread_rules.ace_high), {card.rank for card in naturals}
    suited_by_rank = {card.rank: card for card in cards if card.suit == naturals[0].suit}
    for start in range(len(sequence) - len(cards) + 1):
        ranks = sequence[start : start + len(cards)]
        placed = {rank: suited_by_rank[rank] for rank in ranks if rank in suited_by_rank}
        if needed <= placed.keys() and len(placed) >= MIN_NATURAL_CARDS and len(set(ranks)) == len(ranks):
            wild = (card for card in cards if card not in placed.values())
            return Spread("run", tuple(placed.get(rank) or next(wild) for rank in ranks))
    return None


@lru_cache(maxsize=1024)
def _fitting_cards(cards: Cards, spread_rules: _SpreadRules) -> Cards:
    others = dict.fromkeys(without(build_deck(spread_rules.deck, spread_rules.jokers), cards))
    return tuple(card for card in others if _arrange((*cards, card), spread_rules))


def _explain_invalid(cards: Cards, rules: HouseRules) -> str:
    spread_rules = _spread_rules(rules)
    naturals = [card for card in cards if not spread_rules.is_wild(card)]
    ranks, sequence = {card.rank for card in naturals}, _rank_order(rules.deck, False)
    if len(cards) < MIN_SPREAD_SIZE:
        return "A spread needs at least three cards"
    if len(naturals) == 1 or len(cards) - cards.count(JOKER) < MIN_NATURAL_CARDS:
        return "A spread needs two natural cards"
    if len(ranks) <= 1:
        return "A set can't have more than four cards"
    if len({card.suit for card in naturals}) > 1:
        return "A spread is three or four of a kind, or three or more in a row in one suit"
    if not rules.ace_high and _arrange(cards, _spread_rules(replace(rules, ace_high=True))):
        return "Aces are low, so an ace can't follow a king"
    if any(ranks <= set((sequence * 2)[start : start + len(cards)]) for start in range(len(sequence))):
        return "A run can't wrap around from king to two"
    wild = join_words(f"{name}s" for name in name_wild_cards(cards, rules))
    return "A run can't have gaps" + (f" that the {wild} don't fill" if wild else "")
