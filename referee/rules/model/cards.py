"""Cards, decks and hand totals."""

from collections.abc import Iterable
from functools import cache

from referee.rules.model.card_parser import JOKER_NAME, not_a_card, parse_card_text
from referee.rules.refusals import BadCard, DuplicateCard

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_NAMES = (
    "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king",
)  # fmt: skip
SUIT_NAMES = {"S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds"}
SUIT_SYMBOLS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
MIN_CARD_VALUE, MAX_CARD_VALUE = 1, 10
MAX_NATURAL_TOTAL = 90
"""The highest total of a hand with no joker."""
JOKER_COUNT, MAX_JOKER_VALUE = 2, 50
MAX_TOTAL = MAX_NATURAL_TOTAL + JOKER_COUNT * (MAX_JOKER_VALUE - MAX_CARD_VALUE)
"""The highest total under any rules."""

_RANK_NUMBERS = {rank: number for number, rank in enumerate(RANKS, 1)}


class Card(str):
    """A card. It compares equal to its canonical form: `Card("ten of hearts") == "10H"`.

    Text that names a joker is refused unless `jokers` is set. The two jokers are equal, so a hand can hold
    the same card twice.
    """

    __slots__ = ()

    def __new__(cls, text: str, jokers: bool = False) -> "Card":
        if not isinstance(text, str):
            raise not_a_card(text)
        if text[:-1] in _RANK_NUMBERS and text[-1] in SUIT_NAMES:
            return super().__new__(cls, text)
        found = parse_card_text(text)
        if len(found) != 1:
            raise not_a_card(text)
        if found[0] == JOKER_NAME and not jokers:
            raise no_jokers()
        return super().__new__(cls, found[0])

    def __getnewargs__(self) -> tuple[str, bool]:  # type: ignore[override]
        """Lets a joker be copied and pickled."""
        return str(self), True

    @property
    def rank(self) -> int:
        """1 for an ace, up to 13 for a king. 0 for a joker."""
        return 0 if self == JOKER_NAME else _RANK_NUMBERS[self[:-1]]

    @property
    def suit(self) -> str:
        """`S`, `H`, `C` or `D`. Empty for a joker."""
        return "" if self == JOKER_NAME else self[-1]

    @property
    def value(self) -> int:
        """The card's face value. A joker has none: see `HouseRules.value_of`."""
        return min(self.rank, MAX_CARD_VALUE)

    @property
    def label(self) -> str:
        """The display form: `10♥` or `Joker`."""
        return "Joker" if self == JOKER_NAME else self[:-1] + SUIT_SYMBOLS[self.suit]


Cards = tuple[Card, ...]
JOKER = Card(JOKER_NAME, jokers=True)
DECK: Cards = tuple(Card(rank + suit) for suit in SUIT_NAMES for rank in RANKS)
"""The 52 natural cards."""


@cache
def build_deck(size: int, jokers: bool) -> Cards:
    """Returns the deck of 52 or 40 natural cards, with any jokers last."""
    naturals = DECK if size == len(DECK) else tuple(card for card in DECK if card.rank not in (8, 9, 10))
    return naturals + (JOKER,) * JOKER_COUNT * jokers


def no_jokers() -> BadCard:
    return BadCard(
        "A joker isn't a card in this game. To play with jokers, change the house rules.", card=JOKER
    )


def parse_cards(cards: str | Iterable[str], *, jokers: bool = False) -> Cards:
    """Parses a list of cards, or one string of them, in any common spelling. Refuses duplicates."""
    if not isinstance(cards, Iterable):
        raise not_a_card(cards)
    names = parse_card_text(cards) if isinstance(cards, str) else cards
    return require_distinct(Card(name, jokers) for name in names)


def require_distinct(cards: Iterable[Card]) -> Cards:
    """Refuses more copies of a card than a deck has."""
    seen: list[Card] = []
    for card in cards:
        if card == JOKER and seen.count(JOKER) == JOKER_COUNT:
            raise DuplicateCard("That's three jokers, and a deck has only two.", card=card)
        if card != JOKER and card in seen:
            raise DuplicateCard(f"{card.label} is listed twice, and a deck has only one.", card=card)
        seen.append(card)
    return tuple(seen)


def without(cards: Iterable[Card], removed: Iterable[Card]) -> Cards:
    """Returns the cards less one copy of each removed card, so that playing a joker leaves the other."""
    left = list(cards)
    for card in removed:
        if card in left:
            left.remove(card)
    return tuple(left)


def total(cards: Iterable[Card], joker_value: int) -> int:
    return sum(joker_value if card == JOKER else card.value for card in cards)


def labels(cards: Iterable[Card]) -> str:
    return " ".join(card.label for card in cards)


def spell_card(card: Card) -> str:
    return "joker" if card == JOKER else f"{RANK_NAMES[card.rank - 1]} of {SUIT_NAMES[card.suit]}"
