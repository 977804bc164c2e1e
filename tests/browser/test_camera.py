"""Refereeing by camera over https, with the sample video as the camera's input."""

import pytest
from playwright.sync_api import expect

from support.caddy import free_port, run_caddy
from support.chromium import HOST
from support.fake_camera import VIDEO_TIMED_COMMAND, camera_command
from support.phone import PHOTOS
from support.server import HostServer

RECORD_SPEECH = "window.heard = []; speechSynthesis.speak = ({ text }) => heard.push(text);"
AFTER_HIT_SECONDS = 19.2
BENS_LAST_TURN_SECONDS = 20.4
RULING = "Ana dropped with 6, the lowest hand."


@pytest.fixture
def server_command():
    return camera_command("video", is_patient=True)


@pytest.fixture
def new_camera(new_phone, video_browser):
    """Its video stays at the first frame until it is played."""
    video_browser.pause_at_seconds = 0
    return lambda match: new_phone(video_browser).join().go_https(f"/matches/{match}")


def sees_camera(phone, is_on=True):
    expect(phone.page.locator("[data-camera]")).to_have_accessible_name("Camera on" if is_on else "Camera")
    return phone


def start_camera(phone):
    return sees_camera(phone.tap("Camera").tap("Start refereeing"))


def choose_catch_up_photo(phone, name):
    phone.tap("Camera").tap("Take a picture of the table").top.get_by_label("Choose photo").set_input_files(
        PHOTOS / name
    )
    return phone


def test_a_hand_is_refereed_with_two_taps_to_start_and_one_to_confirm(new_phone, video_browser, server):
    match = server.new_match("Ana Ben")
    camera, second = new_phone(video_browser).join(), new_phone().join().open_match(match)
    camera.context.add_init_script(RECORD_SPEECH)
    video_browser.pause_at_seconds = 0
    camera.go_https(f"/matches/{match}")
    with camera.max_taps(3):
        video_browser.play(start_camera(camera), until=4)
        sees_camera(second).sees("Ben deals and Ana plays first.")
        video_browser.play(camera, until=AFTER_HIT_SECONDS)
        expect(second.page.locator("button.spread .card")).to_have_count(4)
        for phone in (camera, second):
            expect(phone.player_row("Ben")).to_contain_text("Wait 2 turns")
        video_browser.play(camera).sees(RULING)
        second.sees(RULING).check_screen()
        assert camera.state()["results"] == []
        camera.tap("Confirm: Ana wins")
    second.sees_score(Ana=1)
    assert camera.state()["results"][0]["totals"] == [6, 7]
    heard = " ".join(camera.page.evaluate("heard"))
    assert "wait 2 more turns" in heard and RULING in heard


def test_taps_beside_the_camera_count_once_and_its_offer_is_safe_until_the_players_decide(
    new_camera, video_browser, server
):
    camera = new_camera(server.new_match("Ana Ben"))
    video_browser.play(start_camera(camera), until=16).tap_spread().pick("5C").tap("Another card").pick("AH")
    video_browser.play(camera, until=AFTER_HIT_SECONDS)
    expect(camera.player_row("Ben")).to_contain_text("Wait 2 turns")
    camera.pick("AH").tap("Ana hits").sees("The camera saw it.")
    expect(camera.page.locator("dialog[open]")).to_have_count(0)
    video_browser.play(camera).sees(RULING)
    camera.tap("Camera").tap("Stop the camera").sees("Stopping forgets them.").tap("Cancel")

    camera.page.route("**/camera/offers/*", lambda route: route.abort(), times=1)
    camera.tap("Confirm").sees("“Confirm: Ana wins” needs a connection").tap("OK")
    camera.tap("Not right").tap("Ben caught Ana").sees_score(Ben=1)
    assert [(each["ending"], each["winners"]) for each in camera.state()["results"]] == [("caught", [1])]
    camera.sees("Ana deals and Ben plays first.").tap("Change the dealer").tap("Ben deals")
    camera.sees("Ben deals and Ana plays first.")


def test_a_camera_that_starts_in_mid_hand_asks_whose_turn_it_is_and_marks_the_waits_it_cannot_know(
    new_camera, video_browser, phone, server
):
    video_browser.skip_to(BENS_LAST_TURN_SECONDS)
    camera = (
        new_camera(server.new_match("Ana Ben", opening_wait=0, hit_turns=3))
        .tap("Camera")
        .tap("Start refereeing")
    )
    video_browser.play(camera, until=22.6).sees("Whose turn is it now?").sees("Paused").check_screen()
    question = camera.page.get_by_role("region", name="The camera asks")
    camera.tap("Ben", question)
    phone.go("/watch")
    video_browser.play(camera, until=26).sees("Whose spread is").tap("Ben", question)
    expect(camera.player_row("Ben")).to_contain_text("Wait not known")
    camera.check_screen()
    phone.sees("Wait not known")


