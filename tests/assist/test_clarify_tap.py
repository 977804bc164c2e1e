import pytest

from referee.assist.available_actions import available_move_types, endings_that_fit
from referee.assist.clarify_tap import find_question
from referee.assist.contradictions import find_contradictions
from referee.assist.tap_moves import Tap
from referee.rules import HouseRules
from referee.rules.model.moves import DeclareResult, SetRules
from support.table import play, seated
from support.taps import enter

THREE = "Ana Ben Cy"


def asked(table, *lines):
    return find_question(table.match, Tap(table.moves(*lines)))


def answer(table, question, label):
    tap = next(option.tap for option in question.options if option.label == label)
    assert find_question(table.match, tap) is None
    return enter(table, tap)


def test_a_catch_among_three_asks_who_dropped_unless_that_is_known():
    table = seated(THREE)
    question = asked(table, "Ben wins caught")
    assert (question.title, question.message) == ("Who dropped?", "")
    assert [option.label for option in question.options] == ["Ana", "Cy", "Skip"]
    assert answer(table, question, "Cy").result.dropper == 2
    assert answer(table, question, "Skip").result.dropper is None
    assert asked(play("Ana drops", players=THREE, opening_wait=0), "Ben wins caught") is None
    assert asked(seated(), "Ben wins caught") is None


@pytest.mark.parametrize("result", ["Ana wins drop", "Cy wins caught", "Ben wins tonk_out"])
def test_a_result_that_does_not_fit_the_drop_needs_confirmation(result):
    table = play("Cy is up", "Cy drops", players=THREE, opening_wait=0)
    assert [endings_that_fit(table.match, player) for player in range(3)] == [
        ["caught"],
        ["caught"],
        ["drop"],
    ]
    assert asked(table, result).message == "The app shows that Cy dropped."
    assert asked(table, "Cy wins drop") is None


@pytest.mark.parametrize(
    ("dropper", "hands", "overruled"),
    [
        (
            1,
            [9, 20],
            [
                "It's too early to drop. Ben has to wait 1 more turn. "
                "Nobody can drop until their second turn (house rule)."
            ],
        ),
        (0, [["4S", "AC"], 20], ["4♠ is in Ana's run."]),
        (0, [9, 4], ["Ben has 5 cards, so the count has to be from 5 to 50, not 4."]),
        (0, [9, [f"{rank}H" for rank in "A23456789TJQK"]], ["Ben has 5 cards, not 13."]),
        (0, [["KD", "AC"], 20], []),
    ],
)
def test_settling_a_followed_hand_says_what_it_overrules(dropper, hands, overruled):
    table = play("Ana spreads 4S 5S 6S", "Ana discards KD", opening_wait=1)
    settle = {"type": "settle", "dropper": dropper, "hands": hands}
    assert find_contradictions(table.match, *table.moves(settle)) == overruled
    assert bool(asked(table, settle)) == bool(overruled)


def test_a_hand_larger_than_the_deal_is_doubted_even_in_a_hand_that_is_only_scored():
    (settle,) = seated().moves(
        {"type": "settle", "dropper": 0, "hands": [51, ["AC", "2C", "3C", "4C", "5C", "6C"]]}
    )
    assert find_contradictions(seated().match, settle) == [
        "Ana has a total of 51, but a hand is at most 5 cards.",
        "Ben has 6 cards, but a hand is at most 5 cards.",
    ]


def test_a_change_that_gives_or_takes_the_match_asks_first():
    table = seated(target=3).then("Ana wins tonk_out", "Ben wins drop")
    question = asked(table, {"type": "set_rules", "rules": {"target": 2}})
    assert question.message == "With that change, Ana has 2 wins and wins the game."
    won = answer(table, question, "Give Ana the game")
    amended = {"type": "amend", "hand": 1, "ending": "drop", "winners": [0]}
    assert "nobody has won yet" in asked(won, amended).message
    assert asked(table, amended) is asked(table, {"type": "set_rules", "rules": {"target": 4}}) is None


def test_the_available_buttons_follow_the_rules():
    def offered(table, player):
        return {kind.__name__ for kind in available_move_types(table.match, player)}

    turn = {"Draw", "Discard", "StockOut"}
    assert (offered(play(), 0), offered(play(), 1)) == (turn | {"Drop"}, turn | {"Drop", "PassTo"})
    final = play("Ana drops", preset="playmore")
    assert (offered(final, 0), offered(final, 1)) == ({"Reveal"}, turn)
    assert offered(seated(), 0) == set()


def test_removing_a_spread_asks_before_it_takes_the_hits_on_it():
    table = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben spreads 9C 9D 9H", "Ben hits 7S")
    question = find_question(table.match, Tap(replace=1))
    assert "also removes “Ben hit 7♠”" in question.message
    assert len(answer(table, question, "Remove them all").hand.spreads) == 1
    assert [find_question(table.match, Tap(replace=index)) for index in (3, 4)] == [None, None]


def test_a_catch_asks_who_else_was_lower_when_the_payments_depend_on_it():
    table = seated(THREE, stake=25, catch_pays="each_lower")
    question = asked(table, DeclareResult("caught", (1,), dropper=0))
    assert question.title == "Who else tied or beat Ana?"
    assert answer(table, question, "Cy").result.also_lower == (2,)
    assert answer(table, question, "Nobody else").result.also_lower == ()


def test_playing_on_after_a_win_says_that_the_game_reopens():
    won = seated(target=2).then("Ana wins tonk_out")
    question = asked(won, {"type": "set_rules", "rules": {"target": 7}})
    assert question.title == "Reopen the game?"
    reopened = answer(won, question, "Keep playing").match
    assert (reopened.over, reopened.rules.target, reopened.points) == (False, 7, (2, 0))


@pytest.mark.parametrize("preset", ["playmore", "classic"])
def test_a_preset_that_is_not_for_money_can_be_taken_with_the_stake_kept(preset):
    table = seated(stake=25, stake_unit="cents").then("Ana wins drop")
    question = asked(table, SetRules(HouseRules.of(preset)))
    assert question.title == "Keep playing for money?"
    changed = answer(table, question, "Change rules, keep 25¢ a hand").match
    assert (changed.rules, changed.chips) == (HouseRules.of(preset, stake=25, stake_unit="cents"), (25, -25))


def test_the_stake_is_dropped_with_no_question_when_nobody_owes():
    even = seated(stake=25).then("Ana wins drop", "Ben wins drop")
    assert asked(even, SetRules(HouseRules.of("playmore"))) is None
