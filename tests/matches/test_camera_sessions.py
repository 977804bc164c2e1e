import gzip
import threading
from itertools import takewhile

import cv2
import pytest

from card_vision import BadPhoto
from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import TableSnapshot
from card_vision.video.video_file import read_frames
from referee.errors import Busy, NotFound, Stale, StateConflict
from referee.matches.camera_referee import CameraStatus
from referee.matches.camera_sessions import MAX_CAMERAS, CameraInUse, CameraSessionEnded, CameraSessions
from referee.matches.steps import RequestedStep, Submission
from referee.rules import HouseRules
from referee.rules.model.moves import CancelMatch, SetRules
from support.frames import SAMPLE_VIDEO
from support.simulated_table import FRAME_SECONDS, SimulatedTable
from support.table import Position

PHONE = Submission("phone")
JPEG = b"a frame"


class CameraMatch:
    """A match with a camera session. It is also the session's fake tracker, so no images are needed."""

    def __init__(self, household, clock, **settings):
        self.match_service, self._clock = household.match_service, clock
        self.id = self.match_service.start(["Ana", "Ben"], HouseRules.of(**settings), None, PHONE)[0].id
        self.cameras = CameraSessions(self.match_service, clock, self._as_tracker)
        self.token = self.cameras.start(self.id)
        self.table, self.view = SimulatedTable(2).discards(1, "2D"), TableSnapshot(0)
        self.while_reading = lambda: None

    def _as_tracker(self, jokers):
        self.finds_jokers = jokers
        return self

    def see_photo(self, photo, at):
        self.while_reading()
        return self.view

    def see_no_change(self, at):
        return self.view

    def run(self):
        views, self.table.views = self.table.views, []
        for view in views:
            self.view = view
            self._clock.advance(seconds=FRAME_SECONDS)
            self.cameras.frame(self.token, JPEG)
        return self

    @property
    def status(self):
        return self.run().cameras.status(self.id)

    @property
    def now(self):
        return Position(self.run().match_service.table(self.id).match)


@pytest.fixture
def camera(household, clock):
    return CameraMatch(household, clock, opening_wait=0)


def test_observed_moves_are_entered_as_the_cameras_steps_across_hands(camera):
    camera.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "QH").draws(0).lays(0, "9H 9C 9D")
    camera.table.clears().discards(0, "3C").turn(1, "JD")
    assert camera.now.match.points == (0, 0)
    camera.cameras.confirm(camera.id, camera.status.offer.id)
    assert (camera.now.winners, camera.now.hand.top) == (["Ana"], "JD")
    assert {entry.device for entry in camera.match_service.entries(camera.id)} == {"camera"}


def test_a_showdown_is_confirmed_once_however_many_tap(camera):
    camera.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "KH QC 9D 7H 3C")
    offer = camera.status.offer
    assert camera.cameras.confirm(camera.id, offer.id).match.points == (1, 0)
    with pytest.raises(Stale, match="Another phone confirmed it"):
        camera.cameras.confirm(camera.id, offer.id)
    assert (camera.status.offer, camera.now.match.points) == (None, (1, 0))


def test_an_undone_showdown_is_not_offered_again(camera):
    camera.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "KH QC 9D 7H 3C")
    camera.cameras.confirm(camera.id, camera.status.offer.id)
    camera.match_service.undo(camera.id, PHONE)
    camera.table.wait(5)
    assert (camera.status.offer, camera.now.match.points) == (None, (0, 0))


def test_a_hand_scored_by_an_answer_is_logged_as_the_answering_phones_step(camera):
    camera.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "QH").clears().discards(0, "3C")
    question = camera.status.question
    camera.cameras.answer(
        camera.id, question.id, question.answers.index("Ben discarded the last card"), "phone"
    )
    devices = [entry.device for entry in camera.match_service.entries(camera.id)]
    assert (camera.now.winners, camera.status.question, devices[-2:]) == (
        ["Ben"],
        None,
        ["phone", "camera"],
    )


def test_the_status_shows_a_foul(camera):
    camera.table.draws(0).lays(0, "4S 5S 7S", lies_for=2)
    assert camera.status.foul.message.endswith("Those cards aren't a spread.")


