"""Connects a phone's camera to a match. Frames are analyzed in memory and never stored.

The camera's page calls `start`, then `frame` or `heartbeat` a few times a second, then `stop`. Any phone may
call `status`, `answer` and `confirm`.
"""

import math
import secrets
import threading
from collections import deque
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from statistics import median
from typing import Literal

from cachetools import LRUCache
from msgspec import Struct
from msgspec.structs import replace

from card_vision.video import new_tracker
from card_vision.video.snapshot import TableSnapshot, TrackerProtocol
from referee.assist.camera.follower_output import Foul, ProposedEnding, TableQuestion
from referee.assist.camera.match_follower import MatchFollower
from referee.errors import Busy, Forbidden, Stale, StateConflict
from referee.matches.loaded_match import LoadedMatch
from referee.matches.match_service import MatchService
from referee.matches.steps import RequestedStep, Submission
from referee.rules.model.moves import Move, RewriteHand
from referee.store.records import LogEntry

CAMERA_DEVICE = "camera"
"""The device name on log entries that the camera makes."""
QUIET_TIMEOUT = timedelta(seconds=8)
MAX_CAMERAS = 3
"""For one household. Each has a tracker in memory, and takes much of a core while cards are played."""
MAX_FRAME_SECONDS = 0.8
"""A camera sends five frames a second. If most take longer than this, a card can come and go unseen."""
_TIMED_FRAMES = 7
_MAX_STEPS_PER_FRAME = 3

_QUIET_MESSAGE = "The camera stopped sending. Wake up that phone, or tap in the moves."
_BEHIND_MESSAGE = "The camera can't keep up, so it may miss a move. Check each turn, or tap in the moves."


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


def too_many_cameras(limit: int) -> Busy:
    return Busy(
        f"Only {limit} tables can use a camera at once. Stop one at another table, or tap in the moves."
    )


def camera_moves(entries: Sequence[LogEntry]) -> frozenset[Move]:
    """Returns the moves that the camera was the first to enter."""
    first_device: dict[Move, str] = {}
    for entry in entries:
        for move in entry.moves:
            for each in move.moves if isinstance(move, RewriteHand) else (move,):
                first_device.setdefault(each, entry.device)
    return frozenset(move for move, device in first_device.items() if device == CAMERA_DEVICE)


class CameraSessions:
    """A household's cameras, at most one for each match."""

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
        self._sessions: dict[str, _CameraSession] = {}
        """By match id. It is replaced and never changed, so reading it needs no lock."""
        self._followers = LRUCache[str, MatchFollower](2 * MAX_CAMERAS)
        """By match id, for that match's next camera to carry on from."""
        self._lock = threading.Lock()

    def start(self, match_id: str, take_over: bool = False) -> str:
        """Returns the new session's token. Raises `Busy` at the limit, or `VisionUnavailable`."""
        table = self._match_service.table(match_id)
        if table.is_practice:
            raise Forbidden("That's a practice game, so there are no real cards for a camera to see.")
        if table.match.over:
            raise StateConflict("The game is over. Start a new game, then start the camera.")
        with self._lock:
            replaced = self._session_to_replace(table.id, take_over)
            tracker, last = self._new_tracker(), self._followers.get(table.id)
            follower = self._followers[table.id] = last.for_new_camera() if last else MatchFollower()
            session = _CameraSession(
                self._match_service, table.id, tracker, follower, self._clock, self._on_change
            )
            if replaced:
                replaced.is_stopped = True
            self._sessions = self._sessions_without(replaced) | {table.id: session}
            self._on_change()
            return session.token

    def frame(self, token: str, jpeg: bytes) -> FrameResponse:
        """Drops the frame if the previous one is still in progress. Raises `PhotoError` for a bad image."""
        return self._session_by_token(token).process(jpeg)

    def heartbeat(self, token: str) -> FrameResponse:
        """Reports that nothing has changed since the last frame."""
        return self._session_by_token(token).process(None)

    def stop(self, token: str) -> None:
        """Ends the session with this token, if it is still active."""
        with self._lock:
            if session := self._find(token):
                session.is_stopped, self._sessions = True, self._sessions_without(session)
                self._on_change()

    def is_active(self, token: str) -> bool:
        return self._find(token) is not None

    def status(self, match_id: str) -> CameraStatus:
        """Returns at once, without waiting for a frame or the database."""
        session = self._sessions.get(match_id)
        if session is None:
            return CameraStatus()
        if session.is_quiet(self._clock()):
            return replace(session.status, state="quiet", hint=_QUIET_MESSAGE, foul=None)
        return session.status

    def seconds_until_quiet(self) -> float:
        """Returns how soon `status` may change with no request, or infinity if it cannot."""
        now = self._clock()
        sending = (session for session in self._sessions.values() if not session.is_quiet(now))
        waits = (session.last_request_at + QUIET_TIMEOUT - now for session in sending)
        return min((wait.total_seconds() for wait in waits), default=math.inf)

    def answer(self, match_id: str, question: int, choice: int, device: str) -> LoadedMatch:
        """`choice` is an index into the question's answers. Raises `Stale` if the question has closed."""
        return self._session_by_match(match_id).answer(question, choice, device)

    def confirm(self, match_id: str, offer: int) -> LoadedMatch:
        """Enters the proposed ending with the id `offer`. Raises `Stale` if it is no longer proposed."""
        return self._session_by_match(match_id).confirm(offer)

    def _session_to_replace(self, match_id: str, take_over: bool) -> "_CameraSession | None":
        """Returns the match's own session, or at the limit a quiet one. Raises if there is no room."""
        now = self._clock()
        if session := self._sessions.get(match_id):
            if not take_over and not session.is_quiet(now):
                raise CameraInUse("Another camera is already watching this game. Use this one instead?")
            return session
        if len(self._sessions) < MAX_CAMERAS:
            return None
        quietest = min(self._sessions.values(), key=lambda session: session.last_request_at)
        if not quietest.is_quiet(now):
            raise too_many_cameras(MAX_CAMERAS)
        return quietest

    def _sessions_without(self, ended: "_CameraSession | None") -> dict[str, "_CameraSession"]:
        return {match_id: session for match_id, session in self._sessions.items() if session is not ended}

    def _find(self, token: str) -> "_CameraSession | None":
        return next((session for session in self._sessions.values() if session.has_token(token)), None)

    def _session_by_token(self, token: str) -> "_CameraSession":
        session = self._find(token)
        if session is None:
            raise CameraSessionEnded("This camera was stopped, or another one took over.")
        return session

    def _session_by_match(self, match_id: str) -> "_CameraSession":
        session = self._sessions.get(match_id)
        if session is None:
            raise Stale("The camera stopped, so tap in the moves.")
        return session


