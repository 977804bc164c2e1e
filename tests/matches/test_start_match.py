import pytest

from referee.matches import start_match
from referee.matches.steps import Submission


def play_to(target, **settings):
    return {"type": "set_rules", "rules": {"target": target, **settings}}


@pytest.mark.parametrize(
    ("changes", "next_target"),
    [
        ([play_to(2)], 1),
        ([play_to(None), play_to(None, ace_high=True)], 1),
        ([play_to(2), "Ana wins drop", play_to(3)], 1),
        ([play_to(2), play_to(4)], 4),
    ],
)
def test_a_target_that_was_raised_to_keep_playing_does_not_carry_into_the_next_game(
    api, household, changes, next_target
):
    old = api.new_match("Ana Ben", "Ana wins drop", *changes, {"type": "finish"}, target=1)
    assert start_match.last_used_rules(household).target == next_target
    new = start_match.rematch(household, old, Submission("phone"))
    assert api.state(new)["rules"] == api.state(old)["rules"] | {"target": next_target}


def test_a_game_with_no_target_is_followed_by_another_although_an_edit_made_it_need_reopening(api, household):
    edit = {"type": "amend", "hand": 1, "ending": "tonk_out", "winners": [0]}
    api.new_match("Ana Ben", "Ana wins drop", play_to(None), edit, play_to(7), target=2)
    assert start_match.last_used_rules(household).target is None
