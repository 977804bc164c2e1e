import re
from io import BytesIO

import pytest

from referee.matches import photo_reader
from support.client import every_route, status_and_code
from support.phone import PHOTOS

NAME, NOTE = "<b>=1+1", "</textarea><script>x</script>"
QUOTED = "'\"}</script><i>"


@pytest.mark.parametrize("ending", [[], ["Cy drops"], [{"type": "end"}]], ids=["playing", "showdown", "over"])
def test_names_and_notes_are_escaped_on_every_page(api, household, ending):
    match = api.new_match(
        "Ana Ben Cy",
        {"type": "settle", "dropper": 0, "hands": ["AC 4D", 5, 9]},
        "deal",
        "Ben spreads 4S 5S 6S",
        "Cy is up",
        *ending,
        opening_wait=0,
    )
    household.matches.set_note(match, NOTE)
    for player, name in zip(api.state(match)["players"], (NAME, QUOTED), strict=False):
        household.players.rename(player["id"], name)
    paths = [path for _, method, path in every_route(api.app, match) if method == "GET" and "." not in path]
    paths += [f"/matches/{match}/{form}" for form in ("claims", "result", "correct", "seats", "house_rules")]
    paths += [f"/dispute/{question}?match={match}" for question in ("drop", "wait")]
    responses = [api.http.get(path, headers={"Accept": "text/html"}, follow_redirects=True) for path in paths]
    pages = [response.text for response in responses if response.mimetype == "text/html"]
    assert all(response.status_code < 500 for response in responses)
    assert sum("&lt;b&gt;=1+1" in page for page in pages) >= 15
    assert not any(raw in page for page in pages for raw in (NAME, NOTE, QUOTED))


def test_a_second_phone_is_asked_before_it_scores_within_the_minute(api, clock):
    match, first, second = api.new_match(), api.phone(), api.phone()
    first.tap(match, "Ana wins drop", version=0)
    for version in (0, 1):
        error = second.tap(match, "Ana wins drop", version=version).json["error"]
        assert error["message"] == "That hand was just scored for Ana. Another hand?"
        clock.advance(seconds=10)
    assert api.state(match)["hand"] == 2
    assert (
        second.http.post(f"/matches/{match}/moves", json=error["objection"]["ways"][0]["tap"]).status_code
        == 200
    )
    assert second.tap(match, "Ben wins drop").status_code == 200
    clock.advance(seconds=61)
    assert first.tap(match, "Ben wins drop").status_code == 200


def test_a_result_that_was_undone_raises_no_question(api):
    match = api.new_match("Ana Ben", "Ana wins drop")
    api.post(f"/matches/{match}/undo")
    assert api.phone().tap(match, "Ben wins drop").status_code == 200


def test_a_stale_tap_says_what_happened_first_and_offers_no_options(api):
    error = api.tap(api.new_match("Ana Ben", "deal", "Ana discards"), "Ana discards", version=1).json["error"]
    assert (error["code"], error["objection"]["ways"]) == ("stale", [])
    assert error["message"].endswith("Ana's turn ended.")


def test_two_phones_that_ask_for_a_rematch_get_the_same_one(api, clock):
    match = api.new_match("Ana Ben Cy", {"type": "seat", "order": [2, 0]}, "Ana wins drop", target=1)
    first, second = (api.http.post(f"/matches/{match}/rematch").json["next"] for _ in range(2))
    state = api.get(first).json
    assert first == second != f"/matches/{match}"
    assert ([each["name"] for each in state["players"]], state["dealer"], state["rules"]["target"]) == (
        ["Cy", "Ana"],
        1,
        1,
    )


def test_a_rematch_never_reuses_an_earlier_abandoned_match(api, clock):
    abandoned = api.new_match("Ana Ben", "deal")
    clock.advance(minutes=5)
    match = api.new_match("Ana Ben", "Ana wins drop", target=1)
    assert abandoned not in api.http.post(f"/matches/{match}/rematch").json["next"]


