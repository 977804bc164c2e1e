"""A double tap counts once, and deliberate taps all count."""

import time

import pytest

from support.chromium import send_touch
from support.phone import center


@pytest.mark.parametrize(("apart_ms", "counted"), [(30, 1), (200, 1), (600, 2)])
def test_a_doubled_end_turn_or_undo_counts_once_and_two_deliberate_taps_twice(at_table, apart_ms, counted):
    phone = at_table("Ana Ben Cy", "deal")
    assert phone.double_tap("End turn", apart_ms).state()["turn"] == counted
    for _ in range(3):
        phone.server.step(phone.match_id, "Ana wins drop")
    phone.sees_score(Ana=3).tap("Undo").sees_score(Ana=2).double_tap("Undo", apart_ms)
    assert phone.state()["players"][0]["points"] == 2 - counted


def test_steady_tapping_keeps_counting(at_table):
    phone = at_table("Ana Ben Cy Dee", "deal")
    x, y = center(phone.control("End turn").bounding_box())
    devtools, start = phone.context.new_cdp_session(phone.page), time.time()
    for tap in range(6):
        time.sleep(max(0, start + tap / 3 - time.time()))  # A browser ignores a time from before its page.
        send_touch(devtools, x, y, start + tap / 3, timeout_seconds=10)
    assert phone.sees("Cy's turn").wait_until_idle().state()["version"] == 7


@pytest.mark.parametrize("apart_ms", [30, 300])
def test_a_second_tap_does_not_land_on_what_the_first_uncovered(at_table, apart_ms):
    phone = at_table("Ana Ben")
    phone.double_tap("Ben", apart_ms).double_tap("Tonk on the deal", apart_ms)
    phone.double_tap("Referee hand", apart_ms).sees("End turn")
    log = phone.server.api(f"/matches/{phone.match_id}/log")[1]["entries"]
    assert [[move["type"] for move in entry["moves"]] for entry in log] == [["result"], ["deal"]]


def test_a_second_tap_does_not_land_on_the_next_page(at_table):
    phone = at_table().tap_menu("Fix the score")
    x, y = center(phone.control("Back").bounding_box())
    devtools, first = phone.context.new_cdp_session(phone.page), time.time()
    send_touch(devtools, x, y, first, timeout_seconds=10)
    phone.sees("Tap who won").wait_until_ready()
    send_touch(devtools, x, y, first + 0.2, timeout_seconds=10)
    phone.tap("Ana").sees("How did Ana win?")
