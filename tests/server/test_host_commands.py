import json
import re
import shutil
from contextlib import closing
from http.client import HTTPConnection

import pytest
from click.testing import CliRunner

from referee.hosting import limits
from referee.server.cli import main
from referee.store.data_folder import NAME_FILE
from support.server import KEY, HostServer, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A separate process, as it is when an operator runs these commands."""
    with HostServer(tmp_path_factory.mktemp("host")) as running:
        yield running


def operator(server, *arguments):
    settings = {"TONK_REFEREE_DATA": str(server.data), "TONK_REFEREE_PUBLIC_URL": "https://Tonk.Example:443/"}
    return CliRunner().invoke(main, ["households", *arguments], env=settings)


def cookie_for(server):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        headers = {"Origin": "https://tonk.example", "Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", "/phones/join", f"key={server.bearer}", headers)
        return connection.getresponse().getheader("Set-Cookie").partition(";")[0]


def status_with(server, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", "/api/v1/matches", headers=headers)
        return connection.getresponse().status


def test_the_operator_lists_deletes_and_restores_while_the_server_runs(server):
    household = server.new_household("The Does")["key"].partition(".")[0]
    match = server.new_match()
    assert any(
        line.startswith(household) and line.endswith("The Does")
        for line in operator(server, "list").output.splitlines()
    )
    assert "Deleted “The Does”" in operator(server, "delete", household).output
    assert (server.api("/matches")[0], server.send("GET", f"/join?key={server.bearer}")[0]) == (401, 401)
    assert f"{household}  deleted, kept until" in operator(server, "list").output
    assert "Restored “The Does”" in operator(server, "restore", household).output
    assert server.step(match, "deal")["version"] == 1
    assert "There's no family “../x”." in operator(server, "delete", "../x").output


def test_a_new_link_revokes_the_old_one_and_signs_out_the_phones(server):
    household, cookie = server.new_household()["key"].partition(".")[0], cookie_for(server)
    assert status_with(server, Cookie=cookie) == 200
    origin, key = operator(server, "new-link", household).stdout.strip().split("/join?key=")
    assert (origin, status_with(server, Cookie=cookie), server.api("/matches")[0]) == (
        "https://tonk.example",
        401,
        401,
    )
    assert (
        status_with(server, Authorization=f"Bearer {key}"),
        status_with(server, Authorization=f"Bearer {KEY}"),
    ) == (200, 401)


def test_a_laptops_folder_becomes_a_household(server, api, household):
    match = api.new_match()
    shutil.copytree(household.database.folder, server.data / "households" / "grandma")
    server.bearer = operator(server, "new-link", "grandma").stdout.strip().partition("key=")[2]
    assert server.state(match)["id"] == match


def test_a_folder_whose_name_is_not_an_id_is_pointed_out(server):
    (server.data / "households" / "The-Smiths").mkdir()
    for arguments in (["list"], ["new-link", "The-Smiths"]):
        assert re.search("The-Smiths.* lowercase letters", operator(server, *arguments).output)


def test_a_family_whose_name_cannot_be_read_can_be_deleted(server):
    (server.data / "households" / "smiths" / NAME_FILE).mkdir(parents=True)
    assert "Deleted “smiths”" in operator(server, "delete", "smiths").output


def test_an_unchanged_poll_keeps_its_connection(server):
    server.new_household()
    path, headers = f"/matches/{server.new_match()}/now", {"Authorization": f"Bearer {server.bearer}"}
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        for _ in range(4):  # The minute may turn, which changes the ETag.
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            response.read()
            if response.status != 200:
                break
            headers["If-None-Match"] = response.getheader("ETag")
        assert (response.status, response.will_close) == (304, False)


@pytest.mark.parametrize(("proxy", "last"), [("127.0.0.1", 401), ("127.0.0.2", 429)])
@pytest.mark.sampled
def test_a_forwarded_address_is_trusted_only_from_the_proxy(tmp_path, proxy, last):
    with HostServer(tmp_path, options=["--proxy", proxy]).in_process() as server:
        guesses = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in range(limits.WRONG_KEY_RATE.times + 5))
        assert [server.send("GET", "/api/v1/matches", **headers)[0] for headers in guesses][-1] == last


def test_serve_uses_its_public_address_in_links(tmp_path):
    with Server(tmp_path, options=["--public-url", "https://tonk.example"]).in_process() as server:
        server.bearer = KEY
        assert f"https://tonk.example/join?key={KEY}" in server.printed
        assert b"https://tonk.example/join?key=" in server.send("GET", "/phones")[1]
        assert server.send("POST", "/api/v1/households", json.dumps({"name": "Us"}))[0] == 404


def test_a_public_address_with_a_path_is_refused():
    refused = CliRunner().invoke(main, ["host", "--public-url", "https://example.org/tonk"])
    assert "give a full address with no path" in refused.output
