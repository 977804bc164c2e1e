"""The leaderboard and a player's page."""

from playwright.sync_api import expect

from support.screen_checks import LONG_NAMES

SIX_PLAYERS = " ".join(LONG_NAMES)
CATCH_OF_SIX = {"type": "settle", "dropper": 1, "hands": [9, 9, "AC 4D", 14, 20, 30]}


def test_the_chosen_column_and_period_survive_a_visit_to_a_player(phone, server):
    server.new_match("Ana Ben", "Ben wins tonk_out", *["Ana wins drop"] * 3, target=3)
    names = phone.go("/standings").page.locator(".ranking bdi")
    expect(names).to_have_text(["Ana", "Ben"])
    phone.tap("Tonks").tap("Other dates").tap("This month")
    expect(names).to_have_text(["Ben", "Ana"])
    phone.press(names.first)
    phone.sees("0 won, 1 lost").tap("Back").sees("This month")
    expect(names).to_have_text(["Ben", "Ana"])


def test_the_leaderboard_is_accessible_and_its_figures_grow_with_the_text_size(phone, server):
    server.new_match(SIX_PLAYERS, CATCH_OF_SIX, {"type": "finish"}, stake=500, stake_unit="cents")
    figure = phone.go("/standings").page.locator(".ranking b").first
    phone.check_screen()
    normal = figure.bounding_box()["height"]
    phone.page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert figure.bounding_box()["height"] > 1.9 * normal
    phone.reload().press(figure)
    phone.sees("Head to head").check_screen()
    phone.tap("Other dates").sees("This month").check_screen()
