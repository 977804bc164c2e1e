"""The commands of event sourcing. API schemas are derived from them, and the log stores the same JSON."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct
from msgspec.structs import astuple

from referee.rules.model.base_types import (
    MAX_PLAYERS,
    MAX_SEATS,
    Bounds,
    Ending,
    Index,
    Player,
    ShownHand,
    Source,
    Total,
)
from referee.rules.model.cards import Card, Cards
from referee.rules.model.house_rules import MAX_HELD_CARDS, HouseRules
from referee.rules.model.waits import MAX_CORRECTED_WAIT

MAX_MOVES = 100
"""Per step."""
MAX_REWRITTEN_MOVES = 1000
MAX_ADJUSTED_POINTS, MAX_CHIPS = 999, 10**8
Winners = Annotated[tuple[Index, ...], Bounds(0, MAX_PLAYERS)]


class _Move(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Deal(_Move, frozen=True, tag="deal"):
    dealer: Index | None = None
    upcard: Card | None = None
    hands: tuple[Cards | None, ...] | None = None


class Claim(Struct, frozen=True):
    player: Index
    cards: Cards


class OpeningTonk(_Move, frozen=True, tag="opening_tonk"):
    claims: Annotated[tuple[Claim, ...], Bounds(1, MAX_SEATS)]


class Draw(_Move, frozen=True, tag="draw"):
    player: Index
    source: Source
    card: Card | None = None


class LaySpread(_Move, frozen=True, tag="spread"):
    player: Index
    cards: Cards


class Hit(_Move, frozen=True, tag="hit"):
    player: Index
    spread: Index
    card: Card


class Discard(_Move, frozen=True, tag="discard"):
    player: Index
    card: Card | None = None


class PassTo(_Move, frozen=True, tag="pass_to"):
    player: Index


class Drop(_Move, frozen=True, tag="drop"):
    player: Index


class StockOut(_Move, frozen=True, tag="stock_out"):
    player: Index


class Reveal(_Move, frozen=True, tag="reveal"):
    player: Index
    cards: Cards | None = None
    total: Total | None = None


class Correct(_Move, frozen=True, tag="correct"):
    turn: Index | None = None
    waits: tuple[Annotated[int, Bounds(0, MAX_CORRECTED_WAIT)] | None, ...] | None = None
    card_counts: tuple[Annotated[int, Bounds(1, MAX_HELD_CARDS)] | None, ...] | None = None


TurnMove = Draw | LaySpread | Hit | Discard | Drop | StockOut
HandMove = Deal | OpeningTonk | Draw | LaySpread | Hit | Discard | PassTo | Drop | StockOut | Reveal | Correct


class Rewrite(_Move, frozen=True, tag="rewrite"):
    moves: Annotated[tuple[HandMove, ...], Bounds(1, MAX_REWRITTEN_MOVES)]


class Declare(_Move, frozen=True, tag="result"):
    ending: Ending
    winners: Winners
    dropper: Index | None = None
    also_lower: Winners = ()


class Settle(_Move, frozen=True, tag="settle"):
    dropper: Index
    hands: tuple[ShownHand | None, ...]


class Amend(_Move, frozen=True, tag="amend"):
    hand: Annotated[int, Bounds(1, 10**7)]
    ending: Ending
    winners: Winners
    dropper: Index | None = None
    also_lower: Winners = ()


class Reseat(_Move, frozen=True, tag="seat"):
    order: tuple[Index, ...]
    add: Annotated[tuple[Player | str, ...], Bounds(0, MAX_SEATS)] = ()
    """New players. The referee resolves each to a household player before the rules see the move."""
    dealer: Index | None = None


class SetRules(_Move, frozen=True, tag="set_rules"):
    rules: HouseRules


class Abandon(_Move, frozen=True, tag="abandon"):
    """Cancels the hand in play. Nobody scores, and the dealer stays the same."""


class Adjust(_Move, frozen=True, tag="adjust"):
    """Points and chips to add, indexed by player."""

    points: tuple[Annotated[int, Bounds(-MAX_ADJUSTED_POINTS, MAX_ADJUSTED_POINTS)] | None, ...] | None = None
    chips: tuple[Annotated[int, Bounds(-MAX_CHIPS, MAX_CHIPS)] | None, ...] | None = None


class Finish(_Move, frozen=True, tag="finish"):
    """Ends the match and awards it to the leader."""


class End(_Move, frozen=True, tag="end"):
    """Ends the match with no winner."""


class LateResult(_Move, frozen=True, tag="late_result"):
    """The result of a hand that was played earlier, with the seats and rules of that time."""

    result: Declare
    order: tuple[Index, ...]
    rules: HouseRules


class RemoveHand(_Move, frozen=True, tag="remove_hand"):
    hand: int


ApiMove = HandMove | Rewrite | Abandon | Declare | Settle | Amend | Reseat | SetRules | Adjust | Finish | End
"""The moves that a request may contain. The server creates the other two when it syncs offline hands."""
Move = ApiMove | LateResult | RemoveHand


def cards_in_move(move: Move) -> Iterator[Card]:
    return _cards_in(astuple(move))


def _cards_in(value: object) -> Iterator[Card]:
    if isinstance(value, Card):
        yield value
    elif isinstance(value, Claim):
        yield from value.cards
    elif isinstance(value, tuple):
        for item in value:
            yield from _cards_in(item)
