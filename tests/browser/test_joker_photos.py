"""In a game with jokers, no photo counts until a player has said whether it shows one."""

import pytest
from playwright.sync_api import expect

from support.fans import joker_photo


@pytest.fixture
def photo_of(tmp_path):
    def save(hand):
        path = tmp_path / "hand.jpg"
        path.write_bytes(joker_photo(hand))
        return path

    return save


@pytest.fixture
def showdown(at_table):
    return at_table("Ana Ben", "deal", "Ana drops", opening_wait=0, jokers=True, joker_value=20)


def test_each_joker_in_a_hand_is_marked_and_takes_one_tap(showdown, photo_of):
    phone = (
        showdown.tap("Enter Ana")
        .upload_photo(photo_of("9C JK 4D JK 2S"))
        .sees("Is the missing card a joker?")
    )
    expect(phone.top.locator(".photo .unread")).to_have_count(2)
    expect(phone.check_screen().control("Show Ana")).to_be_disabled()
    with phone.max_taps(3):
        phone.tap("Add joker").tap("Add joker").tap("Show Ana")
    expect(phone.player_row("Ana")).to_contain_text("55")


def test_a_full_hand_with_no_joker_asks_nothing(showdown):
    phone = showdown.tap("Enter Ana").upload_photo("hand-low.jpg").tap("Show Ana")
    expect(phone.player_row("Ana")).to_contain_text("12")


def test_a_spread_is_asked_about_even_if_no_joker_was_seen(at_table):
    phone = at_table("Ana Ben", "deal", jokers=True).tap("Spread").upload_photo("spread.jpg")
    expect(phone.sees("Any jokers?").does_not_see("easy to miss").control("Ana spreads")).to_be_disabled()
    phone.reload().tap("Spread").tap("Add joker").tap("No more jokers").tap("Ana spreads")
    expect(phone.page.locator("button.spread .card")).to_have_count(4)


def test_a_photo_of_all_hands_with_no_joker_takes_one_more_tap(showdown):
    phone = showdown.upload_photo("hand-low.jpg").sees("Any jokers?").tap("Ana")
    phone.does_not_see("Confirm the hands").tap("No jokers").tap("Confirm the hands")
    expect(phone.player_row("Ana")).to_contain_text("12")


def test_a_dispute_takes_a_joker_in_each_of_two_hands(at_table):
    phone = at_table("Ana Ben", jokers=True, joker_value=20).tap("Settle a drop").tap("Ana dropped")
    phone.upload_photo("showdown.jpg").check_screen()
    phone.tap("Add joker", phone.group("AC")).tap("Add a card", phone.group("5H")).pick("JK").tap("Done")
    others = dict.fromkeys(("KH", "7C", "QD"), "Not a hand")
    phone.does_not_see("Any jokers?").assign_groups({"AC": "Ana", "5H": "Ben"} | others)
    ruling = (
        phone.tap("Confirm the hands").tap("No card is missing").page.get_by_role("dialog", name="Ruling")
    )
    expect(ruling.locator(".figure")).to_have_text(["25", "32"])


def test_a_dispute_with_no_game_looks_for_jokers_if_its_rules_have_them(phone, server, photo_of):
    server.new_match("Ana Ben", jokers=True, joker_value=20)
    phone.go("/dispute/wait").tap("Count").tap("The hand").upload_photo(photo_of("JK"))
    phone.sees("Is the missing card a joker?").tap("Add joker").tap("No more jokers")
    assert phone.chosen_cards() == ["JK"]


def test_catching_up_does_not_enter_a_spread_without_its_joker(at_table, photo_of):
    phone = at_table("Ana Ben", "deal", jokers=True)
    phone.tap("Camera").tap("Take a picture of the table").upload_photo(photo_of("4S 5S 6S JK")).sees(
        "Any jokers?"
    )
    phone.tap("Add joker").sees("Check the cards").tap("Add joker").tap("No more jokers").tap("Done")
    phone.sees("The cards with a joker were skipped").does_not_see("Enter them")
