"""The forms Fix the score, Tie or redeal and Edit hand."""

import re

import pytest

MONEY = {"stake": 25, "stake_unit": "cents"}


def refusal(api, path, form):
    error = api.http.post(path, data=form).json["error"]
    return error["field"], error["message"]


def scores(api, match):
    return [(each["points"], each["chips"]) for each in api.state(match)["players"]]


@pytest.mark.parametrize(
    ("page", "form", "field", "sentence"),
    [
        ("result", {"winners": "0"}, "ending", "Choose how the hand ended."),
        ("result", {"ending": "drop"}, "winners", "Choose who won."),
        ("hands/1/amend", {"ending": "caught", "winners": "0", "dropper": "0"}, "dropper", "caught"),
        ("scores", {}, "points", "Change a score first."),
        ("scores", {"points1": "two"}, "points1", "Ben's wins must be a whole number"),
        ("scores", {"chips0": "1.755"}, "chips0", "“1.755” isn't clear."),
        ("scores", {"chips0": "1.25"}, "chips", "$1.00"),
    ],
)
def test_bad_input_is_explained_at_a_field_that_the_form_has(api, page, form, field, sentence):
    path = f"/matches/{api.new_match('Ana Ben', 'Ana wins drop', 'deal', **MONEY)}/{page}"
    at, message = refusal(api, path, form)
    assert at == field
    assert sentence in message
    assert f'name="{field}"' in api.page(path)


@pytest.mark.parametrize(
    ("typed", "cents"),
    [("1.75", 175), ("-$1.50", -150), ("-.5", -50), ("\u22122", -200), ("+0,05", 5), ("\u221250¢", -50)],
)
def test_a_balance_is_read_as_people_write_it(api, typed, cents):
    match = api.new_match("Ana Ben", **MONEY)
    api.http.post(f"/matches/{match}/scores", data={"chips0": typed, "chips1": f"{-cents / 100:.2f}"})
    assert scores(api, match) == [(0, cents), (0, -cents)]


@pytest.mark.parametrize(
    ("rules", "balances"), [(MONEY, ["0.50", "-0.50"]), ({"stake": 1000}, ["2000", "-2000"])]
)
def test_the_score_form_opens_on_todays_scores_in_a_form_that_it_can_read(api, rules, balances):
    match = api.new_match("Ana Ben", "Ana wins tonk_out", **rules)
    path, before = f"/matches/{match}/scores", scores(api, match)
    shown = dict(re.findall(r'name="(\w+\d)" value="(.*?)"', api.page(path)))
    assert shown == {"points0": "2", "points1": "", "chips0": balances[0], "chips1": balances[1]}
    api.http.post(path, data=shown | {"points1": "3"})
    assert scores(api, match) == [before[0], (3, before[1][1])]


def test_an_emptied_field_is_zero_and_one_that_was_not_sent_is_left_alone(api):
    match = api.new_match("Ana Ben", "Ana wins tonk_out", "Ben wins drop", stake=5)
    api.http.post(f"/matches/{match}/scores", data={"points0": "", "chips0": "", "chips1": ""})
    assert scores(api, match) == [(0, 0), (1, 0)]


def test_an_edit_offers_and_takes_only_those_who_played_the_hand(api):
    match = api.new_match("Ana Ben", "Ana wins drop", {"type": "seat", "order": [0, 2], "add": ["Dee"]})
    path = f"/matches/{match}/hands/1/amend"
    assert re.findall(r'name="winners" value="(\d)"', api.page(path)) == ["0", "1"]
    assert refusal(api, path, {"ending": "drop", "winners": "2"}) == ("winners", "Choose who won.")


def test_the_dropper_and_the_winner_are_ignored_when_checked_as_also_lower(api):
    match = api.new_match("Ana Ben Cy Dee", stake=1, catch_pays="each_lower")
    form = {"ending": "caught", "winners": "1", "dropper": "0", "also_lower": ["0", "1", "2"]}
    api.http.post(f"/matches/{match}/result", data=form)
    assert api.get(f"/matches/{match}/log").json["entries"][-1]["moves"][-1]["also_lower"] == [2]


def test_a_finished_game_explains_why_its_score_form_is_closed(api):
    page = api.page(f"/matches/{api.new_match('Ana Ben', 'Ana wins drop', target=1)}/scores")
    assert ("<form" in page, "Back to the game" in page) == (False, True)
