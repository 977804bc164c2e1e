"""The tracker's output: the state of the table at one moment.

Positions and lengths are on the table's plane, in meters, as seen from above with the camera at the bottom:
x runs to the camera's right and y toward it. They do not change when the camera shifts. Bearings are in
degrees, clockwise from straight ahead of the camera. Times are in seconds.
"""

import math
from dataclasses import dataclass
from typing import Protocol

from card_vision.video.hints import CameraHint

Point = tuple[float, float]
_Row = tuple[float, float, float]

CARD_SIZE = 0.087  # From index to index on a standard card: four fifths of its diagonal.
_MIN_DEPTH = 0.05  # Keeps a point at the horizon, or behind the camera, finite and on its own side.


@dataclass(frozen=True)
class TableView:
    """Maps between the table and the frame as it was sent, in fractions of its width and height."""

    homography: tuple[_Row, _Row, _Row] = ((1.0, 0.0, 0.0), (0.0, 16 / 9, 0.0), (0.0, 0.0, 1.0))
    """From the table to the frame. Its last row gives a point's depth, which is about 1 among the cards."""
    is_measured: bool = False  # Until a card has been seen, the plane is a guess.
    elevation: float = 90.0  # Degrees above the table at which the camera is seen from the cards.
    min_readable_scale: float = 0.0  # Frame heights per meter, from near to far, that an index needs.
    picture: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)  # Its edges, inside any black bars.

    def to_image(self, point: Point) -> Point:
        x, y, depth = (a * point[0] + b * point[1] + c for a, b, c in self.homography)
        return x / max(depth, _MIN_DEPTH), y / max(depth, _MIN_DEPTH)

    def to_table(self, point: Point) -> Point:
        (a, b, c), (d, e, f), (g, h, i) = self.homography
        adjugate = (
            (e * i - f * h, c * h - b * i, b * f - c * e),
            (f * g - d * i, a * i - c * g, c * d - a * f),
            (d * h - e * g, b * g - a * h, a * e - b * d),
        )
        determinant = a * adjugate[0][0] + b * adjugate[1][0] + c * adjugate[2][0]
        x, y, nearness = ((p * point[0] + q * point[1] + r) / determinant for p, q, r in adjugate)
        return x / max(nearness, _MIN_DEPTH), y / max(nearness, _MIN_DEPTH)

    def is_readable_at(self, point: Point) -> bool:
        """Whether a card that lay there would be in the frame, with enough pixels to be read."""
        (x, y), (_, nearer) = self.to_image(point), self.to_image((point[0], point[1] + 0.01))
        left, top, right, bottom = self.picture
        return left < x < right and top < y < bottom and abs(nearer - y) / 0.01 >= self.min_readable_scale


@dataclass(frozen=True)
class TrackedCard:
    """A card that lies face up on the table. A held card is never reported."""

    track_ids: frozenset[int]  # One for each corner. They last while the card lies there, even if covered.
    probabilities: tuple[tuple[str, float], ...]  # Of the cards that it may be, most likely first.
    confidence: float  # That it is a card at all.
    position: Point
    size: float  # About four fifths of its diagonal: from index to index on a standard card.
    still_since: float  # When it was put down, or last uncovered.
    whole: bool = False  # Opposite corners are visible, as on the top card of a pile.
    hidden: bool = False  # Something covers it, so it may have been taken.
    brought_from: float | None = None  # The bearing of the last arm to reach there before it appeared.
    has_pending_neighbor: bool = False  # A card next to it is read, but may still be in a hand.
    heading: float = 0.0  # The bearing of its long side, from 0 to 180.

    @property
    def name(self) -> str:
        return self.probabilities[0][0]

    @property
    def outline(self) -> tuple[Point, ...]:
        """Its four corners, including any that are covered."""
        sin, cos = math.sin(math.radians(self.heading)), math.cos(math.radians(self.heading))
        (x, y), across, along = self.position, 0.365 * self.size, 0.51 * self.size
        corners = (-across, -along), (across, -along), (across, along), (-across, along)
        return tuple((x + u * cos - v * sin, y + u * sin + v * cos) for u, v in corners)


@dataclass(frozen=True)
class UnreadPatch:
    """Something face up that lies on the table, and that the cards which were read do not account for."""

    position: Point
    size: float  # Its longest extent.
    still_since: float
    may_be_joker: bool = False
    brought_from: float | None = None  # As for a card.


@dataclass(frozen=True)
class Arm:
    bearing: float  # Of the shoulder that it comes from.
    tip: Point


@dataclass(frozen=True)
class TableSnapshot:
    timestamp: float
    cards: tuple[TrackedCard, ...] = ()
    arms: tuple[Arm, ...] = ()
    center: Point = (0.5, 0.28)  # The discard pile, once one is seen. Bearings are taken from here.
    is_settling: bool = False  # Another frame would add information, even if it looked the same.
    view: TableView = TableView()
    unread: tuple[UnreadPatch, ...] = ()
    is_blind: bool = False  # The frame is or just was blurred, dark or frozen, so cards may be wrong.
    hints: tuple[CameraHint, ...] = ()  # All of the camera's problems, worst first.

    @property
    def hint(self) -> CameraHint | None:
        return next(iter(self.hints), None)


class TrackerProtocol(Protocol):
    """The part of `Tracker` that a live camera uses. Timestamps never decrease."""

    def see_photo(self, photo: bytes, timestamp: float, /) -> TableSnapshot: ...

    def see_no_change(self, timestamp: float, /) -> TableSnapshot: ...


def bearing(point: Point, origin: Point) -> float:
    return math.degrees(math.atan2(point[0] - origin[0], origin[1] - point[1])) % 360


def toward(origin: Point, direction: float, meters: float) -> Point:
    """Returns the point at this bearing and distance from another."""
    angle = math.radians(direction)
    return origin[0] + meters * math.sin(angle), origin[1] - meters * math.cos(angle)


def angle_between(start: float, end: float) -> float:
    """Returns the signed difference between two bearings, from -180 to 180."""
    return (end - start + 180) % 360 - 180
