import stat
import sys

import pytest

from referee.store.access_keys import AccessKeys
from support.client import Client, every_route, status_and_code
from support.server import KEY

# Repeated here on purpose, so that making a route public also takes a change to this test.
PUBLIC = {"health", "static", "service_worker.worker", "service_worker.shell"}
PUBLIC |= {"join.join", "join.confirm", "join.pasted"}
FOR_WATCHERS = {"scoreboard.page", "scoreboard.board"}


def test_every_route_outside_the_public_list_checks_the_key_and_the_role(api):
    match = api.new_match()
    stranger, impostor, watcher = Client(api.app), Client(api.app, "wrong"), api.phone("watcher")
    guarded = [route for route in every_route(api.app, match) if route[0] not in PUBLIC]
    assert len(guarded) > 50
    for endpoint, method, path in guarded:
        for outsider in (stranger, impostor):
            assert status_and_code(outsider.http.open(path, method=method)) == (401, "no_key"), path
        expected = 200 if endpoint in FOR_WATCHERS else 302 if endpoint == "home.page" else 403
        assert watcher.http.open(path, method=method).status_code == expected, path


def test_a_stranger_sees_only_how_to_join(api):
    api.new_match("Ana Ben")
    stranger = Client(api.app).http
    page = stranger.get("/", headers={"Accept": "text/html"}).text
    assert "Scan the code" in page
    assert "Ana" not in page
    assert stranger.get("/health").status_code == 200
    assert stranger.get("/join?key=wröng").status_code == 401


def test_the_link_gives_a_phone_its_own_token_and_leads_to_the_live_match(api, household):
    match, phone = api.new_match(), Client(api.app)
    response = phone.join(KEY)
    cookie = phone.http.get_cookie("tonk_referee")
    assert response.location == f"/matches/{match}"
    assert (cookie.http_only, cookie.same_site, cookie.max_age > 365 * 86_400) == (True, "Lax", True)
    assert cookie.value.encode() not in household.database.path.read_bytes()
    phone.join(KEY)
    assert phone.http.get_cookie("tonk_referee").value == cookie.value


@pytest.mark.parametrize("method", ["GET", "HEAD"])
def test_a_link_preview_joins_nothing_and_sees_no_game(api, household, method):
    api.new_match("Ana Ben")
    response = Client(api.app).http.open(f"/join?key={KEY}", method=method)
    assert (household.phones.joined(), response.headers.get("Set-Cookie")) == ([], None)
    assert (response.status_code, "Ana" in response.text) == (200, False)


def test_another_site_cannot_make_a_phone_join(api, household):
    phone = Client(api.app)
    phone.http.environ_base["HTTP_ORIGIN"] = "http://elsewhere.example"
    assert (status_and_code(phone.join(KEY)), household.phones.joined()) == ((403, "forbidden"), [])


def test_a_watcher_who_scans_the_players_code_may_play(api):
    watcher = api.phone("watcher")
    watcher.join(KEY)
    assert watcher.get("/matches").status_code == 200


@pytest.mark.parametrize(
    "origin", ["", "null", "http://elsewhere.example", "http://localhost:81", "http://["]
)
def test_a_phones_post_must_come_from_the_apps_own_page(api, origin):
    phone = api.phone()
    phone.http.environ_base["HTTP_ORIGIN"] = origin
    assert status_and_code(phone.post("/check/hand", {"cards": "AS"})) == (403, "forbidden")


def test_a_key_from_the_environment_cannot_be_changed_from_a_page(api):
    assert "TONK_REFEREE_KEY" in api.http.post("/phones/key").json["error"]["message"]


def test_changing_the_key_revokes_both_links_and_survives_a_restart(household, new_client):
    keys = household.keys = AccessKeys(household.database.folder)
    old = [keys.household, keys.watch]
    phone = new_client(household).phone()
    assert phone.http.post("/phones/key").status_code == 200
    restarted = AccessKeys(household.database.folder)
    assert restarted.household == keys.household
    assert [restarted.role_of(key) for key in old] == [None, None]
    assert phone.get("/matches").status_code == 200


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_a_new_data_folder_is_private_but_an_existing_shared_folder_keeps_its_mode(
    tmp_path, new_household, new_client
):
    for name in ("empty", "shared"):
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(0o755)
    (tmp_path / "shared" / "letter.txt").touch()
    household = new_household("empty")
    new_client(household).new_match()
    AccessKeys(tmp_path / "empty")
    household.database.back_up(household.clock().date())
    new_household("shared")
    assert not any(
        path.stat().st_mode & 0o077 for path in [tmp_path / "empty", *(tmp_path / "empty").rglob("*")]
    )
    assert stat.S_IMODE((tmp_path / "shared").stat().st_mode) == 0o755


def test_a_401_names_the_authentication_scheme(api):
    assert Client(api.app).get("/matches").headers["WWW-Authenticate"] == "Bearer"
