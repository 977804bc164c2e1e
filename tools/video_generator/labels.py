"""The truth about each film: one row of `labels.jsonl`. Times are seconds from the film's start."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

MoveKind = Literal["spread", "hit", "discard", "drop", "reveal"]
FoulKind = Literal["bad_spread", "bad_hit", "early_drop"]
IncidentKind = Literal[
    "child_hand",
    "discard_snatched",
    "discard_taken",
    "focus_lost",
    "hand_over_pile",
    "knock",
    "light_change",
    "pile_squared",
    "plate",
    "quick_turn",
    "set_turned_down",
    "spread_moved",
    "sweep",
    "taken_back",
]


class MoveLabel(Struct, frozen=True, omit_defaults=True):
    """In the form that `follow --json` prints. `at` is when the player's hand has left the cards."""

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


class Incident(Struct, frozen=True):
    """Something that is no move, for telling what a follower stumbled on."""

    type: IncidentKind
    at: float


class HandLabel(Struct, frozen=True):
    dealer: int
    upcard: str
    dealt_at: float
    ending: str
    waits: tuple[int, ...]
    """Each player's, as the hand ends."""
    fouls: tuple[FoulLabel, ...]
    held_only: tuple[str, ...]
    """Cards that were in someone's hand and never came face up to the table."""
    held_until: dict[str, float]
    """For the other cards that were held, when each first left a hand face up."""


class Film(Struct, frozen=True):
    file: str
    players: int
    preset: str
    scene: str
    seconds: float
    moves: tuple[MoveLabel, ...]
    hands: tuple[HandLabel, ...]
    incidents: tuple[Incident, ...]


def read_labels(folder: Path) -> list[Film]:
    return msgspec.json.Decoder(Film).decode_lines((folder / "labels.jsonl").read_bytes())


def add_labels(folder: Path, films: Iterable[Film]) -> None:
    """Keeps the rows of the folder's other films."""
    path = folder / "labels.jsonl"
    rows = {film.file: film for film in (*(read_labels(folder) if path.exists() else ()), *films)}
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows.values()))
