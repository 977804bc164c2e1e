"""Enumerates the ways to play a set of cards as spreads and hits."""

from collections.abc import Iterator
from functools import lru_cache

from referee.assist.camera.config import SEARCH
from referee.rules.model.cards import DECK, Card, Cards, without
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Hit, LaySpread
from referee.rules.model.spreads import MIN_SPREAD_SIZE, Spread, extend_spread, find_spreads, fitting_cards

Play = Cards | tuple[int, Card]
"""A new spread's cards, or the index of a spread and the card that hits it."""
PlaySequence = tuple[Play, ...]


@lru_cache(maxsize=512)
def play_sequences(spreads: tuple[Spread, ...], cards: Cards, rules: HouseRules) -> tuple[PlaySequence, ...]:
    """Returns the ways to play all of the cards, each in an order in which they fit."""
    found: dict[frozenset[Play], PlaySequence] = {}
    for sequence in _search(spreads, cards, rules, len(spreads)):
        found.setdefault(frozenset(sequence), sequence)
        if len(found) == SEARCH.max_play_sequences:
            break
    return tuple(found.values())


def as_moves(sequence: PlaySequence, player: int) -> tuple[LaySpread | Hit, ...]:
    return tuple(
        Hit(player, play[0], play[1]) if isinstance(play[0], int) else LaySpread(player, play)
        for play in sequence
    )


@lru_cache(maxsize=512)
def completing_cards(spreads: tuple[Spread, ...], cards: Cards, rules: HouseRules) -> Cards:
    """Returns each card that, added to these, would make all of them playable."""
    taken = {*cards, *(card for spread in spreads for card in spread.cards)}
    free = (card for card in DECK if card not in taken)
    return tuple(card for card in free if any(_search(spreads, (*cards, card), rules, len(spreads))))


def _search(
    spreads: tuple[Spread, ...], cards: Cards, rules: HouseRules, hittable: int
) -> Iterator[PlaySequence]:
    if not cards:
        yield ()
        return
    for spread in find_spreads(cards, rules) if len(cards) >= MIN_SPREAD_SIZE else ():
        rest = without(cards, spread.cards)
        yield from ((spread.cards, *more) for more in _search((*spreads, spread), rest, rules, hittable))
    for index, spread in enumerate(spreads[:hittable]):
        for card in (card for card in cards if card in fitting_cards(spread, rules)):
            after = (*spreads[:index], extend_spread(spread, card, rules), *spreads[index + 1 :])
            rest = without(cards, (card,))
            yield from (((index, card), *more) for more in _search(after, rest, rules, hittable))
