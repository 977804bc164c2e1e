import pytest

from support.table import play, seated

RUN = ("Ana spreads 4S 5S 6S", "Ana discards")
ROUND = ("Ana discards", "Ben discards")


def test_play_starts_left_of_the_dealer_and_goes_clockwise():
    table = play(players="Ana Ben Cy")
    assert (table.turn, table.hand.stock) == ("Ana", 36)
    assert table.then("Ana discards").turn == "Ben"
    assert seated("Ana Ben Cy").then({"type": "deal", "dealer": 0}).turn == "Ben"


def test_nobody_drops_before_the_third_round():
    assert (
        str(play().refuses("Ana drops"))
        == "Ana has to wait 2 more turns. Nobody can drop until their third turn."
    )
    assert play(*ROUND).refuses("Ana drops").details == {"player": 0, "wait": 1, "move": 0}
    assert play(*ROUND, *ROUND).allows("Ana drops")


def test_two_hits_cost_the_owner_two_rounds():
    table = play(*RUN, "Ben hits 7S", "Ben hits 8S", "Ben discards", opening_wait=0)
    assert str(table.refuses("Ana drops")) == "Ana has to wait 2 more turns. Ben hit Ana's spread twice."
    assert not table.then(*ROUND).allows("Ana drops")
    assert table.then(*ROUND, *ROUND).allows("Ana drops")


def test_hits_stack_on_the_opening_wait_which_is_served_first():
    table = play(*RUN, "Ben hits 7S", "Ben discards")
    assert str(table.refuses("Ana drops")).endswith("until their third turn. Ben hit Ana's spread once.")
    assert (
        str(table.then(*ROUND).refuses("Ana drops"))
        == "Ana has to wait 1 more turn. Ben hit Ana's spread once."
    )


@pytest.mark.parametrize(
    ("hit_wait", "opening_wait", "wait"), [("stack", 0, 2), ("once", 0, 1), ("once", 4, 3), ("off", 0, 0)]
)
def test_the_hit_wait_setting_decides_what_a_hit_costs(hit_wait, opening_wait, wait):
    assert (
        play(*RUN, "Ben hits 7S", "Ben hits 3S", hit_wait=hit_wait, opening_wait=opening_wait).wait("Ana")
        == wait
    )


@pytest.mark.parametrize(("hit_wait", "wait"), [("stack", 6), ("once", 3), ("off", 0)])
def test_a_hit_can_cost_several_turns(hit_wait, wait):
    table = play(*RUN, "Ben hits 7S", "Ben hits 3S", hit_wait=hit_wait, hit_turns=3, opening_wait=0)
    assert table.wait("Ana") == wait


def test_a_wait_is_explained_by_its_hits_and_not_by_their_turns():
    table = play(*RUN, "Ben hits 7S", "Ben hits 3S", "Ben discards", *ROUND, hit_turns=3, opening_wait=0)
    assert str(table.refuses("Ana drops")) == (
        "Ana has to wait 5 more turns. Ben hit Ana's spread twice. A hit costs 3 turns (house rule)."
    )


def test_hitting_your_own_spread_is_free():
    assert play("Ana spreads 4S 5S 6S", "Ana hits 7S", opening_wait=0).wait("Ana") == 0


def test_a_wait_after_spreading_raises_but_does_not_stack():
    assert play(*RUN, spread_wait=1, opening_wait=4).wait("Ana") == 3
    refusal = play(*RUN, "Ben discards", spread_wait=3, opening_wait=0).refuses("Ana drops")
    assert str(refusal) == "Ana has to wait 3 more turns. There's a wait after you spread (house rule)."


@pytest.mark.parametrize(
    ("last", "ending", "points"),
    [
        (["Ana spreads 9C 9D 9H"], "tonk_out", 2),
        (["Ana hits 7S", "Ana hits 8S", "Ana hits 3S"], "tonk_out", 2),
        (["Ana hits 7S", "Ana hits 8S", "Ana discards"], "last_card", 1),
    ],
)
def test_going_out_wins_at_once_whatever_the_wait(last, ending, points):
    table = play("Ana spreads 4S 5S 6S", *last)
    assert (table.result.ending, table.winners, table.match.points) == (ending, ["Ana"], (points, 0))
    assert (table.match.phase, table.match.dealer, table.result.totals) == ("between_hands", 0, None)
    assert table.reason.startswith("Ana tonked out" if points == 2 else "Ana discarded the last card")


