"""The 52 cards, and how people write them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice

from referee.rules.english import quoted
from referee.rules.refusals import BadCard, DuplicateCard

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_NAMES = (
    "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king",
)  # fmt: skip
SUIT_NAMES = {"S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds"}
SUIT_SYMBOLS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
LOWEST_VALUE, HIGHEST_VALUE = 1, 10
HIGHEST_TOTAL = 90

_RANK_NUMBERS = {rank: number for number, rank in enumerate(RANKS, 1)}
_RANK_SPELLINGS = {"t": "10"} | {
    spelling: rank for rank, name in zip(RANKS, RANK_NAMES, strict=True) for spelling in (rank.lower(), name)
}
_SUIT_SPELLINGS = {
    spelling: suit
    for (suit, name), hollow in zip(SUIT_NAMES.items(), "♤♡♧♢", strict=True)
    for spelling in (suit.lower(), name, name[:-1], SUIT_SYMBOLS[suit], hollow)
} | {"❤": "H"}

_RANK, _SUIT = (
    "|".join(sorted(known, key=len, reverse=True)) for known in (_RANK_SPELLINGS, _SUIT_SPELLINGS)
)
# Cards may be run together, as in "4s5s". With the suit first, a letter rank must end its word, or "sack"
# would pass for two cards.
_CARD = re.compile(
    rf"(?:(?P<rank>{_RANK}) ?(?:of )?(?P<suit>{_SUIT})"
    rf"|(?P<suit2>{_SUIT}) ?(?P<rank2>{_RANK})(?:(?<=\d)|(?!\w))) ?"
)
_SEPARATORS = re.compile(r"(?:[\s,;/&+.\-\u2010-\u2015\u2212]|\band\b)+", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\u200b\ufeff"))


class Card(str):
    """One card. It equals its written form: `Card("ten of hearts") == "10H"`."""

    __slots__ = ()

    def __new__(cls, text: str) -> "Card":
        if not isinstance(text, str):
            raise _no_card(text)
        if text[:-1] in _RANK_NUMBERS and text[-1] in SUIT_NAMES:
            return super().__new__(cls, text)
        found = list(islice(_scan(text), 2))
        if len(found) != 1:
            raise _no_card(text)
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
        """What it adds to a hand's total."""
        return min(self.rank, HIGHEST_VALUE)

    @property
    def label(self) -> str:
        """As people read it: `10♥`."""
        return self[:-1] + SUIT_SYMBOLS[self.suit]


Cards = tuple[Card, ...]
DECK: Cards = tuple(Card(rank + suit) for suit in SUIT_NAMES for rank in RANKS)
DECKS: dict[int, Cards] = {52: DECK, 40: tuple(card for card in DECK if card.rank not in (8, 9, 10))}


def parse_cards(cards: str | Iterable[str]) -> Cards:
    """Reads a list of cards, or one string of them, however they were typed. Refuses a card given twice."""
    if not isinstance(cards, Iterable):
        raise _no_card(cards)
    return distinct(map(Card, _scan(cards) if isinstance(cards, str) else cards))


def distinct(cards: Iterable[Card]) -> Cards:
    seen: dict[Card, None] = {}
    for card in cards:
        if card in seen:
            raise DuplicateCard(f"{card.label} is there twice, and the deck has only one.", card=card)
        seen[card] = None
    return tuple(seen)


def total(cards: Iterable[Card]) -> int:
    return sum(card.value for card in cards)


def labels(cards: Iterable[Card]) -> str:
    return " ".join(card.label for card in cards)


def in_words(card: Card) -> str:
    return f"{RANK_NAMES[card.rank - 1]} of {SUIT_NAMES[card.suit]}"


def _scan(text: str) -> Iterator[str]:
    plain = _SEPARATORS.sub(" ", unicodedata.normalize("NFKC", text).translate(_INVISIBLE)).strip().lower()
    position = 0
    while position < len(plain):
        found = _CARD.match(plain, position)
        if not found:
            raise _no_card(plain[plain.rfind(" ", 0, position) + 1 :].partition(" ")[0].upper())
        yield (
            _RANK_SPELLINGS[found["rank"] or found["rank2"]]
            + _SUIT_SPELLINGS[found["suit"] or found["suit2"]]
        )
        position = found.end()


def _no_card(text: object) -> BadCard:
    return BadCard(
        f"{quoted(text)} is not a card. Write a rank and a suit, such as AS, 10H or queen of diamonds."
    )
