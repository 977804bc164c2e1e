"""How forms parse what users type, and the message shown beside a field that is wrong."""

import re

import pytest

from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.history.score_chart import build_score_chart

PAIR = {"name0": "Ana", "name1": "Ben"}


def refusal(api, path, form):
    error = api.http.post(path, data=form).json["error"]
    return error["field"], error["message"]


def rules_of(api, form):
    started = api.http.post("/new", data=PAIR | form).json["next"]
    return api.get(started.removesuffix("/rules")).json["rules"]


@pytest.mark.parametrize(
    ("form", "field", "sentence"),
    [
        ({}, "name0", "Tonk takes at least two players. Give player 1 a name."),
        (
            {"name0": "Ana", "name1": "ANA"},
            "players",
            "Ana is there twice. Give each player a name of their own.",
        ),
        (PAIR | {"dealer": "2"}, "name2", "This seat is marked to deal, but has no name."),
        (PAIR | {"own": "target"}, "target", "“Wins to take the match” must be a whole number from 1 to 99."),
        (PAIR | {"own": "turn_seconds", "turn_seconds": "2"}, "turn_seconds", "“Turn timer” must be a whole"),
        *(
            (
                PAIR | {"own": "opening_totals", "opening_totals": typed},
                "opening_totals",
                "“Opening tonk totals” takes",
            )
            for typed in ("49 x", "0", "5-999", "9" * 50)
        ),
    ],
)
def test_a_bad_setup_shows_a_message_at_its_field(api, form, field, sentence):
    at, message = refusal(api, "/new", form)
    assert (at, message[: len(sentence)]) == (field, sentence)


@pytest.mark.parametrize(
    ("typed", "totals"),
    [
        ("5-13 49 50", [*range(5, 14), 49, 50]),
        ("49 or 50", [49, 50]),
        ("11 to 9, and 50", [9, 10, 11, 50]),
        ("Off", []),
    ],
)
def test_opening_totals_are_read_as_people_write_them_and_as_the_form_shows_them(api, typed, totals):
    assert rules_of(api, {"own": "opening_totals", "opening_totals": typed})["opening_totals"] == totals
    shown = re.search(r'name="opening_totals" value="(.*?)"', api.page("/new"))[1]
    assert rules_of(api, {"own": "opening_totals", "opening_totals": shown})["opening_totals"] == totals


def test_rules_saved_in_mid_hand_change_only_once_the_hand_is_abandoned(api, household):
    def saving(target):
        return {"own": "target", "target": target, "book_name": "Ours", "replace_book": "on"}

    rules_of(api, saving("3"))
    match = api.new_match("Ana Ben", "deal")
    asked = api.http.post(f"/matches/{match}/house_rules", data=saving("7")).json["error"]
    assert "Abandon this one?" in asked["message"]
    assert refusal(api, "/new", {"name0": "Ana", "name1": "ana"} | saving("9"))[0] == "players"
    assert [book.rules.target for book in household.rule_books.saved()] == [3]
    api.http.post(f"/matches/{match}/moves", json=asked["objection"]["ways"][0]["tap"])
    assert [book.rules.target for book in household.rule_books.saved()] == [7]


def test_forgotten_rules_can_be_brought_back(api, household):
    rules_of(api, {"own": "target", "target": "3", "book_name": "Ours"})
    api.http.post("/rules/forget", data={"book_name": "Ours"})
    assert (household.rule_books.saved(), "Bring back" in api.page("/rules")) == ([], True)
    api.http.post("/rules/bring-back", data={"book_name": "Ours"})
    assert [(book.name, book.rules.target) for book in household.rule_books.saved()] == [("Ours", 3)]


def test_the_preset_supplies_every_setting_that_is_not_overridden(api):
    rules = rules_of(api, {"preset": "playmore", "own": "target", "target": "10", "hit_wait": "stack"})
    assert (rules["target"], rules["hit_wait"]) == (10, "off")


