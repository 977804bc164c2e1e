"""What the tracker says of a table.

Lengths are fractions of the first picture's long side, and stay put when the camera is knocked. A bearing is
in degrees, clockwise from the top of the picture.
"""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

Point = tuple[float, float]
Chances = tuple[tuple[str, float], ...]
"""What a card may be, likeliest first."""


class Aim(Enum):
    """What is wrong with where the camera stands, and what to do about it."""

    TOO_DARK = "It is too dark to read the cards. Turn on a light."
    TOO_FAR = "The cards are too small to read. Move the camera closer."
    TOO_FLAT = "The camera is too low. Raise it, so that it looks down on the cards."
    AT_THE_EDGE = "The cards are at the edge of the picture. Point the camera at the discards."
    CUT_OFF = "Cards that run off the picture are taken for a hand. If they were played, push them in."
    NO_CARDS = "No card is in view. Turn up the first discard, or point the camera at the pile."


@dataclass(frozen=True)
class LyingCard:
    """A card that lies face up and still. A card that someone holds is never one, unless it is `cut_off`."""

    marks: frozenset[int]
    """A number for each of its corners, which it keeps while it lies there, even if covered for a time."""
    chances: Chances
    belief: float
    """That it is a card at all."""
    place: Point
    size: float
    """About four fifths of its diagonal: from index to index on a standard card."""
    since: float
    """When it was put down, or last uncovered."""
    whole: bool = False
    """Whether opposite corners show, as they do on the top card of a heap."""
    hidden: bool = False
    """Something is over it, so it may have been taken."""
    brought_from: float | None = None
    """The bearing of the last arm to reach there before it showed."""
    cut_off: bool = False
    """It runs off the picture, so it may be in a hand that is resting on the table."""
    has_company: bool = False
    """Whether a card next to it has yet to be seen to lie still."""

    @property
    def name(self) -> str:
        return self.chances[0][0]


@dataclass(frozen=True)
class Arm:
    bearing: float
    """Of the shoulder that it comes from."""
    tip: Point


@dataclass(frozen=True)
class View:
    at: float
    cards: tuple[LyingCard, ...] = ()
    arms: tuple[Arm, ...] = ()
    middle: Point = (0.5, 0.28)
    squash: float = 1.0
    """How much the camera's slant shortens the table from near to far."""
    aim: Aim | None = None
    is_settling: bool = False
    """Whether another frame would tell more, even if it looked the same."""

    def apart(self, one: Point, other: Point) -> float:
        return math.hypot(one[0] - other[0], (one[1] - other[1]) / self.squash)


class Eyes(Protocol):
    """What a live camera needs of the tracker. Times are in seconds, and never go back."""

    def see_photo(self, photo: bytes, at: float) -> View: ...

    def see_no_change(self, at: float) -> View: ...


def bearing(of: Point, around: Point) -> float:
    return math.degrees(math.atan2(of[0] - around[0], around[1] - of[1])) % 360


def turn_between(start: float, end: float) -> float:
    """The shorter way round, from -180 to 180."""
    return (end - start + 180) % 360 - 180
