"""Starting a game, and choosing, changing and saving its house rules."""

import json
import re
from dataclasses import asdict

import pytest

from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.rules.model.house_rules import DEFAULT_RULES, HouseRules
from referee.store import rule_books
from referee.store.records import RuleBook

PAIR = {"name0": "Ana", "name1": "Ben"}
OTHER_AMOUNT = {"playing_for": "money", "cents": "other"}


def refusal(api, path, form):
    error = api.http.post(path, data=form).json["error"]
    return error["field"], error["message"]


def start(api, form):
    return api.get(api.http.post("/new", data=PAIR | form).json["next"]).json


def change_rules(api, match, form):
    return api.http.post(f"/matches/{match}/house_rules", data=form).json


def fields_of_book(page, name):
    return json.loads(re.search(rf"""data-book="{name}" data-values='(.*?)'""", page)[1])


def saved(household):
    return [(book.name, book.rules.hand_size) for book in household.rule_books.saved()]


@pytest.mark.parametrize(
    ("form", "field", "sentence"),
    [
        ({"name0": "Ana"}, "players", "Tonk takes at least two players."),
        ({"name0": "Ana", "name1": "ANA"}, "players", "Ana is listed twice."),
        (PAIR | {"new_name": "x" * 41}, "new_name", "The name"),
        (PAIR | {"target": "0"}, "target", "“Wins to take the game” must be a whole number from 1 to 99."),
        (PAIR | {"turn_seconds": "2"}, "turn_seconds", "“Turn timer” must be a whole number from 5 to 600."),
        (PAIR | {"playing_for": "chips", "chips": "1.5"}, "chips", "“1.5” isn't a whole number of chips"),
        (PAIR | {"hand_size": "7", "book_name": "classic"}, "book_name", "Classic is the name of a preset."),
        (PAIR | OTHER_AMOUNT | {"dollars": "50"}, "dollars", "Is that 50¢ or $50? Type 0.50 or 50.00."),
        *(
            (PAIR | OTHER_AMOUNT | {"dollars": typed}, "dollars", "Type an amount from 1¢ to $100")
            for typed in ("", "0", "-1", "$101")
        ),
        (PAIR | OTHER_AMOUNT | {"dollars": "1,000"}, "dollars", "“1,000” isn't clear."),
        (PAIR | OTHER_AMOUNT | {"dollars": "2 €"}, "dollars", "“2 €” isn't in dollars."),
        (PAIR | OTHER_AMOUNT | {"dollars": "0.25c"}, "dollars", "“0.25c” isn't an amount."),
        *(
            (PAIR | {"opening_totals": typed}, "opening_totals", "Type totals from 1 to 90")
            for typed in ("49 x", "0", "5-999", "9" * 50)
        ),
    ],
)
def test_a_bad_setup_shows_a_message_at_its_field(api, form, field, sentence):
    at, message = refusal(api, "/new", form)
    assert (at, message[: len(sentence)]) == (field, sentence)


def test_a_name_that_was_typed_but_not_added_takes_the_last_seat(api):
    state = start(api, {"new_name": " Cy ", "dealer": "1"})
    assert ([player["name"] for player in state["players"]], state["dealer"]) == (["Ana", "Ben", "Cy"], 1)


def test_new_game_remembers_the_players_and_the_rules(api):
    api.new_match("Ana Ben", preset="playmore", target=7)
    page = api.page("/new")
    assert re.findall(r'name="name\d" value="(\w+)"', page) == ["Ana", "Ben"]
    assert ("First to 7" in page, 'data-describes="name">Playmore' in page) == (True, True)


def test_a_resent_form_starts_one_game(api):
    first = api.http.post("/new", data=PAIR | {"request_id": "one"}).json["next"]
    assert api.http.post("/new", data=PAIR | {"request_id": "after going back"}).json["next"] == first
    api.step(first.split("/")[2], "deal")
    assert api.http.post("/new", data=PAIR | {"request_id": "one"}).json["next"] == first
    assert api.http.post("/new", data=PAIR | {"request_id": "two"}).json["next"] != first


def test_money_starts_from_a_quarter_with_no_target_and_a_catch_that_pays_double(api):
    rules = start(api, {"playing_for": "money"})["rules"]
    goal = [rules[name] for name in ("stake", "stake_unit", "target", "catch_pays")]
    assert goal == [25, "cents", None, "each_lower"]


