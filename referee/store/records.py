"""The shapes that are stored, in the database and in an export. Add a field with a default; change none."""

import secrets
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from referee.rules.model.facts import Fact
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Move
from referee.rules.model.terms import Id, Index, Player

LONGEST_NOTE = 500
LONGEST_PAUSE = 86_400
LONGEST_REQUEST_ID = 200

Kind = Literal["real", "sample", "practice"]
EntryKind = Literal["step", "undo", "redo"]
Moment = Annotated[datetime, Meta(tz=True)]
Short = Annotated[str, Meta(max_length=LONGEST_REQUEST_ID)]


class Setup(Struct, frozen=True):
    players: tuple[Player, ...]
    rules: HouseRules
    dealer: Index


class Timer(Struct, frozen=True, omit_defaults=True):
    """The turn in play ends at `deadline`, or is paused with `paused_seconds` to go."""

    deadline: Moment | None = None
    paused_seconds: Annotated[float, Meta(ge=0, le=LONGEST_PAUSE)] | None = None

    def __post_init__(self) -> None:
        if (self.deadline is None) == (self.paused_seconds is None):
            raise ValueError("A timer is either running or paused")


class Header(Struct, frozen=True, omit_defaults=True):
    """All that is kept of a match apart from its log."""

    id: Id
    kind: Kind
    created_at: Moment
    setup: Setup
    request_id: Short | None = None
    digest: Short | None = None
    note: Annotated[str, Meta(max_length=LONGEST_NOTE)] = ""
    deleted_at: Moment | None = None
    timer: Timer | None = None
    rematch_of: Id | None = None


class Entry(Struct, frozen=True, omit_defaults=True):
    version: int
    kind: EntryKind
    at: Moment
    device: Short
    request_id: Short | None = None
    digest: Short | None = None
    """Of the request's body, to tell a repeat from a reused id."""
    moves: tuple[Move, ...] = ()
    facts: tuple[Fact, ...] = ()


class Member(Struct, frozen=True, omit_defaults=True):
    """One of the household's players."""

    id: Id
    name: str
    merged_into: Id | None = None


class RuleBook(Struct, frozen=True):
    """A family's own rules, under the name that they gave them."""

    name: str
    rules: HouseRules


def new_id() -> str:
    return secrets.token_hex(8)
