"""The ways in which some cards could be spreads and hits. What is either, the rules say."""

from collections.abc import Iterator
from functools import lru_cache

from referee.rules.model.cards import DECK, Card, Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Hit, LaySpread
from referee.rules.model.spreads import MIN_SPREAD_SIZE, Spread, extend, fitting, spreads_within

Play = Cards | tuple[int, Card]
"""A new spread's cards, or the spread that is hit and the card."""
Layout = tuple[Play, ...]
_MAX_LAYOUTS = 6


@lru_cache(maxsize=512)
def layouts(spreads: tuple[Spread, ...], cards: Cards, rules: HouseRules) -> tuple[Layout, ...]:
    """Each way to play every one of the cards, in an order in which they fit."""
    found: dict[frozenset[Play], Layout] = {}
    for layout in _layouts(spreads, cards, rules, len(spreads)):
        found.setdefault(frozenset(layout), layout)
        if len(found) == _MAX_LAYOUTS:
            break
    return tuple(found.values())


def as_moves(layout: Layout, player: int) -> tuple[LaySpread | Hit, ...]:
    return tuple(
        Hit(player, play[0], play[1]) if isinstance(play[0], int) else LaySpread(player, play)
        for play in layout
    )


@lru_cache(maxsize=512)
def completions(spreads: tuple[Spread, ...], cards: Cards, rules: HouseRules) -> Cards:
    """The cards of which one more would let all of these be played."""
    taken = {*cards, *(card for spread in spreads for card in spread.cards)}
    return tuple(
        card
        for card in DECK
        if card not in taken and any(_layouts(spreads, (*cards, card), rules, len(spreads)))
    )


def _layouts(spreads: tuple[Spread, ...], cards: Cards, rules: HouseRules, old: int) -> Iterator[Layout]:
    if not cards:
        yield ()
        return
    for spread in spreads_within(cards, rules) if len(cards) >= MIN_SPREAD_SIZE else ():
        rest = tuple(card for card in cards if card not in spread.cards)
        yield from ((spread.cards, *more) for more in _layouts((*spreads, spread), rest, rules, old))
    for index, spread in enumerate(spreads[:old]):
        for card in (card for card in cards if card in fitting(spread, rules)):
            after = (*spreads[:index], extend(spread, card, rules), *spreads[index + 1 :])
            rest = tuple(other for other in cards if other != card)
            yield from (((index, card), *more) for more in _layouts(after, rest, rules, old))
