"""Connects a phone's camera to a match. Frames are analyzed in memory and never stored.

The camera's page calls `start`, then `frame` or `heartbeat` a few times a second, then `stop`. Any phone may
call `status`, `answer` and `confirm`.
"""

import math
import secrets
import threading
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from card_vision.video import new_tracker
from card_vision.video.snapshot import TableSnapshot, TrackerProtocol
from referee.assist.camera.follower_output import Foul, ProposedEnding, TableQuestion
from referee.assist.camera.match_follower import MatchFollower
from referee.errors import Forbidden, Stale, StateConflict
from referee.matches.loaded_match import LoadedMatch
from referee.matches.match_service import MatchService
from referee.matches.steps import RequestedStep, Submission
from referee.rules.model.moves import Move, RewriteHand
from referee.store.records import LogEntry

CAMERA_DEVICE = "camera"
"""The device name on log entries that the camera makes."""
QUIET_TIMEOUT = timedelta(seconds=8)
_MAX_STEPS_PER_FRAME = 3

_QUIET_MESSAGE = "The camera stopped sending. Wake up that phone, or tap in the moves."


class CameraInUse(StateConflict):
    """Another camera is active. The user may take over from it."""

    title = "Switch cameras?"


class CameraSessionEnded(StateConflict):
    """This camera was stopped, or another took over. The user may start it again."""

    title = "Camera stopped"


class CameraStatus(Struct, frozen=True):
    """The camera's state as every phone shows it. It is hashable, so it can be part of an ETag."""

    state: Literal["off", "following", "quiet"] = "off"
    hint: str | None = None
    """How to aim better, or why nothing is being followed."""
    question: TableQuestion | None = None
    foul: Foul | None = None
    offer: ProposedEnding | None = None


class FrameResponse(Struct, frozen=True):
    status: CameraStatus
    wants_frame: bool
    """Asks for a frame even if nothing changed, because one was dropped or a card is still settling."""


def camera_moves(entries: Sequence[LogEntry]) -> frozenset[Move]:
    """Returns the moves that the camera was the first to enter."""
    first_device: dict[Move, str] = {}
    for entry in entries:
        for move in entry.moves:
            for each in move.moves if isinstance(move, RewriteHand) else (move,):
                first_device.setdefault(each, entry.device)
    return frozenset(move for move, device in first_device.items() if device == CAMERA_DEVICE)


