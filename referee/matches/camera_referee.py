"""Runs a camera's follower against the stored match: enters its steps, and keeps the camera's status."""

import dataclasses
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import Point, TableSnapshot
from referee.assist.camera.follower_output import (
    CameraWarning,
    FollowerOutput,
    Foul,
    ProposedEnding,
    TableQuestion,
)
from referee.assist.camera.recording_follower import RecordingFollower
from referee.errors import Stale
from referee.matches.camera_view import CameraView, describe_view, guess_seats, seat_bearings, steady_seats
from referee.matches.loaded_match import LoadedMatch
from referee.matches.match_service import MatchService
from referee.matches.steps import RequestedStep, Submission
from referee.rules.model.moves import Move, RewriteHand
from referee.store.records import LogEntry

CAMERA_DEVICE = "camera"
"""The device name on log entries that the camera makes."""
_MAX_STEPS_PER_FRAME = 3


class CameraStatus(Struct, frozen=True):
    """The camera's state as every phone shows it. It is hashable, so it can be part of an ETag."""

    state: Literal["off", "following", "quiet"] = "off"
    hint: str | None = None
    """Why moves are not being followed, or may be missed."""
    question: TableQuestion | None = None
    foul: Foul | None = None
    offer: ProposedEnding | None = None
    warning: CameraWarning | None = None
    unknown_waits: frozenset[int] = frozenset()
    is_paused: bool = False
    """Whether no moves are being entered, although the camera is on."""
    offer_version: int | None = None
    """The match's version that `offer` is for. After a tap, the offer is stale until the next frame."""


class _PlacedSeats(Struct, frozen=True):
    points: Mapping[int, Point]
    """Where a user put each player in the image."""
    order: tuple[int, ...]
    """The match's order at that time. Any other means that the players have moved."""


def camera_moves(entries: Sequence[LogEntry]) -> frozenset[Move]:
    """Returns the moves that the camera was the first to enter."""
    first_device: dict[Move, str] = {}
    for entry in entries:
        for move in entry.moves:
            for each in move.moves if isinstance(move, RewriteHand) else (move,):
                first_device.setdefault(each, entry.device)
    return frozenset(move for move, device in first_device.items() if device == CAMERA_DEVICE)


class CameraReferee:
    """It has its own lock, apart from the tracker's, so that an answer never waits for image analysis."""

    def __init__(
        self,
        match_service: MatchService,
        match_id: str,
        follower: RecordingFollower,
        on_change: Callable[[], None],
    ) -> None:
        self._match_service, self.match_id = match_service, match_id
        self._follower, self._on_change = follower, on_change
        self.status = CameraStatus("following")
        self.is_stopped = self.has_entered_moves = False
        self._snapshot: TableSnapshot | None = None
        self._placed: _PlacedSeats | None = None
        self._guessed: Mapping[int, Point] = {}
        self._video_problem: str | None = None
        self._lock = threading.Lock()

    def follow(self, snapshot: TableSnapshot, video_problem: str | None) -> None:
        with self._lock:
            table, self._snapshot, self._video_problem = self._load(), snapshot, video_problem
            if self._placed:  # Their bearings change as the table's plane is measured.
                self._follower.set_seats(seat_bearings(snapshot, self._placed.points), table.match)
            self._follower.observe(snapshot, table.match)
            self._catch_up(table)

    def report_frozen(self) -> None:
        """The follower is shown nothing, so to it this is time that it did not watch."""
        with self._lock:
            self._snapshot = dataclasses.replace(
                self._snapshot or TableSnapshot(0.0), hints=(CameraHint.FROZEN,)
            )
            self._video_problem = CameraHint.FROZEN.value
            self._catch_up(self._load())

    def answer(self, question: int, choice: int, device: str) -> LoadedMatch:
        with self._lock:
            table = self._catch_up(self._load())
            if proposed := self._follower.answer(question, choice):
                table = self._enter(table, proposed, device)
            return self._catch_up(table)

    def confirm(self, offer: int) -> LoadedMatch:
        with self._lock:
            table = self._catch_up(self._load())
            if self.status.offer is None or self.status.offer.id != offer:
                raise Stale("Another phone confirmed it, or the cards changed. Take another look.")
            return self._catch_up(self._enter(table, self.status.offer.moves))

    def view(self, dragged: Mapping[int, Point]) -> CameraView | None:
        """Returns None until a frame has been read. `dragged` has any seats that are not placed yet."""
        with self._lock:
            match, snapshot = self._load().match, self._snapshot
            if snapshot is None:
                return None
            seats = dragged or (self._placed.points if self._placed else {})
            if set(seats) != set(match.order):
                guess = guess_seats(snapshot, match.order, self._follower.seats(match))
                seats = self._guessed = steady_seats(self._guessed, guess)
            return describe_view(snapshot, match, seats, self._follower.pile)

    def place_seats(self, points: Mapping[int, Point], fix_order_as: str | None) -> LoadedMatch:
        """Takes a user's word for the seats. With a device, it also makes the match's order agree."""
        with self._lock:
            table, bearings = self._load(), seat_bearings(self._snapshot or TableSnapshot(0.0), points)
            if (step := self._follower.set_seats(bearings, table.match)) and fix_order_as:
                table = self._enter(table, step, fix_order_as)
            self._placed = _PlacedSeats(points, table.match.order)
            return self._catch_up(table)

    def recording(self) -> bytes:
        with self._lock:
            return self._follower.recording()

    def _load(self) -> LoadedMatch:
        table = self._match_service.table(self.match_id)
        if self._placed and self._placed.order != table.match.order:
            self._placed = None
        return table

    def _catch_up(self, table: LoadedMatch) -> LoadedMatch:
        """Enters the steps that the follower proposes, then updates `status`."""
        for _ in range(_MAX_STEPS_PER_FRAME):
            output = self._follower.next_output(table.match)
            if not output.step or self.is_stopped:
                if (status := self._status_for(output, table.version)) != self.status:
                    self.status = status
                    self._on_change()
                break
            try:
                table = self._enter(table, output.step)
                self._follower.step_entered(table.match)
                self.has_entered_moves = True
            except Stale:
                table = self._load()  # A tap came first and takes priority.
        return table

    def _status_for(self, output: FollowerOutput, version: int) -> CameraStatus:
        is_frozen = self._video_problem == CameraHint.FROZEN.value
        return CameraStatus(
            "following",
            output.waiting or self._video_problem,
            output.question,
            output.foul,
            output.offer,
            output.warning,
            output.unknown_waits,
            is_paused=is_frozen or bool(output.waiting or (output.question and output.question.stops_play)),
            offer_version=version if output.offer else None,
        )

    def _enter(self, table: LoadedMatch, moves: Sequence[Move], device: str = CAMERA_DEVICE) -> LoadedMatch:
        return self._match_service.step(
            self.match_id, RequestedStep(moves), Submission(device, table.version)
        )
