"""Connects a phone's camera to a match. Frames are analyzed in memory and never stored.

The camera's page calls `start`, then `frame` or `heartbeat` a few times a second, then `stop`. While it is
aimed, it calls `view` and `place_seats`. Any phone may call `status`, `answer`, `confirm` and `recording`.
"""

import math
import secrets
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from statistics import median

from cachetools import LRUCache
from msgspec import Struct
from msgspec.structs import replace

from card_vision.video import new_tracker
from card_vision.video.snapshot import Point, TableSnapshot, TrackerProtocol
from referee.assist.camera.recording_follower import RecordingFollower
from referee.errors import Busy, Forbidden, NotFound, Stale, StateConflict
from referee.matches.camera_referee import CameraReferee, CameraStatus
from referee.matches.camera_view import CameraView
from referee.matches.loaded_match import LoadedMatch
from referee.matches.match_service import MatchService

QUIET_TIMEOUT = timedelta(seconds=8)
"""A camera sends something about once a second. After this long, its phone is locked or gone."""
MAX_CAMERAS = 3
"""For one household. Each has a tracker in memory, and takes much of a core while cards are played."""
MAX_FRAME_SECONDS = 0.8
"""A camera sends five frames a second. If most take longer than this, a card can come and go unseen."""
_TIMED_FRAMES = 7
"""How many of the latest frames are judged, so that one slow frame is no warning."""

_QUIET_MESSAGE = "The camera stopped sending. Wake up that phone, or tap in the moves."
_BEHIND_MESSAGE = "The camera can't keep up, so it may miss a move. Check each turn, or tap in the moves."


class CameraInUse(StateConflict):
    """Another camera is active. The user may take over from it."""

    title = "Switch cameras?"


class CameraSessionEnded(StateConflict):
    """This camera was stopped, or another took over. The user may start it again."""

    title = "Camera stopped"


class FrameResponse(Struct, frozen=True):
    status: CameraStatus
    wants_frame: bool
    """Asks for a frame even if nothing changed, because one was dropped or a card is still settling."""


def too_many_cameras(limit: int) -> Busy:
    return Busy(
        f"Only {limit} tables can use a camera at once. Stop one at another table, or tap in the moves."
    )


