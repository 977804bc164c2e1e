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
        if fill := re.search(r'data-fill="(\w+)" value="(.*?)"', button):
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
    assert not re.search("gets|data-tap", page.text)
    assert "the lowest hand entered" in page.tap("Yes, Cy had more than 5").text
    page.form["total0"] = "8"
    assert "Did Cy have more than 8?" in page.text
    page.tap("Yes, Cy").tap("Score it")
    assert [player["chips"] for player in api.state(match)["players"]] == [50, -25, -25]


@pytest.mark.parametrize(("catch_pays", "total"), [("plain", 4), ("each_lower", 9)])
def test_after_a_catch_the_question_covers_every_total_that_would_change_a_payment(api, catch_pays, total):
    page = DisputePage(api, api.new_match(THREE, stake=1, catch_pays=catch_pays), total0="9", total1="4")
    assert f"Did Cy have more than {total}?" in page.tap("Rule on only").text


@pytest.mark.parametrize(
    ("answer", "after"),
    [("Yes, replace hand 2", [[1], [1]]), ("as hand 3", [[1], [0], [1]])],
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
    api.http.post(f"/matches/{match}/moves", json=asked["prompt"]["options"][0]["tap"])
    assert api.state(match)["winner"] == 1


def test_an_earlier_hand_is_ruled_on_by_the_rules_that_it_was_played_under(api):
    match = api.new_match("Ana Ben")
    page = DisputePage(api, match, total0="5", total1="5")
    api.step(match, "Ana wins drop")
    api.step(match, {"type": "set_rules", "rules": {"drop_tie": "dropper"}})
    assert "a tie is caught" in page.text
    assert "Yes, settle hand 1" in DisputePage(api, match, total0="5", total1="5").text


@pytest.mark.parametrize("in_a_match", [False, True])
def test_a_short_hand_that_no_spread_explains_is_asked_about(api, in_a_match):
    page = DisputePage(
        api, api.new_match() if in_a_match else None, hand0="AC 2D 3H 4S", hand1="KC QD JH 9S 8S"
    )
    assert "shows 4 cards, but 5 were dealt" in page.text and "wins" not in page.text
    assert "dropped with 10, the lowest hand" in page.tap("No card is missing").text


def test_a_hand_that_was_only_counted_is_not_said_to_have_no_spread(api):
    page = DisputePage(api, api.new_match(), hand0="AC 2D 3H 4S", total1="12")
    assert "shows 4 cards, and 5 were dealt." in page.text


def test_short_hands_are_not_asked_about_once_one_could_have_laid_a_spread(api):
    assert "Player 1 wins" in DisputePage(api, hand0="AC 2D", hand1="KC QD JH 9S").text


def test_a_whole_table_is_not_counted_as_one_hand(api):
    cards = [rank + suit for rank in "A234" for suit in "SHCD"]
    error = api.http.post("/dispute/count", data={"count_cards": " ".join(cards)}).json["error"]
    assert error["message"].startswith("16 cards are too many for one hand")
    assert (
        "7 cards are too many"
        in api.http.post("/dispute/count", data={"count_cards": " ".join(cards[:7])}).text
    )
    assert api.post("/check/hand", {"cards": cards}).json["total"] == 40


@pytest.mark.parametrize(("turns_since", "turns_left"), [(0, "2 more turns"), (1, "1 more turn.")])
def test_a_wait_dispute_subtracts_the_turns_taken_since_the_hits(api, turns_since, turns_left):
    match = api.new_match(opening_wait=0, hit_wait="stack")
    verdict = api.http.post(
        f"/dispute/wait?match={match}&hand=1", data={"hits": 2, "since0": turns_since, "since1": turns_since}
    )
    assert f"They have to wait {turns_left}" in verdict.text


@pytest.mark.parametrize(("turns_since", "verdict"), [(5, "Wait 1 more turn."), (6, "They can drop")])
def test_a_wait_dispute_can_count_every_turn_that_costly_hits_take(api, turns_since, verdict):
    url = f"/dispute/wait?match={api.new_match(hit_turns=3)}&hand=1"
    assert f">{turns_since} turns</option>" in api.page(url)
    answer = api.http.post(
        url, data={"turn": 14, "hits": 2, "since0": turns_since, "since1": turns_since}
    ).text
    assert verdict in answer and "2 hits at 3 turns each" in answer


def test_an_old_hit_whose_wait_is_over_does_not_hide_a_new_one(api):
    url = f"/dispute/wait?match={api.new_match(opening_wait=0, hit_wait='stack')}&hand=1"
    assert "wait 1 more turn." in api.http.post(url, data={"hits": 2, "since0": 4, "since1": 0}).text


def test_when_hits_do_not_add_up_only_the_last_one_is_asked_about(api):
    url = f"/dispute/wait?match={api.new_match(opening_wait=0, hit_wait='once')}&hand=1"
    assert "wait 1 more turn." in api.http.post(url, data={"hits": 3, "since": 0}).text


def test_in_a_refereed_hand_the_wait_question_is_answered_without_asking_anything(api):
    url = f"/dispute/wait?match={api.new_match('Ana Ben', 'deal')}&hand=1"
    assert 'name="hits"' not in api.page(url)
    assert "Ben has to wait 2 more turns." in api.http.post(url).text


@pytest.mark.parametrize(
    ("rules", "has_changes"), [({"stake": 25, "target": 3}, False), ({"ace_high": True}, True)]
)
def test_a_stake_or_a_target_is_not_called_a_change_to_the_rules(api, rules, has_changes):
    assert (
        "with your changes" in DisputePage(api, api.new_match(**rules), total0="5", total1="9").text
    ) == has_changes


@pytest.mark.parametrize("total", [0, 99, -3, 5.5, "1e1"])
def test_a_bad_total_names_its_player(api, total):
    error = api.http.post(f"/dispute/drop?match={api.new_match()}&hand=1", data={"total1": total}).json[
        "error"
    ]
    assert error["message"] == "Ben's count must be a whole number from 1 to 90."


@pytest.mark.parametrize(
    ("question", "form", "verdict"),
    [
        ("wait", {}, "Answer each question"),
        ("wait", {"turn": 5}, "Answer each question"),
        ("wait", {"turn": 5, "hits": 2, "since0": 1}, "Answer each question"),
        ("wait", {"turn": 5, "hits": 0}, "They can drop"),
        ("wait", {"turn": 2, "hits": 1, "since0": 2}, "must have finished at least 3 turns"),
        ("spread", {"count_cards": "4S 5S 6S"}, "Tap the cards that were laid down."),
        ("hit", {"hit_cards": "4S 5S 6S"}, "Tap the card that hits it."),
        ("hit", {"hit_cards": "4S 5S 6S", "card": "5S"}, "5♠ is already in the spread."),
        ("hit", {"hit_cards": "4S 5S 6S 7S", "card": "5S"}, "5♠ is already in the spread."),
        ("hit", {"hit_cards": "4S 5S 6S 7S 8S", "card": "7S"}, "7♠ is already in the spread."),
        ("hit", {"hit_cards": "4S 5S 6S 7S", "card": "7S"}, "Good hit"),
        ("hit", {"hit_cards": "4S 5S 6S 9H", "card": "9H"}, "Not a hit"),
        ("spread", {"spread_cards": "QH KH AH"}, "Not a spread"),
        ("count", {"count_cards": "AS"}, "A♠ counts 1."),
        ("count", {"count_cards": "7C 7D 7H"}, "7 + 7 + 7 = 21"),
    ],
)
def test_a_dispute_rules_only_on_what_was_asked(api, question, form, verdict):
    assert verdict in api.http.post(f"/dispute/{question}", data=form).text


def test_the_chosen_house_rules_decide_a_tie_and_unknown_ones_are_refused(api):
    assert "a tie is caught" in DisputePage(api, total0="7", total1="7").text
    assert "A tie goes to the dropper" in DisputePage(api, total0="7", total1="7", rules="Playmore").text
    assert "changed or removed" in DisputePage(api, total0="7", total1="7", rules="Gone").text


def test_a_ruling_lists_the_hands_from_lowest_to_highest_with_the_winner_first_in_a_tie(api):
    page = DisputePage(api, api.new_match("Ana Ben Cy Dee"), total0="9", total1="22", total2="9", total3="14")
    rows = re.findall(
        r"<bdi>(\w+)</bdi>(?: <small>(\w+))?", page.text.partition("<ol")[2].partition("</ol")[0]
    )
    assert rows == [("Cy", "Winner"), ("Ana", "Dropped"), ("Dee", ""), ("Ben", "")]


def test_a_ruling_that_overrules_the_hand_says_so_and_has_no_main_button(api):
    text = DisputePage(api, api.new_match("Ana Ben", "deal"), total0="5", total1="9").text
    assert ("Score it anyway" in text, "too early to drop" in text, "primary" in text) == (True, True, False)


def test_a_hand_that_was_scored_while_the_page_was_open_has_no_main_button(api):
    match = api.new_match()
    page = DisputePage(api, match, total0="9", total1="5")
    api.step(match, "Ana wins drop")
    assert ("Is this about hand 1?" in page.text, "primary" in page.text) == (True, False)
    assert "Hand 1 is already scored." in api.page(page.url)


def test_the_form_starts_with_the_dropper_and_the_hands_that_were_shown(api):
    match = api.new_match(
        THREE, "deal", "Ana drops", "Ana shows 7C 7D 7H AS 2S", "Ben shows 9", opening_wait=0
    )
    page = api.page(f"/dispute/drop?match={match}&hand=1")
    assert 'aria-label="Ana dropped" checked' in page
    assert 'name="hand0" value="7C 7D 7H AS 2S"' in page and 'name="total1" value="9"' in page


@pytest.mark.parametrize("question", ["drop", "wait", "spread", "hit", "count"])
@pytest.mark.parametrize(
    "value", ["", "-1", "0", "3", "9" * 5000, "²", "\x00", "AS"], ids=lambda v: repr(v[:3])
)
def test_no_value_in_a_field_fails_the_server(api, question, value):
    fields = "seats dropper hand0 hand1 total0 total1 spread_cards hit_cards count_cards card"
    fields += " turn hits since since0 since1 since2 spread only higher counted"
    assert api.http.post(f"/dispute/{question}", data=dict.fromkeys(fields.split(), value)).status_code < 500
