"""The table's seats are numbered clockwise. The game's names may have been entered in any order."""

import pytest

from referee.rules.refusals import Invalid
from support.camera_game import CameraGame

THREE = "Ana Ben Cy"
WHO_DEALT = "It looks like Ana dealt, not Cy. Who dealt this hand?"


def test_placing_the_seats_fixes_the_order_of_the_game():
    game = CameraGame(THREE, upcard=None)
    game.places("Ben Ana Cy")
    game.table.discards(2, "2D").turn(0, "KS").turn(1, "QH")
    assert game.now.match.seated_names == ["Ana", "Cy", "Ben"]
    assert (game.log, game.questions) == (["Ben discarded K♠", "Ana discarded Q♥"], {})


@pytest.mark.parametrize("turns_before_placing", [0, 2])
def test_with_the_wrong_order_and_dealer_one_answer_makes_the_right_player_win(turns_before_placing):
    game = CameraGame(THREE, upcard=None)
    turns = [(0, "KS"), (1, "QH"), (2, "JC")]
    game.table.discards(2, "2D")
    for turn in turns[:turns_before_placing]:
        game.table.turn(*turn)
    game.places("Cy Ben Ana")
    for turn in turns[turns_before_placing:]:
        game.table.turn(*turn)
    game.table.draws(0).lays(0, "4S 5S 6S").lays(0, "9H 9C 9D").wait(1)
    assert (game.output.offer, game.output.question.players) == (None, (0, 2, 1))
    game.answers("Ana")
    game.confirms()
    assert game.log[:3] == ["Cy discarded K♠", "Ben discarded Q♥", "Ana discarded J♣"]
    assert (game.now.winners, list(game.questions.values())) == (["Cy"], [WHO_DEALT])


def test_seats_that_were_learned_in_one_hand_check_the_dealer_of_the_next():
    game = CameraGame(THREE)
    game.table.turn(0, "KS").turn(1, "QH").turn(2, "JC").turn(0, "KD").turn(1, "QD")
    game.taps("Ben wins drop")
    game.table.clears(9).discards(1, "3C").turn(2, "JD").turn(0, "8C")
    assert game.output.question.text == "It looks like Ben dealt, not Ana. Who dealt this hand?"
    game.answers("Ben")
    assert game.log == ["Cy discarded J♦", "Ana discarded 8♣"]


def test_an_upcard_that_was_taken_before_it_was_seen_shifts_no_turn():
    game = CameraGame(THREE, upcard=None)
    game.places(THREE)
    game.table.turn(0, "KS").turn(1, "QH")
    game.answers("Cy")
    game.table.wait(9)
    assert game.output.question.text == "Who put the last card on the pile?"
    game.answers("Ben")
    assert game.log == ["Ana discarded K♠", "Ben discarded Q♥"]


@pytest.mark.parametrize("wrong", ["Ben", "Cy"])
def test_a_wrong_answer_that_goes_against_the_placed_seats_is_asked_again_before_anyone_wins(wrong):
    game = CameraGame(THREE, upcard=None)
    game.places(THREE)
    game.table.discards(0, "2D").turn(1, "KS")
    game.answers(wrong)
    game.table.turn(2, "QH").draws(0).lays(0, "4S 5S 6S").lays(0, "9H 9C 9D").wait(3)
    assert (game.output.offer, game.output.question.text.endswith("Who dealt this hand?")) == (None, True)
    game.answers("Ana")
    assert game.output.offer.result.winners == (0,)


def test_if_the_dealer_was_right_twice_over_the_seats_are_relearned_and_it_asks_no_more():
    game = CameraGame(THREE, upcard=None)
    game.places("Cy Ana Ben")
    game.table.discards(2, "2D").turn(0, "KS")
    game.answers("Cy")
    game.table.turn(1, "QH").turn(2, "JC")
    game.answers("Cy")
    game.table.draws(0).lays(0, "4S 5S 6S").lays(0, "9H 9C 9D").wait(3)
    assert game.log[:3] == ["Ana discarded K♠", "Ben discarded Q♥", "Cy discarded J♣"]
    assert (len(game.questions), game.output.offer.result.winners) == (2, (0,))
    assert game.output.warning.message == "The moves don't fit where the players were placed. Check who won."
    assert game.follower.seats(game.now.match) == pytest.approx({0: 270, 1: 30, 2: 150}, abs=25)


def test_at_a_table_of_six_right_handers_a_dealer_one_seat_off_is_noticed():
    names = "Ana Ben Cy Dee Eve Fay"
    game = CameraGame(names, upcard=None)
    game.places(names)
    game.table.side = lambda seat: 270 + 60 * seat - 20
    game.table.discards(0, "2D").turn(1, "KS").turn(2, "QH").turn(3, "JC")
    assert game.output.question.text.startswith("It looks like Ana dealt, not Fay.")


def test_an_upcard_that_another_player_turns_is_no_reason_to_ask():
    game = CameraGame(THREE, upcard=None)
    game.places(THREE)
    game.table.discards(0, "2D").turn(0, "KS").turn(1, "QH").wait(9)
    assert (game.log, game.questions) == (["Ana discarded K♠", "Ben discarded Q♥"], {})


def test_moves_that_were_tapped_in_keep_their_place_when_the_order_is_fixed():
    game = CameraGame(THREE)
    game.table.turn(0, "KS")
    game.taps("Ben spreads 4S 5S 6S")
    game.places("Ben Ana Cy")
    game.table.draws(1).lays(1, "4S 5S 6S").discards(1, "QH")
    assert game.log == ["Ben discarded K♠", "Ana spread 4♠ 5♠ 6♠", "Ana discarded Q♥"]


def test_seats_that_leave_a_player_out_are_refused():
    with pytest.raises(Invalid, match="every player"):
        CameraGame(THREE).places("Ana Ben")


def test_a_neighbors_arm_at_the_upcard_does_not_shift_the_hand():
    game = CameraGame("Ana Ben Cy Dee", upcard=None)
    game.table.discards(2, "2D")
    for turn, card in enumerate(["KS", "KH", "KC", "KD", "QS", "QH", "QC", "QD"]):
        game.table.turn(turn % 4, card)
    assert game.log[0] == "Ana discarded K♠"


def test_unevenly_spaced_seats_are_not_taken_for_a_missed_first_turn():
    game = CameraGame("Ana Ben Cy Dee", upcard=None)
    game.table.side = [200, 290, 25, 65].__getitem__
    game.table.discards(3, "2D").turn(0, "KS").turn(1, "QH").turn(2, "JC").wait(16)
    assert (game.log, game.questions) == (["Ana discarded K♠", "Ben discarded Q♥", "Cy discarded J♣"], {})


def test_the_deal_shows_where_the_dealer_sits_and_taking_the_upcard_where_the_first_player_does():
    game = CameraGame(THREE)
    assert game.follower.seats(game.now.match) == pytest.approx({2: 150}, abs=25)
    game.table.draws(0, "discard")
    assert game.update().follower.seats(game.now.match) == pytest.approx({2: 150, 0: 270}, abs=25)
