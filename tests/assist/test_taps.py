import pytest

from referee.assist.tap_moves import not_out_yet
from referee.rules import Refusal
from referee.rules.play.decide import decide
from support.table import play, seated
from support.taps import objection, take, tap, ways

FOUR = "Ana Ben Cy Dee"
RUN = ("Ana spreads 4S 5S 6S", "Ana discards")


def test_acting_for_the_next_player_asks_nothing():
    assert tap(play(players=FOUR), "Ben spreads 4S 5S 6S").turn == "Ben"


def test_acting_for_anyone_else_asks_now_or_on_their_last_turn():
    table = play(*RUN, "Cy is up", players=FOUR)
    offered = ways(table, "Ben hits 7S")
    now, late = take(table, offered["Now: it is Ben's turn"]), take(table, offered["On Ben's last turn"])
    assert (now.turn, now.wait("Ben")) == ("Ben", 0)
    assert (late.turn, late.wait("Ana"), late.seat("Ben").count) == ("Cy", 2, 4)


def test_a_last_turn_is_not_offered_to_someone_who_has_had_none():
    assert list(ways(play(players=FOUR), "Cy spreads 4S 5S 6S")) == ["Now: it is Cy's turn"]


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


def test_a_refused_drop_can_be_insisted_on_or_called_a_catch():
    table = play(*RUN)
    offered = ways(table, "Ana drops")
    assert list(offered) == ["Ana has waited: drop", "Call it a catch for Ben"]
    assert take(table, offered["Ana has waited: drop"]).hand.dropper == 0
    assert (
        take(table, offered["Call it a catch for Ben"]).reason == "The table's word: Ben caught Ana's drop."
    )


def test_a_drop_after_an_unended_turn_is_offered_one_way_on():
    assert list(ways(play(RUN[0], opening_wait=0), "Ana drops")) == ["A round has gone by since"]
    assert list(ways(play(RUN[0], opening_wait=3), "Ana drops")) == [
        "A round has gone by, and the wait is over"
    ]


SHOWDOWN = (*RUN[:1], "Ana discards KD", "Ben drops")


@pytest.mark.parametrize(
    ("before", "line", "label", "holds"),
    [
        (["Ana draws stock"], "Ana drops", "A round has gone by since", lambda t: t.hand.dropper == 0),
        (
            ["Ana discards 7H", "Ben draws stock"],
            "Ben spreads 7H 7C 7D",
            "Use these cards anyway",
            lambda t: t.hand.spreads,
        ),
        (
            (*RUN, "Ben discards"),
            "Ana spreads 9C 9D 9H 9S",
            "Use these cards anyway",
            lambda t: t.seat("Ana").count == 1,
        ),
        (
            SHOWDOWN,
            "Ana shows AC 2C 3C",
            "Use these cards anyway",
            lambda t: t.seat("Ana").shown == ("AC", "2C", "3C"),
        ),
        (
            SHOWDOWN,
            "Ana shows KD AC",
            "Use these cards anyway",
            lambda t: t.seat("Ana").shown == ("KD", "AC"),
        ),
        (SHOWDOWN, "Ana shows 4S AC 2C", "Use these cards anyway", lambda t: t.seat("Ana").shown == 7),
        (SHOWDOWN, "Ben shows 3", "Use this total anyway", lambda t: t.seat("Ben").count == 3),
        (
            ["Ana draws stock KD", "Ana discards 2C", "Ben drops"],
            "Ana shows 6",
            "Use this total anyway",
            lambda t: t.seat("Ana").count == 5,
        ),
        (
            ["Ana draws stock KD", "Ana discards 2C", "Ben drops"],
            "Ana shows AC AD AH AS 3C",
            "Use these cards anyway",
            lambda t: not t.seat("Ana").unseen,
        ),
        ([], "Ben claims 9C 9D JH QS KC", "Count it anyway", lambda t: t.match.points == (0, 2)),
        (
            ["Ana spreads 4S 5S 6S 7S 8S"],
            "Ben hits 9S",
            "End Ana's turn first",
            lambda t: t.result.ending == "last_card",
        ),
    ],
)
def test_a_refusal_has_a_way_on_that_keeps_what_was_entered(before, line, label, holds):
    table = play(*before, opening_wait=0)
    assert holds(take(table, ways(table, line)[label]))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["Ana shows QD AC KH"], "Ana holds 2 cards, not 3."),
        (["Ana shows QD", "Ben shows AD 2D 2H 4H"], "Ana holds 2 cards, not 1. Ben holds 5 cards, not 4."),
        (["Ana shows 4S"], "Ana holds 2 cards, not 1. 4♠ is in Ana's run."),
    ],
)
def test_a_refusal_names_all_that_insisting_would_overrule(lines, message):
    table = play(*SHOWDOWN, opening_wait=0)
    assert objection(table, *lines).message == message


