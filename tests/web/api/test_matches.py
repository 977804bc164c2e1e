import pytest

from referee.matches.match_service import MAX_STEPS
from support.client import status_and_code


def test_a_new_match_has_the_documented_state(api):
    response = api.post("/matches", {"players": ["Ana", "Ben"], "rules": {"preset": "playmore", "target": 3}})
    state = response.json
    assert response.status_code == 201
    assert (state["phase"], state["hand"], state["dealer"], state["version"]) == ("between_hands", 1, 1, 0)
    assert (state["rules"]["target"], state["rules"]["final_turns"]) == (3, True)


def test_the_state_follows_the_hand(api):
    state = api.step(api.new_match(opening_wait=0), "deal", "Ana spreads 6S 4S 5S", "Ben is up")
    assert state["spreads"] == [
        {"owner": 0, "kind": "run", "cards": ["4S", "5S", "6S"], "accepts": ["3S", "7S"]}
    ]
    assert [(each["card_count"], each["can_drop"]) for each in state["players"]] == [(2, False), (5, True)]
    assert [move["type"] for move in state["moves"]] == ["deal", "spread", "discard"]
    rewritten = api.step(state["id"], {"type": "rewrite", "moves": state["moves"]})
    assert rewritten == state | {"version": 2}


def test_a_player_is_found_by_id_or_by_name_in_any_case(api):
    zoe, ben = api.state(api.new_match("Zoë Ben"))["players"]
    again = api.state(api.new_match([" ZOE\u0308 ", {"id": ben["id"]}]))["players"]
    assert [(each["id"], each["name"]) for each in again] == [(zoe["id"], "Zoë"), (ben["id"], "Ben")]


def test_a_refused_request_adds_nobody_to_the_household(api, household):
    assert status_and_code(api.post("/matches", {"players": ["Ana", "ana"]})) == (422, "invalid")
    assert household.players.all() == []
    api.send(api.new_match(), {"type": "seat", "order": [0, 9], "add": ["Dee"]})
    assert [member.name for member in household.players.all()] == ["Ana", "Ben"]


def test_old_results_have_null_for_a_player_who_joined_later(api):
    match = api.new_match("Ana Ben", {"type": "settle", "dropper": 0, "hands": ["ac 4d", 8]})
    (result,) = api.step(match, {"type": "seat", "order": [0, 2], "add": ["Dee"]})["results"]
    assert (result["totals"], result["shown"]) == ([5, 8, None], [["AC", "4D"], None, None])


def test_a_step_is_stored_whole_or_not_at_all_and_is_undone_as_one(api):
    match = api.new_match("Ana Ben", "deal")
    dealt = api.state(match)
    refused = api.send(match, "Ana spreads 4S 5S 6S", "Ana hits 9S")
    assert (status_and_code(refused), refused.json["error"]["details"]["move"]) == ((422, "cannot_hit"), 1)
    assert api.state(match) == dealt
    played = api.step(match, "Ana spreads 4S 5S 6S", "Ana hits 7S")
    assert api.post(f"/matches/{match}/undo").json == dealt | {"version": 3}
    assert api.post(f"/matches/{match}/redo", {"version": 3}).json == played | {"version": 4}


def test_a_new_step_clears_redo(api):
    match = api.new_match()
    assert status_and_code(api.post(f"/matches/{match}/undo")) == (409, "nothing_to_undo")
    api.step(match, "deal")
    api.post(f"/matches/{match}/undo")
    api.step(match, "Ana wins drop")
    assert status_and_code(api.post(f"/matches/{match}/redo")) == (409, "nothing_to_redo")
    entries = api.get(f"/matches/{match}/log").json["entries"]
    assert [(entry["version"], entry["kind"]) for entry in entries] == [(1, "step"), (2, "undo"), (3, "step")]
    assert entries[0] == {
        "version": 1,
        "kind": "step",
        "at": "2026-03-14T19:00:00Z",
        "moves": [{"type": "deal"}],
    }