def test_passing_to_a_player_ends_each_turn_before_theirs():
    table = play("Cy is up", players="Ana Ben Cy")
    assert table.hand.moves[1:] == table.moves("Ana discards", "Ben discards")
    assert table.then("Cy is up").hand == table.hand
    assert table.then("Cy draws stock", "Cy is up").wait("Ana") == 0


def test_passing_stops_when_play_does():
    assert play("Ana drops", "Ana is up", preset="playmore").match.phase == "showdown"
    assert play("Ana spreads 4S 5S 6S 7S 8S", "Ana is up").result.ending == "last_card"


def test_with_the_stock_empty_the_discard_may_still_be_taken():
    table = play(*["Ana draws stock", "Ana discards", "Ben draws stock", "Ben discards"] * 18, hand_size=7)
    table = table.then("Ana draws stock", "Ana discards")
    assert table.refuses("Ben draws stock").code == "stock_empty"
    assert table.then("Ben draws discard").hand.stock == 0


@pytest.mark.parametrize(
    ("before", "move", "code", "message"),
    [
        ([], "deal", "wrong_phase", "A hand is still being played"),
        ([], "Ben discards", "not_your_turn", "It's Ana's turn, not Ben's."),
        (
            ["Ana draws stock"],
            "Ana draws discard",
            "already_drew",
            "Ana already started this turn. You can only draw",
        ),
        (["Ana draws stock"], "Ana drops", "already_drew", "only drop at the start of one"),
        (["Ana draws stock"], "Ana finds no stock", "already_drew", "call the deck empty"),
        (["Ana drops"], "Ben drops", "already_dropped", "Ana dropped earlier"),
        (["Ana drops"], "Ben discards", "wrong_phase", "time to show hands"),
        (["Ana drops"], "Ben is up", "wrong_phase", "time to show hands"),
        ([], "Ana spreads 4S 5S 7S", "not_a_spread", "can't have gaps"),
        ([], "Ana spreads 2H 3H 4H 5H 6H 7H 8H", "wrong_card_count", "Ana has 6 cards, not 7."),
        ([], "Ana hits 7S", "invalid", "there is no spread 0"),
        (RUN, "Ben hits 8S", "cannot_hit", "You can't hit Ana's 4♠ 5♠ 6♠ with 8♠. Only 3♠ or 7♠ fits."),
        ([], {"type": "discard", "player": 2}, "invalid", "no player 2. They are numbered 0 to 1"),
        ([], {"type": "pass_to", "player": 2}, "invalid", "no player 2"),
    ],
)
def test_a_move_that_breaks_a_rule_is_refused_with_that_rule(before, move, code, message):
    refusal = play(*before, opening_wait=0).refuses(move)
    assert refusal.code == code
    assert message in str(refusal)


def test_a_refusal_says_which_move_of_the_step_it_was():
    assert play().refuses(*RUN, "Ana discards").details["move"] == 2


def test_an_empty_stock_can_void_the_hand_but_not_a_drop():
    assert play("Ana finds no stock", empty_stock="redeal").result.ending == "redeal"
    assert (
        play("Ana drops", "Ben finds no stock", preset="playmore", empty_stock="redeal").match.phase
        == "showdown"
    )


def test_a_drop_over_the_limit_is_caught_by_the_lowest_opponent():
    table = play("Ana drops", "Ana shows 6", "Ben shows 20", opening_wait=0, drop_limit=5)
    assert table.reason.startswith(
        "Ana dropped with 6, over the limit of 5. Ben caught the drop with 20. House rule"
    )


def test_the_winner_can_deal_next():
    assert play("Ben wins drop", next_dealer="winner").match.dealer == 1


def test_a_deal_needs_a_stock_and_cards_that_are_in_the_deck():
    assert "leave nothing to draw" in str(seated("A B C D E F", deck=40, hand_size=7).refuses("deal"))
    assert play(deck=40).refuses("Ana discards 9H").code == "bad_card"
