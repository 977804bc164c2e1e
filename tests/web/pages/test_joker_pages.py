"""Jokers on the pages: the same card can be shown twice, and a total of 0 is still a total."""

import html

import pytest

from support.client import status_and_code

JOKERS = {"jokers": True, "opening_wait": 0}
ANA_DROPS_A_LONE_JOKER = ("deal", "Ana spreads 4S 5S 6S 7S", "Ana discards", "Ben discards", "Ana drops")


def verdict(api, question, form, **rules):
    match = api.new_match(**rules)
    return api.http.post(f"/dispute/{question}?match={match}&hand=1", data={"dropper": 0} | form)


@pytest.mark.parametrize("shown", ["JK", "0"])
def test_a_total_of_zero_is_shown_at_the_table_and_in_the_history(api, shown):
    match = api.new_match("Ana Ben", *ANA_DROPS_A_LONE_JOKER, f"Ana shows {shown}", **JOKERS)
    assert '<b class="figure">0</b>' in api.page(f"/matches/{match}")
    assert 'name="total0" value="0"' in api.page(f"/dispute/drop?match={match}&hand=1") or shown == "JK"
    api.step(match, "Ben shows JK AC 2C 3C KD")
    assert "Had 0" in api.page(f"/matches/{match}")
    hand = api.page(f"/matches/{match}/hands/1")
    assert '<b class="figure">0</b>' in hand and 'aria-label="joker"' in hand
    assert ("Ana: Joker = 0" if shown == "JK" else "Ana: 0") in hand


@pytest.mark.parametrize(
    ("question", "form", "words"),
    [
        ("drop", {"hand0": "JK AC", "hand1": "JK 2C"}, "Ana dropped with 16"),
        ("drop", {"hand0": "JK JK", "hand1": "JK 2C"}, "That makes 3 jokers"),
        ("drop", {"total0": 95, "total1": 100}, "Ana dropped with 95"),
        ("drop", {"total0": 101}, "from 1 to 100"),
        ("count", {"count_cards": "JK JK 4D"}, "15 + 15 + 4 = 34"),
        ("hit", {"hit_cards": "9H 9S JK", "card": "JK"}, "Good hit"),
        ("hit", {"hit_cards": "9H 9S JK JK", "card": "JK"}, "Good hit"),
        ("hit", {"hit_cards": "4S JK 6S 7S", "card": "JK"}, "Good hit"),
    ],
)
def test_a_dispute_counts_both_jokers_at_their_value(api, question, form, words):
    assert words in html.unescape(verdict(api, question, form, joker_value=15, **JOKERS).text)


def test_a_dispute_takes_a_total_of_zero(api):
    assert "but Ben has only 0" in verdict(api, "drop", {"total0": 1, "total1": 0}, **JOKERS).text


@pytest.mark.parametrize(
    ("question", "form"),
    [("drop", {"hand0": "JK"}), ("count", {"count_cards": "JK"}), ("hit", {"hit_cards": "4S 5S 6S JK"})],
)
def test_a_dispute_refuses_a_joker_without_the_house_rule(api, question, form):
    assert status_and_code(verdict(api, question, form)) == (422, "bad_card")


def test_removing_a_spread_asks_about_its_joker_though_the_other_hit_stays(api):
    spreads = ("Ana spreads 4S 5S 6S", "Ana discards", "Ben spreads 9H 9S 9D")
    match = api.new_match(
        "Ana Ben", "deal", *spreads, "Ben hits JK on 0", "Ben hits JK on 1", hand_size=7, **JOKERS
    )
    assert "Remove the hits too?" in api.tap(match, replace=3).text


@pytest.mark.parametrize("total", [0, 99, 200, "ten"])
def test_a_total_that_only_jokers_could_make_is_refused_like_any_other_bad_one(api, total):
    match = api.new_match("Ana Ben", "deal", "Ana drops", opening_wait=0)
    error = api.tap(match, {"type": "reveal", "player": 0, "total": total}).json["error"]
    assert error["message"] == "Ana's count must be a whole number from 1 to 90."