def test_an_empty_stock_can_be_shown_out_or_overruled():
    turns = ["Ana draws stock", "Ana discards", "Ben draws stock", "Ben discards"] * 19
    table = play(*turns[:-2], hand_size=7)
    offered = ways(table, "Ben draws stock")
    assert take(table, offered["Everyone shows"]).match.phase == "showdown"
    assert take(table, offered["There are cards left: draw"]).hand.drawn


def test_nothing_overrules_what_a_spread_is():
    assert ways(play(), "Ana spreads 4S 5S 7S") == {}
    assert ways(play(*RUN), "Ben spreads 4S 4C 4D") == {}


@pytest.mark.parametrize(
    ("before", "last"),
    [
        (["Ana spreads 4S 5S 6S"], "Ana spreads 9C 9D 9H"),
        ([*RUN, "Ben discards"], "Ana spreads 9C 9D 9H"),
        (["Ana spreads 4S 5S 6S 7S 8S"], "Ana hits 9S"),
        (["Ana spreads 4S 5S 6S 7S 8S"], "Ana discards"),
    ],
)
def test_not_out_yet_keeps_the_move_and_leaves_one_card(before, last):
    table = play(*before)
    match = decide(table.match, not_out_yet(table.match, table.then(last).match)).match
    assert (match.hand.seats[0].count, match.hand.moves[-1], match.points) == (1, *table.moves(last), (0, 0))


def test_a_declared_win_is_not_taken_back_that_way():
    with pytest.raises(Refusal, match="Use undo"):
        not_out_yet(play().match, play("Ana wins tonk_out").match)


def test_with_two_players_a_spread_just_after_its_players_turn_asks_now_or_then():
    table = play("Ana discards")
    offered = ways(table, "Ana spreads 4S 5S 6S")
    late, now = take(table, offered["On Ana's last turn"]), take(table, offered["Now: it is Ana's turn"])
    assert (late.turn, late.wait("Ana"), now.turn, now.wait("Ana")) == ("Ben", 1, "Ana", 0)
    assert tap(table.then("Ben spreads 4S 5S 6S"), "Ana hits 7S").turn == "Ana"


def test_a_discard_can_be_named_after_its_turn_was_ended():
    table = play("Ana discards")
    named = take(table, ways(table, "Ana discards KD")["On Ana's last turn"])
    assert (named.turn, named.hand.top, named.wait("Ana")) == ("Ben", "KD", 1)


def test_only_a_way_on_that_obeys_the_referee_is_free_of_the_overruling_mark():
    assert [way.overrules for way in objection(play(), "Ana drops").ways] == [True] * 2


def test_hands_from_a_photo_of_which_one_is_already_in_offer_to_keep_it_or_replace_it():
    table = play("Ana drops", "Cy shows 30", players="Ana Ben Cy", opening_wait=0)
    offered = ways(table, "Ana shows 9", "Ben shows 20", "Cy shows 8")
    assert {label: take(table, way).winners for label, way in offered.items()} == {
        "Keep what is in, and enter the others": ["Ana"],
        "Use this for Cy instead": ["Cy"],
    }
