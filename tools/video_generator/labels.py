"""The ground truth of each video: one row of `labels.jsonl`.

Times are seconds from the video's first frame, so what happened before a late start has a negative time.
Table positions are millimeters from the table's center, with x to the camera's right and y away from it.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

MoveKind = Literal["spread", "hit", "discard", "drop", "reveal"]
FoulKind = Literal["bad_spread", "bad_hit", "early_drop"]
Place = Literal["held", "pile", "spread", "shown", "foul"]
IncidentKind = Literal[
    "camera_knocked",
    "cards_nudged",
    "discard_snatched",
    "discard_taken",
    "focus_lost",
    "frozen",
    "hand_over_pile",
    "light_change",
    "pile_squared",
    "quick_turn",
    "set_turned_down",
    "spread_moved",
    "sweep",
    "taken_back",
]
Point = tuple[float, float]


class MoveLabel(Struct, frozen=True, omit_defaults=True):
    """In the form that `follow --json` prints. `at` is when the cards touch the table."""

    type: MoveKind
    player: int
    cards: tuple[str, ...]
    at: float
    hand: int
    owner: int | None = None


class FoulLabel(Struct, frozen=True):
    """Cards that lie on the table from `at` until they are taken back. They are in no move."""

    type: FoulKind
    player: int
    cards: tuple[str, ...]
    at: float
    until: float


class CardLabel(Struct, frozen=True, omit_defaults=True):
    """A period in which a card is held, or lies face up in one spot. A card in the pile may be covered."""

    card: str
    place: Place
    at: float
    until: float
    player: int | None = None
    """Who holds it, or in front of whom it lies."""
    center: Point | None = None
    """Where on the table it lies."""


class Incident(Struct, frozen=True, omit_defaults=True):
    """Something that is not a move, but may mislead a follower."""

    type: IncidentKind
    at: float
    until: float | None = None


class HandLabel(Struct, frozen=True):
    dealer: int
    upcard: str
    started_at: float
    """When the deal begins."""
    ending: str
    winners: tuple[int, ...]
    waits: tuple[int, ...]
    """Each player's wait as the hand ends."""
    fouls: tuple[FoulLabel, ...]
    cards: tuple[CardLabel, ...]


class SeatLabel(Struct, frozen=True):
    """The point of the table's edge in front of a player."""

    table: Point
    image: Point
    """In pixels of the first frame. It may be outside the frame."""


class ViewLabel(Struct, frozen=True):
    """The homography from table positions to the video's pixels, from `at` until the camera is knocked."""

    at: float
    homography: list[list[float]]


class VideoLabel(Struct, frozen=True):
    file: str
    players: int
    preset: str
    rules: dict[str, bool]
    """The house rules that differ from the preset."""
    placement: str = msgspec.field(name="scene")
    scenarios: tuple[str, ...]
    seconds: float
    moves: tuple[MoveLabel, ...]
    hands: tuple[HandLabel, ...]
    incidents: tuple[Incident, ...]
    seats: tuple[SeatLabel, ...]
    views: tuple[ViewLabel, ...]
    card_size: Point


def read_labels(folder: Path) -> list[VideoLabel]:
    return msgspec.json.Decoder(VideoLabel).decode_lines((folder / "labels.jsonl").read_bytes())


def add_labels(folder: Path, videos: Iterable[VideoLabel]) -> None:
    """Keeps the rows of the folder's other videos."""
    path = folder / "labels.jsonl"
    rows = {video.file: video for video in (*(read_labels(folder) if path.exists() else ()), *videos)}
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows.values()))