class CameraSessions:
    """A household's cameras, at most one for each match."""

    def __init__(
        self,
        match_service: MatchService,
        clock: Callable[[], datetime],
        tracker_factory: Callable[[bool], TrackerProtocol] = new_tracker,
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_change` is called after `status` changes, unless the cause is that the camera went quiet.

        `tracker_factory` is told whether to look for jokers.
        """
        self._on_change = on_change
        self._match_service, self._clock, self._new_tracker = match_service, clock, tracker_factory
        self._sessions: dict[str, _CameraSession] = {}
        """By match id. It is replaced and never changed, so reading it needs no lock."""
        self._followers = LRUCache[str, RecordingFollower](2 * MAX_CAMERAS)
        """By match id, for that match's next camera to carry on from."""
        self._ended = LRUCache[str, CameraReferee](MAX_CAMERAS)
        """By match id, the last that entered moves and has ended. It still has its recording."""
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
            jokers = table.match.rules.jokers
            tracker, last = self._new_tracker(jokers), self._followers.get(table.id)
            follower = self._followers[table.id] = last.for_new_camera() if last else RecordingFollower()
            referee = CameraReferee(self._match_service, table.id, follower, self._on_change)
            session = _CameraSession(referee, tracker, jokers, self._clock, self._on_change)
            if replaced:
                self._end(replaced)
            self._sessions = self._sessions | {table.id: session}
            self._on_change()
            return session.token

    def frame(self, token: str, jpeg: bytes) -> FrameResponse:
        """Drops the frame if the previous one is still in progress. Raises `PhotoError` for a bad image."""
        session = self._session_by_token(token)
        response = session.process(jpeg)
        if session.finds_jokers != self._match_service.table(session.referee.match_id).match.rules.jokers:
            self.stop(token)  # The camera's page then starts a session that fits the new rules.
        return response

    def heartbeat(self, token: str, is_frozen: bool = False) -> FrameResponse:
        """Reports that nothing has changed since the last frame, or that the video has stopped."""
        return self._session_by_token(token).process(None, is_frozen)

    def view(self, token: str, dragged: Mapping[int, Point]) -> CameraView | None:
        return self._session_by_token(token).referee.view(dragged)

    def place_seats(self, token: str, points: Mapping[int, Point], fix_order_as: str | None) -> LoadedMatch:
        return self._session_by_token(token).referee.place_seats(points, fix_order_as)

    def recording(self, match_ids: Sequence[str]) -> bytes:
        """Returns the recording of the last hand followed in a table's matches, given newest first."""
        with self._lock:
            live = {match_id: session.referee for match_id, session in self._sessions.items()}
            referees = [each[key] for key in match_ids for each in (live, self._ended) if key in each]
        # A camera that has followed nothing is worth a bug report too, if it is all there is.
        referee = max(referees, key=lambda each: each.has_entered_moves, default=None)
        if referee and (recording := referee.recording()):
            return recording
        raise NotFound("The camera hasn't recorded anything in this game.")

    def stop(self, token: str) -> None:
        """Ends the session with this token, if it is still active."""
        with self._lock:
            if session := self._find(token):
                self._end(session)
                self._on_change()

    def is_active(self, token: str) -> bool:
        return self._find(token) is not None

    def status(self, match_id: str) -> CameraStatus:
        """Returns at once, without waiting for a frame or the database."""
        session = self._sessions.get(match_id)
        if session is None:
            return CameraStatus()
        if session.is_quiet(self._clock()):
            return replace(session.referee.status, state="quiet", hint=_QUIET_MESSAGE, foul=None)
        return session.referee.status

    def unknown_waits(self) -> dict[str, frozenset[int]]:
        """Returns the players whose wait a camera does not know, by match id, if there are any."""
        return {key: players for key in self._sessions if (players := self.status(key).unknown_waits)}

    def seconds_until_quiet(self) -> float:
        """Returns how soon `status` may change with no request, or infinity if it cannot."""
        now = self._clock()
        sending = (session for session in self._sessions.values() if not session.is_quiet(now))
        waits = (session.last_request_at + QUIET_TIMEOUT - now for session in sending)
        return min((wait.total_seconds() for wait in waits), default=math.inf)

    def answer(self, match_id: str, question: int, choice: int, device: str) -> LoadedMatch:
        """`choice` is an index into the question's answers. Raises `Stale` if the question has closed."""
        return self._session_by_match(match_id).referee.answer(question, choice, device)

    def confirm(self, match_id: str, offer: int) -> LoadedMatch:
        """Enters the proposed ending with the id `offer`. Raises `Stale` if it is no longer proposed."""
        return self._session_by_match(match_id).referee.confirm(offer)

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

    def _end(self, ended: "_CameraSession") -> None:
        referee = ended.referee
        referee.is_stopped = True
        self._sessions = {match_id: each for match_id, each in self._sessions.items() if each is not ended}
        if referee.has_entered_moves:
            self._ended[referee.match_id] = referee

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
    """One camera's frames: reads them one at a time, and times them."""

    def __init__(
        self,
        referee: CameraReferee,
        tracker: TrackerProtocol,
        finds_jokers: bool,
        clock: Callable[[], datetime],
        on_change: Callable[[], None],
    ) -> None:
        self.referee, self._tracker, self._clock, self._on_change = referee, tracker, clock, on_change
        self.token, self.finds_jokers = secrets.token_urlsafe(16), finds_jokers
        self.last_request_at, self._elapsed_seconds = clock(), 0.0
        self._missed_frame, self._asked_for_frame = True, False
        self._frame_seconds = deque[float]([0.0] * _TIMED_FRAMES, _TIMED_FRAMES)
        """How long each of the latest frames took, in analysis or on its way here."""
        self._tracker_lock = threading.Lock()

    def has_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def is_quiet(self, now: datetime) -> bool:
        return now - self.last_request_at > QUIET_TIMEOUT

    def process(self, jpeg: bytes | None, is_frozen: bool = False) -> FrameResponse:
        """Analyzes a frame, or handles a heartbeat if `jpeg` is None."""
        if not self._tracker_lock.acquire(blocking=False):
            self._missed_frame |= jpeg is not None
            return FrameResponse(self.referee.status, self._missed_frame)
        try:
            snapshot = self._track(jpeg, is_frozen)
            if snapshot:
                is_behind = median(self._frame_seconds) > MAX_FRAME_SECONDS
                self.referee.follow(snapshot, _BEHIND_MESSAGE if is_behind else None)
            elif is_frozen:
                self.referee.report_frozen()
            self._asked_for_frame = self._missed_frame or bool(snapshot and snapshot.is_settling)
            return FrameResponse(self.referee.status, self._asked_for_frame)
        finally:
            self._tracker_lock.release()

    def _track(self, jpeg: bytes | None, is_frozen: bool) -> TableSnapshot | None:
        """Returns None for a heartbeat that says nothing about the table, because a frame was missed."""
        now = self._clock()
        was_quiet = self.is_quiet(now)
        # Elapsed time never decreases, even if the system clock is set back.
        gap_seconds = max((now - self.last_request_at).total_seconds(), 0)
        self._elapsed_seconds += gap_seconds
        self.last_request_at = now
        self._missed_frame = jpeg is None and (self._missed_frame or was_quiet or is_frozen)
        if was_quiet:
            self._on_change()
        if jpeg is None:
            return None if self._missed_frame else self._tracker.see_no_change(self._elapsed_seconds)
        snapshot = self._tracker.see_photo(jpeg, self._elapsed_seconds)
        # A still table sends few frames, so a gap counts only if this frame was asked for.
        waited_seconds = gap_seconds if self._asked_for_frame else 0
        self._frame_seconds.append(max(waited_seconds, (self._clock() - now).total_seconds()))
        return snapshot