@pytest.mark.parametrize("total", [0, 99, -3, 5.5, "1e1"])
def test_a_bad_total_names_its_player_in_a_dispute_and_at_a_showdown(api, total):
    match = api.new_match("Ana Ben", "deal", "Ana drops", opening_wait=0)
    sentence = "Ben's total must be a whole number from 1 to 90."
    assert refusal(api, f"/dispute/drop?match={match}&hand=1", {"total1": total}) == ("total1", sentence)
    error = api.tap(match, {"type": "reveal", "player": 1, "total": total}).json["error"]
    assert (error["field"], error["message"]) == ("total", sentence)


@pytest.mark.parametrize(
    ("page", "form", "field", "sentence"),
    [
        ("result", {"winners": "0"}, "ending", "Say how the hand ended."),
        ("result", {"ending": "drop"}, "winners", "Say who won."),
        (
            "hands/1/amend",
            {"ending": "caught", "winners": "0", "dropper": "0"},
            "dropper",
            "A dropper who is",
        ),
        ("correct", {"wait1": "-1"}, "wait1", "Ben's wait must be a whole number from 0 to 99."),
        ("correct", {"count0": ""}, "count0", "Ana's cards must be a whole number from 1 to 5."),
        ("correct", {}, "corrections", "Nothing has been changed."),
        ("claims", {}, "claims", "Enter the hand of each player"),
        ("deal", {"hand0": "AS KD", "hand1": "KD"}, "hand1", "K♦ is in both Ana's hand and Ben's"),
    ],
)
def test_a_bad_move_form_shows_a_message_at_its_field(api, page, form, field, sentence):
    at, message = refusal(api, f"/matches/{api.new_match('Ana Ben', 'Ana wins drop', 'deal')}/{page}", form)
    assert (at, message[: len(sentence)]) == (field, sentence)


def test_a_resent_form_counts_once_unless_it_was_edited(api):
    form = PAIR | {"form_id": "one"}
    first = api.http.post("/new", data=form).json["next"]
    assert api.http.post("/new", data=form | {"form_id": "after going back"}).json["next"] == first
    api.step(first.split("/")[2], "deal")
    assert api.http.post("/new", data=form).json["next"] == first
    assert api.http.post("/new", data=form | {"name1": "Bea"}).json["next"] != first


def test_an_amendment_offers_and_takes_only_those_who_played_the_hand(api):
    match = api.new_match("Ana Ben", "Ana wins drop", {"type": "seat", "order": [0, 2], "add": ["Dee"]})
    path = f"/matches/{match}/hands/1/amend"
    assert re.findall(r'name="winners" value="(\d)"', api.page(path)) == ["0", "1"]
    assert refusal(api, path, {"ending": "drop", "winners": "2"}) == ("winners", "Say who won.")


def test_an_amended_hand_keeps_its_cards_in_the_record_the_review_and_the_spreadsheet(api):
    played = ("deal", "Ana drops", "Ana shows 7C 7D 7H AS 2S", "Ben shows 9")
    amend = {"type": "amend", "hand": 1, "ending": "drop", "winners": [0]}
    match = api.new_match("Ana Ben", *played, amend, opening_wait=0)
    assert "Ana: 7♣ 7♦ 7♥ A♠ 2♠ = 24" in api.page(f"/matches/{match}/record")
    assert "The hands, as first entered:" in api.page(f"/matches/{match}")
    assert "held the set 7♣ 7♦ 7♥" in api.page(f"/matches/{match}/hands/1/review")
    assert '24,"7C 7D 7H AS 2S"' in api.http.get("/data/results.csv").text


@pytest.mark.parametrize(
    ("question", "form", "verdict"),
    [
        ("wait", {}, "Choose which round it is."),
        ("hit", {"cards": "4S 5S 6S"}, "Enter the card that hits it."),
        ("hit", {"cards": "4S 5S 6S", "card": "5S"}, "5♠ is already in the spread."),
        ("count", {"cards": "AS"}, "A♠ counts 1."),
    ],
)
def test_a_dispute_rules_only_on_what_was_asked(api, question, form, verdict):
    assert verdict in api.http.post(f"/dispute/{question}", data=form).text


