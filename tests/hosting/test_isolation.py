"""Households share nothing."""

import re
from io import BytesIO

import pytest

from support.client import Client, status_and_code
from support.phone import PHOTOS

SECRETS = ("Zebedee", "Quincy", "The Hidden Ones", "a private note")
# Listed by hand, so that a new route fails this test until someone checks that the test can call it.
ENDPOINTS = {
    *("static", "health", "openapi", "service_worker.worker", "service_worker.shell"),
    *(f"join.{name}" for name in ("join", "confirm", "pasted")),
    *(f"matches.{name}" for name in ("start", "newest", "state", "step", "undo", "redo", "log")),
    *(f"checks.{name}" for name in ("hand", "spread", "hit", "wait", "drop", "photo")),
    *(f"home.{name}" for name in ("page", "now", "setup", "start", "rules", "sample")),
    *(f"house_rules.{name}" for name in ("page", "describe", "remove", "restore")),
    *(f"table.{name}" for name in ("page", "now", "tap", "undo", "redo", "timer", "photo")),
    *(f"camera.{name}" for name in ("start", "frame", "stop", "answer", "confirm", "photo", "photo_answers")),
    *(f"camera.{name}" for name in ("secure", "view", "seats", "recording")),
    *(
        *(f"offline.{name}" for name in ("sync", "rematch", "current_game")),
        "move_forms.moves",
        "move_forms.page",
        "move_forms.send",
        "seats_form.badges",
        "match_history.erase",
    ),
    *("dispute.page", "dispute.verdict", "scoreboard.page", "scoreboard.board", "api_households.start"),
    *(
        f"match_history.{name}"
        for name in ("matches", "page", "hand", "steps", "amend_page", "amend", "note", "delete", "restore")
    ),
    *(f"players.{name}" for name in ("page", "rename", "merge", "unmerge")),
    "leaderboard.page",
    "leaderboard.player",
    *(f"settings.{name}" for name in ("page", "currency", "set_currency")),
    *(f"money.{name}" for name in ("cash_out", "now", "mark", "pay_part", "rematch", "carry_in")),
    "score_forms.read_back",
    *(f"phones.{name}" for name in ("page", "remove", "change_key")),
    *(f"import_export.{name}" for name in ("page", "export", "results", "import_file")),
    *(f"households.{name}" for name in ("welcome", "start", "page", "use", "delete", "restore")),
    *(
        f"school.{name}"
        for name in ("static", "setup", "start", "page", "now", "play", "learn", "review_hand")
    ),
}
BODIES = {
    "matches.step": {"moves": [{"type": "end"}]},
    "table.tap": {"moves": [{"type": "end"}]},
    "school.play": {},
    "matches.undo": {},
    "matches.redo": {},
    "table.undo": {},
    "table.redo": {},
    "offline.sync": {"seen": 0},
    "camera.view": {},
    "camera.seats": {"seats": {0: [0, 0], 1: [1, 1]}, "fix_order": True},
    "camera.photo_answers": {"version": 1, "groups": [], "answers": []},
}


@pytest.fixture
def first(new_family, host):
    family = new_family(SECRETS[2])
    match = family.new_match("Zebedee Quincy", "Zebedee wins drop", "deal")
    household = host.household_of(family.key)
    household.matches.set_note(match, SECRETS[3])
    family.phone()
    family.ids = {
        "match_id": match,
        "player_id": family.state(match)["players"][0]["id"],
        "phone_id": household.phones.joined()[0].id,
        "household_id": household.id,
        "token": family.http.post(f"/matches/{match}/camera/start").json["token"],
    }
    return family


def paths_of(rule, ids):
    choices = re.search(r"<any\((.*?)\):\w+>", rule.rule)
    for choice in choices[1].split(", ") if choices else [""]:
        path = re.sub(r"<any.*?>", choice, rule.rule)
        yield re.sub(r"<(?:\w+:)?(\w+)>", lambda part: ids.get(part[1], "1"), path)


def request_for(endpoint, ids):
    """Returns request arguments that refer to the first household's data wherever possible."""
    if endpoint == "matches.start":
        return {"json": {"players": [{"id": ids["player_id"]}, "Ben"]}}
    if endpoint in BODIES:
        return {"json": BODIES[endpoint]}
    form = {
        "name": "Mine",
        "note": "x",
        "player": ids["player_id"],
        "into": ids["player_id"],
        "key": ids["household_id"],
    }
    photo = {"photo": (BytesIO((PHOTOS / "spread.jpg").read_bytes()), "photo")}
    return {"data": photo if endpoint.endswith(".photo") else form}


@pytest.mark.parametrize("credential", ["key", "cookie", "cookie and the other's id", "nothing"])
def test_no_route_shows_or_changes_anything_of_another_household(first, new_family, host, credential):
    other, ids = new_family("Others"), first.ids
    caller = {"key": other, "nothing": Client(other.app)}.get(credential) or other.phone()
    headers = {"X-Household": ids["household_id"]} if "id" in credential else {}
    before = first.http.get("/data/export.json").data
    rules = sorted(
        first.app.url_map.iter_rules(),
        key=lambda rule: rule.endpoint.endswith(("change_key", "households.start")),
    )
    assert {rule.endpoint for rule in rules} == ENDPOINTS
    for rule in rules:
        for path in paths_of(rule, ids):
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                sent = request_for(rule.endpoint, ids) if method == "POST" else {}
                query = {"match": ids["match_id"], "token": ids["token"]}
                host.rate_limiter._bucket_full_at.clear()
                answer = caller.http.open(path, method=method, query_string=query, headers=headers, **sent)
                assert [secret for secret in (*SECRETS, first.key) if secret in answer.text] == [], path
                assert answer.status_code < 500, path
                names_the_match = "match_id" in rule.arguments or rule.endpoint.startswith("dispute")
                if names_the_match and not rule.endpoint.startswith("camera."):
                    assert answer.status_code == (404 if credential in ("key", "cookie") else 401), path
    household = host.household_of(first.key)
    assert first.http.get("/data/export.json").data == before
    assert (len(household.phones.joined()), household.cameras.status(ids["match_id"]).state) == (
        1,
        "following",
    )


def test_one_households_id_does_not_make_anothers_key_or_token_its_own(first, new_family):
    other = new_family()
    token = other.phone().http.get_cookie("tonk_referee").value
    forged = Client(first.app)
    forged.http.set_cookie("tonk_referee", f"{first.ids['household_id']}.{token.partition('.')[2]}")
    for caller in (forged, Client(first.app, f"{first.ids['household_id']}.{other.key.partition('.')[2]}")):
        assert status_and_code(caller.get("/matches")) == (401, "no_key")
    assert status_and_code(Client(first.app, "../households.x").get("/matches")) == (401, "no_key")


def test_one_damaged_household_leaves_the_others_playing_and_no_path_is_shown(new_family, host, caplog):
    damaged, healthy = new_family(), new_family()
    match = healthy.new_match()
    damaged.new_match()
    path = host.household_of(damaged.key).database.path
    host.run_maintenance(shutdown=True)
    path.write_bytes(b"eggs, milk" * 999)
    answer = damaged.get("/matches")
    assert (status_and_code(answer), str(path.parent) in answer.text) == ((503, "storage_failed"), False)
    assert "backups/daily-" in caplog.text
    host.run_maintenance(shutdown=True)
    assert healthy.step(match, "deal")["phase"] == "playing"
