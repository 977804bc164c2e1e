"""Changing a move that later moves of the hand depend on."""

from support.table import play
from support.taps import enter, options_for

FOUR = "Ana Ben Cy Dee"


def test_removing_an_ended_turn_takes_one_turn_back():
    table = play("Ana discards", "Ben discards", "Cy discards", players=FOUR)
    offered = options_for(table, replace=1)
    assert list(offered) == ["Keep the rest (Cy's turn)", "Remove the 2 moves after it too"]
    assert [enter(table, tap).turn for tap in offered.values()] == ["Cy", "Ana"]


def test_a_turn_that_must_have_ended_can_go_only_with_what_followed():
    table = play("Ana discards", "Ben spreads 4S 5S 6S")
    assert list(options_for(table, replace=1)) == ["Remove the 1 move after it too"]


def test_removing_a_drop_takes_the_shown_hands_with_it():
    table = play("Ana drops", "Ana shows 9", players=FOUR, opening_wait=0)
    (option,) = options_for(table, replace=1).values()
    after = enter(table, option)
    assert (after.turn, after.hand.dropper, after.seat("Ana").shown) == ("Ana", None, None)


def test_removing_a_drop_keeps_the_final_turns_as_turns():
    table = play("Ana drops", "Ben spreads 4S 5S 6S", "Ben discards", players=FOUR, preset="playmore")
    after = enter(table, options_for(table, replace=1)["Keep the rest (Cy's turn)"])
    assert (after.hand.dropper, after.hand.spreads[0].owner) == (None, 1)


def test_changing_the_dealer_shifts_every_turn():
    table = play("Ana discards", "Ben discards", players=FOUR)
    offered = options_for(table, {"type": "deal", "dealer": 0}, replace=0)
    after = enter(table, offered["Keep the rest (Dee's turn)"])
    assert [after.wait(name) for name in FOUR.split()] == [2, 1, 1, 2]


def test_a_move_is_given_to_the_next_player():
    table = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben discards", players=FOUR)
    after = enter(table, options_for(table, "Ben spreads 4S 5S 6S", replace=1)["Keep the rest (Cy's turn)"])
    assert (after.hand.spreads[0].owner, after.seat("Ana").count, after.seat("Ben").count) == (1, 5, 2)


def test_a_move_given_to_an_earlier_player_keeps_every_hit_on_its_spread():
    laid = ("Ana discards", "Ben spreads 9C 9D 9H", "Ben discards", "Cy spreads 4S 5S 6S", "Cy discards")
    table = play(*laid, "Dee hits 7S on 1", "Dee hits 9S on 0", players=FOUR)
    after = enter(
        table, options_for(table, "Ana spreads 4S 5S 6S", replace=4)["It was on Ana's previous turn"]
    )
    assert [(each.owner, each.spread.cards[-1]) for each in after.hand.spreads] == [(0, "7S"), (1, "9S")]
    assert after.turn == "Dee"


def test_changing_a_spread_can_leave_out_only_the_hit_that_no_longer_fits():
    table = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben hits 7S", "Ben discards")
    offered = options_for(table, "Ana spreads 9H 10H JH", replace=1)
    assert enter(table, offered["Keep the rest except 1 hit (Ana's turn)"]).seat("Ben").count == 5
