"""Parses typed or dictated card names. Ambiguous text is refused."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from referee.rules.grammar import quoted
from referee.rules.refusals import BadCard

MAX_TEXT_LENGTH = 4000
"""About four times the length of the whole deck spelled out."""
MAX_TOKENS = 3 * 52
"""An article, a rank and a suit for each card of the deck."""
JOKER_NAME = "JK"

# The first spelling in each row is the canonical one.
_RANK_SPELLINGS = (
    "A ace", "2 two deuce", "3 three trey", "4 four", "5 five", "6 six", "7 seven", "8 eight", "9 nine",
    "10 t ten", "J jack knave", "Q queen", "K king",
)  # fmt: skip
_SUIT_SPELLINGS = ("S spade spades ♠ ♤", "H heart hearts ♥ ♡ ❤", "C club clubs ♣ ♧", "D diamond diamonds ♦ ♢")
_RANKS, _SUITS = (
    {spelling.lower(): row.split()[0] for row in rows for spelling in row.split()}
    for rows in (_RANK_SPELLINGS, _SUIT_SPELLINGS)
)
_RANK_ORDER = [row.split()[0] for row in _RANK_SPELLINGS]

_FLAGS = re.IGNORECASE | re.ASCII
_DASH = re.compile(r"[\-\u2010-\u2015\u2212]|\.\.")
_GAP = re.compile(r"(?:[\s,;:/&+.\-\u2010-\u2015\u2212]|\b(?:and|an|the|of)\b)*", re.IGNORECASE)
_TOKEN = re.compile("|".join(sorted([*_RANKS, *_SUITS], key=len, reverse=True)), _FLAGS)
_RANGE_WORD = re.compile(r"\b(?:to|through|thru)\b", _FLAGS)
_PLURAL_RANK = re.compile(
    rf"\b(?:(?:{'|'.join(name for name in _RANKS if len(name) > 2)})e?|\w+['\u2019])s\b", _FLAGS
)
# "JK of spades" and "JK♠" may mean a jack and a king. A capital A may be an ace, unless it starts the text.
_JOKER = re.compile(
    rf"(?:(?:^a|\b(?-i:a))\s+)?joker(?!s)|jk(?!\s*of\b|{'|'.join(_SUITS)})",
    _FLAGS,
)
_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\u200b\ufeff"))


@dataclass(frozen=True)
class _Token:
    """A rank or a suit."""

    text: str
    gap: str
    """The separators and filler words before it."""
    word: str
    """The whole word that contains the token, for error messages."""

    @property
    def rank(self) -> str:
        return _RANKS.get(self.text.lower(), "")

    @property
    def suit(self) -> str:
        return _SUITS.get(self.text.lower(), "")

    @property
    def is_spelled_out(self) -> bool:
        return len(self.text) > 2


@dataclass(frozen=True)
class _ParsedCard:
    rank: str
    suit: str
    follows_dash: bool


def parse_card_text(text: str) -> list[str]:
    """Returns the canonical form of each card in the text, such as `10H` or `JK`."""
    if len(text) > MAX_TEXT_LENGTH:
        raise _too_long(text)
    normalized = unicodedata.normalize("NFKC", text).translate(_INVISIBLE)
    first, *rest = _JOKER.split(normalized)
    if not rest:
        return _parse_natural_cards(first)
    parts = ([] if _GAP.fullmatch(part) else _parse_natural_cards(part) for part in (first, *rest))
    return [name for part in parts for name in (JOKER_NAME, *part)][1:]


def _parse_natural_cards(text: str) -> list[str]:
    if plural := _PLURAL_RANK.search(text):
        raise BadCard(
            f"{quoted(plural[0])} doesn't say which suits. Type each card, like KS KH or king of spades."
        )
    tokens = _tokenize(text)
    is_suit_first = re.fullmatch("(?:sr+)+", "".join("r" if token.rank else "s" for token in tokens))
    cards = list(_parse_suit_first(tokens) if is_suit_first else _parse_rank_first(tokens))
    _refuse_ranges(cards)
    return [card.rank + card.suit for card in cards]


def not_a_card(text: object) -> BadCard:
    return BadCard(f"{quoted(text)} isn't a card. Type a rank and a suit, like AS, 10H or queen of diamonds.")


def _too_long(text: str) -> BadCard:
    return BadCard(f"{quoted(text[:40].upper())} is too long to be a list of cards.")


def _tokenize(text: str) -> list[_Token]:
    tokens: list[_Token] = []
    position, word = 0, ""
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        start = gap.end()
        if gap[0] or not tokens:
            word = re.split(r"[\s,;/]", text[start : start + 40])[0].upper()
        if tokens and _RANGE_WORD.match(text, start):
            raise BadCard(f"{quoted(text.strip())} looks like a range. Type each card, like 4S 5S 6S.")
        found = _TOKEN.match(text, start)
        if not found:
            raise not_a_card(word)
        tokens.append(_Token(found[0], gap[0].lower(), word))
        if len(tokens) > MAX_TOKENS:
            raise _too_long(text)
        position = found.end()
    if not tokens and any(map(str.isalpha, text)):
        raise not_a_card(text.strip().upper())
    for token, following in pairwise(tokens):
        # "of" may only join a rank to its suit: "3 of 4 spades" and "7s of hearts" mean something else.
        if "of" in following.gap and not (token.rank and following.suit):
            raise not_a_card(f"{token.word} of {following.word}")
    return tokens


def _parse_suit_first(tokens: Sequence[_Token]) -> Iterator[_ParsedCard]:
    """Parses `♠4 ♥5` and `spades 4 5 6`."""
    starts = [index for index, token in enumerate(tokens) if token.suit]
    for start, end in pairwise([*starts, len(tokens)]):
        suit, *ranks = tokens[start:end]
        _require_word_end(tokens, end - 1)
        _require_separate_ranks(ranks)
        for rank in ranks:
            yield _card(rank, suit, suit if rank is ranks[0] else rank)


def _parse_rank_first(tokens: Sequence[_Token]) -> Iterator[_ParsedCard]:
    """Parses `4S 5H`, `4 5 6 of spades` and `7 of spades and hearts`. A lone `♥10` may be mixed in."""
    index, follows_suit_first = 0, False
    while index < len(tokens):
        start = index
        while index < len(tokens) and tokens[index].rank:
            index += 1
        if index == len(tokens):
            raise not_a_card(tokens[start].word)
        suit, ranks = tokens[index], _without_articles(tokens[start:index])
        index += 1
        if not ranks:
            if index == len(tokens) or not tokens[index].rank:
                raise not_a_card(suit.word)
            _require_word_end(tokens, index)
            yield _card(tokens[index], suit, suit)
            index += 1
        elif len(ranks) > 1:
            _require_separate_ranks(ranks)
            # In "AS 10 QD" a suit was more likely forgotten than shared.
            if follows_suit_first or not (suit.gap or suit.is_spelled_out or _is_run(ranks)):
                raise BadCard(
                    f"{quoted(ranks[0].text.upper())} has no suit of its own. "
                    "Give each card its suit, or type them like 4 5 6 of spades."
                )
            yield from (_card(rank, suit, rank) for rank in ranks)
            if _is_another_suit(tokens, index):
                raise BadCard("It isn't clear which suit goes with which card. Give each card its suit.")
        else:
            yield _card(ranks[0], suit, ranks[0])
            while _is_another_suit(tokens, index):
                yield _card(ranks[0], tokens[index], tokens[index])
                index += 1
        follows_suit_first = not ranks


def _card(rank: _Token, suit: _Token, first: _Token) -> _ParsedCard:
    return _ParsedCard(rank.rank, suit.suit, follows_dash=bool(_DASH.search(first.gap)))


def _is_another_suit(tokens: Sequence[_Token], index: int) -> bool:
    """Returns whether the token is a further suit for the last rank, as in `7 of spades and hearts`."""
    if index == len(tokens) or not tokens[index].suit:
        return False
    previous, token, *following = tokens[index - 1 : index + 2]
    if token.is_spelled_out:
        return previous.is_spelled_out
    starts_card = any(each.rank and not each.gap for each in following)
    return not (token.text.isalpha() or token.gap or starts_card)


def _without_articles(ranks: Sequence[_Token]) -> list[_Token]:
    """Drops the "a" of `a king of spades`, and keeps that of `A 2 3 of spades` and `A K of spades`."""
    kept = []
    for index, token in enumerate(ranks):
        rest = ranks[index + 1 :]
        if token.text.lower() != "a" or not rest or not rest[0].gap.isspace():
            kept.append(token)
            continue
        following = rest[0]
        if following.is_spelled_out:
            if len(rest) == 1 or not rest[1].gap.isspace():
                continue
        elif all(each.gap.isspace() for each in rest) and (
            _is_run(ranks) or (following.text.isalpha() and following.text.isupper() == token.text.isupper())
        ):
            kept.append(token)
            continue
        raise BadCard(
            f"In {quoted(f'{token.text} {following.text}')}, “{token.text}” could be an ace or just a word. "
            "Type “ace”, or leave it out."
        )
    return kept


def _require_word_end(tokens: Sequence[_Token], index: int) -> None:
    """Requires a letter rank after a suit to end its word. Otherwise "sack" would parse as two cards."""
    rank, *following = tokens[index : index + 2]
    if rank.text.isalpha() and any(each.text.isalnum() and not each.gap for each in following):
        raise not_a_card(rank.word)


def _require_separate_ranks(ranks: Sequence[_Token]) -> None:
    """Refuses ranks with no gaps unless they form a run (`456♠`). `JKS` or `23S` may be a typo."""
    joined = [rank for rank in ranks[1:] if not rank.gap]
    if joined and not _is_run(ranks):
        raise not_a_card(joined[0].word)


def _is_run(ranks: Sequence[_Token]) -> bool:
    """Returns whether these are three or more ranks in order, up or down, with the ace at either end."""
    steps = {
        (_RANK_ORDER.index(second.rank) - _RANK_ORDER.index(first.rank)) % len(_RANK_ORDER)
        for first, second in pairwise(ranks)
    }
    return len(ranks) >= 3 and steps in ({1}, {len(_RANK_ORDER) - 1})


def _refuse_ranges(cards: Sequence[_ParsedCard]) -> None:
    """Refuses a single dash within a suit, as in `4-7 of spades`, which may mean a range."""
    dashes = [False, *(card.follows_dash for card in cards[1:]), False]
    for index, (first, last) in enumerate(pairwise(cards)):
        distance = abs(_RANK_ORDER.index(first.rank) - _RANK_ORDER.index(last.rank))
        if dashes[index : index + 3] == [False, True, False] and first.suit == last.suit and distance > 1:
            raise BadCard(
                f"“{first.rank}-{last.rank}” could be two cards, or every card from {first.rank} to "
                f"{last.rank}. Type each card, with spaces between them."
            )