class CameraSessions:
    """A household's camera. Only one can be active at a time."""

    def __init__(
        self,
        match_service: MatchService,
        clock: Callable[[], datetime],
        tracker_factory: Callable[[], TrackerProtocol] = new_tracker,
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_change` is called after `status` changes, unless the cause is that the camera went quiet."""
        self._on_change = on_change
        self._match_service, self._clock, self._new_tracker = match_service, clock, tracker_factory
        self._session: _CameraSession | None = None
        self._last_followed: tuple[str, MatchFollower] | None = None
        self._lock = threading.Lock()

    def start(self, match_id: str, take_over: bool = False) -> str:
        """Returns the new session's token. Raises `VisionUnavailable` if OpenCV is missing."""
        table = self._match_service.table(match_id)
        if table.is_practice:
            raise Forbidden("That's a practice game, so there are no real cards for a camera to see.")
        if table.match.over:
            raise StateConflict("The game is over. Start a new game, then start the camera.")
        tracker = self._new_tracker()
        with self._lock:
            if self._session and not take_over and not self._session.is_quiet(self._clock()):
                raise CameraInUse("Another camera is already watching this game. Use this one instead?")
            if self._session:
                self._session.is_stopped = True
            last = self._last_followed
            follower = last[1].for_new_camera() if last and last[0] == table.id else MatchFollower()
            self._last_followed = table.id, follower
            self._session = _CameraSession(
                self._match_service, table.id, tracker, follower, self._clock(), self._on_change
            )
            self._on_change()
            return self._session.token

    def frame(self, token: str, jpeg: bytes) -> FrameResponse:
        """Drops the frame if the previous one is still in progress. Raises `PhotoError` for a bad image."""
        return self._session_by_token(token).process(self._clock(), jpeg)

    def heartbeat(self, token: str) -> FrameResponse:
        """Reports that nothing has changed since the last frame."""
        return self._session_by_token(token).process(self._clock(), None)

    def stop(self, token: str) -> None:
        """Ends the session with this token, if it is still active."""
        with self._lock:
            if self._session and self._session.has_token(token):
                self._session.is_stopped, self._session = True, None
                self._on_change()

    def status(self, match_id: str) -> CameraStatus:
        """Returns at once, without waiting for a frame or the database."""
        session = self._session
        if session is None or session.match_id != match_id:
            return CameraStatus()
        if session.is_quiet(self._clock()):
            return replace(session.status, state="quiet", hint=_QUIET_MESSAGE, foul=None)
        return session.status

    def seconds_until_quiet(self) -> float:
        """Returns how soon `status` may change with no request, or infinity if it cannot."""
        session, now = self._session, self._clock()
        if session is None or session.is_quiet(now):
            return math.inf
        return (session.last_request_at + QUIET_TIMEOUT - now).total_seconds()

    def answer(self, match_id: str, question: int, choice: int, device: str) -> LoadedMatch:
        """`choice` is an index into the question's answers. Raises `Stale` if the question has closed."""
        return self._session_by_match(match_id).answer(question, choice, device)

    def confirm(self, match_id: str, offer: int) -> LoadedMatch:
        """Enters the proposed ending with the id `offer`. Raises `Stale` if it is no longer proposed."""
        return self._session_by_match(match_id).confirm(offer)

    def _session_by_token(self, token: str) -> "_CameraSession":
        session = self._session
        if session is None:
            raise CameraSessionEnded("This camera was stopped. Start it again to keep refereeing.")
        if not session.has_token(token):
            raise CameraSessionEnded("Another camera took over.")
        return session

    def _session_by_match(self, match_id: str) -> "_CameraSession":
        session = self._session
        if session is None or session.match_id != match_id:
            raise Stale("The camera stopped, so tap in the moves.")
        return session


class _CameraSession:
    def __init__(
        self,
        match_service: MatchService,
        match_id: str,
        tracker: TrackerProtocol,
        follower: MatchFollower,
        now: datetime,
        on_change: Callable[[], None],
    ) -> None:
        self._match_service, self.match_id, self._tracker = match_service, match_id, tracker
        self.token = secrets.token_urlsafe(16)
        self.status, self.is_stopped = CameraStatus("following"), False
        self._follower, self._on_change = follower, on_change
        self._snapshot = TableSnapshot(0.0)
        self.last_request_at, self._elapsed_seconds = now, 0.0
        self._missed_frame = True
        # Two locks, so that an answer never waits for image analysis.
        self._tracker_lock, self._follower_lock = threading.Lock(), threading.Lock()

    def has_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def is_quiet(self, now: datetime) -> bool:
        return now - self.last_request_at > QUIET_TIMEOUT

    def process(self, now: datetime, jpeg: bytes | None) -> FrameResponse:
        """Analyzes a frame, or handles a heartbeat if `jpeg` is None."""
        if not self._tracker_lock.acquire(blocking=False):
            self._missed_frame |= jpeg is not None
            return FrameResponse(self.status, self._missed_frame)
        try:
            was_quiet = self.is_quiet(now)
            # Elapsed time never decreases, even if the system clock is set back.
            self._elapsed_seconds += max((now - self.last_request_at).total_seconds(), 0)
            self.last_request_at = now
            if was_quiet:
                self._missed_frame = True
                self._on_change()
            if jpeg is not None:
                self._missed_frame = False
                self._follow(self._tracker.see_photo(jpeg, self._elapsed_seconds))
            elif not self._missed_frame:
                self._follow(self._tracker.see_no_change(self._elapsed_seconds))
            return FrameResponse(self.status, self._missed_frame or self._snapshot.is_settling)
        finally:
            self._tracker_lock.release()

    def answer(self, question: int, choice: int, device: str) -> LoadedMatch:
        with self._follower_lock:
            table = self._catch_up(self._match_service.table(self.match_id))
            if proposed := self._follower.answer(question, choice):
                table = self._enter(table, proposed, device)
            return self._catch_up(table)

    def confirm(self, offer: int) -> LoadedMatch:
        with self._follower_lock:
            table = self._catch_up(self._match_service.table(self.match_id))
            if self.status.offer is None or self.status.offer.id != offer:
                raise Stale("Another phone confirmed it, or the cards changed. Take another look.")
            return self._catch_up(self._enter(table, self.status.offer.moves))

    def _follow(self, snapshot: TableSnapshot) -> None:
        with self._follower_lock:
            table, self._snapshot = self._match_service.table(self.match_id), snapshot
            self._follower.observe(snapshot, table.match)
            self._catch_up(table)

    def _catch_up(self, table: LoadedMatch) -> LoadedMatch:
        """Enters the steps that the follower proposes, then updates `status`."""
        for _ in range(_MAX_STEPS_PER_FRAME):
            output = self._follower.next_output(table.match)
            if not output.step or self.is_stopped:
                hint = output.waiting or (self._snapshot.hint.value if self._snapshot.hint else None)
                status = CameraStatus("following", hint, output.question, output.foul, output.offer)
                if status != self.status:
                    self.status = status
                    self._on_change()
                break
            try:
                table = self._enter(table, output.step)
                self._follower.step_entered(table.match)
            except Stale:
                table = self._match_service.table(self.match_id)  # A tap came first and takes priority.
        return table

    def _enter(self, table: LoadedMatch, moves: Sequence[Move], device: str = CAMERA_DEVICE) -> LoadedMatch:
        return self._match_service.step(
            self.match_id, RequestedStep(moves), Submission(device, table.version)
        )
