"""The commands of event sourcing. API schemas are derived from them, and the log stores the same JSON."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct
from msgspec.structs import astuple

from referee.rules.model.base_types import (
    MAX_PLAYERS,
    MAX_SEATS,
    SERVER_ONLY,
    Ending,
    Id,
    Index,
    InputLimits,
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
Winners = Annotated[tuple[Index, ...], InputLimits(0, MAX_PLAYERS)]


class _Move(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Deal(_Move, frozen=True, tag="deal"):
    dealer: Index | None = None
    upcard: Card | None = None
    hands: tuple[Cards | None, ...] | None = None


class OpeningTonkClaim(Struct, frozen=True):
    player: Index
    cards: Cards


class OpeningTonk(_Move, frozen=True, tag="opening_tonk"):
    claims: Annotated[tuple[OpeningTonkClaim, ...], InputLimits(1, MAX_SEATS)]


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


class CorrectTracking(_Move, frozen=True, tag="correct"):
    turn: Index | None = None
    waits: tuple[Annotated[int, InputLimits(0, MAX_CORRECTED_WAIT)] | None, ...] | None = None
    card_counts: tuple[Annotated[int, InputLimits(1, MAX_HELD_CARDS)] | None, ...] | None = None


TurnMove = Draw | LaySpread | Hit | Discard | Drop | StockOut
HandMove = (
    Deal
    | OpeningTonk
    | Draw
    | LaySpread
    | Hit
    | Discard
    | PassTo
    | Drop
    | StockOut
    | Reveal
    | CorrectTracking
)


class RewriteHand(_Move, frozen=True, tag="rewrite"):
    moves: Annotated[tuple[HandMove, ...], InputLimits(1, MAX_REWRITTEN_MOVES)]


class DeclareResult(_Move, frozen=True, tag="result"):
    ending: Ending
    winners: Winners
    dropper: Index | None = None
    also_lower: Winners = ()


class JudgeDrop(_Move, frozen=True, tag="settle"):
    dropper: Index
    hands: tuple[ShownHand | None, ...]


class AmendResult(_Move, frozen=True, tag="amend"):
    hand: Annotated[int, InputLimits(1, 10**7)]
    ending: Ending
    winners: Winners
    dropper: Index | None = None
    also_lower: Winners = ()


class Reseat(_Move, frozen=True, tag="seat"):
    order: tuple[Index, ...]
    add: Annotated[tuple[Player | str, ...], InputLimits(0, MAX_SEATS)] = ()
    """New players. `MatchService` resolves each to a household player before the rules see the move."""
    dealer: Index | None = None


class SetRules(_Move, frozen=True, tag="set_rules"):
    rules: HouseRules


class AbandonHand(_Move, frozen=True, tag="abandon"):
    """Cancels the hand in play. Nobody scores, and the dealer stays the same."""


class AdjustScores(_Move, frozen=True, tag="adjust"):
    """Points and chips to add, indexed by player."""

    points: (
        tuple[Annotated[int, InputLimits(-MAX_ADJUSTED_POINTS, MAX_ADJUSTED_POINTS)] | None, ...] | None
    ) = None
    chips: tuple[Annotated[int, InputLimits(-MAX_CHIPS, MAX_CHIPS)] | None, ...] | None = None


class Pay(_Move, frozen=True, tag="pay", rename={"payer": "from", "payee": "to"}):
    """Records cash handed over, or one side of a debt that is carried from one match to another."""

    payer: Index
    payee: Index
    chips: Annotated[int, InputLimits(1, MAX_CHIPS)]
    carried_to: Annotated[Id | None, SERVER_ONLY] = None
    carried_from: Annotated[Id | None, SERVER_ONLY] = None


class Unpay(_Move, frozen=True, tag="unpay"):
    """Removes the recorded payment at this index."""

    payment: Annotated[int, InputLimits(0, 10**7)]


class AwardToLeader(_Move, frozen=True, tag="finish"):
    """Ends the match and awards it to the leader."""


class CancelMatch(_Move, frozen=True, tag="end"):
    """Ends the match with no winner."""


class BackdatedResult(_Move, frozen=True, tag="late_result"):
    """The result of a hand that was played earlier, with the seats and rules of that time."""

    result: DeclareResult
    order: tuple[Index, ...]
    rules: HouseRules


class RemoveHand(_Move, frozen=True, tag="remove_hand"):
    hand: int


ApiMove = (
    HandMove
    | RewriteHand
    | AbandonHand
    | DeclareResult
    | JudgeDrop
    | AmendResult
    | Reseat
    | SetRules
    | AdjustScores
    | Pay
    | Unpay
    | AwardToLeader
    | CancelMatch
)
"""The moves that a request may contain. The server creates the other two when it syncs offline hands."""
Move = ApiMove | BackdatedResult | RemoveHand


def cards_in_move(move: Move) -> Iterator[Card]:
    return _cards_in(astuple(move))


def _cards_in(value: object) -> Iterator[Card]:
    if isinstance(value, Card):
        yield value
    elif isinstance(value, OpeningTonkClaim):
        yield from value.cards
    elif isinstance(value, tuple):
        for item in value:
            yield from _cards_in(item)
