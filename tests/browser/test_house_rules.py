"""Choosing, changing and saving house rules in the browser."""

from playwright.sync_api import expect

from referee.matches.rule_books import PLAY_SETTINGS
from referee.rules.model.house_rules import DEFAULT_RULES, SETTINGS
from support.setup_page import answer, sees_seats, type_names


def new_game(phone):
    return type_names(phone.tap("New game"), "Ana Ben")


def test_every_house_rule_set_on_the_page_reaches_the_game(phone):
    new_game(phone).tap("Money").tap("10¢")
    answer(answer(phone, "Game ends", "At 3 wins"), "A caught dropper pays", "Everybody's share")
    wanted = {"target": 3, "stake": 10, "stake_unit": "cents", "catch_pays": "covers"}
    phone.tap("House rules").tap("More rules")
    for name in PLAY_SETTINGS:
        value = [each for each in SETTINGS[name].values if each != getattr(DEFAULT_RULES, name)][:3][-1]
        value = (
            "once" if name == "hit_wait" else value
        )  # With no wait, there is no question about its length.
        field = phone.top.locator(f"[name={name}]")
        (field.select_option if field.locator("option").count() else field.fill)(str(value))
        wanted[name] = value
    phone.type("Totals that tonk", "47-50").tap("Done").tap("Start").sees_score(Ana=0)
    rules = phone.state()["rules"]
    assert {name: rules[name] for name in SETTINGS} == wanted | {"opening_totals": [47, 48, 49, 50]}


def test_a_jokers_value_is_asked_for_only_with_jokers_and_does_not_outlast_them(phone):
    new_game(phone).tap("House rules").does_not_see("What does a joker count")
    answer(answer(phone, "Do you play with jokers?", "Yes"), "What does a joker count", "15")
    answer(phone.sees("Name these rules"), "Do you play with jokers?", "No")
    expect(phone.control("Pull Up")).to_have_attribute("aria-pressed", "true")


def test_rules_are_saved_under_a_name_picked_again_removed_and_restored(phone):
    answer(new_game(phone).tap("House rules").tap("Classic"), "Are deuces wild?", "Yes")
    phone.type("Name these rules", "Our rules").page.go_back()
    sees_seats(phone.sees("Deuces are wild. Drop on any turn."), "Ana Ben").reload()
    phone.tap("Start").sees("Saved as Our rules.")
    phone.go("/rules").tap("Remove Our rules").tap("Restore Our rules").sees("Saved rules")
    phone.tap("Change for a new game").tap("Playmore").tap("Our rules").tap("Done")
    expect(phone.control("House rules")).to_contain_text("Our rules")
    rules = phone.tap("Start").sees_score(Ana=0).state()["rules"]
    assert (rules["wild_deuces"], rules["final_turns"], rules["target"]) == (True, False, 5)


def test_a_name_in_a_box_that_was_hidden_is_not_saved(phone):
    answer(new_game(phone).tap("House rules"), "Are deuces wild?", "Yes").type("Name these rules", "Wild")
    answer(phone, "Are deuces wild?", "No").does_not_see("Name these rules")
    expect(phone.control("Pull Up")).to_have_attribute("aria-pressed", "true")
    phone.tap("Done").tap("Start").sees_score(Ana=0).go("/rules").does_not_see("Saved rules")


def test_a_mistake_in_the_closed_rules_sheet_is_shown_beside_its_field(phone):
    new_game(phone).tap("House rules").tap("More rules").type("Turn timer", 2).tap("Done").tap("Start")
    phone.sees_field_error(
        phone.top.get_by_label("Turn timer"), "“Turn timer” must be a whole number from 5 to 600."
    )


def test_a_typed_stake_is_read_back_and_an_unclear_one_does_not_start_the_game(phone):
    new_game(phone).tap("Money").tap("Other").type("Dollars a hand", "50").tap("Start")
    phone.sees_field_error(
        phone.page.get_by_label("Dollars a hand"), "Is that 50¢ or $50? Type 0.50 or 50.00."
    )
    phone.type("Dollars a hand", ".5").sees("50¢ a hand.").tap("Start").sees_score(Ana=0)
    assert [phone.state()["rules"][name] for name in ("stake", "target")] == [50, None]


def test_a_preset_that_was_tapped_and_left_does_not_come_along_with_a_later_change(at_table):
    phone = at_table("Ana Ben", "Ana wins drop", target=10)
    before = phone.state()["rules"]
    phone.tap_menu("House rules").tap("Change").tap("Playmore").back()
    phone.tap("Change").tap("More rules").type("Turn timer", 30).tap("Save").sees_score(Ana=1)
    assert phone.state()["rules"] == before | {"turn_seconds": 30}


def test_a_lower_target_asks_before_it_ends_the_game(at_table):
    phone = at_table("Ana Ben", *["Ana wins tonk_out"] * 3, target=10).tap_menu("House rules").tap("Change")
    answer(phone, "Game ends", "At 5 wins").tap("Save").sees("Ana has 6 wins and wins the game.").tap(
        "Cancel"
    )
    assert phone.state()["winner"] is None
