import threading
from itertools import takewhile

import cv2
import pytest

from card_vision import BadPhoto
from card_vision.video.snapshot import CameraHint, TableSnapshot
from card_vision.video.video_file import read_frames
from referee.errors import CannotDo, NotFound, Stale
from referee.matches.camera_sessions import CameraInUse, CameraSessionEnded, CameraSessions, CameraStatus
from referee.matches.steps import Step, Submission
from referee.rules import HouseRules
from referee.rules.model.moves import End
from support.frames import SAMPLE_VIDEO
from support.scenery import FRAME, Scenery
from support.table import Position

PHONE = Submission("phone")
JPEG = b"a frame"


class Filming:
    """A match, and a camera whose eyes see a table with no pictures."""

    def __init__(self, household, clock, **settings):
        self.referee, self._clock = household.referee, clock
        self.id = self.referee.start(["Ana", "Ben"], HouseRules.of(**settings), None, PHONE)[0].id
        self.cameras = CameraSessions(self.referee, clock, lambda: self)
        self.token = self.cameras.start(self.id)
        self.table, self.view = Scenery(2).discards(1, "2D"), TableSnapshot(0)
        self.while_reading = lambda: None

    def see_photo(self, photo, at):
        self.while_reading()
        return self.view

    def see_no_change(self, at):
        return self.view

    def run(self):
        views, self.table.views = self.table.views, []
        for view in views:
            self.view = view
            self._clock.advance(seconds=FRAME)
            self.cameras.frame(self.token, JPEG)
        return self

    @property
    def status(self):
        return self.run().cameras.status(self.id)

    @property
    def now(self):
        return Position(self.run().referee.table(self.id).match)


@pytest.fixture
def filming(household, clock):
    return Filming(household, clock, opening_wait=0)


def test_what_is_seen_is_entered_as_the_cameras_steps_hand_after_hand(filming):
    filming.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "QH").draws(0).lays(0, "9H 9C 9D")
    filming.table.clears().discards(0, "3C").turn(1, "JD")
    assert filming.now.match.points == (0, 0)
    filming.cameras.confirm(filming.id, filming.status.offer.id)
    assert (filming.now.winners, filming.now.hand.top) == (["Ana"], "JD")
    assert {entry.device for entry in filming.referee.entries(filming.id)} == {"camera"}


def test_a_showdown_is_confirmed_once_however_many_tap(filming):
    filming.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "KH QC 9D 7H 3C")
    offer = filming.status.offer
    assert filming.cameras.confirm(filming.id, offer.id).match.points == (1, 0)
    with pytest.raises(Stale, match="Another phone has confirmed it"):
        filming.cameras.confirm(filming.id, offer.id)
    assert (filming.status.offer, filming.now.match.points) == (None, (1, 0))


def test_an_undone_showdown_is_not_offered_again(filming):
    filming.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "KH QC 9D 7H 3C")
    filming.cameras.confirm(filming.id, filming.status.offer.id)
    filming.referee.undo(filming.id, PHONE)
    filming.table.wait(5)
    assert (filming.status.offer, filming.now.match.points) == (None, (0, 0))


def test_an_answer_that_scores_a_hand_is_the_answerers_step(filming):
    filming.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "QH").clears().discards(0, "3C")
    question = filming.status.question
    filming.cameras.answer(filming.id, question.id, question.answers.index("Ben went out"), "phone")
    devices = [entry.device for entry in filming.referee.entries(filming.id)]
    assert (filming.now.winners, filming.status.question, devices[-2:]) == (
        ["Ben"],
        None,
        ["phone", "camera"],
    )


def test_the_status_has_the_foul_and_how_to_aim(filming):
    filming.table.draws(0).lays(0, "4S 5S 7S", lies_for=2)
    assert filming.status.foul.message.endswith("Those cards are not a spread.")
    filming.table.views.append(TableSnapshot(filming.table.now, hint=CameraHint.TOO_DARK))
    assert filming.status.advice == "It is too dark to read the cards. Turn on a light."