@pytest.mark.parametrize(
    ("typed", "cents", "read_as"),
    [
        *((typed, 50, "50¢") for typed in ("0.50", ".5", ",50", "50c", "50¢", "50 Cents", "$.50")),
        ("2", 200, "$2.00"),
        ("$5", 500, "$5.00"),
        ("50.00", 5000, "$50.00"),
    ],
)
def test_a_typed_stake_counts_as_it_was_read_back(api, typed, cents, read_as):
    form = OTHER_AMOUNT | {"dollars": typed}
    assert api.http.post("/rules/describe", data=form).json["amount"] == f"{read_as} a hand."
    assert start(api, form)["rules"]["stake"] == cents


@pytest.mark.parametrize(
    ("typed", "totals"),
    [
        ("5-13 49 50", [*range(5, 14), 49, 50]),
        ("47-50", [47, 48, 49, 50]),
        ("49 and 50", [49, 50]),
        ("11 to 9, and 50", [9, 10, 11, 50]),
        ("Off", []),
    ],
)
def test_opening_totals_are_read_as_people_write_them_and_as_the_form_shows_them(api, typed, totals):
    assert start(api, {"opening_totals": typed})["rules"]["opening_totals"] == totals
    shown = re.search(r'name="opening_totals".*? value="(.*?)"', api.page("/new"))[1]
    assert start(api, {"opening_totals": shown})["rules"]["opening_totals"] == totals


def test_dropping_from_the_first_turn_keeps_the_wait_after_a_hit(api):
    rules = start(api, {"opening_wait": "0"})["rules"]
    assert (rules["opening_wait"], rules["hit_wait"]) == (0, "stack")


def test_a_change_of_rules_leaves_every_other_setting_alone(api):
    match = api.new_match("Ana Ben", preset="playmore", stake=35, stake_unit="cents", target=9, hand_size=7)
    before = api.state(match)["rules"]
    change_rules(api, match, {"turn_seconds": "30"})
    assert api.state(match)["rules"] == before | {"turn_seconds": 30}


def test_a_preset_changes_how_a_game_is_played_but_not_what_it_is_played_for(api):
    match = api.new_match("Ana Ben", "Ana wins drop", preset="classic", stake=25, stake_unit="cents")
    change_rules(api, match, fields_of_book(api.page(f"/matches/{match}/house_rules"), "Playmore"))
    rules = api.state(match)["rules"]
    assert [rules[name] for name in ("preset", "final_turns", "stake", "target")] == [
        "playmore",
        True,
        25,
        None,
    ]


def test_a_won_game_can_be_played_on_to_a_higher_target(api):
    match = api.new_match("Ana Ben", "Ana wins drop", target=1)
    assert "To keep playing, pick a higher number" in api.page(f"/matches/{match}/house_rules")
    asked = change_rules(api, match, {"target": "7"})["error"]["prompt"]
    api.http.post(f"/matches/{match}/moves", json=asked["options"][0]["tap"])
    assert (api.state(match)["winner"], api.state(match)["rules"]["target"]) == (None, 7)


def test_rules_that_leave_no_deck_are_refused_before_the_first_deal(api):
    five = {f"name{seat}": name for seat, name in enumerate("ABCDE")}
    rules = {"deck": "40", "hand_size": "9"}
    assert refusal(api, "/new", five | rules)[0] == "deck"
    assert refusal(api, f"/matches/{api.new_match('A B C D E')}/house_rules", rules)[0] == "deck"
    assert refusal(api, f"/matches/{api.new_match('A B', deck=40, hand_size=9)}/seats", five)[0] == "deck"


def test_saving_the_rules_in_use_is_a_success_and_enters_no_move(api, household):
    match = api.new_match("Ana Ben", "deal", hand_size=7)
    assert change_rules(api, match, {"book_name": "Our rules"})["notice"] == "Saved as Our rules."
    assert (saved(household), api.state(match)["version"]) == ([("Our rules", 7)], 1)


