"""A camera that follows one of the household's matches. Its frames are read and forgotten, never stored.

The camera's page calls `start`, then `frame` or `heartbeat` a few times a second, and `stop`. Any phone may
call `status`, `answer` and `confirm`.
"""

import secrets
import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from card_vision.video import new_tracker
from card_vision.video.snapshot import LiveTracker, TableSnapshot
from referee.assist.camera.follower_output import Foul, ProposedEnding, ProposedStep, TableQuestion
from referee.assist.camera.match_follower import MatchFollower
from referee.errors import CannotDo, Forbidden, Stale
from referee.matches.referee import Referee
from referee.matches.steps import Step, Submission
from referee.matches.table import Table

DEVICE = "camera"
"""Whose steps the record marks as the camera's."""
QUIET_AFTER = timedelta(seconds=8)
_MAX_STEPS_A_FRAME = 3

_GONE_QUIET = "The camera has stopped sending. Wake its phone, or go on by taps."


class CameraInUse(CannotDo):
    """The way on is to take over."""


class CameraSessionEnded(CannotDo):
    """This camera was stopped, or another took over. The way on is to start again."""


class CameraStatus(Struct, frozen=True):
    """What every phone's table shows of the camera. It can be compared and hashed, as for an ETag."""

    state: Literal["off", "following", "quiet"] = "off"
    advice: str | None = None
    """How to aim better, or why nothing is being followed."""
    question: TableQuestion | None = None
    foul: Foul | None = None
    offer: ProposedEnding | None = None


class FrameResponse(Struct, frozen=True):
    status: CameraStatus
    wants_frame: bool
    """Send a frame next, changed or not: this one was dropped, or a card has yet to be seen to lie still."""


class CameraSessions:
    """A household has one camera at a time."""

    def __init__(
        self,
        referee: Referee,
        clock: Callable[[], datetime],
        new_eyes: Callable[[], LiveTracker] = new_tracker,
    ) -> None:
        self._referee, self._clock, self._new_eyes = referee, clock, new_eyes
        self._camera: _CameraSession | None = None
        self._last_followed: tuple[str, MatchFollower] | None = None
        self._changing = threading.Lock()

    def start(self, match_id: str, take_over: bool = False) -> str:
        """Gives the token by which this camera is known. Raises `VisionUnavailable` if OpenCV is missing."""
        table = self._referee.table(match_id)
        if table.has_own_dealer:
            raise Forbidden("That match is dealt by the laptop, so there are no cards for a camera to see.")
        if table.match.over:
            raise CannotDo("The match is over. Start another, and then the camera.")
        eyes = self._new_eyes()
        with self._changing:
            if self._camera and not take_over and not self._camera.is_quiet(self._clock()):
                raise CameraInUse("Another camera is already following. Use this one instead?")
            if self._camera:
                self._camera.is_stopped = True
            last = self._last_followed
            follower = last[1].afresh() if last and last[0] == table.id else MatchFollower()
            self._last_followed = table.id, follower
            self._camera = _CameraSession(self._referee, table.id, eyes, follower, self._clock())
            return self._camera.token

    def frame(self, token: str, jpeg: bytes) -> FrameResponse:
        """Raises a `PhotoError` if that is no picture. It is dropped if the last is still being read."""
        return self._with_token(token).take(self._clock(), jpeg)

    def heartbeat(self, token: str) -> FrameResponse:
        """Nothing has changed since the last frame."""
        return self._with_token(token).take(self._clock(), None)

    def stop(self, token: str) -> None:
        """Does nothing if that camera has been stopped already."""
        with self._changing:
            if self._camera and self._camera.has_token(token):
                self._camera.is_stopped, self._camera = True, None

    def status(self, match_id: str) -> CameraStatus:
        """Waits for no frame, and touches no database."""
        camera = self._camera
        if camera is None or camera.match_id != match_id:
            return CameraStatus()
        if camera.is_quiet(self._clock()):
            return replace(camera.status, state="quiet", advice=_GONE_QUIET, foul=None)
        return camera.status

    def answer(self, match_id: str, question: int, choice: int, device: str) -> Table:
        """`choice` is a place in the question's answers. Raises `Stale` if it is no longer open."""
        return self._following(match_id).answer(question, choice, device)

    def confirm(self, match_id: str, offer: int) -> Table:
        """Raises `Stale` if that is no longer what is on offer."""
        return self._following(match_id).confirm(offer)

    def _with_token(self, token: str) -> "_CameraSession":
        camera = self._camera
        if camera is None:
            raise CameraSessionEnded("This camera has been stopped. Start it again to go on following.")
        if not camera.has_token(token):
            raise CameraSessionEnded("Another camera has taken over.")
        return camera

    def _following(self, match_id: str) -> "_CameraSession":
        camera = self._camera
        if camera is None or camera.match_id != match_id:
            raise Stale("The camera has stopped, so go on by taps.")
        return camera


