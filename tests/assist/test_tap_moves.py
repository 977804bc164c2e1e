import pytest

from referee.assist.tap_moves import take_back_going_out
from referee.rules import Refusal
from referee.rules.play.decide import decide
from support.table import play, seated
from support.taps import tap

FOUR = "Ana Ben Cy Dee"
RUN = ("Ana spreads 4S 5S 6S", "Ana discards")


def test_acting_for_the_next_player_asks_nothing():
    assert tap(play(players=FOUR), "Ben spreads 4S 5S 6S").turn == "Ben"


def test_a_spread_entered_late_does_not_steal_the_hits_on_later_ones():
    table = play("Ana discards", "Ben spreads 9C 9D 9H", "Ben discards", "Cy hits 9S", players=FOUR)
    table = tap(table, "Ana spreads 4S 5S 6S", when="last_turn")
    assert [len(laid.spread.cards) for laid in table.hand.spreads] == [3, 4]


def test_removing_a_spread_takes_its_hits_and_leaves_the_others():
    table = play(*RUN, "Ben spreads 9C 9D 9H", "Ben hits 7S", "Ben discards", "Ana hits 9S on 1")
    table = tap(table, replace=1)
    assert [laid.spread.cards for laid in table.hand.spreads] == [("9C", "9D", "9H", "9S")]
    assert table.seat("Ben").count == 2


def test_changing_a_spread_keeps_its_hits():
    table = tap(play(*RUN, "Ben hits 7S"), "Ana spreads 8S 9S 10S", replace=1)
    assert table.hand.spreads[0].spread.cards == ("7S", "8S", "9S", "10S")


def test_several_hits_are_laid_in_the_order_that_fits():
    assert tap(play(*RUN), "Ben hits 8S", "Ben hits 3S", "Ben hits 7S").wait("Ana") == 4


def test_with_two_players_a_catch_says_who_dropped():
    assert tap(seated(), "Ben wins caught").result.dropper == 0
    assert tap(seated(FOUR), "Ben wins caught").result.dropper is None


@pytest.mark.parametrize(
    ("before", "last"),
    [
        (["Ana spreads 4S 5S 6S"], "Ana spreads 9C 9D 9H"),
        ([*RUN, "Ben discards"], "Ana spreads 9C 9D 9H"),
        (["Ana spreads 4S 5S 6S 7S 8S"], "Ana hits 9S"),
        (["Ana spreads 4S 5S 6S 7S 8S"], "Ana discards"),
    ],
)
def test_taking_back_going_out_keeps_the_move_and_leaves_one_card(before, last):
    table = play(*before)
    match = decide(table.match, take_back_going_out(table.match, table.then(last).match)).match
    assert (match.hand.seats[0].count, match.hand.moves[-1], match.points) == (1, *table.moves(last), (0, 0))


def test_taking_back_going_out_refuses_a_declared_win():
    with pytest.raises(Refusal, match="Use Undo"):
        take_back_going_out(play().match, play("Ana wins tonk_out").match)
