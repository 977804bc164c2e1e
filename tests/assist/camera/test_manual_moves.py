"""Users tap and undo while the camera follows."""

import pytest

from support.camera_game import CameraGame

THREE = "Ana Ben Cy"


def test_a_turn_that_is_tapped_and_then_seen_counts_once():
    game = CameraGame(THREE)
    game.table.draws(0)
    game.taps("Ana discards")
    game.table.discards(0, "KS").turn(1, "QH")
    assert game.log == ["Ana's turn ended", "Ben discarded Q♥"]


def test_a_turn_that_is_seen_and_then_tapped_by_habit_comes_right_with_the_next_discard():
    game = CameraGame(THREE)
    game.table.turn(0, "KS")
    game.taps("Ben discards")
    game.table.turn(1, "QH").turn(2, "JC")
    assert game.log == ["Ana discarded K♠", "Ben's turn ended", "Cy discarded J♣"]


def test_a_tap_for_a_discard_that_the_camera_missed_swallows_no_later_one():
    game = CameraGame(THREE)
    game.table.turn(0, "KS").turn(1, "KH").turn(2, "KC").turn(0, "9D", seen=False)
    game.taps("Ana discards")
    game.table.turn(1, "QH")
    assert game.log[3:] == ["Ana's turn ended", "Ben discarded Q♥"]


def test_a_spread_that_is_tapped_and_then_seen_counts_once():
    game = CameraGame()
    game.taps("Ana spreads 4S 5S 6S")
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD")
    assert (game.log, game.fouls) == (["Ana spread 4♠ 5♠ 6♠", "Ana discarded K♦"], {})


def test_a_spread_that_is_seen_after_its_turn_was_tapped_over_goes_into_that_turn():
    game = CameraGame()
    game.table.draws(0)
    game.taps("Ana discards")
    game.table.lays(0, "4S 5S 6S").discards(0, "KD")
    assert game.log == ["Ana spread 4♠ 5♠ 6♠", "Ana's turn ended"]


def test_a_deal_that_is_tapped_and_then_seen_counts_once():
    game = CameraGame(before=["deal"])
    game.table.turn(0, "KS")
    assert game.log == ["Ana discarded K♠"]


def test_an_undone_spread_is_never_entered_again_even_when_it_is_moved():
    game = CameraGame()
    table = game.table.draws(0).lays(0, "4S 5S 6S")
    game.undoes()
    table.wait(3).moves(0, table.rows[0], by=(0.3, 0)).discards(0, "KD")
    assert game.log == ["Ana discarded K♦"]


def undone_but_left_lying():
    game = CameraGame(opening_wait=0)
    table = game.table.draws(0).lays(0, "5H 5D 5S")
    game.undoes()
    table.discards(0, "KD").wait(3)
    return game


@pytest.mark.parametrize("is_hit_first", [False, True])
def test_an_undone_spread_that_stays_on_the_table_is_asked_about_and_may_be_put_back(is_hit_first):
    game = undone_but_left_lying()
    asked = "Who laid down that spread? That was undone, but it's still on the table."
    assert game.output.question.text == asked
    if not is_hit_first:
        game.answers("Ana")
    game.table.draws(1).lays(1, "5C", on=0).discards(1, "QH")
    if is_hit_first:
        game.answers("Ana")
    assert (game.now.hand.spreads[0].owner, game.now.wait("Ana"), game.now.seat("Ben").count) == (0, 1, 4)
    assert (game.output.question, game.output.waiting) == (None, None)


def test_an_undone_spread_is_asked_about_no_more_once_nobody_claims_it_or_it_is_tapped_in():
    disowned, tapped = undone_but_left_lying(), undone_but_left_lying()
    disowned.answers("Nobody")
    tapped.taps("Ben spreads 5H 5D 5S")
    assert (disowned.output.question, disowned.now.hand.spreads, tapped.output.question) == (None, (), None)


def test_an_undone_spread_that_is_picked_up_is_not_asked_about():
    game = CameraGame()
    table = game.table.draws(0).lays(0, "5H 5D 5S")
    game.undoes()
    table.takes_back(0, row=0, cards=3).discards(0, "KD").turn(1, "QH").wait(5)
    assert game.update().questions == {}


def test_an_answer_that_fits_no_hypothesis_is_reported():
    game = CameraGame(opening_wait=0)
    table = game.table.draws(0).lays(0, "5H 5D 5S")
    game.undoes()
    game.taps("Ana discards", "Ben spreads 9H 9D 9S 9C", "Ben discards")
    table.discards(0, "KD").wait(3)
    game.answers("Ben")
    assert game.output.waiting.startswith("That answer doesn't fit")


def test_an_undone_discard_is_never_entered_again_even_when_the_pile_is_squared():
    game = CameraGame()
    table = game.table.turn(0, "KS")
    game.undoes()
    table.moves(0, table.pile, by=(0.01, 0)).wait(5)
    assert game.log == []
    table.discards(0, "QH")
    assert game.log == ["Ana discarded Q♥"]


def test_an_undone_deal_is_not_dealt_again():
    game = CameraGame()
    game.undoes()
    game.table.turn(0, "KS").turn(1, "QH")
    assert game.now.hand is None


def test_an_undone_win_is_not_given_again():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "QH").draws(0).lays(0, "9H 9C 9D").wait(
        1
    )
    game.confirms()
    game.undoes()
    game.table.wait(10)
    assert (game.now.match.finished, game.output.offer) == ((), None)


def test_a_hand_that_the_players_score_is_left_alone_and_the_next_is_followed():
    game = CameraGame()
    game.table.turn(0, "KS").turn(1, "QH")
    game.taps("Ben wins drop")
    game.table.lays(0, "4S 5S 6S").clears().discards(0, "3C").turn(1, "JD")
    assert (game.now.winners, game.log) == (["Ben"], ["Ben discarded J♦"])


def test_a_tapped_drop_is_followed_by_a_seen_showdown():
    game = CameraGame(opening_wait=0)
    game.taps("Ana drops")
    game.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "KH QC 9D 7H 3C")
    game.confirms()
    assert game.now.winners == ["Ana"]


def test_a_new_camera_does_not_enter_a_spread_that_was_undone():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 6S")
    game.undoes()
    game.follower = game.follower.for_new_camera()
    game.table.wait(3).moves(0, game.table.rows[0], by=(0.3, 0)).discards(0, "KD")
    assert game.log == ["Ana discarded K♦"]


def test_a_showdown_whose_drop_is_undone_is_not_offered_again_as_another_players():
    game = CameraGame("Ana Ben Cy", opening_wait=0)
    game.table.lays(0, "AS 2H 4C 6D 9S", lies_for=4).lays(1, "KH QC 9D 7H 3C").lays(2, "JH JC 8D 5H 2C")
    assert game.output.offer.ruling
    game.undoes()
    game.table.wait(9)
    assert (game.output.offer, game.questions, game.log) == (None, {}, [])
