"""What the follower has to say."""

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
    """Nothing more is entered until it is answered. Otherwise the likeliest answer stands meanwhile."""


class Foul(Struct, frozen=True):
    id: int
    message: str


class ProposedEnding(Struct, frozen=True):
    """The end of a hand, which counts once somebody confirms it."""

    id: int
    kind: Literal["showdown", "out"]
    lines: tuple[str, ...]
    """What was seen, a sentence for each player."""
    ruling: str | None
    """None while a hand is still to be shown. Confirming then enters those that are."""
    moves: tuple[Move, ...]
    result: Result | None = None
    """The result that `ruling` describes."""


class ProposedStep(Struct, frozen=True):
    """A step to enter."""

    moves: tuple[Move, ...]


class FollowerOutput(Struct, frozen=True):
    entry: ProposedStep | None = None
    question: TableQuestion | None = None
    foul: Foul | None = None
    """The latest, for as long as its cards lie there."""
    offer: ProposedEnding | None = None
    waiting: str | None = None
    """Why nothing is being followed."""
