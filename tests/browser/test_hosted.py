"""Hosted mode behind a real Caddy, including the wait_for_service_worker app when it is offline."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.caddy import free_port, run_caddy
from support.chromium import HOST
from support.phone import PHONE_OPTIONS, TRUST_ANY_CERTIFICATE, PhonePage
from support.server import HostServer


@pytest.fixture
def server(tmp_path, server_command):
    port = free_port()
    with (
        HostServer(tmp_path / "host", f"https://{HOST}:{port}", command=server_command) as running,
        run_caddy(tmp_path / "caddy", port, running.port) as log,
    ):
        running.https_port, running.proxy_log = port, log
        yield running


@pytest.fixture
def open_app(launch, server, tmp_path):
    """Returns a function that restarts the phone's browser with the same profile, online or offline."""
    phones = []

    def start(path="/", online=True):
        for phone in phones:
            phone.context.close()
        flags = [] if online else ["--host-resolver-rules=MAP * ~NOTFOUND"]
        phones.append(
            PhonePage(
                launch(TRUST_ANY_CERTIFICATE, *flags, profile=tmp_path / "profile", **PHONE_OPTIONS), server
            )
        )
        return phones[-1].go_https(path)

    yield start
    phones[-1].context.close()
    assert [error for phone in phones for error in phone.errors] == []


def wait_for_service_worker(phone):
    phone.page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    return phone


def test_a_household_is_started_joined_by_its_link_and_played_with_a_photo_and_the_camera(
    new_phone, video_browser, server
):
    first = (
        new_phone(video_browser)
        .go_https("/")
        .type("The household's name", "The Does")
        .tap("Start")
        .sees("Keep this link")
    )
    link = first.page.locator("#play-link").inner_text()
    server.bearer = link.partition("key=")[2]
    first.tap("New match").type("Player 1", "Ana").type("Player 2", "Ben").tap("Start the match").tap(
        "To the table"
    )
    second = new_phone()
    second.page.goto(link)
    first.tap("Camera").sees("pictures leave the house").tap("Start the camera")
    video_browser.play(first)
    second.wait_until_ready().sees("Ana dropped with 6").tap("Confirm").sees_score(Ana=1)
    first.sees_score(Ana=1).tap("Camera").tap("Stop the camera")
    second.does_not_see("Camera on").tap("Deal").tap("Opening tonk").upload_photo("hand-high.jpg").tap("Ana")
    first.sees_score(Ana=3).tap("Ana").tap("Tonked out").tap("Yes, another hand")
    second.sees("Ana wins the match")

    server.kill()
    second.sees("Find a signal.").does_not_see(re.compile("laptop"))
    # Fetched, not opened: full Chromium treats a 502 with no body as a failed navigation.
    assert second.page.evaluate("(link) => fetch(link).then(({ status }) => status)", link) == 502
    log = server.proxy_log.read_text()
    assert ('"uri":"/join"' in log, server.bearer in log) == (True, False)


def test_a_visitor_settles_a_dispute_by_taps_with_nothing_started(new_phone, server):
    visitor = new_phone().go_https("/").tap("Settle a dispute").does_not_see(re.compile("photo"))
    visitor.enter_totals(Player_1=5, Player_2=9).sees("Player 1 wins")
    assert list((server.data / "households").iterdir()) == []


def test_offline_a_closed_and_reopened_app_scores_a_whole_match_and_each_hand_counts_once(open_app, server):
    server.new_household()
    match = server.new_match("Ana Ben Cy", "Ben wins drop")
    wait_for_service_worker(open_app(f"/join?key={server.bearer}"))

    phone = open_app(online=False).sees("No signal").sees_score(Ben=1)
    phone.tap("Ana").tap("Tonked out").tap("Cy").tap("Dropped lowest").tap("Undo").sees_score(Ana=2, Cy=0)
    phone.tap("Ana").tap("Caught the drop").tap("Cy").sees("Not sent yet: 2 hands")
    phone = open_app(online=False).sees_score(Ana=3).tap("Ana").tap("Tonked out").sees("Ana reached 5")
    phone.tap("Rematch").tap("Cy").tap("Dropped lowest").sees_score(Ana=0, Cy=1)

    phone = open_app(f"/matches/{match}").sees("The table's word: Cy dropped and was lowest.")
    played = [
        (result["ending"], result["winners"], result["dropper"]) for result in server.state(match)["results"]
    ]
    assert played == [
        ("drop", [1], None),
        ("tonk_out", [0], None),
        ("caught", [0], 2),
        ("tonk_out", [0], None),
    ]
    assert (
        server.state(match)["winner"],
        len(phone.state()["results"]),
        len(server.api("/matches")[1]["matches"]),
    ) == (0, 1, 2)