def test_any_version_but_the_current_is_stale(api):
    match = api.new_match("Ana Ben", "deal")
    assert [status_and_code(api.send(match, "Ana discards", version=seen)) for seen in (-1, 0, 2)] == [
        (409, "stale")
    ] * 3


def test_a_repeated_request_counts_once_even_after_a_restart(api, new_client, new_household):
    match = api.new_match()
    assert status_and_code(api.send(match, "Ana discards", request_id="tap")) == (422, "wrong_phase")
    api.step(match, "Ana wins drop", version=0, request_id="tap")
    latest = api.step(match, "deal")
    api = new_client(new_household())
    assert api.step(match, "Ana wins drop", version=0, request_id="tap") == latest
    assert status_and_code(api.send(match, "Ben wins drop", version=0, request_id="tap")) == (
        409,
        "request_reused",
    )
    assert api.step(api.new_match(), "deal", request_id="tap")["version"] == 1


def test_an_undo_and_a_redo_are_different_requests(api):
    match = api.new_match("Ana Ben", "deal", "Ana discards")
    assert [api.post(f"/matches/{match}/undo", {"request_id": "r"}).json["version"] for _ in range(2)] == [
        3,
        3,
    ]
    assert status_and_code(api.post(f"/matches/{match}/redo", {"request_id": "r"})) == (409, "request_reused")


def test_starting_a_match_twice_makes_one(api):
    body = {"players": ["Ana", "Ben"], "request_id": "new"}
    first, second = api.post("/matches", body), api.post("/matches", body)
    assert (first.status_code, second.status_code, second.json) == (201, 200, first.json)
    assert status_and_code(api.post("/matches", body | {"dealer": 0})) == (409, "request_reused")


def test_the_list_pages_through_every_match_newest_first(api, clock):
    made = []
    for _ in range(22):
        clock.advance(seconds=1)
        made.append(api.new_match())
    first = api.get("/matches").json
    second = api.get("/matches", query_string={"after": first["next"]}).json
    assert [match["id"] for match in first["matches"] + second["matches"]] == made[::-1]
    assert second["next"] is None
    assert status_and_code(api.get("/matches?after=nonsense")) == (422, "invalid")


def test_a_pause_note_or_rename_changes_the_etag_but_not_the_version(api, household):
    match = api.new_match("Ana Ben", "deal", turn_seconds=15)
    ana = api.state(match)["players"][0]["id"]
    for change in (
        lambda: household.match_service.pause(match, True),
        lambda: household.matches.set_note(match, "Christmas"),
        lambda: household.players.rename(ana, "Anna"),
    ):
        seen = {"If-None-Match": api.get(f"/matches/{match}").headers["ETag"]}
        assert api.get(f"/matches/{match}", headers=seen).status_code == 304
        change()
        assert api.get(f"/matches/{match}", headers=seen).json["version"] == 1
    assert api.post(f"/matches/{match}/undo").json["phase"] == "between_hands"


def test_a_full_match_takes_no_more_steps_but_can_still_be_undone(api, monkeypatch):
    assert MAX_STEPS == 20_000
    monkeypatch.setattr("referee.matches.match_service.MAX_STEPS", 2)
    match = api.new_match("Ana Ben", "deal", "Ana discards")
    refused = api.send(match, "Ben discards")
    assert (status_and_code(refused), "limit of 2 moves" in refused.text) == ((413, "too_large"), True)
    assert api.post(f"/matches/{match}/undo").status_code == 200


