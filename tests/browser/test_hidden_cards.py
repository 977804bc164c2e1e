"""The page asks for a card that is hidden behind another before it counts the hand."""

import pytest
from playwright.sync_api import expect

from support.fans import make_fan, render_photo


@pytest.fixture(scope="module")
def hidden_card_photo(tmp_path_factory):
    """9C 4D KH 2S 7H, with only an edge of the 4D showing."""
    path = tmp_path_factory.mktemp("photos") / "hidden_card_photo.jpg"
    path.write_bytes(render_photo(make_fan(["4D"], 0.05)))
    return path


@pytest.fixture
def showdown(at_table):
    return at_table("Ana Ben", "deal", "Ana drops", opening_wait=0)


def test_the_place_is_marked_and_the_card_asked_for_even_after_a_reload(showdown, hidden_card_photo):
    phone = showdown.tap("Enter Ana").upload_photo(hidden_card_photo).sees("Which card is hidden?")
    expect(phone.top.locator(".photo .unread")).to_have_count(1)
    expect(phone.control("Show Ana")).to_be_disabled()
    phone.reload().tap("Enter Ana").sees("Which card is hidden?").pick("4D").does_not_see("hidden")
    expect(phone.tap("Show Ana").player_row("Ana")).to_contain_text("32")


def test_the_players_can_say_that_no_card_is_hidden(showdown, hidden_card_photo):
    phone = showdown.tap("Enter Ana").upload_photo(hidden_card_photo).tap("No card is hidden")
    phone.tap("Show Ana").tap("Use these cards anyway")
    expect(phone.player_row("Ana")).to_contain_text("28")


def test_a_photo_of_all_hands_is_not_confirmed_with_a_card_short(showdown, hidden_card_photo):
    phone = showdown.upload_photo(hidden_card_photo).tap("Ana").does_not_see("Confirm the hands")
    phone.tap("Add the hidden card in group 1").pick("4D").tap("Done").tap("Confirm the hands")
    expect(phone.player_row("Ana")).to_contain_text("32")
