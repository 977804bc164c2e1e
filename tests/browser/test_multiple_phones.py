"""Several phones at one game."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect


@pytest.fixture
def two_phones(new_phone, server):
    def join(*players_and_moves, **rules):
        match = server.new_match(*players_and_moves, **rules)
        return [new_phone().join().open_match(match) for _ in range(2)]

    return join


def test_a_second_phone_is_told_each_result_closes_its_stale_sheet_and_follows_play_again(two_phones):
    first, second = two_phones("Ana Ben", target=3)
    second.tap("Ben").sees("How did Ben win?")
    first.tap("Ana").tap("Tonked out").sees_score(Ana=2)
    expect(second.page.locator("#toast")).to_have_text("Ana tonked out")
    expect(first.page.locator("#toast")).to_be_empty()
    second.does_not_see("How did Ben win?").sees_score(Ana=2)
    first.tap("Ana").tap("Dropped and won")
    finished = second.sees("Game over").match_id
    first.tap("Play again").sees("Ready to play")
    assert second.sees("Ready to play").match_id == first.match_id != finished


def test_two_phones_that_score_at_once_score_once(two_phones):
    first, second = two_phones("Ana Ben")
    second.page.route("**/now", lambda route: route.fulfill(status=304))  # Keeps it out of date.
    second.reload().tap("Ana")
    first.tap("Ana").tap("Dropped and won").sees_score(Ana=1)
    second.tap("Dropped and won").sees("Same hand?").tap("Yes, same hand")
    assert first.state()["hand"] == 2


def test_a_second_phone_that_scores_just_after_the_first_is_asked_whether_it_is_a_new_hand(two_phones):
    first, second = two_phones("Ana Ben")
    first.tap("Ana").tap("Dropped and won")
    second.sees_score(Ana=1).tap("Ana").tap("Dropped and won").sees("That hand was just scored for Ana.")
    assert first.state()["hand"] == 2
    second.tap("No, score a new hand")
    first.sees_score(Ana=2)


def test_phones_agree_on_the_timer_whatever_their_clocks_and_a_reload_does_not_restart_it(two_phones):
    first, second = two_phones("Ana Ben", "deal", turn_seconds=600)
    second.page.clock.set_system_time(datetime.now() + timedelta(hours=3))
    expect(second.reload().page.get_by_role("timer")).to_contain_text(re.compile(r"^[5-9]:"))
    expect(first.tap("Pause").control("Resume")).to_contain_text(re.compile(r"[5-9]:|10:00"))
    left = first.page.get_by_role("timer").inner_text()
    expect(second.reload().page.get_by_role("timer")).to_have_text(left)


def test_a_prompt_about_a_hand_closes_when_another_phone_has_scored_that_hand(at_table, server):
    phone = at_table("Ana Ben", "deal").tap("Drop").sees("Too early to drop")
    server.step(phone.match_id, "Ana discards")
    phone.sees("Ben's turn").sees("Too early to drop")
    server.step(phone.match_id, "Ben wins drop")
    phone.sees_score(Ben=1).does_not_see("Too early to drop")