def test_saved_rules_are_replaced_only_when_that_is_asked_for(api, household):
    start(api, {"hand_size": "7", "book_name": "Ours"})
    assert refusal(api, "/new", PAIR | {"hand_size": "9", "book_name": "ours"})[0] == "book_name"
    assert saved(household) == [("Ours", 7)]
    start(api, {"hand_size": "9", "book_name": "Ours", "replace_book": "on"})
    assert saved(household) == [("Ours", 9)]


def test_rules_saved_in_mid_hand_change_only_once_the_hand_is_thrown_in(api, household):
    start(api, {"hand_size": "7", "book_name": "Ours"})
    match, replacing = (
        api.new_match("Ana Ben", "deal"),
        {"hand_size": "9", "book_name": "Ours", "replace_book": "on"},
    )
    asked = change_rules(api, match, replacing)["error"]["prompt"]
    assert refusal(api, "/new", {"name0": "Ana", "name1": "ana"} | replacing)[0] == "players"
    assert (asked["title"], saved(household)) == ("Throw in this hand?", [("Ours", 7)])
    api.http.post(f"/matches/{match}/moves", json=asked["options"][0]["tap"])
    assert saved(household) == [("Ours", 9)]


def test_a_preset_is_never_saved_under_another_name(api, household):
    start(api, {"book_name": "Ours", "playing_for": "money"})
    assert saved(household) == []


def test_removed_rules_can_be_restored(api, household):
    start(api, {"hand_size": "7", "book_name": "Ours"})
    api.http.post("/rules/remove", data={"book_name": "Ours"})
    assert (saved(household), "Restore Ours" in api.page("/rules")) == ([], True)
    api.http.post("/rules/restore", data={"book_name": "Ours"})
    assert saved(household) == [("Ours", 7)]


def test_saved_rules_keep_their_name_for_any_stake_until_a_rule_changes(api, household, new_household):
    start(api, {"hand_size": "7", "book_name": "Grandma's", "target": "3"})
    changes = ({}, {"playing_for": "money"}, {"turn_seconds": "1"}, {"turn_seconds": "15"})
    names = [
        api.http.post("/rules/describe", data={"hand_size": "7"} | each).json["name"] for each in changes
    ]
    assert names == ["Grandma's", "Grandma's", "Grandma's", "Custom rules"]
    copy = new_household("copy")
    import_json(copy, export_json(household))
    assert copy.rule_books.saved() == household.rule_books.saved() != []


def test_rules_that_an_earlier_release_saved_with_a_stake_still_bring_it(api, household):
    quarters = HouseRules.of("classic", stake=25, stake_unit="cents")
    with household.database.transaction() as db:
        rule_books.save(db, RuleBook("Quarters", quarters), replacing=False)
    page = api.page("/new")
    assert "25¢ a hand. Drop on any turn." in page
    assert start(api, fields_of_book(page, "Quarters"))["rules"] == json.loads(json.dumps(asdict(quarters)))
    assert api.http.post("/rules/describe", data=fields_of_book(page, "Classic")).json["name"] == "Classic"


def test_the_rules_page_reads_out_a_games_rules_and_leads_to_changing_them(api):
    match = api.new_match("Ana Ben", wild_deuces=True, target=DEFAULT_RULES.target + 2)
    for path, change in (
        (f"/matches/{match}/rules", f"/matches/{match}/house_rules"),
        ("/rules", "/new#rules"),
    ):
        page = api.page(path)
        assert ("First to 7 wins" in page, "Deuces are wild" in page, f'href="{change}"' in page) == (
            True,
        ) * 3


def test_names_stay_text_on_home_and_in_the_setup_forms(api):
    names = ["<b>=1+1", "'\"}</script><i>"]
    match = api.new_match(names, {"type": "result", "ending": "drop", "winners": [0]}, target=1)
    api.http.post(
        "/new", data={"name0": names[0], "name1": names[1], "hand_size": "7", "book_name": names[1]}
    )
    for path in ("/", "/new", "/rules", f"/matches/{match}/house_rules"):
        page = api.page(path)
        assert "&lt;/script&gt;" in page
        assert not any(name in page for name in names)


def test_new_game_offers_different_players_only_while_those_seated_are_still_playing(api):
    hidden = 'id="clear-seats" hidden'
    assert hidden in api.page("/new")
    match = api.new_match("Ana Ben", target=1)
    assert hidden not in api.page("/new")
    api.step(match, "Ana wins drop")
    assert hidden in api.page("/new")
