import sys

import pytest
from playwright.sync_api import expect

from support.screen_checks import LONG_NAMES
from support.server import Server

SEEDED = "import random, tonk_school.practice as p; p._random = random.Random(1); import referee.__main__"


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, command=[sys.executable, "-c", SEEDED]) as running:
        yield running


def deal_in(phone, name="Kit", opponents="2 players"):
    return phone.type("Your name", name).tap(opponents).tap("Deal me in")


def play_out_with_the_coach(phone):
    while phone.page.get_by_role("complementary", name="Coach").count():
        phone.tap("Do it")
    return phone


def test_a_beginner_reads_the_lesson_plays_a_hand_with_the_coach_and_reviews_it(phone):
    phone.tap("Learn")
    for step in range(1, 6):
        phone.sees(f"Step {step} of 6").tap("Next")
    deal_in(phone.tap("Try a hand")).sees("Wait 2 turns to drop")
    phone.tap("Drop").sees("Too early to drop").tap("OK").tap("Deck")
    cards = phone.page.get_by_role("group", name="Your cards").get_by_role("button")
    expect(cards).to_have_count(6)
    expect(cards.filter(has_text="New")).to_have_count(1)
    expect(phone.page.get_by_role("button", name="Discard pile").get_by_role("img")).to_be_visible()
    discard = phone.page.get_by_role("button", name="Discard", exact=True)
    phone.press(discard).sees("First tap one card").press(cards.last).press(discard)
    reason = play_out_with_the_coach(phone).page.locator(".ruling header p").inner_text()
    phone.tap("Review").sees(reason).sees("Could have been played").tap("Back").sees("Deal")


def test_the_coach_stays_off_once_it_is_switched_off(phone):
    deal_in(phone.go("/practice")).tap("Coach").tap("Draw").does_not_see("Do it")
    expect(phone.reload().does_not_see("Do it").page.get_by_role("switch", name="Coach")).not_to_be_checked()
    phone.tap("Coach").sees("Do it")


def test_the_lesson_and_practice_are_accessible_and_fit(phone):
    phone.go("/learn?step=4").check_screen().tap("Practice").check_screen()
    deal_in(phone, LONG_NAMES[0], "3 players").check_screen().tap("Draw").check_screen()
    play_out_with_the_coach(phone).check_screen().tap("Review").check_screen()
