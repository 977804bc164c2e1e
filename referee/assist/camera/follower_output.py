"""The types that the camera follower returns."""

from typing import Literal

from msgspec import Struct

from referee.rules.model.moves import Move
from referee.rules.model.results import Result


class TableQuestion(Struct, frozen=True):
    id: int
    text: str
    answers: tuple[str, ...]
    """The likeliest first."""
    stops_play: bool = False
    """Whether nothing is entered until it is answered. If not, the likeliest answer is assumed meanwhile."""
    players: tuple[int | None, ...] = ()
    """The player whom each answer names, or None if it is not a name."""


class CameraWarning(Struct, frozen=True):
    """Says that a move may have been missed. It is shown while it applies, and spoken once."""

    id: int
    message: str


class Foul(Struct, frozen=True):
    id: int
    message: str


class ProposedEnding(Struct, frozen=True):
    """The end of a hand, which is scored only when a user confirms it."""

    id: int
    kind: Literal["showdown", "out"]
    lines: tuple[str, ...]
    """What was seen, a sentence for each player."""
    ruling: str | None
    """None until every hand is shown. Confirming before then enters only the shown hands."""
    moves: tuple[Move, ...]
    result: Result | None = None
    """The result that `ruling` describes."""


class FollowerOutput(Struct, frozen=True):
    step: tuple[Move, ...] = ()
    question: TableQuestion | None = None
    foul: Foul | None = None
    """The latest foul, for as long as its cards are on the table."""
    offer: ProposedEnding | None = None
    waiting: str | None = None
    """Why following is paused."""
    warning: CameraWarning | None = None
    unknown_waits: frozenset[int] = frozenset()
    """The players who may have a wait from turns that the camera did not follow. It is entered as none."""
