import pytest

from referee.rules.play.match_setup import new_match
from support.table import play, seated


def result(ending, winners, **more):
    return {"type": "result", "ending": ending, "winners": winners, **more}


def amend(hand, ending, winners, **more):
    return result(ending, winners, **more) | {"type": "amend", "hand": hand}


def correct(**fields):
    return {"type": "correct", **fields}


def seat(order, **more):
    return {"type": "seat", "order": order, **more}


DEE = {"id": "dee", "name": "Dee"}


def test_the_match_goes_to_the_first_to_five_and_the_deal_passes_after_every_hand():
    table = seated().then(
        "Ana wins tonk_out", "Ben wins caught", result("redeal", []), "Ana wins opening_tonk"
    )
    assert (table.match.points, table.match.phase, table.match.dealer) == ((4, 1), "between_hands", 1)
    table = table.then("Ana wins drop")
    assert (table.match.phase, table.match.winner, table.match.dealer) == ("over", 0, 0)
    for move in ("deal", "Ben wins drop", {"type": "end"}, {"type": "settle", "dropper": 0, "hands": [1, 2]}):
        assert str(table.refuses(move)) == "The game is over."


def test_while_the_lead_is_shared_all_play_on():
    table = seated("Ana Ben Cy", target=1).then(result("caught", [1, 0]))
    assert (table.match.winner, table.result.winners) == (None, (0, 1))
    assert table.then("Ben wins drop").match.winner == 1


def test_a_declared_catch_remembers_who_had_dropped():
    table = play("Ana drops", "Ben wins caught", opening_wait=0)
    assert (table.reason, table.result.declared) == ("Ben caught Ana's drop.", True)
    assert play("Ana drops", "Ana wins caught", opening_wait=0).reason == "Ana beat the dropper."


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (result("redeal", [0]), "winners: nobody wins a redeal"),
        (result("caught", []), "choose who won"),
        (result("drop", [0, 1]), "only share a win on a catch, or when the deck runs out"),
        (result("stock_out", [0, 0]), "a player is listed twice"),
        (result("drop", [2]), "winners: there is no player 2"),
        (result("caught", [0], dropper=2), "dropper: there is no player 2"),
        (result("caught", [0], dropper=0), "a dropper who's caught can't be the winner"),
        (result("drop", [0], dropper=1), "the dropper is the winner"),
        (amend(2, "drop", [0]), "there is no hand 2. This game has 1 hand"),
        (amend(1, "drop", [2]), "winners: there is no player 2"),
        (amend(1, "caught", [0], dropper=2), "dropper: there is no player 2"),
        ({"type": "settle", "dropper": 0, "hands": [5, None]}, "hands: nothing was entered for Ben"),
        ({"type": "settle", "dropper": 2, "hands": [5, 6]}, "dropper: there is no player 2"),
        ({"type": "settle", "dropper": 0, "hands": [["AC"], ["AC"]]}, "A♣ is listed twice"),
        (seat([0]), "order: Tonk takes 2 to 6 players, not 1"),
        (seat([0, 0]), "order: a player is listed twice"),
        (seat([0, 2]), "order: there is no player 2"),
        (seat([0, 2], add=[DEE], dealer=1), "the dealer has to be playing"),
        (seat([0, 1], add=[{"id": "ana", "name": "Ana"}]), "add: Ana is listed twice"),
        (seat([0, 1], add=[{"id": str(n), "name": "X"} for n in range(99)]), "more than 100 players"),
        (correct(waits=[0, 0]), "No hand is being played"),
        ({"type": "rewrite", "moves": [{"type": "deal"}]}, "No hand is being played"),
    ],
)
def test_an_inconsistent_override_is_refused(move, message):
    assert message in str(seated().then("Ana wins drop").refuses(move))


def test_settling_ignores_the_turn_the_waits_and_the_cards_tracked():
    table = play("Ana spreads 4S 5S 6S", {"type": "settle", "dropper": 1, "hands": [9, ["4S"]]})
    assert (table.winners, table.result.totals, table.result.declared) == (["Ben"], (9, 4), True)


