"""Scoring offline on plain http, where there is no service worker and the page must stay open."""

from datetime import datetime, timedelta

import pytest


def winners(server, match):
    return [result["winners"][0] for result in server.state(match)["results"]]


@pytest.mark.parametrize(
    ("ticked", "choice", "after"),
    [
        ("Cy: dropped", "Keep theirs, and add", [2, 2, 0, 1]),
        (None, "Keep theirs, and add", [2, 0, 1]),
        (None, "Keep only this phone's", [2, 0, 1]),
    ],
)
def test_when_both_phones_score_both_lists_are_shown_and_nothing_is_lost(
    new_phone, server, ticked, choice, after
):
    match = server.new_match("Ana Ben Cy")
    offline, other = new_phone().join(), new_phone().join()
    offline.context.set_offline(True)
    for name in ("Cy", "Ana", "Ben"):
        offline.tap(name).tap("Dropped lowest").sees_score(**{name: 1})
    other.tap("Cy").tap("Dropped lowest")
    offline.context.set_offline(False)
    offline.sees("Scored on another phone").tap("Decide later").reload().sees("Two phones kept the score")
    assert winners(server, match) == [2]
    if ticked:
        offline.tap(ticked)
    offline.tap(choice).does_not_see("Not sent yet")
    other.sees_score(Ben=1)
    assert winners(server, match) == after


def test_hands_beyond_the_end_of_the_match_are_not_dropped(at_table, server):
    phone = at_table(target=1)
    phone.context.set_offline(True)
    phone.tap("Ana").tap("Dropped lowest").sees("Ana reached 1").tap("Ben").tap("Dropped lowest")
    phone.context.set_offline(False)
    phone.sees("The match is over.").tap("Count the ticked in a new match").sees("Ben wins the match")


def test_a_result_whose_response_was_lost_counts_once_and_can_be_undone_offline(at_table, server):
    phone = at_table()
    match = phone.match_id

    def lose_response(route):
        server.send("POST", f"/matches/{match}/moves", route.request.post_data)
        route.abort()

    phone.page.route("**/moves", lose_response)
    with phone.page.expect_response("**/queued"):
        phone.tap("Ana").tap("Dropped lowest")
    phone.does_not_see("Not sent yet").sees_score(Ana=1)
    phone.page.route("**/queued", lambda route: route.abort())
    phone.page.route("**/now", lambda route: route.abort(), times=99)
    phone.tap("Ben").tap("Dropped lowest").sees("Not sent yet: 1 hand").tap("Undo")
    phone.page.unroute_all()
    phone.does_not_see("No signal")
    assert winners(server, match) == [0]


def test_offline_a_closed_question_enters_nothing_and_the_last_balances_show(at_table):
    phone = at_table("Ana Ben Cy", "Cy wins drop", preset="classic", stake=25)
    phone.context.set_offline(True)
    phone.tap("Ana").tap("Caught the drop").sees("Who dropped?").tap("Close").does_not_see("Not sent yet")
    phone.tap("Ben").tap("Dropped lowest").sees("Not sent yet: 1 hand").sees_score(Ana=0, Ben=1)
    phone.sees("The chips wait for a signal").sees("Cy +50.")


def test_an_offline_rematch_has_the_seats_stake_and_time_that_its_phone_saw(phone, server):
    match = server.new_match("Ana Ben", target=1, stake=10)
    phone.page.clock.install()
    phone.open_match(match).context.set_offline(True)
    phone.tap("Ana").tap("Dropped lowest").tap("Rematch").tap("Ben").tap("Dropped lowest").sees("2 hands")
    server.step(match, {"type": "seat", "order": [0, 1, 2], "add": ["Dee"]})
    server.step(match, {"type": "set_rules", "rules": {"target": 1, "stake": 50}})
    phone.page.clock.set_system_time(datetime.now() + timedelta(hours=9))
    phone.context.set_offline(False)
    phone.sees("Ben wins the match")
    chips = [
        [player["chips"] for player in state["players"]] for state in (server.state(match), phone.state())
    ]
    assert chips == [[10, -10, 0], [-10, 10]]
    # Nine hours is more than the match is old, so the hands are dated at its start.
    assert phone.state()["created_at"] == server.state(match)["created_at"]
