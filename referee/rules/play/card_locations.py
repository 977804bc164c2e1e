"""Tracks where cards are known to be. Only moves that are certainly impossible are refused."""

from collections.abc import Collection, Iterable, Sequence
from itertools import repeat

from referee.rules.grammar import pluralize
from referee.rules.model.cards import DECK, JOKER, JOKER_COUNT, Card, Cards, labels, without
from referee.rules.model.spreads import fitting_cards
from referee.rules.model.state import Hand, LaidSpread, Match
from referee.rules.refusals import CardElsewhere, NotInHand, WrongCardCount


def known_locations(match: Match) -> dict[Card, str]:
    """Maps each card that can be nowhere else to its place, in words. For the joker, that takes both."""
    if match.hand is None:
        return {}
    located = _locate(match, besides=())
    places = {card: place for card, place in located if card != JOKER}
    if match.rules.deck != len(DECK):
        places |= dict.fromkeys(sorted({*DECK} - {*match.rules.cards}), "not in this deck")
    if len(jokers := _joker_places(located)) >= JOKER_COUNT:
        places[JOKER] = _describe_joker_places(jokers)
    return places


def count_free_jokers(match: Match) -> int:
    """Returns how many jokers could be among the cards that nobody has named."""
    return JOKER_COUNT - len(_joker_places(_locate(match, besides=()))) if match.rules.jokers else 0


def _locate(match: Match, besides: Collection[int]) -> list[tuple[Card, str]]:
    """Returns each located card with its place, ignoring the hands of the players `besides`."""
    hand = match.current_hand
    located = [(card, "buried in the discard pile") for card in hand.buried]
    if hand.top:
        located.append((hand.top, "on top of the discard pile"))
    for laid in hand.spreads:
        located += zip(laid.spread.cards, repeat(f"in {match.name(laid.owner)}'s {laid.spread.kind}"))
    for player, seat in hand.seats.items():
        if seat.known and player not in besides:
            located += zip(seat.known, repeat(f"in {match.name(player)}'s hand"))
    return located


def _joker_places(located: Iterable[tuple[Card, str]]) -> list[str]:
    return [place for card, place in located if card == JOKER]


def _describe_joker_places(places: Sequence[str]) -> str:
    """Completes the sentence "One joker is ..."."""
    if len(places) < JOKER_COUNT:
        return f"{places[0]}, so there's only one more"
    return f"{places[0]}, and {'so is the other' if places[0] == places[1] else f'the other is {places[1]}'}"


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
    taken = (card for each in match.current_hand.spreads for card in each.spread.cards)
    free = without(match.rules.cards, taken)
    return tuple(card for card in fitting_cards(laid.spread, match.rules) if card in free)


def require_not_elsewhere(match: Match, cards: Cards, besides: Collection[int] = ()) -> None:
    """Refuses cards that are known to be somewhere other than the hands of the players `besides`."""
    located = _locate(match, besides)
    places = dict(located)
    for card in cards:
        if card != JOKER and card in places:
            raise CardElsewhere(f"{card.label} is {places[card]}.", card=card)
    if JOKER in cards and len(jokers := _joker_places(located)) + cards.count(JOKER) > JOKER_COUNT:
        raise CardElsewhere(f"One joker is {_describe_joker_places(jokers)}.", card=JOKER)


def require_could_hold(match: Match, player: int, cards: Cards, *, whole_hand: bool = False) -> None:
    """Refuses cards that the player cannot hold or, with `whole_hand`, that cannot be the entire hand."""
    seat, name = match.current_hand.seats[player], match.name(player)
    if len(cards) > seat.count or (whole_hand and len(cards) < seat.count):
        raise WrongCardCount(f"{name} has {pluralize(seat.count, 'card')}, not {len(cards)}.", player=player)
    require_not_elsewhere(match, cards, besides=[player])
    unknown = without(cards, seat.known)
    if len(unknown) > seat.unseen:
        rest = f" and {pluralize(seat.unseen, 'other card')}" if seat.unseen else ""
        raise NotInHand(
            f"{name} has {labels(seat.known)}{rest}, and can't also have {labels(unknown)}.", card=unknown[0]
        )
