"""Checks a photo's reading against what the match knows. Cards are flagged as doubtful, never replaced."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from card_vision import Reading, SeenCard
from referee.rules.model.cards import Card
from referee.rules.model.state import Hand, Match
from referee.rules.play.card_locations import cards_in_spreads, known_locations, reachable_cards

NOT_A_HAND = -1


def flag_impossible_cards(reading: Reading, impossible: Mapping[Card, str]) -> Reading:
    """Flags each card that is known to be elsewhere, and ranks such cards last among the alternatives."""
    cards = tuple(_flag_card(seen, impossible) for seen in reading.cards)
    clashes = [Card(seen.card) for seen in reading.cards if seen.card in impossible]
    if not clashes:
        return replace(reading, cards=cards)
    warnings = [f"{card.label} is {impossible[card]}, so check that card." for card in clashes]
    advice = " ".join([*warnings, reading.advice or ""]).strip()
    return replace(reading, cards=cards, sure=False, advice=advice)


def impossible_cards(match: Match, player: int | None) -> dict[Card, str]:
    """Returns the cards that this player cannot be laying or showing, each with where it is."""
    expected = set(() if player is None else reachable_cards(match, player))
    if match.hand and match.hand.turn is not None and match.hand.dropper != player:
        # A hit is shown on its spread, and a new spread beside others.
        expected |= cards_in_spreads(match.hand)
    return {card: place for card, place in known_locations(match).items() if card not in expected}


def impossible_cards_on_table(match: Match) -> dict[Card, str]:
    """Returns the cards that a photo of the whole table should not show, each with where it is."""
    buried = match.hand.buried if match.hand else ()
    return {card: place for card, place in known_locations(match).items() if card in buried}


def hand_sizes(match: Match) -> list[int]:
    """Returns how many cards each player is recorded as holding."""
    return [seat.count for seat in match.hand.seats.values()] if match.hand else []


def assign_owners(reading: Reading, hand: Hand | None) -> list[int | None]:
    """Returns each group's player, `NOT_A_HAND`, or None if the user must choose. It never guesses."""
    groups = [set(group.cards) for group in reading.groups]
    if hand is None:
        return [None] * len(groups)
    found = [_known_owner(cards, hand) for cards in groups]
    for player, seat in hand.seats.items():
        fits = [i for i, cards in enumerate(groups) if found[i] is None and len(cards) == seat.count]
        candidates = [
            each for each, other in hand.seats.items() if other.count == seat.count and each not in found
        ]
        if len(fits) == 1 and candidates == [player]:
            found[fits[0]] = player
    # A lone card is the discard, unless a player with no group yet holds just one card.
    sizes = {seat.count for player, seat in hand.seats.items() if player not in found}
    return [
        NOT_A_HAND if owner is None and len(cards) == 1 and 1 not in sizes else owner
        for owner, cards in zip(found, groups, strict=True)
    ]


def _flag_card(seen: SeenCard, impossible: Collection[str]) -> SeenCard:
    alternatives = tuple(sorted(seen.alternatives, key=lambda card: card in impossible))
    return replace(seen, alternatives=alternatives, doubtful=seen.doubtful or seen.card in impossible)


def _known_owner(cards: set[str], hand: Hand) -> int | None:
    on_table = {*cards_in_spreads(hand), *hand.buried, hand.top}
    if 2 * len(cards & on_table) > len(cards):
        return NOT_A_HAND
    holders = [player for player, seat in hand.seats.items() if cards.intersection(seat.known)]
    return holders[0] if len(holders) == 1 else None
