"""History, past games, the leaderboard, sharing and the scoreboard."""

import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from support.screen_checks import LONG_NAMES

ANA_DROPS = {"type": "settle", "dropper": 0, "hands": ["AC 4D", 8]}
SIX_PLAYERS = " ".join(LONG_NAMES)
CATCH_OF_SIX = {"type": "settle", "dropper": 1, "hands": [9, 9, "AC 4D", 14, 20, 30]}
MONEY = {"stake": 500, "stake_unit": "cents", "target": None}
FIRST_PLAYERS_COLOR = (0xFF, 0xC9, 0x4D)
RECORD_COPIES = "addEventListener('copy', (event) => (window.copied = event.target.value))"
FAKE_SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async (data) => {
  window.shared = [Object.keys(data), data.files[0].type, navigator.userActivation.isActive];
};
"""


def points(server, match):
    return [player["points"] for player in server.state(match)["players"]]


def test_a_hand_is_opened_copied_and_edited_from_the_score_sheet(phone, server):
    match = server.new_match("Ana Ben", ANA_DROPS, "Ben wins drop")
    phone.page.add_init_script(RECORD_COPIES)
    with phone.max_taps(2):
        phone.open_match(match).tap("History").tap("Hand 1").sees("Ana dropped with 5")
    phone.tap("Copy for a message").sees("Copied.")
    assert "Ana: A♣ 4♦ = 5\nBen: 8\nAna wins!" in phone.page.evaluate("window.copied")

    phone.tap("Back").tap("Hand 2").tap("Edit").tap("Tonked out").tap("Save").sees("Hand 2 is fixed.")
    expect(phone.control("Hand 2")).to_contain_text("Tonk!")
    assert points(server, match) == [1, 2]


def test_a_game_is_annotated_deleted_and_restored(phone, server):
    match = server.new_match("Ana Ben", "Ana wins drop")
    phone.open_match(match, "/record").tap("Add a note").type("Note", "Christmas <b>")
    phone.tap("Save note").sees("Note saved.").tap("Delete game").sees("It isn't over")
    phone.tap("Delete game").sees("No games yet").tap("Deleted games (1)").sees("Christmas <b>")
    phone.tap("Restore").sees("Game restored.").sees("Christmas <b>")
    assert points(server, match) == [1, 0]


def test_erasing_asks_first_and_is_never_left_waiting_for_a_connection(phone, server):
    match = server.new_match("Ana Ben", "Ana wins drop", target=1)
    phone.open_match(match, "/record").tap("Delete game").tap("Deleted games (1)")
    phone.tap("Erase for good").sees("Erase 1 deleted game?").tap("Cancel")
    phone.context.set_offline(True)
    phone.tap("Erase for good").tap("Erase for good").sees("needs a connection")
    phone.context.set_offline(False)

    phone.reload().tap("Deleted games (1)").tap("Erase for good").tap("Erase for good")
    phone.sees("Erased 1 game for good.").does_not_see("Deleted games")


def test_past_games_are_dated_in_the_phones_own_format(new_phone, server):
    server.new_match("Ana Ben")
    date = new_phone(locale="ja-JP").join().go("/matches").page.locator("time")
    expect(date).to_have_text(re.compile(r"^\d{4}/\d\d/\d\d \d+:\d\d$"))


def test_on_plain_http_a_result_is_saved_as_a_picture_or_copied_as_text(phone, server):
    phone.page.add_init_script(RECORD_COPIES)
    phone.open_match(server.new_match("Ana Ben", "Ana wins drop", target=1), "/record")
    phone.tap("Share").sees("Copy text").tap("Copy text").sees("Copied.")
    assert phone.page.evaluate("window.copied") == "Tonk: Ana wins the game!\nAna: 1\nBen: 0"

    with phone.page.expect_download() as download:
        phone.tap("Save picture")
    picture = Image.open(BytesIO(download.value.path().read_bytes())).convert("RGB")
    assert FIRST_PLAYERS_COLOR in {color for _, color in picture.getcolors(picture.width * picture.height)}


def test_a_share_sheet_gets_the_picture_without_text_during_a_tap(phone, server):
    phone.page.add_init_script(FAKE_SHARE_SHEET)
    phone.open_match(server.new_match("Ana Ben", ANA_DROPS), "/hands/1")
    phone.tap("Share").sees("Send picture").tap("Send picture")
    assert phone.page.evaluate("window.shared") == [["files"], "image/png", True]


def test_a_watcher_follows_each_game_until_it_is_removed(phone, new_phone, server):
    match = server.new_match("Ana Ben", "Ana wins drop")
    television = new_phone(viewport={"width": 1280, "height": 720}, is_mobile=False)
    key = re.findall(r"/join\?key=[\w.-]+", phone.go("/phones").page.content())[-1]
    television.page.goto(phone.page.url.removesuffix("/phones") + key)
    television.sees_score(Ana=1, Ben=0)
    server.step(match, "Ben wins tonk_out")
    television.sees("TONK!").sees_score(Ana=1, Ben=2)
    server.new_match("Ana Ben Cy")
    television.sees("Ready to play").sees_score(Ana=0, Cy=0)
    expect(television.page.locator("a, button")).to_have_count(0)

    phone.reload().tap("Remove").tap("Remove")
    television.does_not_see("Ready to play").sees("Join")


@pytest.mark.parametrize("size", [(1920, 1080), (360, 640)])
def test_the_scoreboard_fills_the_display_without_scrolling(new_phone, server, size):
    match = server.new_match(SIX_PLAYERS, CATCH_OF_SIX, "deal", turn_seconds=600)
    server.send("POST", f"/matches/{match}/timer/pause", "{}")
    board = new_phone(viewport={"width": size[0], "height": size[1]}).join().go("/watch")
    board.sees("Paused").sees(re.compile(r"^\d+:\d\d$")).sees("Wait 2 turns")
    page_size = board.page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    )
    tiles = board.page.locator(".tiles").bounding_box()
    assert (tuple(page_size), tiles["width"] > 0.9 * size[0], tiles["height"] > 0.55 * size[1]) == (
        size,
        True,
        True,
    )
    board.tap("Back").sees("Keep playing")


def test_the_history_screens_are_accessible_and_fit(phone, server):
    deleted = server.new_match(SIX_PLAYERS, CATCH_OF_SIX, stake=3)
    server.send("POST", f"/matches/{deleted}/delete", "{}")
    newcomer = {"type": "seat", "order": [0, 1, 2, 3, 4, 6], "add": ["Gus"]}
    crowded = server.new_match(SIX_PLAYERS, CATCH_OF_SIX, newcomer, f"{LONG_NAMES[0]} wins drop", stake=3)
    match = server.new_match(SIX_PLAYERS, CATCH_OF_SIX, {"type": "finish"}, **MONEY)
    for path in ("/matches", "/standings", "/watch", f"/matches/{crowded}/record"):
        phone.go(path).check_screen()
    for page in ("/record", "/steps", "/hands/1"):
        phone.open_match(match, page).check_screen()
    phone.tap("Share").sees("Copy text").check_screen()
