"""The types stored in the database and in an export. Add fields with a default; never change one."""

import secrets
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from referee.rules.model.base_types import Id, Index, Player
from referee.rules.model.facts import Fact, HandEnded
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Move

MAX_NOTE_LENGTH = 500
MAX_PAUSE_SECONDS = 86_400
MAX_REQUEST_ID_LENGTH = 200

MatchKind = Literal["real", "sample", "practice"]
EntryKind = Literal["step", "undo", "redo"]
Timestamp = Annotated[datetime, Meta(tz=True)]
ShortText = Annotated[str, Meta(max_length=MAX_REQUEST_ID_LENGTH)]


class MatchSetup(Struct, frozen=True):
    players: tuple[Player, ...]
    rules: HouseRules
    dealer: Index


class TurnTimer(Struct, frozen=True, omit_defaults=True):
    """The current turn ends at `deadline`, or is paused with `paused_seconds` left."""

    deadline: Timestamp | None = None
    paused_seconds: Annotated[float, Meta(ge=0, le=MAX_PAUSE_SECONDS)] | None = None

    def __post_init__(self) -> None:
        if (self.deadline is None) == (self.paused_seconds is None):
            raise ValueError("A timer is either running or paused")


class MatchHeader(Struct, frozen=True, omit_defaults=True):
    """Everything stored about a match except its log."""

    id: Id
    kind: MatchKind
    created_at: Timestamp
    setup: MatchSetup
    request_id: ShortText | None = None
    digest: ShortText | None = None
    note: Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)] = ""
    deleted_at: Timestamp | None = None
    timer: TurnTimer | None = None
    rematch_of: Id | None = None


class LogEntry(Struct, frozen=True, omit_defaults=True):
    version: int
    kind: EntryKind
    at: Timestamp
    device: ShortText
    request_id: ShortText | None = None
    digest: ShortText | None = None
    """A hash of the request body, which tells a retry from a reused idempotency key (`request_id`)."""
    moves: tuple[Move, ...] = ()
    facts: tuple[Fact, ...] = ()

    @property
    def ends_hand(self) -> bool:
        return any(isinstance(fact, HandEnded) for fact in self.facts)


class StoredPlayer(Struct, frozen=True, omit_defaults=True):
    """A household's stored player."""

    id: Id
    name: str
    merged_into: Id | None = None


class RuleBook(Struct, frozen=True):
    """House rules that a household has saved under a name."""

    name: str
    rules: HouseRules


def new_id() -> str:
    return secrets.token_hex(8)
