import cv2

import card_vision
from referee.assist.tap_moves import Tap
from referee.matches import photo_catch_up, submit_tap
from referee.matches.steps import Submission
from referee.rules import HouseRules
from referee.rules.model.moves import Deal, Discard
from support.frames import SAMPLE_VIDEO
from support.photo_answers import table_state, truthful_answer
from support.table import play

PHONE = Submission("phone")


def frame_at(seconds):
    video = cv2.VideoCapture(str(SAMPLE_VIDEO))
    video.set(cv2.CAP_PROP_POS_MSEC, seconds * 1000)
    return cv2.imencode(".jpg", video.read()[1])[1].tobytes()


def test_a_photo_fills_in_the_spread_and_the_hit_that_nobody_tapped(household):
    actual = play(
        *("Ana discards", "Ben spreads 5H 5D 5S", "Ben discards"),
        *("Ana hits 5C", "Ana discards", "Ben discards"),
    )
    match_id = household.match_service.start(["Ana", "Ben"], HouseRules.of(), None, PHONE)[0].id
    for move in Deal(), Discard(0), Discard(1), Discard(0), Discard(1):
        submit_tap.enter_tap(household, match_id, Tap((move,)), PHONE)
    table, answers = household.match_service.table(match_id), []
    groups = photo_catch_up.find_groups(table, card_vision.read_photo(frame_at(24)))
    while question := (progress := photo_catch_up.catch_up(table, groups, answers)).question:
        answers.append(truthful_answer(question, actual.match))
    submit_tap.enter_tap(household, match_id, progress.tap, PHONE)
    assert table_state(household.match_service.table(match_id).match) == table_state(actual.match)
    assert (actual.turn, actual.seat("Ana").count, actual.allows("Ana drops")) == ("Ana", 4, True)