class _CameraSession:
    def __init__(
        self,
        match_service: MatchService,
        match_id: str,
        tracker: TrackerProtocol,
        follower: MatchFollower,
        clock: Callable[[], datetime],
        on_change: Callable[[], None],
    ) -> None:
        self._match_service, self.match_id, self._tracker = match_service, match_id, tracker
        self.token = secrets.token_urlsafe(16)
        self.status, self.is_stopped = CameraStatus("following"), False
        self._follower, self._clock, self._on_change = follower, clock, on_change
        self._snapshot = TableSnapshot(0.0)
        self.last_request_at, self._elapsed_seconds = clock(), 0.0
        self._missed_frame, self._asked_for_frame = True, False
        self._frame_seconds = deque[float]([0.0] * _TIMED_FRAMES, _TIMED_FRAMES)
        """How long each of the latest frames took, in analysis or on its way here."""
        # Two locks, so that an answer never waits for image analysis.
        self._tracker_lock, self._follower_lock = threading.Lock(), threading.Lock()

    def has_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def is_quiet(self, now: datetime) -> bool:
        return now - self.last_request_at > QUIET_TIMEOUT

    def process(self, jpeg: bytes | None) -> FrameResponse:
        """Analyzes a frame, or handles a heartbeat if `jpeg` is None."""
        if not self._tracker_lock.acquire(blocking=False):
            self._missed_frame |= jpeg is not None
            return FrameResponse(self.status, self._missed_frame)
        try:
            now = self._clock()
            was_quiet = self.is_quiet(now)
            # Elapsed time never decreases, even if the system clock is set back.
            gap_seconds = max((now - self.last_request_at).total_seconds(), 0)
            self._elapsed_seconds += gap_seconds
            self.last_request_at = now
            if was_quiet:
                self._missed_frame = True
                self._on_change()
            if jpeg is not None:
                self._missed_frame = False
                snapshot = self._tracker.see_photo(jpeg, self._elapsed_seconds)
                # A still table sends no frames, so a gap counts only if this frame was asked for.
                waited_seconds = gap_seconds if self._asked_for_frame else 0
                self._frame_seconds.append(max(waited_seconds, (self._clock() - now).total_seconds()))
                self._follow(snapshot)
            elif not self._missed_frame:
                self._follow(self._tracker.see_no_change(self._elapsed_seconds))
            self._asked_for_frame = self._missed_frame or self._snapshot.is_settling
            return FrameResponse(self.status, self._asked_for_frame)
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
                hint = output.waiting or self._view_hint()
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

    def _view_hint(self) -> str | None:
        if self._snapshot.hint:
            return self._snapshot.hint.value
        return _BEHIND_MESSAGE if median(self._frame_seconds.copy()) > MAX_FRAME_SECONDS else None

    def _enter(self, table: LoadedMatch, moves: Sequence[Move], device: str = CAMERA_DEVICE) -> LoadedMatch:
        return self._match_service.step(
            self.match_id, RequestedStep(moves), Submission(device, table.version)
        )
