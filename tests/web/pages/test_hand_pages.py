"""What the page says about a hand in play, and the forms that fix it."""

import json
import re

import pytest

from referee.assist.available_actions import available_move_types
from referee.web.schemas.moves import move_type


def statuses(api, match):
    return re.findall(r'class="pill[^"]*">([^<]+)', api.page(f"/matches/{match}"))


def test_each_row_says_whether_its_player_can_drop(api):
    moves = ("deal", "Ana spreads 4S 5S 6S", "Ben is up", "Ben hits 7S", "Ben hits 8S")
    match = api.new_match("Ana Ben Cy", *moves, opening_wait=0)
    assert statuses(api, match) == ["Wait 2 turns", "Already drew", "Can drop"]


@pytest.mark.parametrize(
    ("rules", "scores"), [({}, ["1 win", "0 wins"]), ({"stake": 25, "stake_unit": "cents"}, ["+25¢", "−25¢"])]
)
def test_each_row_has_its_players_score_and_says_what_the_wait_is_for(api, rules, scores):
    page = api.page(f"/matches/{api.new_match('Ana Ben', 'Ana wins drop', 'deal', **rules)}")
    assert re.findall(r"5 cards</span>\s*<span>(.*?)<", page) == scores
    assert page.count("Wait 2 turns<small> to drop") == 2


def test_during_the_last_turns_only_the_dropper_has_a_status(api):
    assert statuses(api, api.new_match("Ana Ben Cy", "deal", "Ana drops", preset="playmore")) == ["Dropped"]


def test_the_round_goes_up_once_everyone_has_played(api):
    match = api.new_match("Ana Ben Cy", "deal", "Cy is up")
    assert "Hand 1 · Round 1" in api.page(f"/matches/{match}")
    api.step(match, "Cy discards")
    assert "Hand 1 · Round 2" in api.page(f"/matches/{match}")


@pytest.mark.parametrize(
    ("moves", "rules", "is_offered"),
    [((), {}, True), (("Ana draws stock",), {}, False), ((), {"opening_totals": []}, False)],
)
def test_an_opening_tonk_is_offered_only_while_it_can_be_called(api, moves, rules, is_offered):
    match = api.new_match("Ana Ben", "deal", *moves, **rules)
    assert ('data-hand="openingTonk"' in api.page(f"/matches/{match}")) == is_offered
    assert ("/claims" in api.page(f"/matches/{match}/hand")) == is_offered


def test_before_a_drop_the_page_offers_the_moves_that_the_rules_do(api, household):
    match = api.new_match("Ana Ben Cy", "deal", "Ana spreads 4S 5S 6S")
    state = json.loads(re.search(r'id="state">(.*?)</script>', api.page(f"/matches/{match}"))[1])
    allowed = available_move_types(household.match_service.table(match).match, 2)
    assert state["seats"]["2"]["moves"] == sorted(map(move_type, allowed))


def test_between_hands_fix_this_hand_points_to_history(api):
    assert "No hand is being played" in api.page(f"/matches/{api.new_match('Ana Ben')}/hand")


@pytest.mark.parametrize(
    ("page", "form", "field", "sentence"),
    [
        ("correct", {"wait1": "-1"}, "wait1", "Ben's wait must be a whole number from 0 to 99."),
        ("correct", {"count0": ""}, "count0", "Ana's cards must be a whole number from 1 to 5."),
        ("correct", {}, "corrections", "You haven't changed anything yet."),
        ("claims", {}, "claims", "Enter the hand of each player who called tonk."),
        ("deal", {"hand0": "AS KD", "hand1": "KD"}, "hand1", "K♦ is in both Ana's hand and Ben's"),
    ],
)
def test_a_bad_form_is_explained_at_its_field(api, page, form, field, sentence):
    error = api.http.post(f"/matches/{api.new_match('Ana Ben', 'deal')}/{page}", data=form).json["error"]
    assert (error["field"], error["message"][: len(sentence)]) == (field, sentence)


def test_a_correction_changes_only_the_fields_that_were_sent(api):
    match = api.new_match("Ana Ben Cy", "deal", opening_wait=2)
    api.http.post(f"/matches/{match}/correct", data={"wait1": "5", "turn": "2"})
    state = api.state(match)
    assert (state["turn"], [player["wait"] for player in state["players"]]) == (2, [2, 5, 2])
