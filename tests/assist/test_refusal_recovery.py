import pytest

from support.table import play
from support.taps import enter, options_for, prompt_for, tap

FOUR = "Ana Ben Cy Dee"
RUN = ("Ana spreads 4S 5S 6S", "Ana discards")


def test_acting_for_anyone_else_asks_now_or_on_their_last_turn():
    table = play(*RUN, "Cy is up", players=FOUR)
    offered = options_for(table, "Ben hits 7S")
    now, late = enter(table, offered["Skip ahead to Ben"]), enter(table, offered["On Ben's last turn"])
    assert (now.turn, now.wait("Ben")) == ("Ben", 0)
    assert (late.turn, late.wait("Ana"), late.seat("Ben").count) == ("Cy", 2, 4)


def test_a_last_turn_is_not_offered_to_someone_who_has_had_none():
    assert list(options_for(play(players=FOUR), "Cy spreads 4S 5S 6S")) == ["Skip ahead to Cy"]


def test_a_refused_drop_can_be_insisted_on_or_called_a_catch():
    table = play(*RUN)
    offered = options_for(table, "Ana drops")
    assert list(offered) == ["Let Ana drop anyway", "Count it as a catch for Ben"]
    assert enter(table, offered["Let Ana drop anyway"]).hand.dropper == 0
    assert enter(table, offered["Count it as a catch for Ben"]).reason == "Ben caught Ana's drop."


def test_a_drop_after_an_unended_turn_is_offered_one_option():
    assert list(options_for(play(RUN[0], opening_wait=0), "Ana drops")) == ["It's their next turn now"]
    assert list(options_for(play(RUN[0], opening_wait=3), "Ana drops")) == [
        "It's a later round, and the wait is over"
    ]


SHOWDOWN = (*RUN[:1], "Ana discards KD", "Ben drops")


@pytest.mark.parametrize(
    ("before", "line", "label", "holds"),
    [
        (["Ana draws stock"], "Ana drops", "It's their next turn now", lambda t: t.hand.dropper == 0),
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
def test_a_refusal_has_an_option_that_keeps_what_was_entered(before, line, label, holds):
    table = play(*before, opening_wait=0)
    assert holds(enter(table, options_for(table, line)[label]))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["Ana shows QD AC KH"], "Ana has 2 cards, not 3."),
        (["Ana shows QD", "Ben shows AD 2D 2H 4H"], "Ana has 2 cards, not 1. Ben has 5 cards, not 4."),
        (["Ana shows 4S"], "Ana has 2 cards, not 1. 4♠ is in Ana's run."),
    ],
)
def test_a_refusal_names_all_that_insisting_would_overrule(lines, message):
    table = play(*SHOWDOWN, opening_wait=0)
    assert prompt_for(table, *lines).message == message


def test_an_empty_stock_can_be_shown_out_or_overruled():
    turns = ["Ana draws stock", "Ana discards", "Ben draws stock", "Ben discards"] * 19
    table = play(*turns[:-2], hand_size=7)
    offered = options_for(table, "Ben draws stock")
    assert enter(table, offered["Everyone shows"]).match.phase == "showdown"
    assert enter(table, offered["There are cards left, so draw"]).hand.drawn


def test_nothing_overrules_what_a_spread_is():
    assert options_for(play(), "Ana spreads 4S 5S 7S") == {}
    assert options_for(play(*RUN), "Ben spreads 4S 4C 4D") == {}


def test_with_two_players_a_spread_just_after_its_players_turn_asks_now_or_then():
    table = play("Ana discards")
    offered = options_for(table, "Ana spreads 4S 5S 6S")
    late, now = enter(table, offered["On Ana's last turn"]), enter(table, offered["Skip ahead to Ana"])
    assert (late.turn, late.wait("Ana"), now.turn, now.wait("Ana")) == ("Ben", 1, "Ana", 0)
    assert tap(table.then("Ben spreads 4S 5S 6S"), "Ana hits 7S").turn == "Ana"


def test_a_discard_can_be_named_after_its_turn_was_ended():
    table = play("Ana discards")
    named = enter(table, options_for(table, "Ana discards KD")["On Ana's last turn"])
    assert (named.turn, named.hand.top, named.wait("Ana")) == ("Ben", "KD", 1)


def test_options_that_overrule_the_referee_are_marked():
    assert [option.overrules for option in prompt_for(play(), "Ana drops").options] == [True] * 2


def test_hands_from_a_photo_of_which_one_is_already_in_offer_to_keep_it_or_replace_it():
    table = play("Ana drops", "Cy shows 30", players="Ana Ben Cy", opening_wait=0)
    offered = options_for(table, "Ana shows 9", "Ben shows 20", "Cy shows 8")
    assert {label: enter(table, option).winners for label, option in offered.items()} == {
        "Keep it and add the others": ["Ana"],
        "Use this for Cy instead": ["Cy"],
    }


def test_forcing_a_spread_after_the_draw_leaves_a_card_so_that_nobody_wins_on_a_guess():
    table = play(*RUN, "Ben discards", "Ana draws stock")
    after = enter(table, options_for(table, "Ana spreads 9C 9D 9H 9S")["Use these cards anyway"])
    assert (after.match.finished, after.seat("Ana").count) == ((), 1)
