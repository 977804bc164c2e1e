"""What a table can ask for. A move's JSON form is the API's, and is what the log keeps."""

from msgspec import Struct

from referee.rules.cards import Card, Cards
from referee.rules.house import HouseRules
from referee.rules.kinds import Ending, Index, Player, Shown, Source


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
    claims: tuple[Claim, ...]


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
    total: int | None = None


class Correct(_Move, frozen=True, tag="correct"):
    turn: Index | None = None
    waits: tuple[int | None, ...] | None = None
    card_counts: tuple[int | None, ...] | None = None


HandMove = Deal | OpeningTonk | Draw | LaySpread | Hit | Discard | PassTo | Drop | StockOut | Reveal | Correct


class Rewrite(_Move, frozen=True, tag="rewrite"):
    moves: tuple[HandMove, ...]


class Declare(_Move, frozen=True, tag="result"):
    ending: Ending
    winners: tuple[Index, ...]
    dropper: Index | None = None


class Settle(_Move, frozen=True, tag="settle"):
    dropper: Index
    hands: tuple[Shown | None, ...]


class Amend(_Move, frozen=True, tag="amend"):
    hand: int
    ending: Ending
    winners: tuple[Index, ...]
    dropper: Index | None = None


class Reseat(_Move, frozen=True, tag="seat"):
    order: tuple[Index, ...]
    add: tuple[Player | str, ...] = ()
    """The service finds each of these in the household before the rules see the move."""
    dealer: Index | None = None


class SetRules(_Move, frozen=True, tag="set_rules"):
    rules: HouseRules


class End(_Move, frozen=True, tag="end"):
    pass


Move = HandMove | Rewrite | Declare | Settle | Amend | Reseat | SetRules | End
