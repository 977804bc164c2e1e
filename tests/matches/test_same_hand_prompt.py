"""The question for a phone that scores a hand just after another phone or the app did."""

import pytest


@pytest.mark.parametrize("for_hand", [{}, {"hand": 1}])
def test_it_names_both_winners_and_says_which_one_each_answer_scores(api, for_hand):
    match = api.new_match()
    api.phone().tap(match, "Ana wins drop")
    tap = {"moves": [{"type": "result", "ending": "drop", "winners": [1]}]} | for_hand
    prompt = api.phone().http.post(f"/matches/{match}/moves", json=tap).json["error"]["prompt"]
    assert prompt["message"].endswith("scored for Ana. You tapped Ben.")
    assert prompt["decline"] == "Yes, same hand. Keep it for Ana"
    assert [option["label"] for option in prompt["options"]] == ["No, score a new hand for Ben"]


@pytest.mark.parametrize(
    ("winner", "seconds", "status"), [("Ben", 59, 409), ("Ben", 61, 200), ("Ana", 0, 200)]
)
def test_it_asks_the_same_phone_that_taps_the_winner_of_a_hand_just_ruled(
    api, clock, winner, seconds, status
):
    match, phone = api.new_match("Ana Ben", "deal", "Ana drops", opening_wait=0), api.phone()
    phone.tap(match, "Ana shows 9", "Ben shows 5")
    clock.advance(seconds=seconds)
    assert phone.tap(match, f"{winner} wins caught").status_code == status
