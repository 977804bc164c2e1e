import sys

import pytest
from playwright.sync_api import expect

from support.server import Server

SEEDED = "import random, tonk_school.practice as p; p._random = random.Random(1); import referee.__main__"


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, command=[sys.executable, "-c", SEEDED]) as running:
        yield running


def sit_down(phone):
    phone.tap_menu("Practice").page.get_by_label("Your name").fill("Kit")
    return phone.tap("2 bots").tap("Sit down").tap("Deal")


def test_a_beginner_plays_a_hand_with_the_coach_and_opens_its_review(phone):
    sit_down(phone).sees("Count:").sees("Check the wait:")
    expect(phone.page.get_by_role("button", name="Undo")).to_have_count(0)
    phone.tap("Drop").sees("Kit must wait 2 more turns").tap("Play on").tap("Stock")
    phone.sees("Look for a spread or a hit:").tap("Discard").sees("First pick one card")
    phone.press(phone.page.locator(".held button").last).tap("Discard")
    while phone.page.locator(".coach").count():
        phone.tap("Do that")
    reason = phone.page.locator(".reason").inner_text()
    phone.tap("Review").sees(reason).sees("Left in the hand").tap("Back to the table").sees("Practice")


def test_the_coach_can_be_turned_off_for_good(phone):
    sit_down(phone).tap("Coach off").reload().does_not_see("Count:").tap("Coach on").sees("Count:")


def test_the_review_shows_the_odds_of_a_refereed_drop(phone, server):
    match = server.new_match("Ana Ben", "deal", "Ana drops", "Ana shows 9", "Ben shows 30", opening_wait=0)
    phone.open_match(match).tap_menu("Review the last hand").does_not_see("could see")
    phone.press(phone.page.get_by_text("Was the drop a good bet?")).sees("a drop on 9 was very likely to win")