@pytest.mark.parametrize(
    ("typed", "cents"), [("1.75", 175), ("-$1.50", -150), ("-.5", -50), ("\u22122", -200), ("+0,05", 5)]
)
def test_a_balance_from_paper_is_read_as_it_is_shown(api, typed, cents):
    match = api.new_match("Ana Ben", stake=25, stake_unit="cents")
    api.http.post(f"/matches/{match}/scores", data={"chips0": typed, "chips1": f"{-cents / 100:.2f}"})
    assert api.state(match)["players"][0]["chips"] == cents
    assert (
        refusal(api, f"/matches/{match}/scores", {"chips0": "1.755"})[1]
        == "Ana's balance must be a number, such as 1.75 or -1.75."
    )


def test_saved_rules_show_their_name_only_while_the_settings_match(api, household, new_household):
    own = {"own": "target hand_size", "target": "3", "hand_size": "7"}
    rules_of(api, own | {"book_name": "Grandma's"})
    follow_on = [api.http.post("/rules/follow-on", data=own | more).json for more in ({}, {"target": "4"})]
    assert [each["book"] for each in follow_on] == ["Grandma's", ""]
    assert "differ from Pull Up & Deal in: wins to take the match, cards dealt" in follow_on[1]["comes_to"]
    assert refusal(api, "/new", PAIR | own | {"book_name": "classic"})[0] == "book_name"
    copy = new_household("copy")
    import_json(copy, export_json(household))
    assert copy.rule_books.saved() == household.rule_books.saved() != []


def test_settings_that_equal_another_preset_take_its_name(api):
    answers = {
        "target": "none",
        "stake": "1",
        "catch_pays": "each_lower",
        "opening_wait": "0",
        "hit_wait": "off",
    }
    answers["opening_tie"] = "redeal"
    assert rules_of(api, answers | {"own": " ".join(answers)})["preset"] == "classic"


def test_chips_show_only_where_there_is_a_stake(api):
    def pages(match):
        paths = (f"/matches/{match}", f"/matches/{match}/record", "/watch", "/standings")
        return [api.page(path) for path in paths] + [api.http.get("/data/results.csv").text]

    assert not any(
        re.search(r'class="chips|Coins|balance\b| pays ', page)
        for page in pages(api.new_match("Ana Ben", "Ana wins drop"))
    )
    *shown, sheet = pages(api.new_match("Ana Ben", "Ana wins tonk_out", stake=25, stake_unit="cents"))
    assert all("+0.50" in page for page in shown)
    assert ('"balance"' in sheet, '-50,-50,"cents"' in sheet) == (True, True)


def test_a_later_match_of_the_night_also_settles_up_the_earlier_ones(api, clock):
    def settling(match):
        lists = re.findall(r'<ul class="settling">.*?</ul>', api.page(f"/matches/{match}"), re.DOTALL)
        return [re.findall(r"<li>(.*?)</li>", each) for each in lists]

    api.new_match("Ana Ben", "Ben wins drop", stake=100, target=1)
    clock.advance(hours=48)
    first = api.new_match("Ana Ben", "Ana wins tonk_out", stake=3, target=1)
    assert settling(first) == [["Ben pays Ana 6."]]
    clock.advance(seconds=60)
    second = api.new_match("Ben Cy", "Ben wins drop", stake=6, target=1)
    assert settling(second) == [["Cy pays Ben 6."], ["Cy pays Ana 6."]]
    assert settling(first) == [["Ben pays Ana 6."]]


def test_a_finished_rematch_shows_its_own_outcome_and_not_the_nights(api):
    api.new_match("Ana Ben", "Ana wins tonk_out", stake=3, target=1)
    rematch = api.new_match("Ana Ben", {"type": "finish"}, stake=3, target=1)
    for page in (api.page("/"), api.page(f"/matches/{rematch}")):
        assert "The match ends level" in page
    assert "It goes by balance, and the lead is shared." in page


def test_a_winner_who_is_not_ahead_after_an_amendment_is_said_to_have_got_there_first(api):
    hands = ("Ana wins drop", "Ben wins drop", "Cy wins drop", "Ben wins drop")
    match = api.new_match("Ana Ben Cy", *hands, target=2)
    assert "got there first" not in api.page(f"/matches/{match}")
    amend = {"type": "amend", "hand": 3, "ending": "drop", "winners": [0]}
    match = api.new_match("Ana Ben Cy", *hands, amend, target=2)
    assert "<bdi>Ana</bdi> got there first." in api.page(f"/matches/{match}")


