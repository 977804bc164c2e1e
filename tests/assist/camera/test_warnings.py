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


def test_a_shown_card_that_is_in_doubt_is_pointed_out_with_the_ruling():
    game = CameraGame(opening_wait=0)
    game.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "KH QC 9D 7H 3C", lies_for=0)
    game.table.reads_as(game.table.rows[1], {"3C": 0.6, "8C": 0.4}).wait(2)
    assert game.output.offer.ruling
    assert game.output.warning.message == "One of Ben's cards was hard to read. Check it."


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


def test_a_shown_card_that_is_in_doubt_only_for_a_moment_is_no_reason_to_warn():
    game = CameraGame(opening_wait=0)
    game.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "KH QC 9D 7H 3C", lies_for=0)
    game.table.reads_as(game.table.rows[1], {"3C": 0.6, "8C": 0.4}).wait(1.25)
    game.table.reads_as(game.table.rows[1], {"3C": 0.999}).wait(2)
    assert game.update().warnings == {}


@pytest.mark.parametrize(("spread", "warnings"), [("KD KH KS", 1), ("JS QS KS", 0)])
def test_a_laid_card_that_is_in_doubt_is_pointed_out_only_if_either_name_fits(spread, warnings):
    game = a_round_in()
    game.table.draws(0).lays(0, spread, lies_for=0).reads_as(game.table.rows[0], {"KS": 0.7, "KC": 0.3}).wait(
        7
    )
    assert [*game.update().warnings.values()] == [
        "A card in Ana's spread was hard to read. Check it."
    ] * warnings


def test_one_missed_discard_is_no_reason_to_warn_but_two_are():
    game = a_round_in()
    game.table.turn(0, "9D", seen=False).turn(1, "8C")
    assert game.update().warnings == {}
    game.table.turn(0, "7D", seen=False).turn(1, "6C")
    assert game.output.warning.message.startswith("The camera is missing discards.")
