"""Several phones at one match."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect


@pytest.fixture
def two_phones(new_phone, server):
    def join(*players_and_moves, **rules):
        server.new_match(*players_and_moves, **rules)
        return new_phone().join(), new_phone().join()

    return join


def test_a_second_phone_follows_the_match_and_the_rematch(two_phones):
    first, second = two_phones("Ana Ben", "deal", target=1)
    first.tap("Spread").pick("4S 5S 6S").tap("Ana spreads")
    expect(second.page.locator("#toast")).to_have_text("Ana spread 4♠ 5♠ 6♠")
    first.tap("Ana").tap("Tonked out")
    second.sees("Ana wins the match")
    first.tap("Rematch")
    second.sees("Tap the winner of hand 1")
    assert second.match_id == first.match_id


def test_a_spread_begun_before_another_phone_ended_the_turn_is_refused_as_stale(two_phones, server):
    first, second = two_phones("Ana Ben", "deal")
    first.tap("Spread").pick("4S 5S 6S")
    second.tap("End turn")
    first.sees("Ben's turn").tap("Ana spreads").sees("Yours was not entered")
    assert server.state(first.match_id)["version"] == 2


def test_two_phones_that_score_at_once_score_once(two_phones, server):
    first, second = two_phones("Ana Ben")
    second.page.route("**/now", lambda route: route.fulfill(status=304))  # Keeps it out of date.
    first.tap("Ana")
    second.tap("Ana")
    first.tap("Dropped lowest")
    second.tap("Dropped lowest")
    second.sees("Hand 1 was already scored for Ana. Another hand?").tap("No, the same hand")
    assert server.state(first.match_id)["hand"] == 2


def test_two_phones_that_score_ten_seconds_apart_score_once_unless_it_is_another_hand(two_phones, server):
    first, second = two_phones("Ana Ben")
    first.tap("Ana").tap("Dropped lowest")
    second.sees_score(Ana=1).page.wait_for_timeout(10_000)
    second.tap("Ana").tap("Dropped lowest").sees("That hand was just scored for Ana. Another hand?")
    assert server.state(first.match_id)["hand"] == 2
    second.tap("Yes, another hand")
    first.sees_score(Ana=2)


def test_a_watcher_sees_the_score_until_removed_and_changing_the_key_revokes_the_link(new_phone, server):
    server.new_match("Ana Ben")
    phone, television = (
        new_phone().join(),
        new_phone(viewport={"width": 1280, "height": 720}, is_mobile=False),
    )
    link = phone.tap_menu("Phones").page.locator("#watch-link").text_content()
    television.page.goto(link)
    phone.tap("Home").tap("Back to the match").tap("Ben").tap("Tonked out")
    television.sees("The table's word: Ben tonked out.")
    expect(television.page.get_by_role("button")).to_have_count(0)
    phone.tap_menu("Phones").tap("Remove")
    television.sees("Join the table")
    phone.sees("its old link still works").tap("Change the link").sees("The link is changed")
    television.page.goto(link)
    television.sees("That link's key is wrong")


def test_phones_agree_on_the_timer_whatever_their_clocks_and_a_reload_does_not_restart_it(two_phones):
    first, second = two_phones("Ana Ben", "deal", turn_seconds=600)
    second.page.clock.set_system_time(datetime.now() + timedelta(hours=3))
    expect(second.reload().page.locator("[data-timer]")).to_contain_text("9:")
    first.press(first.page.locator(".timer")).sees("resume")
    left = first.page.locator("[data-timer]").inner_text()
    expect(second.reload().page.locator("[data-timer]")).to_have_text(left)
    assert left.startswith("9:")
