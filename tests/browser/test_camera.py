"""Following a hand by camera over https, with the sample video as the camera's input."""

import pytest
from playwright.sync_api import expect

from support.phone import PHOTOS

RECORD_SPEECH = "window.heard = []; speechSynthesis.speak = ({ text }) => heard.push(text);"
AFTER_HIT_SECONDS = 19.2


@pytest.fixture
def new_camera(new_phone, video_browser):
    return lambda match: new_phone(video_browser).join().go_https(f"/matches/{match}")


def test_a_hand_is_followed_to_its_ruling_with_only_two_taps(new_phone, video_browser, server):
    match = server.new_match("Ana Ben")
    camera, second = new_phone(video_browser).join(), new_phone().join()
    camera.context.add_init_script(RECORD_SPEECH)
    video_browser.pause_at_seconds = 0
    camera.go_https(f"/matches/{match}")
    with camera.max_taps(2):
        video_browser.play(camera.tap("Camera"), until=4)
        second.sees("Camera on").sees("Ben deals and Ana plays first.")
        video_browser.play(camera, until=AFTER_HIT_SECONDS)
        expect(camera.page.locator("dialog[open]")).to_have_count(0)
        expect(second.page.locator("button.spread .card")).to_have_count(4)
        for phone in (camera, second):
            expect(phone.player_row("Ben")).to_contain_text("waits 2 turns")
        video_browser.play(camera).sees("Ana dropped with 6, lower than every other hand.")
        assert camera.state()["results"] == []
        camera.tap("Confirm: Ana wins")
    second.sees_score(Ana=1)
    assert camera.state()["results"][0]["totals"] == [6, 7]
    assert any("Ben must wait 2 more turns" in said for said in camera.page.evaluate("heard"))
    second.tap_menu("The record").sees("followed by camera")


def test_taps_while_the_camera_follows_count_once_and_can_pick_another_winner(
    new_camera, video_browser, server
):
    camera = new_camera(server.new_match("Ana Ben"))
    video_browser.pause_at_seconds = 0
    video_browser.play(camera.tap("Camera").tap("To the table"), until=16).tap_spread().pick("5C")
    video_browser.play(camera, until=AFTER_HIT_SECONDS)
    expect(camera.player_row("Ben")).to_contain_text("waits 2 turns")
    camera.tap("Ana hits").sees("The camera already entered that. Ana hit 5♣.")
    expect(camera.page.locator("dialog[open]")).to_have_count(0)
    video_browser.play(camera).tap("Someone else").tap("Ben: caught Ana's drop")
    assert [(each["ending"], each["winners"]) for each in camera.state()["results"]] == [("caught", [1])]
    camera.sees("Ana deals and Ben plays first.").tap("Ben deals").sees("Ben deals and Ana plays first.")


def test_plain_http_explains_the_warning_and_leads_to_the_secure_page(new_phone, video_browser, server):
    server.new_match()
    phone = new_phone(video_browser).join().tap("Camera").sees("Your browser will warn once")
    phone.tap("Open the secure page").sees("Aim the camera")
    assert phone.page.url.startswith("https://")


def test_a_camera_sheet_closed_while_loading_stays_closed(at_table):
    phone, held = at_table("Ana Ben", "deal"), []
    phone.page.route("**/camera/page.js*", lambda route: held.append(route))
    phone.tap("Camera").sees("One moment").tap("Close")
    held[0].continue_()
    phone.page.wait_for_load_state("networkidle")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)
    phone.tap("Camera").sees("Your browser will warn once")


def test_a_camera_sheet_that_cannot_be_fetched_says_so(at_table):
    phone = at_table("Ana Ben", "deal")
    phone.page.route("**/camera/page.js*", lambda route: route.abort())
    phone.tap("Camera").sees("Reload this page when it is back.")