def test_plain_http_explains_the_warning_and_leads_to_the_secure_page_with_no_shared_cookie(
    new_phone, video_browser, server
):
    def drop_cookies(route):
        phone.context.clear_cookies()
        route.continue_()

    video_browser.pause_at_seconds = 0
    phone = new_phone(video_browser).join().open_match(server.new_match())
    phone.tap("Camera").sees("Your phone will show a warning").check_screen()
    phone.page.route("https://*/phones/join", drop_cookies)
    phone.tap("Set up the camera").sees("Aim the camera")
    assert phone.page.url.startswith("https://") and "key" not in phone.page.url


def test_a_camera_sheet_that_is_closed_while_loading_stays_closed(at_table):
    phone, held = at_table("Ana Ben", "deal"), []
    phone.page.route("**/camera/controller.js", lambda route: held.append(route))
    phone.tap("Camera").sees("One moment").tap("Close")
    held[0].continue_()
    phone.page.wait_for_selector("link[href$='camera.css']", state="attached")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)
    phone.tap("Camera").sees("Your phone will show a warning")


def test_a_camera_sheet_that_cannot_be_fetched_says_so(at_table):
    phone = at_table("Ana Ben", "deal")
    phone.page.route("**/camera/controller.js", lambda route: route.abort())
    phone.tap("Camera").sees("Reload this page when it's back.")


def test_a_camera_that_will_not_start_says_why_and_offers_a_retry_and_a_photo(phone, server):
    phone.context.add_init_script(
        "const names = ['NotAllowedError', 'NotFoundError', 'NotReadableError'];"
        "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', names.shift()));"
    )
    phone.go_https(f"/matches/{server.new_match()}").tap("Camera").sees("isn't allowed to use the camera")
    phone.tap("Try again").sees("There's no camera here.").tap("Try again").sees("Close any other app")
    phone.sees("Take a picture of the table")


def test_a_second_camera_asks_before_it_takes_over_and_the_first_is_told(new_camera, server):
    match = server.new_match()
    first, second = start_camera(new_camera(match)), new_camera(match)
    second.tap("Camera").sees("Another camera").tap("Use this one")
    first.sees("This camera is off").tap("Back to the game")
    expect(first.page.locator(".viewfinder")).to_have_count(0)
    sees_camera(first)


@pytest.mark.parametrize("request_to", ["start", "frames"])
def test_a_camera_that_is_stopped_with_a_request_in_flight_stays_off(new_camera, server, request_to):
    camera, held = new_camera(server.new_match()), []
    camera.page.route(f"**/camera/{request_to}*", lambda route: held.append(route), times=1)
    with camera.page.expect_request(f"**/camera/{request_to}*"):
        camera.tap("Camera")
    camera.tap("Stop the camera")
    with camera.page.expect_response("**/camera/stop*" if request_to == "start" else "**/camera/frames*"):
        held[0].continue_()
    camera.page.wait_for_function("JSON.parse(sessionStorage.camera).value === null")
    expect(camera.page.locator(".viewfinder")).to_have_count(0)
    sees_camera(camera.reload(), is_on=False)


def test_the_camera_carries_on_after_a_reload_a_lost_connection_and_into_the_next_game(new_camera, server):
    match = server.new_match(target=1)
    camera = start_camera(new_camera(match)).reload()
    server.kill()
    camera.sees("Can't reach the laptop. If it's awake, reload").check_screen()
    expect(camera.control("Reload")).to_be_visible()
    server.options = ["--https-port", str(server.https_port)]
    server.start()
    server.step(match, "Ana wins drop")
    camera.sees("Game over").tap("Play again").page.wait_for_url(lambda url: match not in url)
    sees_camera(sees_camera(camera).tap("Camera").tap("Stop the camera"), is_on=False)


@pytest.mark.parametrize("who_taps", ["the camera", "another phone"])
def test_the_camera_goes_on_to_a_rematch_with_no_page_load(new_camera, phone, server, who_taps):
    match = server.new_match(target=1)
    camera = start_camera(new_camera(match))
    camera.page.evaluate("window.isSamePage = true")
    server.step(match, "Ana wins drop")
    camera.sees("Game over")
    (camera if who_taps == "the camera" else phone.open_match(match)).tap("Play again")
    sees_camera(camera.sees("Ready to play")).press(camera.player_row("Ben")).tap("Dropped and won").sees(
        "Game over"
    )
    assert camera.match_id != match and camera.state()["results"][0]["winners"] == [1]
    assert camera.page.evaluate("window.isSamePage")


def test_a_reloaded_camera_asks_for_the_tap_that_lets_an_iphone_speak(new_camera, server):
    camera = start_camera(new_camera(server.new_match()))
    # Playwright's own scripts count as a tap.
    camera.context.add_init_script("Object.defineProperty(navigator.userActivation, 'hasBeenActive', {});")
    camera.context.add_init_script(RECORD_SPEECH)
    camera.reload().sees("Tap here so this phone can call the game").check_screen().tap("Tap here")
    assert camera.does_not_see("Tap here").page.evaluate("heard") == [""]


