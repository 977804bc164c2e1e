"""`BackdatedResult` and `RemoveHand`, the moves that the server makes when it syncs hands scored offline."""

import pytest

from referee.rules import HouseRules
from referee.rules.messages.descriptions import describe_step
from referee.rules.model.moves import AdjustScores, BackdatedResult, DeclareResult, RemoveHand, Reseat
from support.table import seated

ANA, BEN, CY = range(3)
THREE = "Ana Ben Cy"


def late(winner, ending="drop", order=(ANA, BEN, CY), dropper=None, **settings):
    return BackdatedResult(DeclareResult(ending, (winner,), dropper), order, HouseRules.of(**settings))


def test_a_late_result_between_hands_counts_like_a_declared_one():
    assert seated(THREE).then(late(BEN)).match == seated(THREE).then("Ben wins drop").match


def test_a_late_result_leaves_the_hand_in_play_and_its_dealer_alone():
    before = seated(THREE).then("deal", "Ana spreads 4S 5S 6S")
    after = before.then(late(BEN))
    assert (after.hand, after.match.dealer) == (before.hand, CY)
    assert after.match.points == (0, 1, 0)
    assert after.match.finished[0].play is None


def test_a_late_result_is_scored_and_paid_by_its_own_rules_and_seats():
    move = late(BEN, "tonk_out", order=(ANA, BEN), tonk_out_points=3, stake=5)
    match = seated(THREE, stake=1).then(move).match
    assert (match.points, match.chips) == ((0, 3, 0), (-15, 15, 0))
    assert (match.finished[0].order, match.finished[0].rules) == (move.order, move.rules)
    assert (match.order, match.rules.stake) == ((ANA, BEN, CY), 1)


def test_a_late_result_with_other_seats_has_a_seated_dealer_and_does_not_pass_the_deal():
    match = seated(THREE).then(late(ANA, order=(ANA, BEN))).match
    assert (match.finished[0].dealer, match.dealer) == (BEN, CY)


def test_a_late_result_wins_the_match_by_the_current_target_even_during_a_hand():
    assert seated(THREE).then(late(BEN, target=1)).match.winner is None
    table = seated(THREE, target=1).then("deal", late(BEN, target=5))
    assert (table.match.winner, table.hand) == (BEN, None)
    assert table.refuses(late(ANA)).code == "wrong_phase"


@pytest.mark.parametrize("move", [late(CY, order=(ANA, BEN)), late(ANA, "caught", (ANA, BEN), dropper=CY)])
def test_a_late_result_cannot_name_a_player_who_sat_out(move):
    assert seated(THREE).refuses(move).problem == "Cy was sitting out."


def test_a_late_result_with_a_stake_must_be_in_the_current_unit():
    table = seated(THREE, stake=1, stake_unit="cents")
    assert table.refuses(late(ANA, stake=1)).field == "stake_unit"
    assert table.allows(late(ANA))


def test_removing_the_last_hand_restores_the_points_the_chips_and_the_dealer():
    before = seated(THREE, stake=2).then("Ana wins drop")
    assert before.then("Ben wins tonk_out", RemoveHand(2)).match == before.match


def test_removing_an_earlier_hand_keeps_the_later_ones_and_the_dealer():
    before = seated(THREE).then("Ana wins drop", "Ben wins drop").match
    after = seated(THREE).then("Ana wins drop", "Ben wins drop", RemoveHand(1)).match
    assert (after.points, after.finished, after.dealer) == ((0, 1, 0), before.finished[1:], before.dealer)


@pytest.mark.parametrize("since", ["deal", Reseat((ANA, BEN))])
def test_removing_the_last_hand_keeps_the_dealer_after_a_new_deal_or_new_seats(since):
    before = seated(THREE).then("Ana wins drop", since)
    after = before.then(RemoveHand(1))
    assert (after.match.dealer, after.hand) == (ANA, before.hand)


def test_removing_the_winning_hand_reopens_the_match():
    match = seated(target=2).then("Ana wins drop", "Ana wins drop", RemoveHand(2)).match
    assert (match.phase, match.winner) == ("between_hands", None)


def test_adjustments_keep_their_place_among_the_remaining_hands():
    bonus = AdjustScores(points=(1, 0))
    table = seated().then("Ben wins drop", bonus, "Ben wins drop", bonus, RemoveHand(2))
    assert [adjustment.after_hands for adjustment in table.match.adjustments] == [1, 1]


def test_a_hand_cannot_be_removed_if_that_leaves_negative_points():
    table = seated().then("Ana wins drop", AdjustScores(points=(-1, 0)))
    assert "Ana would end up with -1 wins" in str(table.refuses(RemoveHand(1)))


def test_both_moves_are_described():
    assert describe_step([late(BEN)], THREE.split()) == "Ben dropped and won"
    assert describe_step([RemoveHand(2)], THREE.split()) == "Hand 2 removed"