@pytest.mark.parametrize(
    ("failure", "sentence"),
    [
        ("NotAllowedError", "This phone was not allowed to use its camera."),
        ("NotFoundError", "No camera was found here."),
        ("NotReadableError", "Close any other app that is using it."),
    ],
)
def test_a_camera_that_will_not_start_shows_the_reason_and_offers_a_retry(phone, server, failure, sentence):
    phone.context.add_init_script(
        f"navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', '{failure}'))"
    )
    phone.go_https(f"/matches/{server.new_match()}").tap("Camera").sees(sentence).sees("Try again")
    phone.sees("catch up from one photo")


def test_a_second_camera_asks_before_it_takes_over_and_the_first_is_told(new_camera, server):
    match = server.new_match()
    first, second = new_camera(match), new_camera(match)
    first.tap("Camera").tap("To the table").sees("Camera on")
    second.tap("Camera").sees("Another camera is already following.").tap("Use this one")
    first.sees("This camera is off").tap("To the table")
    expect(first.page.locator(".viewfinder")).to_have_count(0)
    first.sees("Camera on")


def test_stopping_the_camera_asks_first_while_its_cards_wait_to_be_confirmed(
    new_camera, video_browser, server
):
    camera = new_camera(server.new_match("Ana Ben")).tap("Camera")
    video_browser.play(camera).sees("Ana dropped with 6, lower than every other hand.")
    camera.tap("Camera").tap("Stop the camera").sees("Stopping forgets them.").tap("To the table")
    camera.tap("Confirm").sees_score(Ana=1)


@pytest.mark.parametrize("request_to", ["start", "frames"])
def test_a_camera_that_is_stopped_with_a_request_in_flight_stays_off(new_camera, server, request_to):
    camera, held = new_camera(server.new_match()), []
    camera.page.route(f"**/camera/{request_to}*", lambda route: held.append(route), times=1)
    with camera.page.expect_request(f"**/camera/{request_to}*"):
        camera.tap("Camera")
    camera.tap("Stop the camera")
    expect(camera.page.locator("dialog[open]")).to_have_count(0)
    with camera.page.expect_response(f"**/camera/{request_to}*"):
        held[0].continue_()
    camera.page.wait_for_timeout(1000)  # Long enough for the late response to restart the camera.
    camera.reload().page.wait_for_timeout(1000)
    expect(camera.page.locator(".viewfinder")).to_have_count(0)
    camera.does_not_see("Camera on")


def test_the_camera_carries_on_after_a_reload_a_lost_connection_and_into_the_rematch(new_camera, server):
    match = server.new_match(target=1)
    camera = new_camera(match).tap("Camera").tap("To the table").sees("Camera on").reload()
    server.kill()
    camera.sees("Wake the laptop.")
    server.options = ["--https-port", str(server.https_port)]
    server.start()
    server.step(match, "Ana wins drop")
    camera.tap("Rematch").sees("Camera on")
    assert camera.match_id != match
    camera.tap("Camera").tap("Stop the camera").does_not_see("Camera on")


def test_other_phones_are_told_when_the_camera_phone_locks_and_it_resumes_when_unlocked(
    new_camera, phone, server
):
    hide = """(hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    match = server.new_match()
    camera = new_camera(match).tap("Camera").tap("To the table").sees("Camera on")
    camera.page.evaluate(hide, True)
    phone.open_match(match).sees("The camera has stopped sending. Wake its phone, or go on by taps.")
    camera.page.evaluate(hide, False)
    camera.sees("It is catching up.")
    phone.sees("Camera on")


def test_one_photo_catches_up_on_plain_http(at_table):
    phone = at_table("Ana Ben", "deal", "Ana spreads 4S 5S 6S", "Ben is up", "Ben discards").tap("Camera")
    phone.top.get_by_label("Choose photo").set_input_files(PHOTOS / "hit.jpg")
    phone.sees("Is it Ana's turn, in round 2?").tap("Yes")
    phone.sees("Who hit 7♠?").tap("Ben").sees("Ben hit 7♠.")
    phone.tap("Enter them")
    expect(phone.player_row("Ana")).to_contain_text("waits 2 turns")