def test_the_sample_is_never_live_listed_or_in_the_standings(api, household):
    sample = api.http.post("/sample").json["next"]
    assert api.http.post("/sample").json["next"] == sample
    assert (household.matches.live(), household.players.all(), api.get("/matches").json["matches"]) == (
        None,
        [],
        [],
    )
    api.post(f"{sample}/undo")
    assert api.http.post("/sample").json["next"] != sample


def test_home_and_the_scoreboard_show_the_winner_of_the_last_match_played(api, clock):
    old = api.new_match("Cy Dee", "Cy wins drop", target=1)
    clock.advance(minutes=1)
    api.http.post(f"/matches/{old}/rematch")
    clock.advance(minutes=1)
    api.new_match("Ana Ben", "Ben wins drop", target=1)
    clock.advance(minutes=1)
    api.step(old, {"type": "amend", "hand": 1, "ending": "redeal", "winners": []})
    for page in (re.sub("<.*?>", "", api.page(path)) for path in ("/", "/watch")):
        assert ("Ben wins the match" in page, "Back to the match" in page) == (True, False)


def test_setting_up_remembers_the_names_and_the_rules(api):
    api.new_match("Ana Ben", preset="playmore", target=7)
    page = api.page("/new")
    assert re.findall(r'name="name\d" value="(\w+)"', page) == ["Ana", "Ben"]
    assert 'name="target" value="7"' in page


def test_no_form_causes_a_server_error_when_empty_or_full_of_nonsense(api):
    match = api.new_match("Ana Ben", "Ana wins drop", "deal")
    names = (
        "name name0 name1 own target opening_totals hand winners sharing count0 version "
        "dealer seats dropper hand0 hand1 cards card turn "
        "ending winner note player into bots replace wait0"
    )
    routes = [
        path for _, method, path in every_route(api.app, match) if method == "POST" and "delete" not in path
    ]
    routes += [f"/matches/{match}/{form}" for form in ("claims", "result", "correct", "seats", "house_rules")]
    routes += [f"/dispute/{question}" for question in ("wait", "spread", "hit", "count")]
    for value in (None, "", "-1", "0", "3", "9" * 5000, "²", "\x00", "AS"):
        for path in routes:
            form = {} if value is None else dict.fromkeys(names.split(), value)
            assert api.http.post(path, data=form).status_code < 500, (path, value)


def upload(api, content, **fields):
    return api.http.post("/api/v1/photos", data={"photo": (BytesIO(content), "hand.jpg"), **fields})


def test_a_photo_is_read_and_not_kept(api, household):
    photo, before = (PHOTOS / "spread.jpg").read_bytes(), set(household.database.folder.rglob("*"))
    assert {seen["card"] for seen in upload(api, photo).json["cards"]} == {"4S", "5S", "6S"}
    assert upload(api, photo, expect="4").json["sure"] is False
    assert set(household.database.folder.rglob("*")) == before


def test_a_bad_upload_names_its_cause(api):
    assert (
        status_and_code(upload(api, b"a shopping list"))
        == status_and_code(upload(api, b""))
        == (422, "bad_photo")
    )
    assert status_and_code(upload(api, b"x", expect="five")) == (422, "invalid")
    assert status_and_code(
        api.http.post("/api/v1/photos", content_type="multipart/form-data; boundary=x")
    ) == (
        422,
        "invalid",
    )
    assert status_and_code(api.post("/photos", {"photo": "x"})) == (415, "bad_media_type")


def test_a_full_photo_queue_refuses_the_next_photo_but_not_taps(api, monkeypatch):
    monkeypatch.setattr(photo_reader, "_queue", photo_reader.threading.BoundedSemaphore(0))
    assert status_and_code(upload(api, b"x")) == (503, "busy")
    assert api.step(api.new_match(), "deal")["phase"] == "playing"
