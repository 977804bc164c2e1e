"""Layout with six players and long names, on a phone and on a television."""

import pytest
from playwright.sync_api import expect

LONG_NAMES = [
    f"{first}-Featherstonehaugh-the-Younger"
    for first in ("Wilhelmina", "Bartholome", "Cy", "Dee", "Eli", "Flo")
]
SIX_PLAYERS = " ".join(LONG_NAMES)
SETTLED = {"type": "settle", "dropper": 0, "hands": ["KS KH QS QH JD", 9, 9, 20, "2C 3D 4H 9S 10C", 30]}


def assert_all_in_view(*parts):
    for part in parts:
        assert part.count()
        for each in part.all():
            expect(each).to_be_in_viewport(ratio=0.99)


def test_long_names_do_not_hide_the_turn_the_scores_or_the_drop(at_table):
    phone = at_table(SIX_PLAYERS, "deal", opening_wait=0, turn_seconds=60)
    find = phone.page.locator
    assert_all_in_view(
        find(".caption").get_by_text("turn"), find(".tally b"), find(".status"), find(".actions button")
    )
    phone.tap("Drop")
    assert_all_in_view(
        phone.sees("Enter").page.get_by_text("dropped"), find(".tally b"), find(".entering button")
    )


def test_with_six_players_the_reason_is_in_view(at_table):
    assert_all_in_view(at_table("Ana Ben Cy Dee Eli Flo", SETTLED).page.locator(".reason"))


def test_a_name_of_eleven_letters_is_neither_broken_nor_cut(at_table):
    name = at_table("Bartholomew Ben").tap("Dispute").page.get_by_text("Bartholomew", exact=True)
    assert name.bounding_box()["height"] < 25
    assert name.evaluate("(name) => name.scrollWidth <= name.clientWidth")


@pytest.mark.parametrize("size", [(1920, 1080), (360, 640)])
def test_the_watch_board_fits_says_paused_and_has_a_way_back(new_phone, server, size):
    match = server.new_match(SIX_PLAYERS, SETTLED, "deal", turn_seconds=60)
    server.send("POST", f"/matches/{match}/timer/pause", "{}")
    board = new_phone(viewport={"width": size[0], "height": size[1]}).join().go("/watch").sees("paused")
    expect(board.page.locator("h1")).to_have_text("Hand 2 · first to 5")
    assert_all_in_view(*map(board.page.locator, ("h1", ".clock", "li", ".news")))
    board.tap("Home").sees("Back to the match")
