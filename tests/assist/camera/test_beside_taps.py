"""People tap and undo while the camera follows."""

import pytest

from support.followed import Followed

THREE = "Ana Ben Cy"


def test_a_turn_that_is_tapped_and_then_seen_counts_once():
    game = Followed(THREE)
    game.table.draws(0)
    game.taps("Ana discards")
    game.table.discards(0, "KS").turn(1, "QH")
    assert game.story == ["Ana's turn ended", "Ben discarded Q♥"]


def test_a_turn_that_is_seen_and_then_tapped_by_habit_comes_right_with_the_next_discard():
    game = Followed(THREE)
    game.table.turn(0, "KS")
    game.taps("Ben discards")
    game.table.turn(1, "QH").turn(2, "JC")
    assert game.story == ["Ana discarded K♠", "Ben's turn ended", "Cy discarded J♣"]


def test_a_tap_for_a_discard_that_the_camera_missed_swallows_no_later_one():
    game = Followed(THREE)
    game.table.turn(0, "KS").turn(1, "KH").turn(2, "KC").turn(0, "9D", seen=False)
    game.taps("Ana discards")
    game.table.turn(1, "QH")
    assert game.story[3:] == ["Ana's turn ended", "Ben discarded Q♥"]


def test_a_spread_that_is_tapped_and_then_seen_counts_once():
    game = Followed()
    game.taps("Ana spreads 4S 5S 6S")
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD")
    assert (game.story, game.fouls) == (["Ana spread 4♠ 5♠ 6♠", "Ana discarded K♦"], {})


def test_a_spread_that_is_seen_after_its_turn_was_tapped_over_goes_into_that_turn():
    game = Followed()
    game.table.draws(0)
    game.taps("Ana discards")
    game.table.lays(0, "4S 5S 6S").discards(0, "KD")
    assert game.story == ["Ana spread 4♠ 5♠ 6♠", "Ana's turn ended"]


def test_a_deal_that_is_tapped_and_then_seen_counts_once():
    game = Followed(before=["deal"])
    game.table.turn(0, "KS")
    assert game.story == ["Ana discarded K♠"]


def test_an_undone_spread_is_never_entered_again_even_when_it_is_moved():
    game = Followed()
    table = game.table.draws(0).lays(0, "4S 5S 6S")
    game.undoes()
    table.wait(3).moves(0, table.rows[0], by=(0.3, 0)).discards(0, "KD")
    assert game.story == ["Ana discarded K♦"]


def undone_but_left_lying():
    game = Followed(opening_wait=0)
    table = game.table.draws(0).lays(0, "5H 5D 5S")
    game.undoes()
    table.discards(0, "KD").wait(3)
    return game


@pytest.mark.parametrize("is_hit_first", [False, True])
def test_an_undone_spread_that_stays_on_the_table_is_asked_about_and_may_be_put_back(is_hit_first):
    game = undone_but_left_lying()
    asked = "Who laid that spread? That was undone, but it still lies on the table."
    assert game.advice.question.text == asked
    if not is_hit_first:
        game.answers("Ana")
    game.table.draws(1).lays(1, "5C", on=0).discards(1, "QH")
    if is_hit_first:
        game.answers("Ana")
    assert (game.now.hand.spreads[0].owner, game.now.wait("Ana"), game.now.seat("Ben").count) == (0, 1, 4)
    assert (game.advice.question, game.advice.waiting) == (None, None)


def test_an_undone_spread_is_asked_about_no_more_once_it_is_disowned_or_tapped_in():
    disowned, tapped = undone_but_left_lying(), undone_but_left_lying()
    disowned.answers("Nobody")
    tapped.taps("Ben spreads 5H 5D 5S")
    assert (disowned.advice.question, disowned.now.hand.spreads, tapped.advice.question) == (None, (), None)


def test_an_undone_spread_that_is_picked_up_is_not_asked_about():
    game = Followed()
    table = game.table.draws(0).lays(0, "5H 5D 5S")
    game.undoes()
    table.takes_back(0, row=0, cards=3).discards(0, "KD").turn(1, "QH").wait(5)
    assert game.look().questions == {}


def test_an_answer_that_fits_no_account_is_not_passed_over_in_silence():
    game = Followed(opening_wait=0)
    table = game.table.draws(0).lays(0, "5H 5D 5S")
    game.undoes()
    game.taps("Ana discards", "Ben spreads 9H 9D 9S 9C", "Ben discards")
    table.discards(0, "KD").wait(3)
    game.answers("Ben")
    assert game.advice.waiting.startswith("That answer does not fit")


def test_an_undone_discard_is_never_entered_again_even_when_the_pile_is_squared():
    game = Followed()
    table = game.table.turn(0, "KS")
    game.undoes()
    table.moves(0, table.pile, by=(0.01, 0)).wait(5)
    assert game.story == []
    table.discards(0, "QH")
    assert game.story == ["Ana discarded Q♥"]


def test_an_undone_deal_is_not_dealt_again():
    game = Followed()
    game.undoes()
    game.table.turn(0, "KS").turn(1, "QH")
    assert game.now.hand is None


def test_an_undone_win_is_not_given_again():
    game = Followed()
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "QH").draws(0).lays(0, "9H 9C 9D").wait(
        1
    )
    game.confirms()
    game.undoes()
    game.table.wait(10)
    assert (game.now.match.finished, game.advice.offer) == ((), None)


def test_a_hand_that_the_table_tallies_is_left_alone_and_the_next_is_followed():
    game = Followed()
    game.table.turn(0, "KS").turn(1, "QH")
    game.taps("Ben wins drop")
    game.table.lays(0, "4S 5S 6S").clears().discards(0, "3C").turn(1, "JD")
    assert (game.now.winners, game.story) == (["Ben"], ["Ben discarded J♦"])


def test_a_tapped_drop_is_followed_by_a_seen_showdown():
    game = Followed(opening_wait=0)
    game.taps("Ana drops")
    game.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "KH QC 9D 7H 3C")
    game.confirms()
    assert game.now.winners == ["Ana"]