def test_an_amendment_can_win_the_match_in_mid_hand_and_reopen_it_without_moving_the_deal():
    table = seated(target=2).then("Ana wins drop", "Ben wins drop", "deal")
    assert table.then(amend(1, "redeal", [])).match.phase == "playing"
    won = table.then(amend(2, "drop", [0]))
    assert (won.match.phase, won.match.winner, won.match.dealer) == ("over", 0, 1)
    assert won.reason == "Ana dropped with the lowest hand. This hand was edited."
    assert won.then(amend(1, "tonk_out", [1])).match.winner == 1
    assert won.then(amend(2, "redeal", [])).match.phase == "between_hands"


def test_old_hands_keep_the_rules_that_they_were_played_under():
    table = seated().then("Ana wins tonk_out", {"type": "set_rules", "rules": {"tonk_out_points": 1}})
    assert table.then("Ana wins tonk_out").match.points == (3, 0)
    assert table.then(amend(1, "tonk_out", [1])).match.points == (0, 2)
    assert table.then({"type": "set_rules", "rules": {"target": 2}}).match.winner == 0
    assert table.then("deal").refuses({"type": "set_rules", "rules": {}}).code == "wrong_phase"


def test_a_match_ended_early_has_no_winner_whatever_is_amended():
    match = seated(target=2).then("Ana wins drop", "deal", {"type": "end"}, amend(1, "tonk_out", [0])).match
    assert (match.phase, match.winner) == ("over", None)


def test_whoever_sits_out_keeps_their_points_and_gets_no_cards():
    table = seated("Ana Ben Cy").then("Ana wins drop", seat([3, 2, 1], add=[DEE]))
    assert (table.match.points, table.match.dealer) == ((1, 0, 0, 0), 1)
    assert table.then(seat([1, 0])).match.dealer == 1
    assert table.then(seat([1, 0], dealer=0)).match.dealer == 0
    assert "Ana is sitting out" in str(table.refuses("Ana wins drop"))
    table = table.then("deal")
    assert (table.turn, set(table.hand.seats)) == ("Dee", {1, 2, 3})
    assert table.refuses(seat([0, 1])).code == "wrong_phase"
    assert "Ana is sitting out" in str(table.refuses(correct(waits=[0, 0, 0, 0])))
    assert "Ana is sitting out" in str(table.then("Dee finds no stock").refuses("Ana shows 9"))


def test_a_rewrite_replaces_the_hand_and_keeps_the_dealer():
    table = seated().then({"type": "deal", "dealer": 0}, "Ben spreads 4S 5S 6S")
    fresh = table.then({"type": "rewrite", "moves": [{"type": "deal"}]})
    assert (fresh.turn, fresh.hand.spreads, fresh.match.finished) == ("Ben", (), ())
    assert table.refuses({"type": "rewrite", "moves": [{"type": "drop", "player": 0}]}).code == "invalid"
    refusal = table.refuses({"type": "rewrite", "moves": [{"type": "deal"}, {"type": "drop", "player": 0}]})
    assert (refusal.details["move"], refusal.details["rewritten_move"]) == (0, 1)


def test_correcting_a_size_forgets_that_hand_and_the_piles_but_correcting_a_wait_forgets_nothing():
    table = play("Ana draws stock KD", "Ana discards 2C", "Ben draws stock QD", "Ben discards 3C")
    waited = table.then(correct(waits=[4, 1]))
    assert (waited.hand.top, waited.hand.stock, waited.seat("Ben").waits) == (
        "3C",
        39,
        table.seat("Ben").waits,
    )
    assert str(waited.refuses("Ana drops")) == "Ana has to wait 4 more turns. That wait was set by hand."
    sized = table.then(correct(card_counts=[2, 5]))
    assert (sized.seat("Ana").count, sized.seat("Ana").known, sized.seat("Ben").known) == (2, (), ("QD",))
    for forgetful in (sized, table.then(correct(turn=1))):
        assert (forgetful.hand.top, forgetful.hand.stock, forgetful.hand.buried) == (None, None, ())


def test_a_shown_hand_whose_size_is_corrected_is_shown_again():
    table = play("Ana drops", "Ana shows 12", correct(card_counts=[2, 5]), "Ben shows 20", opening_wait=0)
    assert table.then("Ana shows AC 2C").result.totals == (3, 20)