def test_a_frozen_video_is_not_taken_for_a_still_table(camera):
    camera.run().see_no_change = pytest.fail
    frozen = camera.cameras.heartbeat(camera.token, is_frozen=True)
    assert (frozen.status.hint, frozen.wants_frame) == (CameraHint.FROZEN.value, True)
    assert [check.state for check in camera.cameras.view(camera.token, {}).checks] == ["failed"]
    assert camera.cameras.heartbeat(camera.token).status.hint == CameraHint.FROZEN.value
    assert camera.cameras.frame(camera.token, JPEG).status.hint is None


def test_guessed_initials_stay_put_until_the_guess_is_clearly_another(camera):
    def seats_with_center_at(x):
        camera.view = TableSnapshot(0, center=(x, 0.28))
        camera.cameras.frame(camera.token, JPEG)
        return camera.cameras.view(camera.token, {}).seats

    first = seats_with_center_at(0.5)
    assert (seats_with_center_at(0.55) == first, seats_with_center_at(0.9) == first) == (True, False)


def test_the_last_hands_recording_outlasts_its_camera_and_its_match(camera):
    rematch = other_match(camera)
    with pytest.raises(NotFound, match="hasn't recorded anything"):
        camera.cameras.recording([camera.id])
    recording = camera.run().cameras.recording([camera.id])
    camera.cameras.stop(camera.token)
    camera.view = TableSnapshot(0)
    for match_id in (camera.id, rematch):
        camera.cameras.frame(camera.cameras.start(match_id), JPEG)
    assert b'"card":"2D"' in gzip.decompress(recording)
    assert gzip.decompress(camera.cameras.recording([rematch, camera.id])) == gzip.decompress(recording)


def test_a_tap_is_entered_while_a_frame_is_read_and_a_second_frame_is_dropped(camera):
    camera.run()
    responses = []

    def meanwhile():
        camera.match_service.step(camera.id, RequestedStep(camera.now.moves("Ana discards")), PHONE)
        responses.append(camera.cameras.frame(camera.token, JPEG))

    def on_another_thread():
        thread = threading.Thread(target=meanwhile, daemon=True)
        thread.start()
        thread.join(30)

    camera.while_reading = on_another_thread
    camera.cameras.frame(camera.token, JPEG)
    assert (camera.now.turn, [each.wants_frame for each in responses]) == ("Ben", [True])
    assert camera.cameras.heartbeat(camera.token).wants_frame
    camera.while_reading = lambda: None
    assert not camera.cameras.frame(camera.token, JPEG).wants_frame


def test_a_second_camera_is_refused_unless_it_takes_over(camera):
    with pytest.raises(CameraInUse, match="Another camera is already watching"):
        camera.cameras.start(camera.id)
    second = camera.cameras.start(camera.id, take_over=True)
    with pytest.raises(CameraSessionEnded, match="took over"):
        camera.cameras.frame(camera.token, JPEG)
    camera.cameras.stop(camera.token)
    assert camera.cameras.heartbeat(second).status.state == "following"


def test_a_quiet_camera_is_shown_as_stopped_and_may_wake_or_be_replaced(camera, clock):
    camera.run()
    clock.advance(seconds=9)
    assert camera.status.state == "quiet"
    assert camera.cameras.heartbeat(camera.token).wants_frame
    assert camera.status.state == "following"
    clock.advance(seconds=9)
    assert camera.cameras.start(camera.id) != camera.token


def test_a_stopped_camera_is_off_and_accepts_no_requests(camera):
    camera.run().cameras.stop(camera.token)
    assert camera.status == CameraStatus("off")
    with pytest.raises(CameraSessionEnded, match="was stopped"):
        camera.cameras.heartbeat(camera.token)
    with pytest.raises(Stale, match="tap in the moves"):
        camera.cameras.confirm(camera.id, 1)


def test_a_frame_in_progress_enters_nothing_once_the_camera_is_stopped(camera):
    version = camera.run().match_service.table(camera.id).version
    camera.table.draws(0).lays(0, "4S 5S 6S")
    camera.view = camera.table.views[-1]
    camera.while_reading = lambda: camera.cameras.stop(camera.token)
    camera.cameras.frame(camera.token, JPEG)
    assert camera.match_service.table(camera.id).version == version