def test_standings_cover_the_chosen_period_and_total_each_unit_separately(api, clock):
    for hours, unit in ((0, "chips"), (24 * 40, "chips"), (24 * 3, "chips"), (9, "cents")):
        clock.advance(hours=hours)
        api.new_match("Ana Ben", "Ana wins drop", stake=1, stake_unit=unit)
    api.http.set_cookie("tonk_zone", "UTC")
    found = {
        span: re.findall(r"<dd>(\+[\d.]+)", api.page(f"/standings?span={span}"))
        for span in ("tonight", "month", "year")
    }
    assert found == {"tonight": ["+1", "+0.01"], "month": ["+2", "+0.01"], "year": ["+3", "+0.01"]}


def test_saved_rules_are_replaced_only_when_that_is_asked_for(api, household):
    def saving(target):
        return {"own": "target", "target": target, "book_name": "Ours"}

    rules_of(api, saving("3"))
    assert refusal(api, "/new", PAIR | saving("4") | {"book_name": "ours"})[0] == "book_name"
    assert [book.rules.target for book in household.rule_books.saved()] == [3]
    rules_of(api, saving("4") | {"replace_book": "on"})
    assert [book.rules.target for book in household.rule_books.saved()] == [4]


@pytest.mark.parametrize("typed", ["25", "0.25", ",25"])
def test_a_stake_in_coins_is_typed_as_cents_or_as_it_is_shown(api, typed):
    assert rules_of(api, {"own": "stake stake_unit", "stake": typed, "stake_unit": "cents"})["stake"] == 25


def test_rules_that_leave_no_stock_are_refused_before_the_first_deal(api):
    five = {f"name{seat}": name for seat, name in enumerate("ABCDE")}
    rules = {"own": "deck hand_size", "deck": "40", "hand_size": "9"}
    assert refusal(api, "/new", five | rules)[0] == "deck"
    assert refusal(api, f"/matches/{api.new_match('A B C D E')}/house_rules", rules)[0] == "deck"
    assert refusal(api, f"/matches/{api.new_match('A B', deck=40, hand_size=9)}/seats", five)[0] == "deck"


def test_the_chart_ends_at_the_current_score_after_an_adjustment(api, household):
    match = api.new_match("Ana Ben", "Ana wins drop", {"type": "adjust", "points": [0, 3]})
    drawn = build_score_chart(household.match_service.table(match).match)
    assert float(drawn.lines[1].rpartition(",")[2]) == pytest.approx(dict(drawn.scores)[3], abs=2)


def test_the_scores_form_sets_the_scores_to_the_entered_values(api):
    match = api.new_match("Ana Ben", "Ana wins tonk_out", stake=5)
    api.http.post(
        f"/matches/{match}/scores", data={"points0": "", "points1": "3", "chips0": "", "chips1": ""}
    )
    assert [(each["points"], each["chips"]) for each in api.state(match)["players"]] == [(0, 0), (3, 0)]


def test_a_correction_changes_only_the_fields_that_were_edited(api):
    match = api.new_match("Ana Ben", "deal", opening_wait=2)
    form = {"wait0": "1", "shown_wait0": "1", "wait1": "5", "shown_wait1": "2"}
    api.http.post(f"/matches/{match}/correct", data=form)
    assert [player["wait"] for player in api.state(match)["players"]] == [2, 5]


def test_the_result_form_ignores_the_dropper_and_winner_when_checked_as_also_lower(api):
    match = api.new_match("Ana Ben Cy Dee", stake=1, catch_pays="each_lower")
    form = {"ending": "caught", "winners": "1", "dropper": "0", "also_lower": ["0", "1", "2"]}
    api.http.post(f"/matches/{match}/result", data=form)
    assert api.get(f"/matches/{match}/log").json["entries"][-1]["moves"][-1]["also_lower"] == [2]