def test_a_queue_in_the_stored_format_is_synced_to_its_own_household(open_app, server):
    """Phones keep queues in this format across upgrades, so never change this fixture."""
    first = server.new_household()["key"]
    state = server.state(server.new_match())
    ana, ben = ({"id": each["id"], "name": each["name"]} for each in state["players"])
    sheet = {
        "id": "s",
        "household": first.partition(".")[0],
        "url": f"/matches/{state['id']}",
        "seen": 0,
        "hand": 1,
        "isOver": False,
        "target": 5,
        "seats": [ana | {"points": 0}, ben | {"points": 0}],
        "withdrawn": [],
        "endings": [{"ending": "drop", "label": "Dropped lowest", "points": 1, "hasDropper": False}],
        "hands": [{"id": "h", "ending": "drop", "winner": ben}],
    }
    phone = open_app(f"/join?key={first}").go_https(f"/join?key={server.new_household('Others')['key']}")
    phone.page.evaluate(
        "(kept) => localStorage.setItem('queued hands', kept)",
        json.dumps({"value": [[sheet]], "until": None}),
    )
    expect(phone.page.locator("#toast")).to_have_text("The tally has been sent.")
    server.bearer = first
    assert server.state(state["id"])["players"][1]["points"] == 1


def test_the_browser_finds_the_app_installable(open_app, server):
    phone = wait_for_service_worker(open_app(f"/join?key={server.new_household()['key']}"))
    found = phone.context.new_cdp_session(phone.page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    assert (found["errors"], manifest["display"]) == ([], "standalone")
    width = "(src) => fetch(src).then((got) => got.blob()).then(createImageBitmap).then(({ width }) => width)"
    assert [phone.page.evaluate(width, f"/static/app/{icon['src']}") for icon in manifest["icons"]] == [
        192,
        512,
    ]


def test_a_tab_stays_in_its_household_after_another_tab_joins_a_second(open_app, server):
    first = server.new_household("First")["key"]
    match = server.new_match("Ana Ben")
    phone = open_app(f"/join?key={first}")
    PhonePage(phone.context, server).go_https(f"/join?key={server.new_household('Second')['key']}")
    phone.page.bring_to_front()
    phone.tap_menu("Our link").sees("Change to Second").tap_menu("Matches").tap("Home").tap(
        "Back to the match"
    )
    phone.tap("Ana").tap("Dropped lowest").sees_score(Ana=1)
    server.bearer = first
    server.step(match, "Ben wins tonk_out")
    phone.sees_score(Ben=2).tap_menu("Seats, or end early").tap("End the match")
    expect(phone.page.locator("#now")).to_be_visible()
    assert server.state(match)["phase"] == "over"


def test_a_deleted_household_is_restored_by_pasting_its_link(open_app, server):
    started = server.new_household("Work")
    server.new_match("Ana Ben")
    phone = open_app(f"/join?key={started['key']}").tap_menu("Our link")
    phone.press(phone.page.get_by_text("Delete this household")).page.locator("[name=name]").fill("Work")
    phone.tap("Delete it").sees("paste its link").type("A household's link", started["link"]).tap("Join")
    phone.tap("Bring it back").sees("The household is back").sees_score(Ana=0)


def test_the_notice_that_a_household_is_deleted_survives_the_next_poll(open_app, server):
    phone = open_app(f"/join?key={server.new_household('Work')['key']}")
    phone.go_https(f"/join?key={server.new_household('Others')['key']}").go_https("/household")
    phone.press(phone.page.get_by_text("Delete this household")).page.locator("[name=name]").fill("Others")
    with phone.page.expect_response(re.compile("/now")):
        phone.tap("Delete it")
    phone.page.wait_for_timeout(300)
    phone.sees("Others is deleted.").sees("Work")
