"""Hosted mode behind a real Caddy."""

import json
import re
from urllib.parse import urljoin

import pytest

from support.caddy import free_port, run_caddy
from support.chromium import HOST
from support.phone import PhonePage
from support.screen_checks import LONG_NAMES
from support.server import HostServer


@pytest.fixture
def server(tmp_path):
    port = free_port()
    with (
        HostServer(tmp_path / "host", f"https://{HOST}:{port}") as running,
        run_caddy(tmp_path / "caddy", port, running.port) as log,
    ):
        running.https_port, running.proxy_log = port, log
        yield running


def join(phone, household):
    return phone.go_https(f"/join?key={household['key']}")


def test_a_family_is_started_and_a_second_phone_follows_its_game_through_the_proxy(new_phone, server):
    first = new_phone().go_https("/").check_screen().type("Your family's name", "The Does").tap("Start")
    link = first.sees("Keep this link").page.locator("#play-link").inner_text()
    server.bearer = link.partition("key=")[2]
    server.new_match("Ana Ben")
    second = new_phone()
    second.page.goto(link)
    second.wait_until_ready().sees_score(Ana=0)
    first.tap("Back").tap("Keep playing").tap("Ana").tap("Tonked out")
    second.sees_score(Ana=2)

    server.kill()
    second.sees("No connection.").does_not_see(re.compile("laptop"))
    # Fetched, not opened: full Chromium treats a 502 with no body as a failed navigation.
    assert second.page.evaluate("(link) => fetch(link).then(({ status }) => status)", link) == 502
    log = server.proxy_log.read_text()
    assert ('"uri":"/join"' in log, server.bearer in log) == (True, False)


def test_the_browser_finds_the_app_installable(new_phone, server):
    phone = join(new_phone(), server.new_household())
    found = phone.context.new_cdp_session(phone.page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    assert (found["errors"], manifest["display"]) == ([], "standalone")
    width = "(src) => fetch(src).then((got) => got.blob()).then(createImageBitmap).then(({ width }) => width)"
    icons = [urljoin(found["url"], icon["src"]) for icon in manifest["icons"]]
    assert [phone.page.evaluate(width, icon) for icon in icons] == [192, 512]


def test_a_tab_stays_in_its_family_after_another_tab_joins_a_second(new_phone, server):
    first = server.new_household("First")
    match = server.new_match("Ana Ben")
    phone = join(new_phone(), first)
    join(PhonePage(phone.context, server), server.new_household(LONG_NAMES[0]))
    phone.page.bring_to_front()
    phone.tap("Back").tap("Settings").tap("Family link").sees(f"Switch to {LONG_NAMES[0]}").check_screen()
    phone.tap("Back").tap("Back").tap("Keep playing").tap("Ana").tap("Dropped and won").sees_score(Ana=1)
    server.bearer = first["key"]
    server.step(match, "Ben wins tonk_out")
    phone.sees_score(Ana=1, Ben=2)


def test_a_deleted_family_is_restored_by_pasting_its_link(new_phone, server):
    started = server.new_household("Work")
    server.new_match("Ana Ben")
    phone = join(new_phone(), started).go_https("/household").tap("Delete this family")
    phone.type("to be sure", "Work").tap("Delete it").sees("paste its link").tap("Join a family")
    phone.type("Have a family's link?", started["link"]).press(
        phone.page.get_by_role("button", name="Join", exact=True)
    )
    phone.check_screen().tap("Restore it").sees("Your family is restored").sees_score(Ana=0)
