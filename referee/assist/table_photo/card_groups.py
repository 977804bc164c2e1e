"""Works out what is new in each group of cards in a table photo."""

from collections.abc import Sequence

from msgspec import Struct

from referee.rules.model.cards import JOKER, Card, Cards, labels, no_jokers
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import (
    extend_spread,
    find_spreads,
    fitting_cards,
    is_spread,
    make_spread,
    require_in_deck,
)
from referee.rules.model.state import Hand, LaidSpread, Match
from referee.rules.play.card_locations import cards_in_spreads
from referee.rules.refusals import Refusal

_MOVE_APART = "Move the spreads apart and take another photo."
_NEW_JOKER = "The cards with a joker were skipped. If they were played, tap them in."


class GroupContents(Struct, frozen=True):
    """The plays in one group of cards that have not been entered yet."""

    spreads: tuple[Cards, ...] = ()
    """New spreads, with any hits that they have taken."""
    hits: tuple[tuple[LaidSpread, Card], ...] = ()
    """New hits on spreads that were already entered."""
    problems: tuple[str, ...] = ()
    is_loose: bool = False
    """The cards make no spread. They may be somebody's hand, so no message names them."""


def analyze_group(match: Match, hand: Hand, cards: Cards) -> GroupContents:
    """Splits a group into new spreads, new hits, and cards that cannot be entered."""
    rules, entered = match.rules, cards_in_spreads(hand)
    jokers, cards = cards.count(JOKER), tuple(card for card in cards if card != JOKER)
    new = tuple(card for card in cards if card not in entered)
    touched = [laid for laid in hand.spreads if _lies_on(laid, cards, rules)]
    if jokers > sum(laid.spread.cards.count(JOKER) for laid in touched):
        return GroupContents(problems=(_NEW_JOKER if rules.jokers else str(no_jokers()),))
    if touched:
        found = _added_to(match, touched, new)
    elif {*cards} <= {*hand.buried, hand.top}:
        return GroupContents()
    elif len(new) == len(cards) and (spreads := _as_spreads(cards, rules)):
        found = GroupContents(spreads)
    else:
        return GroupContents(is_loose=True)
    try:
        require_in_deck(new, rules)
    except Refusal as refusal:
        return GroupContents(problems=(str(refusal),))
    problems = [
        f"{card.label} is on another spread, but the app has it in {match.name(laid.owner)}'s "
        f"{labels(laid.spread.cards)}. Fix that move first."
        for laid in hand.spreads
        for card in laid.spread.cards
        if card in cards and laid not in touched
    ] + [
        f"{card.label} is in a spread, but the app has it in the discard pile. Fix that move first."
        for card in new
        if card in hand.buried
    ]
    return GroupContents(problems=tuple(problems)) if problems else found


def _lies_on(laid: LaidSpread, cards: Cards, rules: HouseRules) -> bool:
    """Returns whether the group includes this spread. One shared card counts only if the others fit."""
    others = {*cards} - {*laid.spread.cards}
    shared = len(cards) - len(others)
    return shared > 1 or (shared == 1 and is_spread((*laid.spread.cards, *others), rules))


def _as_spreads(cards: Cards, rules: HouseRules) -> tuple[Cards, ...]:
    """Returns the cards as one spread, or as two touching spreads if they split in only one way."""
    if is_spread(cards, rules):
        return (cards,)
    halves = [
        spread.cards
        for spread in find_spreads(cards, rules)
        if is_spread(tuple(card for card in cards if card not in spread.cards), rules)
    ]
    return tuple(halves) if len(halves) == 2 and not {*halves[0]} & {*halves[1]} else ()


def _added_to(match: Match, touched: Sequence[LaidSpread], new: Cards) -> GroupContents:
    rules = match.rules
    taken = [_hits_on(laid, new, rules) for laid in touched]
    hits = tuple((laid, card) for laid, cards in zip(touched, taken, strict=True) for card in cards)
    hit_cards = {card for _, card in hits}
    left = tuple(card for card in new if card not in hit_cards)
    if len(hit_cards) < len(hits):
        return GroupContents(problems=(f"It isn't clear which spread was hit. {_MOVE_APART}",))
    if left and is_spread(new, rules):
        return GroupContents(spreads=(new,))
    if is_spread(left, rules):
        return GroupContents((left,), hits)
    problems = []
    spread = make_spread((*touched[0].spread.cards, *taken[0]), rules)
    for card in left:
        try:
            extend_spread(spread, card, rules, match.name(touched[0].owner))
        except Refusal as refusal:
            problems.append(str(refusal))
    return GroupContents(hits=hits, problems=tuple(problems))


def _hits_on(laid: LaidSpread, cards: Cards, rules: HouseRules) -> Cards:
    """Returns the cards that fit the spread, in an order in which they can be played."""
    spread, hits = laid.spread, []
    while card := next((card for card in cards if card in fitting_cards(spread, rules)), None):
        spread = extend_spread(spread, card, rules)
        hits.append(card)
    return tuple(hits)
