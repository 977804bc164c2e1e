"""The queue that every write goes through."""

import json
import re
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from support.offline import (
    block,
    disconnect,
    lose_replies,
    match_ids,
    reconnect,
    wait_until_sent,
    win,
    winners,
)
from support.phone import PhonePage

PROMISES = Path(__file__).parents[1] / "promises"
FILL_STORAGE = """() => {
  for (let size = 1 << 22, key = 0; size; ) {
    try { localStorage.setItem(key, "x".repeat(size)); key++; } catch { size >>= 1; }
  }
}"""


def test_taps_wait_while_the_laptop_is_off_and_arrive_in_order_after_it_restarts(at_table, server):
    phone = at_table("Ana Ben Cy", "deal")
    server.kill()
    phone.sees("Can't reach the laptop").tap("End turn").tap("End turn").tap("End turn").sees(
        "3 changes not sent yet"
    )
    phone.tap("Back").sees("3 changes not sent yet")  # Following the link would have lost the page.
    server.start()
    wait_until_sent(phone).sees("Ana's turn")
    assert phone.state()["version"] == 4


def test_a_tap_whose_reply_was_lost_counts_once(at_table):
    phone = lose_replies(at_table("Ana Ben Cy", "deal"), "**/moves", times=2)
    wait_until_sent(phone.tap("End turn").sees("Everything is sent.")).sees("Ben's turn")
    assert phone.state()["version"] == 2


def test_a_delayed_refusal_waits_for_the_user_across_a_reload_and_holds_back_later_taps(at_table, server):
    phone = disconnect(at_table("Ana Ben Cy", "deal")).tap("End turn")
    phone.tap("Cy").tap("Won the hand").tap("Dropped and won")
    server.step(phone.match_id, "Ana spreads 4S 5S 6S")
    reconnect(phone).sees("this happened first").reload().sees("“End Ana's turn” didn't go through.")
    assert phone.state()["version"] == 2
    wait_until_sent(phone.tap("Show").tap("Erase it"))
    assert winners(server, phone.match_id) == "Cy"


def test_discarding_a_tap_warns_that_it_may_have_arrived(at_table):
    phone = disconnect(at_table("Ana Ben", "deal")).tap("End turn").tap("Show").tap("Erase")
    wait_until_sent(reconnect(phone.sees("It may have gone through already").tap("Erase")))
    assert phone.state()["version"] == 1


def test_what_waits_for_days_is_sent_by_whatever_page_opens_next(phone, server):
    refereed, scored = server.new_match("Ana Ben", "deal"), server.new_match("Cy Dee")
    block(block(phone, "**/moves"), "**/queued").page.clock.install()
    phone.open_match(refereed).tap("End turn")
    win(phone.open_match(scored), "Dee").sees("2 changes not sent yet").page.goto("about:blank")
    phone.page.unroute_all()
    phone.page.clock.set_system_time(datetime.now() + timedelta(days=3))
    phone.go("/settings").sees("Everything is sent.")
    assert (server.state(refereed)["version"], winners(server, scored)) == (2, "Dee")


def test_with_full_storage_a_hand_is_sent_or_the_user_is_told_at_once(at_table, server):
    phone = at_table()
    phone.page.evaluate(FILL_STORAGE)
    win(phone, "Ana").sees_score(Ana=1).does_not_see("storage is full")
    win(disconnect(phone), "Ben").sees("storage is full").does_not_see("saved on this phone").sees_score(
        Ben=1
    )
    wait_until_sent(reconnect(phone))
    assert winners(server, phone.match_id) == "Ana Ben"


def test_two_tabs_share_one_queue_and_each_hand_counts_once(at_table, server):
    first = at_table()
    second = PhonePage(first.context, server).open_match(first.match_id)
    win(disconnect(first), "Ana")
    win(second.sees_score(Ana=1), "Ben")
    win(first.sees_score(Ben=1), "Ana").sees("3 hands not sent yet")
    reconnect(first)
    for tab in (first, second):
        wait_until_sent(tab).sees_score(Ana=2, Ben=1)
    assert (winners(server, first.match_id), second.errors) == ("Ana Ben Ana", [])


def test_a_signed_out_phone_keeps_its_hands_and_sends_them_when_it_joins_again(at_table, server):
    phone = win(disconnect(at_table()), "Ana", "Ben")
    match = phone.match_id
    phone.context.clear_cookies()
    reconnect(phone).sees("2 hands not sent yet. This phone is signed out.")
    phone.page.wait_for_selector("#local-screen", state="detached")  # The table reloads, to say how to join.
    wait_until_sent(phone.wait_until_ready().join())
    assert winners(server, match) == "Ana Ben"


def test_hands_are_sent_before_the_phone_leaves_for_the_https_camera_page(at_table, server):
    phone = block(block(at_table(), "**/moves"), "**/queued")
    refereed = server.new_match("Cy Dee")
    match = win(phone, "Ana").sees("1 hand not sent yet").match_id
    phone.open_match(refereed).tap("Camera").tap("Set up the camera").sees("Ana dropped and won")
    assert phone.page.url.startswith("http://")
    phone.page.unroute_all()
    wait_until_sent(phone).tap("Set up the camera").page.wait_for_url(re.compile("^https://"))
    assert winners(server, match) == "Ana"


@pytest.mark.parametrize(("release", "refereed_steps"), [("1.1", []), ("2.0", [2])])
class TestAfterAnUpgrade:
    @pytest.fixture(autouse=True)
    def old_data(self, tmp_path, release):
        """Autouse fixtures come first, so the server starts on this."""
        (tmp_path / "data").mkdir()
        shutil.copy(PROMISES / f"queue-{release}" / "tonk.sqlite3", tmp_path / "data")

    def test_everything_that_a_release_left_unsent_arrives(self, phone, server, release, refereed_steps):
        stored = json.loads((PROMISES / f"queue-{release}" / "local-storage.json").read_bytes())
        phone.page.evaluate("(stored) => void Object.assign(localStorage, stored)", stored)
        phone.go("/settings").sees("Everything is sent.")
        states = {winners(server, match): server.state(match) for match in match_ids(server)}
        assert sorted(filter(None, states)) == ["Ben Ana Ana", "Cy", "Eve"]
        assert len(match_ids(server)) == len(states)
        assert states["Ben Ana Ana"]["results"][2]["dropper"] == 2
        assert [state["version"] for state in states.values() if not state["results"]] == refereed_steps
        assert {*phone.page.evaluate("Object.keys(localStorage)")} <= {"last tap"}
