from dataclasses import replace

import pytest

from card_vision.video.hints import CameraHint
from support.camera_game import CameraGame
from support.simulated_table import CameraErrors, SimulatedTable


def a_round_in(**settings):
    game = CameraGame(**settings)
    game.table.turn(0, "KS").turn(1, "KH")
    return game


@pytest.mark.parametrize("hint", [CameraHint.OUT_OF_FOCUS, CameraHint.FROZEN])
def test_a_view_that_could_hide_a_move_is_warned_of_once_and_only_while_it_lasts(hint):
    game = a_round_in()
    for _ in range(2):
        game.table.hints = (hint,)
        game.table.wait(2).hints = ()
        assert game.output.warning.message == f"{hint.value} The camera may miss a move."
        game.table.wait(2)
        assert game.output.warning is None
    assert len(game.warnings) == 1


def test_a_blurry_view_between_hands_is_no_reason_to_warn():
    game = CameraGame(upcard=None)
    game.table.hints = (CameraHint.OUT_OF_FOCUS,)
    game.table.wait(9)
    assert game.update().warnings == {}


def test_cards_that_stay_unread_are_warned_of_with_whose_side_they_are_on():
    game = a_round_in()
    game.table.draws(0).lays_unread(0, lies_for=2)
    assert game.output.warning is None
    game.table.wait(4)
    assert game.output.warning.message.startswith("The camera can't read some cards on Ana's side.")


def test_cards_that_stay_on_the_table_and_make_no_play_are_warned_of_and_not_named():
    game = a_round_in()
    game.table.draws(0).lays(0, "AS 9H 3C 5D").discards(0, "KD").wait(4)
    assert list(game.update().warnings.values()) == [
        "The camera can't make sense of some cards on Ana's side. If they were played, tap them in."
    ]


def test_something_unreadable_that_lay_there_before_the_deal_is_no_reason_to_warn():
    game = CameraGame(upcard=None)
    game.table.lays_unread(0, lies_for=3).discards(1, "2D").turn(0, "KS").wait(9)
    assert game.update().warnings == {}


def test_a_camera_that_sees_no_arms_says_so():
    game = a_round_in(table=SimulatedTable(2, CameraErrors(arms_missed=1)))
    game.table.turn(0, "9D")
    assert game.output.warning.message.startswith("The camera can't see whose arm plays.")


def test_turns_that_go_on_after_a_hand_was_scored_are_warned_of_but_thrown_in_hands_are_not():
    game = a_round_in()
    game.taps("Ben wins drop")
    game.table.discards(0, "AS").discards(1, "2S").discards(0, "3S")
    assert game.update().warnings == {}
    game.table.wait(2).turn(1, "8C").wait(2).turn(0, "9D")
    assert game.output.warning.message.startswith("That hand was scored, but play goes on.")


def test_one_missed_discard_is_no_reason_to_warn_but_two_are():
    game = a_round_in()
    game.table.turn(0, "9D", seen=False).turn(1, "8C")
    assert game.update().warnings == {}
    game.table.turn(0, "7D", seen=False).turn(1, "6C")
    assert game.output.warning.message.startswith("The camera is missing discards.")


def test_cards_that_are_reported_unread_only_for_a_moment_are_no_reason_to_warn():
    game = a_round_in()
    game.table.lays_unread(0, lies_for=0)
    patch = game.table.unread.pop()
    game.table.wait(6).unread = [patch]
    game.table.wait(1).unread = []
    assert game.update().warnings == {}


def test_a_bad_hit_that_is_taken_back_is_not_kept_on_the_table_by_a_faint_detection():
    game = a_round_in()
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1)
    game.table.lays(1, "2D 9H", on=0, lies_for=0)
    game.table.rows[0][3] = replace(game.table.rows[0][3], confidence=0.3)
    game.table.wait(3).takes_back(1, row=0, cards=1).discards(1, "QD").wait(5)
    assert (len(game.update().fouls), game.warnings) == (1, {})