@pytest.mark.parametrize(
    ("move", "code", "message"),
    [
        ("deal", "invalid", "moves.1: a move is an object"),
        ({"type": "knock"}, "invalid", "moves.1.type: must be deal, opening_tonk"),
        ({"type": "discard"}, "invalid", "moves.1.player: missing"),
        *(
            ({"type": "drop", "player": bad}, "invalid", "moves.1.player: must be a whole")
            for bad in (None, True, 0.5, "0")
        ),
        ({"type": "drop", "player": -1}, "invalid", "moves.1.player: must be from 0"),
        ({"type": "drop", "player": 0, "loudly": True}, "invalid", "moves.1.loudly: unknown field"),
        ({"type": "discard", "player": 0, "card": "11H"}, "bad_card", "“11H” isn't a card"),
        ({"type": "discard", "player": 0, "card": 7}, "invalid", "moves.1.card: must be a card"),
        ({"type": "spread", "player": 0, "cards": "7S 7s 7H"}, "duplicate_card", "7♠ is listed twice"),
        ({"type": "spread", "player": 0, "cards": []}, "invalid", "at least one card"),
        ({"type": "spread", "player": 0, "cards": [7]}, "invalid", "must be a list of cards"),
        ({"type": "reveal", "player": 0}, "invalid", "either cards or a total"),
        ({"type": "reveal", "player": 0, "total": 5, "cards": "5S"}, "invalid", "either cards or a total"),
        (
            {"type": "reveal", "player": 0, "total": 91},
            "invalid",
            "total: a total is a whole number from 1 to 90",
        ),
        ({"type": "correct"}, "invalid", "at least one of"),
        ({"type": "opening_tonk", "claims": []}, "invalid", "moves.1.claims"),
        ({"type": "rewrite", "moves": [{"type": "end"}]}, "invalid", "moves.1.moves.0.type"),
        ({"type": "set_rules", "rules": {"target": 0}}, "invalid", "rules.target"),
    ],
)
def test_a_malformed_move_is_refused_by_name_and_changes_nothing(api, move, code, message):
    match = api.new_match()
    response = api.post(f"/matches/{match}/moves", {"moves": [{"type": "deal"}, move]})
    assert (status_and_code(response), response.json["error"]["details"]["move"]) == ((422, code), 1)
    assert message in response.json["error"]["message"]
    assert api.state(match)["version"] == 0


@pytest.mark.parametrize(
    "name", ["", "   ", "x" * 41, "Ana\nBen", "\x00", "\u202eAna", "\u200d", 7, {"id": "nobody"}]
)
def test_a_bad_player_is_refused(api, name):
    response = api.post("/matches", {"players": ["Ben", name]})
    assert status_and_code(response) == (422, "invalid")
    assert response.json["error"]["message"].startswith("players")


@pytest.mark.parametrize("name", ["x" * 40, "👩\u200d👧", "محمد", "O'Neil; DROP TABLE players"])
def test_any_printable_name_is_kept(api, name):
    assert api.names(api.new_match(["Ben", name])) == ["Ben", name]


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        *(
            (broken, "application/json", (400, "bad_json"))
            for broken in (b"{", b"\xff", b"NaN", b'"\\ud800"', b"[" * 99_999)
        ),
        (b"[]", "application/json", (422, "invalid")),
        (b"", "application/json", (422, "invalid")),
        (b'{"cards": "AS"}', "text/plain", (415, "bad_media_type")),
        (b'{"cards": "AS"}', None, (415, "bad_media_type")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_body_that_is_not_a_json_object_is_refused(api, body, content_type, expected):
    assert (
        status_and_code(api.http.post("/api/v1/check/hand", data=body, content_type=content_type)) == expected
    )


def test_json_saved_with_a_byte_order_mark_is_read(api):
    body = '{"cards": "A♠"}'.encode("utf-8-sig")
    assert api.http.post("/api/v1/check/hand", data=body, content_type="application/json").json["total"] == 1


def test_a_404_is_json_for_a_client_and_html_for_a_browser(api):
    assert (
        status_and_code(api.get("/matches/nothing"))
        == status_and_code(api.get("/nothing"))
        == (404, "not_found")
    )
    assert "POST" in api.get("/check/hand").headers["Allow"]
    assert "<h1>Nothing here" in api.http.get("/matches/nothing", headers={"Accept": "text/html"}).text
