"""The tracker's output: the state of the table at one moment.

Positions and lengths are fractions of the first frame's long side, and do not change when the camera shifts.
Bearings are in degrees, clockwise from the top of the frame. Times are in seconds.
"""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

Point = tuple[float, float]


class CameraHint(Enum):
    """A problem with the camera's position, and what the user can do about it."""

    TOO_DARK = "It's too dark to read the cards. Turn on a light."
    TOO_FAR = "The cards are too small to read. Move the camera closer."
    TOO_FLAT = "The camera is too low. Raise it so it looks down on the cards."
    AT_THE_EDGE = "The cards are at the edge of the picture. Point the camera at the discard pile."
    CUT_OFF = "Cards at the edge look like someone's hand. If they were played, slide them toward the middle."
    NO_CARDS = "The camera can't see any cards. Turn up the first discard, or point it at the pile."


@dataclass(frozen=True)
class TrackedCard:
    """A card that lies face up and still. A held card is never reported, unless it is `cut_off`."""

    track_ids: frozenset[int]  # One for each corner. They last while the card lies there, even if covered.
    probabilities: tuple[tuple[str, float], ...]  # Of the cards that it may be, most likely first.
    confidence: float  # That it is a card at all.
    position: Point
    size: float  # About four fifths of its diagonal: from index to index on a standard card.
    still_since: float  # When it was put down, or last uncovered.
    whole: bool = False  # Opposite corners are visible, as on the top card of a pile.
    hidden: bool = False  # Something covers it, so it may have been taken.
    brought_from: float | None = None  # The bearing of the last arm to reach there before it appeared.
    cut_off: bool = False  # It is partly outside the frame, so it may be in a hand resting on the table.
    has_pending_neighbor: bool = False  # A card next to it has not been still for long enough yet.

    @property
    def name(self) -> str:
        return self.probabilities[0][0]


@dataclass(frozen=True)
class Arm:
    bearing: float  # Of the shoulder that it comes from.
    tip: Point


@dataclass(frozen=True)
class TableSnapshot:
    timestamp: float
    cards: tuple[TrackedCard, ...] = ()
    arms: tuple[Arm, ...] = ()
    center: Point = (0.5, 0.28)
    foreshortening: float = 1.0  # The factor by which the camera's tilt scales distances from near to far.
    hint: CameraHint | None = None
    is_settling: bool = False  # Another frame would add information, even if it looked the same.

    def distance(self, a: Point, b: Point) -> float:
        return math.hypot(a[0] - b[0], (a[1] - b[1]) / self.foreshortening)


class TrackerProtocol(Protocol):
    """The part of `Tracker` that a live camera uses. Timestamps never decrease."""

    def see_photo(self, photo: bytes, timestamp: float, /) -> TableSnapshot: ...

    def see_no_change(self, timestamp: float, /) -> TableSnapshot: ...


def bearing(point: Point, origin: Point) -> float:
    return math.degrees(math.atan2(point[0] - origin[0], origin[1] - point[1])) % 360


def angle_between(start: float, end: float) -> float:
    """Returns the signed difference between two bearings, from -180 to 180."""
    return (end - start + 180) % 360 - 180