def test_a_frozen_video_is_reported_to_every_phone_until_it_moves_again(new_camera, phone, server):
    match = server.new_match()
    camera = start_camera(new_camera(match))
    camera.page.evaluate(f"{RECORD_SPEECH} window.isCameraFrozen = true")
    phone.open_match(match).sees("The picture is frozen.").sees("Paused").check_screen()
    assert camera.page.evaluate("heard") == ["The camera's picture is frozen."]
    camera.page.evaluate("window.isCameraFrozen = false")
    phone.does_not_see("frozen")


def test_a_paused_video_is_played_again(new_camera, server):
    camera = start_camera(new_camera(server.new_match()))
    camera.page.locator("body > .viewfinder").evaluate("(video) => video.pause()")
    expect(camera.page.locator(".viewfinder")).to_have_js_property("paused", False)


@pytest.mark.parametrize("server_command", [VIDEO_TIMED_COMMAND], ids=["impatient"])
def test_other_phones_are_told_when_the_camera_phone_locks_and_it_resumes_when_unlocked(
    new_camera, phone, server
):
    hide = """(hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    match = server.new_match()
    camera = start_camera(new_camera(match))
    camera.page.evaluate(hide, True)
    phone.open_match(match).sees("The camera stopped sending.")
    camera.page.evaluate(hide, False)
    camera.sees("It's catching up.")
    sees_camera(phone)


def test_the_live_camera_pauses_for_a_catch_up_photo_and_then_resumes(new_camera, server):
    camera = start_camera(new_camera(server.new_match()))
    camera.tap("Camera").sees("Aim the camera").check_screen().tap("Take a picture of the table").sees(
        "Take photo"
    )
    expect(camera.page.locator(".viewfinder")).to_have_count(0)
    with camera.page.expect_response("**/camera/frames*"):
        camera.tap("Close")
    expect(camera.page.locator(".viewfinder")).to_have_count(1)


def test_one_photo_catches_up_on_plain_http(at_table):
    phone = at_table("Ana Ben", "deal", "Ana spreads 4S 5S 6S", "Ben is up", "Ben discards")
    choose_catch_up_photo(phone, "hit.jpg").sees("Is it Ana's turn").check_screen().tap("Yes")
    phone.sees("Who hit 7♠?").tap("Ben").sees("Ben hit 7♠.").tap("Enter them")
    expect(phone.player_row("Ana")).to_contain_text("Wait 2 turns")


def test_a_card_that_the_catch_up_photo_missed_can_be_added(at_table):
    phone = choose_catch_up_photo(
        at_table("Ana Ben", "deal", "Ana spreads 4S 5S 6S", "Ben is up"), "spread.jpg"
    )
    phone.sees("no new spread or hit").tap("Add or fix a card").tap("Add a card").pick("7S").tap("Done").tap(
        "Done"
    )
    phone.tap("Yes").sees("Who hit 7♠?").tap("Ben").tap("Enter them")
    expect(phone.page.locator("button.spread .card")).to_have_count(4)


def test_a_catch_up_photo_can_be_fixed_before_any_deal_and_leaves_no_deck_for_other_rules(at_table):
    phone = choose_catch_up_photo(at_table("Ana Ben"), "spread.jpg").tap("Yes").tap("Ana")
    phone.tap("Add or fix a card").tap("Add a card").pick("7S").tap("Done").tap("Done").tap("Yes")
    expect(phone.sees("Whose spread is 4♠ 5♠ 6♠ 7♠?").tap("Close").page.locator("#deck")).to_have_count(0)


class TestOnAHost:
    @pytest.fixture
    def server(self, tmp_path, server_command):
        port = free_port()
        with (
            HostServer(tmp_path / "host", f"https://{HOST}:{port}", command=server_command) as running,
            run_caddy(tmp_path / "caddy", port, running.port),
        ):
            running.https_port = port
            yield running

    def test_the_camera_asks_for_consent_and_frames_and_photos_pass_the_proxy(
        self, new_phone, video_browser, server
    ):
        phone = new_phone(video_browser).go_https(f"/join?key={server.new_household()['key']}")
        phone.go_https(f"/matches/{server.new_match('Ana Ben')}")
        phone.tap("Camera").sees("pictures leave the house").tap("Start the camera")
        video_browser.play(phone).sees(RULING).tap("Confirm").sees_score(Ana=1)
        sees_camera(phone.tap("Camera").tap("Stop the camera"), is_on=False)
        phone.tap("Settle a drop").tap("Count").tap("The hand").upload_photo("spread.jpg", "Take photo").tap(
            "Done"
        )
        phone.sees("= 15")

    def test_a_visitor_settles_a_drop_without_photos_and_nothing_is_stored(self, new_phone, server):
        visitor = new_phone().go_https("/").tap("Settle a dispute").sees("Enter each hand")
        visitor.does_not_see("photo").enter_totals(Player_1=5, Player_2=9).sees("Player 1 wins!")
        assert list((server.data / "households").iterdir()) == []
