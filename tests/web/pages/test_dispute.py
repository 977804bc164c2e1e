"""A ruling on a disputed drop claims only what it checked, and is scored against the right hand."""

import html
import json
import re

import pytest

THREE = "Ana Ben Cy"


class DisputePage:
    def __init__(self, api, match=None, **form):
        self.api, self.match, self.form = api, match, {"dropper": "0"} | form
        self.url = (
            f"/dispute/drop?match={match}&hand={api.state(match)['hand']}" if match else "/dispute/drop"
        )

    @property
    def text(self):
        return html.unescape(self.api.http.post(self.url, data=self.form).text)

    def tap(self, label):
        markup = self.api.http.post(self.url, data=self.form).text
        (button,) = (
            each for each in re.findall(r"<button.*?</button>", markup, re.S) if label in html.unescape(each)
        )
        if fill := re.search(r'data-fill="(\w+)" data-card="(.*?)"', button):
            self.form[fill[1]] = html.unescape(fill[2])
            return self
        tap = json.loads(re.search(r"data-tap='(.*?)'", button)[1])
        return self.api.http.post(f"/matches/{self.match}/moves", json=tap)


def winners(api, match):
    return [result["winners"] for result in api.state(match)["results"]]


def test_a_ruling_on_some_hands_names_them_and_asks_about_the_rest_before_anyone_pays(api):
    match = api.new_match(THREE, stake=25)
    page = DisputePage(api, match, total0="5", total1="9").tap("Rule on only the hands entered")
    assert "Only Ana's and Ben's hands were compared. Did Cy have more than 5?" in page.text
    assert not re.search("pay|tally", page.text)
    assert "lower than every other hand entered" in page.tap("Yes, Cy had more than 5").text
    page.form["total0"] = "8"
    assert "Did Cy have more than 8?" in page.text
    page.tap("Yes, Cy").tap("Put it in the tally")
    assert [player["chips"] for player in api.state(match)["players"]] == [50, -25, -25]


@pytest.mark.parametrize(("catch_pays", "total"), [("plain", 4), ("each_lower", 9)])
def test_after_a_catch_the_question_covers_every_total_that_would_change_a_payment(api, catch_pays, total):
    page = DisputePage(api, api.new_match(THREE, stake=1, catch_pays=catch_pays), total0="9", total1="4")
    assert f"Did Cy have more than {total}?" in page.tap("Rule on only").text


@pytest.mark.parametrize(
    ("answer", "after"),
    [("Yes, replace hand 2", [[1], [1]]), ("No, put it in the tally as hand 3", [[1], [0], [1]])],
)
@pytest.mark.parametrize("then", [(), ("deal",)])
def test_a_dispute_just_after_a_hand_asks_whether_it_is_about_that_hand(api, answer, after, then):
    match = api.new_match("Ana Ben", "Ben wins drop", "Ana wins drop", *then)
    page = DisputePage(api.phone(), match, total0="9", total1="5")
    assert "Is this about hand 2?" in page.text
    page.tap(answer)
    assert winners(api, match) == after


def test_the_hand_that_won_the_match_can_be_disputed(api):
    match = api.new_match("Ana Ben", "Ana wins drop", target=1)
    asked = DisputePage(api, match, total0="9", total1="5").tap("Yes, replace hand 1").json["error"]
    api.http.post(f"/matches/{match}/moves", json=asked["objection"]["ways"][0]["tap"])
    assert api.state(match)["winner"] == 1


def test_an_earlier_hand_is_ruled_on_by_the_rules_that_it_was_played_under(api):
    match = api.new_match("Ana Ben")
    page = DisputePage(api, match, total0="5", total1="5")
    api.step(match, "Ana wins drop")
    api.step(match, {"type": "set_rules", "rules": {"drop_tie": "dropper"}})
    assert "a tie is caught" in page.text
    assert "Dispute hand 1 instead" in DisputePage(api, match, total0="5", total1="5").text


@pytest.mark.parametrize("in_a_match", [False, True])
def test_a_short_hand_that_no_spread_explains_is_asked_about(api, in_a_match):
    page = DisputePage(
        api, api.new_match() if in_a_match else None, hand0="AC 2D 3H 4S", hand1="KC QD JH 9S 8S"
    )
    assert "shows 4 cards, but 5 were dealt" in page.text and "wins" not in page.text
    assert re.search("dropped<br>4 cards.*5 cards", page.tap("No card is missing").text, re.S)


def test_short_hands_are_not_asked_about_once_one_could_have_laid_a_spread(api):
    assert "Player 1 wins" in DisputePage(api, hand0="AC 2D", hand1="KC QD JH 9S").text


def test_a_whole_table_is_not_counted_as_one_hand(api):
    cards = [rank + suit for rank in "A234" for suit in "SHCD"]
    error = api.http.post("/dispute/count", data={"cards": " ".join(cards)}).json["error"]
    assert error["message"].startswith("16 cards are too many for one hand")
    assert "7 cards are too many" in api.http.post("/dispute/count", data={"cards": " ".join(cards[:7])}).text
    assert api.post("/check/hand", {"cards": cards}).json["total"] == 40


@pytest.mark.parametrize(("turns_since", "turns_left"), [(0, "2 more turns"), (1, "1 more turn.")])
def test_a_wait_dispute_subtracts_the_turns_taken_since_the_hits(api, turns_since, turns_left):
    match = api.new_match(opening_wait=0, hit_wait="stack")
    verdict = api.http.post(f"/dispute/wait?match={match}&hand=1", data={"hits": 2, "since": turns_since})
    assert f"They must wait {turns_left}" in verdict.text
