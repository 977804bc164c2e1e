"""The recording format: one line of JSON for each frame, with all that the follower needs and no image."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import TableSnapshot
from referee.assist.camera.observers.card_clusters import is_clear
from referee.rules.model.base_types import Player
from referee.rules.model.cards import Card
from referee.rules.model.state import Match
from referee.rules.refusals import Refusal


class BadRecording(Exception):
    """A recording cannot be read or written. The message names the file and the cause."""


class TruncatedRecording(BadRecording):
    """Raised after the last whole frame."""


class RecordedFrame(Struct, frozen=True, omit_defaults=True):
    snapshot: TableSnapshot
    match: Match | None = None
    """The match as the recording starts, or as a user has changed it since the last frame."""
    has_users: bool = False
    """Set in the first frame if users were there to confirm and answer, so that a replay must not."""
    answers: tuple[int, ...] = ()
    """The answers chosen since the last frame, by their place in the question."""
    seats: dict[int, float] | None = None
    """The bearing of each player, if a user has set them since the last frame."""
    last: bool = False
    """Marks the end, so that a file that was cut off between two lines is noticed."""


def encode_frame(frame: RecordedFrame) -> bytes:
    """Returns one line. `cards` has the cards believed to be on the table, and `doubtful_cards` the rest."""
    extras = _to_builtins(frame)
    snapshot = extras.pop("snapshot")
    snapshot["hints"] = [hint.name for hint in frame.snapshot.hints]  # Their wording may change.
    line = {"at": snapshot.pop("timestamp"), "cards": [], "doubtful_cards": []}
    for card, fields in zip(frame.snapshot.cards, snapshot.pop("cards"), strict=True):
        fields = {"card": card.name, **fields, "track_ids": sorted(card.track_ids)}
        line["cards" if is_clear(card) else "doubtful_cards"].append(fields)
    return msgspec.json.encode(line | snapshot | extras) + b"\n"


def decode_frames(lines: Iterable[bytes], name: str) -> Iterator[RecordedFrame]:
    """Raises `BadRecording` at a line that is not a frame, or `TruncatedRecording` if the end is missing."""
    frame = None
    for number, line in enumerate(lines, 1):
        try:
            previous, frame = frame, _decode_frame(line)
        except (ValueError, Refusal) as error:
            if frame and not line.endswith(b"\n"):
                break
            raise BadRecording(
                f"{name} isn't a recording that this version can read. Line {number}: {error}"
            ) from error
        if previous and frame.snapshot.timestamp < previous.snapshot.timestamp:
            raise BadRecording(f"{name} goes back in time at line {number}.")
        yield frame
    if frame is None:
        raise BadRecording(f"{name} has no frames.")
    if not frame.last:
        raise TruncatedRecording(f"{name} is cut off after {frame.snapshot.timestamp:.1f} seconds.")


def numbered_players(count: int) -> tuple[Player, ...]:
    return tuple(Player(f"player-{number}", f"Player {number + 1}") for number in range(count))


def _to_builtins(frame: RecordedFrame) -> Any:
    # The hook gets a `Card`, or a NumPy scalar from the tracker.
    return msgspec.to_builtins(frame, enc_hook=lambda v: str(v) if isinstance(v, str) else v.item())


class _RenamedFields(Struct):
    at: float
    cards: list[Any]
    doubtful_cards: list[Any] = []
    hints: list[str] = []


def _decode_frame(line: bytes) -> RecordedFrame:
    fields = msgspec.json.decode(line, type=dict[str, Any])
    renamed = msgspec.convert(fields, _RenamedFields)
    snapshot = fields | {"timestamp": renamed.at, "cards": renamed.cards + renamed.doubtful_cards}
    snapshot["hints"] = [CameraHint.__members__.get(name, name) for name in renamed.hints]
    frame = msgspec.convert(
        fields | {"snapshot": snapshot},
        RecordedFrame,
        str_keys=True,
        dec_hook=lambda _, v: Card(v, jokers=True),
    )
    for card in frame.snapshot.cards:
        if not card.probabilities or not all(Card(name) and 0 < p <= 1 for name, p in card.probabilities):
            raise ValueError("a card's probabilities must be above 0 and at most 1.")
        if not (0 <= card.confidence <= 1 and card.size > 0):
            raise ValueError("a card's confidence must be from 0 to 1, and its size above 0.")
    return frame
