"""The question for a phone that scores a hand just after another one did."""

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
