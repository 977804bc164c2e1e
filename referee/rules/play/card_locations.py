"""Tracks where cards are known to be. Only moves that are certainly impossible are refused."""

from collections.abc import Iterable

from referee.rules.grammar import pluralize
from referee.rules.model.cards import DECK, DECKS, Card, Cards, labels
from referee.rules.model.spreads import fitting_cards
from referee.rules.model.state import Hand, LaidSpread, Match
from referee.rules.refusals import CardElsewhere, NotInHand, WrongCardCount


def known_locations(match: Match, besides: int | None = None) -> dict[Card, str]:
    """Maps each located card to a description of its place, ignoring the hand of the player `besides`."""
    hand = match.hand
    if hand is None:
        return {}
    places = dict.fromkeys(sorted(hand.buried), "buried in the discard pile")
    if match.rules.deck != len(DECK):
        places |= dict.fromkeys(sorted({*DECK} - {*DECKS[match.rules.deck]}), "not in this deck")
    if hand.top:
        places[hand.top] = "on top of the discard pile"
    for laid in hand.spreads:
        places |= dict.fromkeys(laid.spread.cards, f"in {match.name(laid.owner)}'s {laid.spread.kind}")
    for player, seat in hand.seats.items():
        if player != besides:
            places |= dict.fromkeys(seat.known, f"in {match.name(player)}'s hand")
    return places


def reachable_cards(match: Match, player: int) -> Cards:
    """Returns the located cards that the player could still play or show."""
    hand = match.hand
    if hand is None or player not in hand.seats:
        return ()
    may_draw = hand.turn is not None and hand.dropper != player
    return hand.seats[player].known + ((hand.top,) if hand.top and may_draw else ())


def cards_in_spreads(hand: Hand | None) -> set[Card]:
    return {card for laid in hand.spreads for card in laid.spread.cards} if hand else set()


def possible_hits(match: Match, laid: LaidSpread) -> Cards:
    """Returns the cards that fit a spread and are not already in another one."""
    taken = cards_in_spreads(match.hand)
    return tuple(card for card in fitting_cards(laid.spread, match.rules) if card not in taken)


def require_not_elsewhere(match: Match, cards: Iterable[Card], besides: int | None = None) -> None:
    places = known_locations(match, besides)
    for card in cards:
        if card in places:
            raise CardElsewhere(f"{card.label} is {places[card]}.", card=card)


def require_could_hold(match: Match, player: int, cards: Cards, *, whole_hand: bool = False) -> None:
    """Refuses cards that the player cannot hold or, with `whole_hand`, that cannot be the entire hand."""
    seat, name = match.current_hand.seats[player], match.name(player)
    if len(cards) > seat.count or (whole_hand and len(cards) < seat.count):
        raise WrongCardCount(f"{name} has {pluralize(seat.count, 'card')}, not {len(cards)}.", player=player)
    require_not_elsewhere(match, cards, besides=player)
    unknown = [card for card in cards if card not in seat.known]
    if len(unknown) > seat.unseen:
        rest = f" and {pluralize(seat.unseen, 'other card')}" if seat.unseen else ""
        raise NotInHand(
            f"{name} has {labels(seat.known)}{rest}, and can't also have {labels(unknown)}.", card=unknown[0]
        )