class _CameraSession:
    def __init__(
        self, referee: Referee, match_id: str, eyes: LiveTracker, follower: MatchFollower, now: datetime
    ) -> None:
        self._referee, self.match_id, self._eyes = referee, match_id, eyes
        self.token = secrets.token_urlsafe(16)
        self.status, self.is_stopped = CameraStatus("following"), False
        self._follower = follower
        self._view = TableSnapshot(0.0)
        self._heard_at, self._seconds = now, 0.0
        self._is_behind = True
        # Two locks, so that an answer never waits for a frame to be read.
        self._reading, self._deciding = threading.Lock(), threading.Lock()

    def has_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def is_quiet(self, now: datetime) -> bool:
        return now - self._heard_at > QUIET_AFTER

    def take(self, now: datetime, jpeg: bytes | None) -> FrameResponse:
        if not self._reading.acquire(blocking=False):
            self._is_behind |= jpeg is not None
            return FrameResponse(self.status, self._is_behind)
        try:
            self._is_behind |= self.is_quiet(now)
            # The laptop's clock may be set back.
            self._seconds += max((now - self._heard_at).total_seconds(), 0)
            self._heard_at = now
            if jpeg is not None:
                self._is_behind = False
                self._follow(self._eyes.see_photo(jpeg, self._seconds))
            elif not self._is_behind:
                self._follow(self._eyes.see_no_change(self._seconds))
            return FrameResponse(self.status, self._is_behind or self._view.is_settling)
        finally:
            self._reading.release()

    def answer(self, question: int, choice: int, device: str) -> Table:
        with self._deciding:
            table = self._advise(self._referee.table(self.match_id))
            if entry := self._follower.answer(question, choice):
                table = self._enter(table, entry, device)
            return self._advise(table)

    def confirm(self, offer: int) -> Table:
        with self._deciding:
            table = self._advise(self._referee.table(self.match_id))
            if self.status.offer is None or self.status.offer.id != offer:
                raise Stale("Another phone has confirmed it, or the cards have changed. Look again.")
            return self._advise(self._enter(table, ProposedStep(self.status.offer.moves), DEVICE))

    def _follow(self, view: TableSnapshot) -> None:
        with self._deciding:
            table, self._view = self._referee.table(self.match_id), view
            self._follower.see(view, table.match)
            self._advise(table)

    def _advise(self, table: Table) -> Table:
        for _ in range(_MAX_STEPS_A_FRAME):
            advice = self._follower.advise(table.match)
            if advice.entry is None or self.is_stopped:
                aim = self._view.hint.value if self._view.hint else None
                self.status = CameraStatus(
                    "following", advice.waiting or aim, advice.question, advice.foul, advice.offer
                )
                break
            try:
                table = self._enter(table, advice.entry, DEVICE)
                self._follower.entered(table.match)
            except Stale:
                table = self._referee.table(self.match_id)  # A tap came first, and outranks the camera.
        return table

    def _enter(self, table: Table, entry: ProposedStep, device: str) -> Table:
        return self._referee.step(self.match_id, Step(entry.moves), Submission(device, table.version))
