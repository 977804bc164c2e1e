"""Scoring with no connection on plain http, where there is no service worker and the page must stay open."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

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
from support.screen_checks import LONG_NAMES


def test_a_whole_game_and_the_start_of_the_next_are_scored_with_no_connection(at_table, server):
    phone = disconnect(at_table("Ana Ben Cy", "Ben wins drop", target=3))
    phone.tap("Ana").tap("Tonked out").sees("Hand 3")
    win(phone, "Cy").sees_score(Cy=1).tap("Undo").sees_score(Ana=2, Ben=1, Cy=0).sees("Hand 3")
    phone.tap("Ana").tap("Caught the drop").tap("Cy").sees("Ana wins!")
    win(phone.tap("Play again").sees("Hand 1"), "Ben").tap("Undo").tap("Undo").sees("Ana wins!")
    win(phone.tap("Play again"), "Cy").sees_score(Ana=0, Ben=0, Cy=1)

    wait_until_sent(reconnect(phone)).sees_score(Ana=0, Cy=1)
    first, second = match_ids(server)
    assert (winners(server, first), winners(server, second), phone.match_id) == ("Ben Ana Ana", "Cy", second)
    assert server.state(first)["results"][2]["dropper"] == 2


def test_hands_that_the_server_has_are_undone_with_no_connection_and_the_score_is_right(at_table, server):
    phone = at_table("Ana Ben", target=3)
    for _ in range(3):
        server.step(phone.match_id, "Ana wins drop")
    disconnect(phone.sees_score(Ana=3)).tap("Undo").sees_score(Ana=2).tap("Undo").sees_score(Ana=1).sees(
        "Hand 2"
    )
    win(phone, "Ana").sees_score(Ana=2).does_not_see("Ana wins!")
    wait_until_sent(reconnect(lose_replies(phone, "**/queued"))).sees_score(Ana=2, Ben=0)
    assert winners(server, phone.match_id) == "Ana Ana"


def test_an_undo_that_another_phone_has_overtaken_undoes_nothing_and_says_so(at_table, server):
    phone = disconnect(at_table("Ana Ben", "Ana wins drop")).tap("Undo").sees_score(Ana=0)
    server.step(phone.match_id, "Ben wins drop")
    reconnect(phone).sees("Too late to undo").tap("OK").sees_score(Ana=1, Ben=1)


def test_a_hand_whose_reply_was_lost_is_shown_once_and_undo_takes_it_back(at_table, server):
    phone = block(lose_replies(at_table(), "**/moves"), "**/queued")
    win(phone, "Ana").sees("1 hand not sent yet").sees_score(Ana=1)
    assert winners(server, phone.match_id) == "Ana"
    phone.reload().sees("1 hand not sent yet").sees_score(Ana=1).tap("Undo").sees_score(Ana=0)
    win(phone, "Ben").page.unroute_all()
    wait_until_sent(phone).sees_score(Ana=0, Ben=1)
    assert winners(server, phone.match_id) == "Ben"


def test_discarding_a_hand_that_had_arrived_removes_it_from_the_score(at_table, server):
    phone = block(lose_replies(at_table(), "**/moves"), "**/queued")
    win(phone, "Ana").tap("Show").tap("Erase").sees("It won't count.").tap("Erase").page.unroute_all()
    wait_until_sent(phone).sees_score(Ana=0)
    assert winners(server, phone.match_id) == ""


@pytest.mark.parametrize(
    ("taps", "after"),
    [
        (["Add 2 hands"], "Cy Ana Ben"),
        (["Cy dropped", "Add 3 hands"], "Cy Cy Ana Ben"),
        (["Ana dropped", "Ben dropped", "Don't add any"], "Cy"),
        (["Use only this phone's hands", "Replace them"], "Cy Ana Ben"),
    ],
)
def test_when_two_phones_score_nothing_is_entered_until_the_user_chooses(at_table, server, taps, after):
    phone = win(disconnect(at_table("Ana Ben Cy")), "Cy", "Ana", "Ben")
    server.step(phone.match_id, "Cy wins drop")
    reconnect(phone).sees("Looks like the same hand").tap("Close").reload().sees("Some hands need your OK.")
    assert winners(server, phone.match_id) == "Cy"
    phone.tap("Show").sees("Two phones kept score")
    for name in taps:
        phone.tap(name)
    wait_until_sent(phone)
    assert winners(server, phone.match_id) == after


def test_hands_beyond_the_end_of_the_game_are_not_dropped(at_table, server):
    phone = win(disconnect(at_table(target=3)), "Ana", "Ben", "Ben")
    server.step(phone.match_id, {"type": "set_rules", "rules": {"target": 1}})
    reconnect(phone).sees("That game is already over").tap("Put in a new game")
    wait_until_sent(phone).sees_score(Ana=0, Ben=2)
    assert [winners(server, match) for match in match_ids(server)] == ["Ana", "Ben Ben"]


def test_hands_of_a_deleted_game_wait_until_it_is_restored(at_table, server):
    phone = win(disconnect(at_table()), "Ana")
    match = phone.match_id
    phone.page.goto("about:blank")
    assert server.send("POST", f"/matches/{match}/delete", "{}")[0] == 200
    reconnect(phone).go("/").sees("These didn't go through").sees("Ana dropped")
    assert server.send("POST", f"/matches/{match}/restore", "{}")[0] == 200
    wait_until_sent(phone.tap("Try again"))
    assert winners(server, match) == "Ana"


def test_money_is_marked_as_old_until_the_server_has_added_the_new_hands(at_table):
    phone = disconnect(at_table("Ana Ben Cy", "Cy wins drop", preset="classic", stake=25, stake_unit="cents"))
    phone.tap("Ana").tap("Caught the drop").sees("Who dropped?").tap("Close").does_not_see("not sent yet")
    win(phone, "Ben").sees_score(Ana=0, Ben=1, Cy=1).sees("payments will be added")
    expect(phone.player_row("Ben")).to_have_text(re.compile("25¢before hand 21 win$"))
    phone.check_screen().tap("Undo").sees("+50¢").does_not_see("before hand")
    wait_until_sent(reconnect(win(phone, "Ben"))).sees("+25¢").sees("\N{MINUS SIGN}50¢")


def test_a_hand_ends_the_refereed_hand_that_this_phone_started_with_no_connection(at_table, server):
    phone = disconnect(at_table()).tap("Referee hand")
    win(phone, "Ben").sees("“Referee hand” is waiting too")
    wait_until_sent(reconnect(phone)).sees_score(Ben=1)
    assert phone.state()["phase"] == "between_hands"


def test_a_rematch_has_the_seats_stake_and_time_that_its_phone_saw(phone, server):
    match = server.new_match("Ana Ben", target=1, stake=10)
    phone.page.clock.install()
    win(win(disconnect(phone.open_match(match)), "Ana").tap("Play again"), "Ben").sees(
        "3 changes not sent yet"
    )
    server.step(match, {"type": "seat", "order": [0, 1, 2], "add": ["Dee"]})
    server.step(match, {"type": "set_rules", "rules": {"target": 1, "stake": 50}})
    phone.page.clock.set_system_time(datetime.now() + timedelta(hours=9))
    wait_until_sent(reconnect(phone)).sees("Ben wins!")
    states = server.state(match), phone.state()
    assert [[player["chips"] for player in state["players"]] for state in states] == [[10, -10, 0], [-10, 10]]
    # Nine hours is more than the match is old, so the rematch is dated at its start.
    assert states[1]["created_at"] == states[0]["created_at"]


def test_the_screens_for_no_connection_are_accessible_and_fit(phone, server):
    match = server.api("/matches", {"players": LONG_NAMES, "rules": {"target": 2, "stake": 5}})[1]["id"]
    win(disconnect(phone.open_match(match)), LONG_NAMES[0]).check_screen()
    win(phone, LONG_NAMES[0]).sees("wins!").check_screen().tap("Show").check_screen().tap("Close")
    server.step(match, {"type": "result", "ending": "drop", "winners": [0]})
    reconnect(phone).sees("Two phones kept score").check_screen()


def test_the_browser_asks_before_a_reload_that_would_lose_the_page(at_table):
    phone = win(disconnect(at_table("Ana Ben")), "Ana").sees("Keep this page open")
    with phone.page.expect_event("dialog") as asked:
        phone.page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    phone.sees_score(Ana=1)


def test_hands_that_were_scored_before_another_phone_ended_the_game_count_in_it(phone, server):
    phone.page.clock.install()
    win(disconnect(phone.open_match(server.new_match("Ana Ben", "Ben wins drop"))), "Ana", "Ana")
    server.step(phone.match_id, {"type": "finish"})
    phone.page.clock.set_system_time(datetime.now() + timedelta(minutes=5))
    wait_until_sent(reconnect(phone)).sees("Ana wins!").sees_score(Ana=2, Ben=1)


@pytest.mark.parametrize("page", ["", "/record"])
def test_hands_that_came_after_the_ending_go_in_once_it_is_undone(at_table, server, page):
    phone = disconnect(at_table())
    match = phone.match_id
    server.step(match, {"type": "end"})
    reconnect(win(phone, "Ana")).sees("That game is already over").tap("Close").open_match(match, page)
    server.api(f"/matches/{match}/undo", {})
    if page:
        phone.tap("Show")
    wait_until_sent(phone.sees("Everything is sent."))
    assert (match_ids(server), winners(server, match)) == ([match], "Ana")


def test_a_target_that_was_raised_to_keep_playing_is_not_the_next_games(at_table, server):
    phone = at_table("Ana Ben", "Ana wins drop", target=1).tap("Keep playing").tap("2 wins")
    phone.go("/new").sees("First to 1").back()
    win(disconnect(phone), "Ana").tap("Play again").sees("First to 1")
    wait_until_sent(reconnect(win(phone, "Ben").sees("Ben wins!"))).sees("Ben wins!")
    assert [winners(server, match) for match in match_ids(server)] == ["Ana Ana", "Ben"]


def test_an_unsent_hand_is_worded_as_the_server_words_it(at_table):
    disconnect(at_table()).tap("Ana").tap("Tonk on the deal").sees("Ana tonked on the deal")


def test_a_second_tap_on_mark_paid_says_that_the_first_is_waiting(at_table):
    phone = disconnect(at_table("Ana Ben", "Ana wins drop", target=1, stake=5))
    phone.tap("Mark paid").tap("Mark paid").sees("is still waiting to be sent").sees("1 change not sent yet")