def test_a_tap_is_entered_while_a_frame_is_read_and_a_second_frame_is_dropped(filming):
    filming.run()
    receipts = []

    def meanwhile():
        filming.referee.step(filming.id, Step(filming.now.moves("Ana discards")), PHONE)
        receipts.append(filming.cameras.frame(filming.token, JPEG))

    def on_another_thread():
        thread = threading.Thread(target=meanwhile, daemon=True)
        thread.start()
        thread.join(30)

    filming.while_reading = on_another_thread
    filming.cameras.frame(filming.token, JPEG)
    assert (filming.now.turn, [each.wants_frame for each in receipts]) == ("Ben", [True])
    assert filming.cameras.heartbeat(filming.token).wants_frame
    filming.while_reading = lambda: None
    assert not filming.cameras.frame(filming.token, JPEG).wants_frame


def test_a_second_camera_is_refused_unless_it_takes_over(filming):
    with pytest.raises(CameraInUse, match="Another camera is already following"):
        filming.cameras.start(filming.id)
    second = filming.cameras.start(filming.id, take_over=True)
    with pytest.raises(CameraSessionEnded, match="taken over"):
        filming.cameras.frame(filming.token, JPEG)
    filming.cameras.stop(filming.token)
    assert filming.cameras.heartbeat(second).status.state == "following"


def test_a_quiet_camera_is_shown_as_stopped_and_may_wake_or_be_replaced(filming, clock):
    filming.run()
    clock.advance(seconds=9)
    assert filming.status.state == "quiet"
    assert filming.cameras.heartbeat(filming.token).wants_frame
    assert filming.status.state == "following"
    clock.advance(seconds=9)
    assert filming.cameras.start(filming.id) != filming.token


def test_a_stopped_camera_is_off_and_takes_nothing_more(filming):
    filming.run().cameras.stop(filming.token)
    assert filming.status == CameraStatus("off")
    with pytest.raises(CameraSessionEnded, match="has been stopped"):
        filming.cameras.heartbeat(filming.token)
    with pytest.raises(Stale, match="go on by taps"):
        filming.cameras.confirm(filming.id, 1)


def test_a_move_that_was_undone_is_not_entered_by_the_next_camera_either(filming):
    filming.table.draws(0).lays(0, "4S 5S 6S")
    filming.run().referee.undo(filming.id, PHONE)
    filming.table.wait(1)
    filming.run().cameras.stop(filming.token)
    filming.token = filming.cameras.start(filming.id)
    filming.table.wait(3).discards(0, "KD")
    assert (filming.now.hand.spreads, filming.now.hand.top) == ((), "KD")


def test_another_match_shows_no_camera(filming):
    assert (filming.status.state, filming.cameras.status("another").state) == ("following", "off")


def test_no_camera_starts_on_a_match_that_is_over_or_missing(filming):
    filming.referee.step(filming.id, Step([End()]), PHONE)
    with pytest.raises(CannotDo, match="The match is over"):
        filming.cameras.start(filming.id, take_over=True)
    with pytest.raises(NotFound):
        filming.cameras.start("missing", take_over=True)


def test_a_frame_that_is_no_picture_is_refused_and_no_frame_reaches_the_disk(household, clock, tmp_path):
    match_id = household.referee.start(["Ana", "Ben"], HouseRules.of(), None, PHONE)[0].id
    cameras = CameraSessions(household.referee, clock)
    token = cameras.start(match_id)
    with pytest.raises(BadPhoto, match="not a photo"):
        cameras.frame(token, b"GIF89a")
    for _, picture in takewhile(lambda frame: frame[0] < 9.5, read_frames(SAMPLE_VIDEO)):
        clock.advance(seconds=0.2)
        cameras.frame(token, cv2.imencode(".jpg", picture[..., ::-1])[1].tobytes())
    assert household.referee.table(match_id).match.hand.top == "KH"
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"JFIF" in path.read_bytes()]
