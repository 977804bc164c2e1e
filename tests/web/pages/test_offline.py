"""What the server gives a phone to keep score with when it has no connection."""

import json
import re


def scores(api):
    return [(score["hand"], score["points"]) for score in api.http.get("/offline/game").json["scores"]]


def test_there_is_no_game_to_reopen_to_until_a_real_one_is_started(api):
    api.http.post("/sample")
    assert api.http.get("/offline/game").json is None
    match = api.new_match("Ana Ben")
    api.http.post("/sample")
    assert api.http.get("/offline/game").json["match"] == match


def test_undo_leads_back_through_results_but_not_through_a_change_of_rules(api):
    match = api.new_match("Ana Ben")
    api.step(match, "Ana wins drop")
    assert scores(api) == [(1, [0, 0]), (2, [1, 0])]
    api.step(match, {"type": "set_rules", "rules": {"target": 9}})
    api.step(match, "Ben wins tonk_out")
    assert scores(api) == [(2, [1, 0]), (3, [1, 2])]


def test_undo_leads_back_five_results_at_most(api):
    match = api.new_match("Ana Ben", target=20)
    for _ in range(7):
        api.step(match, "Ana wins drop")
    assert scores(api) == [(wins + 1, [wins, 0]) for wins in range(2, 8)]


def test_the_worker_caches_what_the_offline_page_loads_under_the_same_urls(api):
    release = json.loads(re.match(r"const RELEASE = (.*);", api.http.get("/service-worker.js").text)[1])
    linked = set(re.findall(r'"(/assets/[^"#]+)', api.http.get(release["page"]).text))
    assert linked
    assert linked < set(release["files"])
    assert {api.http.get(url).status_code for url in release["files"]} == {200}
    assert not [url for url in release["files"] if re.search("/(camera|cards|hand)/", url)]


def test_game_over_and_the_tv_say_that_a_hand_came_in_after_the_ending(api, clock):
    match = api.new_match("Ana Ben", "Ana wins drop", stake=5)
    ben = {key: api.state(match)["players"][1][key] for key in ("id", "name")}
    clock.advance(minutes=5)
    api.step(match, {"type": "finish"})
    api.step(match, {"type": "pay", "from": 1, "to": 0, "chips": 5})
    assert "Includes" not in api.page(f"/matches/{match}")
    hand = {"id": "late", "ending": "drop", "winner": ben, "seconds_ago": 60}
    api.http.post(f"/matches/{match}/queued", json={"seen": 1, "hands": [hand]})
    for path in (f"/matches/{match}", "/watch"):
        assert "Includes 1 hand that came in after the game ended." in api.page(path)