def test_a_move_that_was_undone_is_not_entered_by_the_next_camera_either(camera):
    camera.table.draws(0).lays(0, "4S 5S 6S")
    camera.run().match_service.undo(camera.id, PHONE)
    camera.table.wait(1)
    camera.run().cameras.stop(camera.token)
    camera.token = camera.cameras.start(camera.id)
    camera.table.wait(3).discards(0, "KD")
    assert (camera.now.hand.spreads, camera.now.hand.top) == ((), "KD")


def test_a_camera_starts_over_to_look_for_jokers_once_the_rules_have_them(camera):
    camera.match_service.step(camera.id, RequestedStep([SetRules(HouseRules.of(jokers=True))]), PHONE)
    camera.cameras.frame(camera.token, JPEG)
    assert (camera.finds_jokers, camera.cameras.is_active(camera.token)) == (False, False)
    camera.cameras.start(camera.id)
    assert camera.finds_jokers


def other_match(camera):
    return camera.match_service.start(["Cy", "Dee"], HouseRules.of(), None, PHONE)[0].id


def test_each_table_has_its_own_camera(camera):
    other = other_match(camera)
    token = camera.cameras.start(other)
    camera.table.draws(0).lays(0, "4S 5S 6S")
    assert (len(camera.now.hand.spreads), camera.match_service.table(other).version) == (1, 0)
    camera.cameras.stop(token)
    assert (camera.status.state, camera.cameras.status(other).state) == ("following", "off")


def test_a_camera_past_the_limit_is_refused_until_another_goes_quiet(camera, clock):
    tokens = [camera.cameras.start(other_match(camera)) for _ in range(MAX_CAMERAS - 1)]
    one_more = other_match(camera)
    with pytest.raises(Busy, match=f"Only {MAX_CAMERAS} tables can use a camera at once"):
        camera.cameras.start(one_more)
    camera.token = camera.cameras.start(camera.id, take_over=True)
    clock.advance(seconds=9)
    for token in tokens:
        camera.cameras.heartbeat(token)
    camera.cameras.start(one_more)
    assert [camera.cameras.is_active(token) for token in (camera.token, *tokens)] == [False, True, True]


@pytest.mark.parametrize("slow", ["analysis", "network"])
def test_the_table_is_told_while_frames_cannot_keep_up(camera, clock, slow):
    def hint_after(frames, seconds):
        camera.while_reading = lambda: clock.advance(seconds=seconds if slow == "analysis" else 0)
        for _ in range(frames):
            clock.advance(seconds=seconds if slow == "network" else 0)
            camera.cameras.frame(camera.token, JPEG)
        return camera.cameras.status(camera.id).hint

    camera.view = TableSnapshot(0, is_settling=slow == "network")
    assert hint_after(frames=2, seconds=2) is None
    assert hint_after(frames=4, seconds=2).startswith("The camera can't keep up")
    assert hint_after(frames=4, seconds=0.2) is None


def test_a_still_table_that_sends_few_frames_is_not_falling_behind(camera, clock):
    for _ in range(10):
        clock.advance(seconds=5)
        camera.cameras.frame(camera.token, JPEG)
    assert camera.cameras.status(camera.id).hint is None


def test_another_match_shows_no_camera(camera):
    assert (camera.status.state, camera.cameras.status("another").state) == ("following", "off")


def test_no_camera_starts_on_a_match_that_is_over_or_missing(camera):
    camera.match_service.step(camera.id, RequestedStep([CancelMatch()]), PHONE)
    with pytest.raises(StateConflict, match="The game is over"):
        camera.cameras.start(camera.id, take_over=True)
    with pytest.raises(NotFound):
        camera.cameras.start("missing", take_over=True)


def test_an_invalid_frame_is_refused_and_no_frame_reaches_the_disk(household, clock, tmp_path):
    match_id = household.match_service.start(["Ana", "Ben"], HouseRules.of(), None, PHONE)[0].id
    cameras = CameraSessions(household.match_service, clock)
    token = cameras.start(match_id)
    with pytest.raises(BadPhoto, match="isn't a photo"):
        cameras.frame(token, b"GIF89a")
    for _, image in takewhile(lambda frame: frame[0] < 3, read_frames(SAMPLE_VIDEO)):
        clock.advance(seconds=0.2)
        cameras.frame(token, cv2.imencode(".jpg", image[..., ::-1])[1].tobytes())
    assert household.match_service.table(match_id).match.hand.top == "8S"
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"JFIF" in path.read_bytes()]
