"""Types shared by moves, facts and state. `Meta` constraints are checked when stored data is decoded."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from referee.rules.model.cards import MAX_TOTAL, Cards

MIN_SEATS, MAX_SEATS = 2, 6
MAX_PLAYERS = 100
"""Per match, including players who sit out."""

Index = Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]
Count = Annotated[int, Meta(ge=0, le=999)]
Id = Annotated[str, Meta(pattern=r"\A[0-9A-Za-z_-]{1,64}\Z")]

Phase = Literal["between_hands", "playing", "showdown", "over"]
Source = Literal["stock", "discard"]
Ending = Literal["drop", "caught", "tonk_out", "last_card", "opening_tonk", "stock_out", "redeal"]
ShownHand = Cards | Count
"""A hand at a showdown: its cards, or only its total."""


class InputLimits(NamedTuple):
    """Limits on a number or on a list's length. They apply to requests only, not to stored data."""

    lowest: int
    highest: int


SERVER_ONLY = "server only"
"""Annotates a field of a move that a request cannot set."""

Total = Annotated[int, InputLimits(0, MAX_TOTAL)]
"""The house rules narrow this further."""


class Player(Struct, frozen=True):
    id: Id
    name: str
