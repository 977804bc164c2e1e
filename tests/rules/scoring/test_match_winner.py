import pytest

from referee.rules.model.moves import RemoveHand
from support.table import seated


def wins(names):
    return [f"{name} wins drop" for name in names.split()]


def amend(hand, winner):
    return {"type": "amend", "hand": hand, "ending": "drop", "winners": [winner]}


def test_after_an_amendment_the_match_goes_to_whoever_was_first_to_five():
    table = seated("Ana Ben Cy").then(*wins("Ana Ana Cy Ana Ana Ben Ben Ben Ben"), "Ben wins tonk_out")
    amended = table.then(amend(3, 0)).match
    assert (amended.winner, amended.points, len(amended.finished)) == (0, (5, 6, 0), 10)
    assert table.then(amend(3, 0), amend(3, 2)).match.winner == 1


def test_each_hand_counts_toward_the_target_in_force_when_it_was_played():
    lowered = {"type": "set_rules", "rules": {"target": 2}}
    table = seated(target=9).then(*wins("Ana Ana Ben Ben"), lowered, *wins("Ben"))
    assert table.then(amend(1, 0)).match.winner == 1


def test_if_nobody_reached_the_target_of_the_time_the_current_totals_decide():
    lowered = {"type": "set_rules", "rules": {"target": 2}}
    table = seated(target=9).then(*wins("Ana Ana Ben"), lowered)
    assert (table.match.winner, table.then(amend(1, 1)).match.winner) == (0, 1)


def test_adjusted_wins_count_at_their_place_and_nobody_goes_below_zero():
    carried = {"type": "adjust", "points": [4, 4, 0]}
    table = seated("Ana Ben Cy").then(carried, "Cy wins drop", "Ben wins tonk_out")
    assert (table.match.winner, table.then(amend(1, 0)).match.winner) == (1, 0)
    penalised = seated().then("Ana wins drop", {"type": "adjust", "points": [-1, None]})
    assert "Ana would end up with -1 wins. Add some" in str(penalised.refuses(amend(1, 1)))


def test_a_finished_match_goes_to_the_leader_by_chips_if_there_is_a_stake_and_stays_over():
    hands = ("Ana wins drop", {"type": "adjust", "points": [0, 3]}, {"type": "finish"})
    assert [seated(stake=stake).then(*hands).match.winner for stake in (None, 1)] == [1, 0]
    level = (
        seated(stake=1).then(*hands, {"type": "amend", "hand": 1, "ending": "redeal", "winners": []}).match
    )
    assert (level.over, level.winner) == (True, None)


def play_to(target):
    return {"type": "set_rules", "rules": {"target": target}}


@pytest.mark.parametrize("target", [3, None])
def test_raising_or_removing_the_target_reopens_a_won_match(target):
    reopened = seated(target=2).then(*wins("Ana Ana"), play_to(target), *wins("Ben")).match
    assert (reopened.over, reopened.winner, reopened.points) == (False, None, (2, 1))


def test_a_target_that_the_winner_has_reached_is_refused_with_one_that_would_work():
    refusal = seated(target=2).then("Ana wins drop", "Ana wins tonk_out").refuses(play_to(3))
    assert refusal.code == "wrong_phase"
    assert str(refusal) == "The game is over. To keep playing, play to 4 wins or more."


@pytest.mark.parametrize("ending", ["finish", "end"])
def test_a_match_that_the_players_ended_is_reopened_with_its_hands_and_payments(ending):
    same_rules = {"type": "set_rules", "rules": {"target": 2, "stake": 5}}
    pay = {"type": "pay", "from": 1, "to": 0, "chips": 3}
    ended = seated(target=2, stake=5).then("Ana wins drop", {"type": ending}, pay)
    assert ended.refuses(play_to(1)).code == "wrong_phase"
    reopened = ended.then(same_rules)
    assert (reopened.match.over, reopened.match.winner, reopened.match.unpaid) == (False, None, (2, -2))
    won = reopened.then("Ben wins tonk_out").match
    assert (won.winner, won.was_ended_by_players) == (1, False)


def test_an_edit_does_not_award_a_reopened_match_under_its_old_target():
    table = seated("Ana Ben Cy", target=2).then(*wins("Ana Ana"), play_to(3), *wins("Cy"))
    assert table.then(amend(3, 1)).match.winner is None
    assert table.then(amend(3, 0)).match.winner == 0


def test_the_first_to_the_new_target_wins_a_reopened_match_after_a_hand_was_removed():
    table = seated("Ana Ben Cy", target=2).then(*wins("Ben Ana Ben"), play_to(3))
    table = table.then(RemoveHand(3), RemoveHand(2), "Cy wins tonk_out", *wins("Ana"), "Ana wins tonk_out")
    # Ben reaches 3 in hand 2. Ana has 3 too by the end, so the totals alone would not decide.
    assert table.then(amend(2, 1) | {"ending": "tonk_out"}).match.winner == 1
