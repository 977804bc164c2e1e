"""Cards, decks and hand totals."""

from collections.abc import Iterable

from referee.rules.model.card_parser import not_a_card, parse_card_text
from referee.rules.refusals import DuplicateCard

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_NAMES = (
    "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king",
)  # fmt: skip
SUIT_NAMES = {"S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds"}
SUIT_SYMBOLS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
MIN_CARD_VALUE, MAX_CARD_VALUE = 1, 10
MAX_TOTAL = 90

_RANK_NUMBERS = {rank: number for number, rank in enumerate(RANKS, 1)}


class Card(str):
    """A card. It compares equal to its canonical form: `Card("ten of hearts") == "10H"`."""

    __slots__ = ()

    def __new__(cls, text: str) -> "Card":
        if not isinstance(text, str):
            raise not_a_card(text)
        if text[:-1] in _RANK_NUMBERS and text[-1] in SUIT_NAMES:
            return super().__new__(cls, text)
        found = parse_card_text(text)
        if len(found) != 1:
            raise not_a_card(text)
        return super().__new__(cls, found[0])

    @property
    def rank(self) -> int:
        """1 for an ace, up to 13 for a king."""
        return _RANK_NUMBERS[self[:-1]]

    @property
    def suit(self) -> str:
        """`S`, `H`, `C` or `D`."""
        return self[-1]

    @property
    def value(self) -> int:
        """The card's contribution to a hand's total."""
        return min(self.rank, MAX_CARD_VALUE)

    @property
    def label(self) -> str:
        """The display form: `10♥`."""
        return self[:-1] + SUIT_SYMBOLS[self.suit]


Cards = tuple[Card, ...]
DECK: Cards = tuple(Card(rank + suit) for suit in SUIT_NAMES for rank in RANKS)
DECKS: dict[int, Cards] = {52: DECK, 40: tuple(card for card in DECK if card.rank not in (8, 9, 10))}


def parse_cards(cards: str | Iterable[str]) -> Cards:
    """Parses a list of cards, or one string of them, in any common spelling. Refuses duplicates."""
    if not isinstance(cards, Iterable):
        raise not_a_card(cards)
    return require_distinct(map(Card, parse_card_text(cards) if isinstance(cards, str) else cards))


def require_distinct(cards: Iterable[Card]) -> Cards:
    seen: list[Card] = []
    for card in cards:
        if card in seen:
            raise DuplicateCard(f"{card.label} is listed twice, and a deck has only one.", card=card)
        seen.append(card)
    return tuple(seen)


def total(cards: Iterable[Card]) -> int:
    return sum(card.value for card in cards)


def labels(cards: Iterable[Card]) -> str:
    return " ".join(card.label for card in cards)


def spell_card(card: Card) -> str:
    return f"{RANK_NAMES[card.rank - 1]} of {SUIT_NAMES[card.suit]}"