def test_only_the_player_who_has_drawn_can_hold_one_more_card():
    table = play("Ana draws stock")
    assert table.allows(correct(card_counts=[6, 1]))
    assert "Ben can hold 1 to 5 cards, not 6" in str(table.refuses(correct(card_counts=[5, 6])))
    assert not play().allows(correct(card_counts=[6, 5]))


def test_the_turn_is_corrected_only_at_its_start_and_before_any_drop():
    assert play(correct(turn=1)).turn == "Ben"
    assert play().refuses(correct(turn=2)).code == "invalid"
    assert play("Ana draws stock").refuses(correct(turn=1)).code == "already_drew"
    assert play("Ana drops", preset="playmore").refuses(correct(turn=0)).code == "already_dropped"
    assert play("Ana finds no stock").refuses(correct(turn=0)).code == "wrong_phase"


def test_a_hands_moves_are_kept_just_as_they_were_made():
    made = (
        {"type": "deal", "dealer": 0, "upcard": "KD", "hands": [None, ["4S", "5S", "6S", "7S", "AC"], None]},
        *("Ben draws discard KD", "Ben spreads 4S 5S 6S", "Ben hits 7S", "Ben discards KD"),
        correct(turn=0, waits=[0, 1, 2], card_counts=[5, 1, 4]),
        *("Ana drops", "Ben finds no stock", "Ana shows 2C 2D 2H 3C 3D", "Cy shows 30"),
    )
    table = seated("Ana Ben Cy", final_turns=True).then(*made[:-1])
    assert table.hand.moves == table.moves(*made[:-1])
    assert table.seat("Ben").known == ("AC",)
    assert table.then(made[-1]).match.finished[0].play.moves == table.moves(*made)


def test_settling_uses_the_house_rules_and_the_named_dropper():
    table = seated(drop_tie="dropper").then({"type": "settle", "dropper": 1, "hands": [5, 5]})
    assert (table.result.ending, table.winners) == ("drop", ["Ben"])


def test_a_redeal_is_worth_nothing():
    assert seated().then(result("redeal", [])).result.points == 0


def test_an_amendment_uses_the_rules_of_the_amended_hand():
    triples = {"type": "set_rules", "rules": {"tonk_out_points": 3}}
    table = seated().then("Ana wins drop", triples, "Ben wins drop", amend(2, "tonk_out", [1]))
    assert (table.match.points, table.reason[:23]) == ((1, 3), "Ben tonked out. 3 wins.")


def test_a_showdown_leaves_out_whoever_sits_out():
    table = seated("Ana Ben Cy").then(seat([1, 2]), "deal", "Ben finds no stock", "Ben shows 9", "Cy shows 8")
    assert (table.result.totals, table.winners) == ((None, 9, 8), ["Cy"])


def test_six_may_play_and_any_of_them_may_deal_first():
    six = seated("Ana Ben Cy Dee Eli Flo").match
    assert new_match(six.players, six.rules, dealer=2).dealer == 2


@pytest.mark.parametrize(
    ("moves", "ending"),
    [
        (["Ben spreads 4S 5S 6S 7S 8S 9S"], "tonk_out"),
        (["Ben spreads 4S 5S 6S 7S 8S", "Ben discards"], "last_card"),
        (["Ben wins tonk_out"], "tonk_out"),
    ],
)
def test_going_out_in_a_final_turn_names_the_dropper(moves, ending):
    result = play("Ana drops", *moves, preset="playmore").result
    assert (result.ending, result.dropper) == (ending, 0)


def test_an_amended_hand_keeps_its_cards_and_totals_beside_the_new_result():
    joins = {"type": "seat", "order": [0, 2], "add": [{"id": "cy", "name": "Cy"}]}
    table = seated().then({"type": "settle", "dropper": 0, "hands": [["AC", "8D"], 7]}, joins)
    table = table.then({"type": "amend", "hand": 1, "ending": "tonk_out", "winners": [2]})
    assert (table.result.totals, table.result.shown) == ((9, 7), (("AC", "8D"), None))
    assert table.reason == "Cy tonked out. 2 wins. This hand was edited."
