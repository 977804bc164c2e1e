"""The reader knows 52 cards, and a table may play with fewer."""

from dataclasses import replace

from card_vision.video.snapshot import TableSnapshot, TrackedCard
from referee.rules.model.cards import DECK, DECKS, Cards
from referee.rules.model.house_rules import HouseRules


def within_the_deck(view: TableSnapshot, rules: HouseRules) -> TableSnapshot:
    deck = DECKS[rules.deck]
    return view if deck == DECK else replace(view, cards=tuple(_renamed(card, deck) for card in view.cards))


def _renamed(card: TrackedCard, deck: Cards) -> TrackedCard:
    """A card that can be none of the deck's keeps its name, for it may have been left in by mistake."""
    possible = [(name, chance) for name, chance in card.probabilities if name in deck]
    rest = 1 - sum(chance for name, chance in card.probabilities if name not in deck)
    scale = max(rest, sum(chance for _, chance in possible))
    return replace(
        card, probabilities=tuple((name, chance / scale) for name, chance in possible) or card.probabilities
    )
