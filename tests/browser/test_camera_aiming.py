"""The aiming screen: what it shows, and moving the players' initials."""

import base64
import gzip
import math
import re
from itertools import combinations, starmap

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from support.fake_camera import VideoBrowser, encoded_frames
from support.frames import SAMPLE_VIDEO
from support.phone import center
from support.screen_checks import LONG_NAMES, MIN_TARGET_PX


def initial(phone, name):
    return phone.top.get_by_role("button", name=re.compile(f"^{name}, "))


def place(phone, x, y):
    """Returns the point of the screen at these fractions of the camera's image."""
    image = phone.page.locator(".aiming-image").bounding_box()
    return image["x"] + x * image["width"], image["y"] + y * image["height"]


def drag(phone, name, x, y):
    phone.drag(initial(phone, name), place(phone, x, y))


def sees_seats(phone, *labels):
    for label in labels:
        expect(initial(phone, label.split(",")[0])).to_have_accessible_name(label)
    return phone


def sees_order(phone, names):
    expect(phone.page.locator("main [data-player] bdi")).to_have_text(names.split())
    return phone


@pytest.fixture
def aim(new_phone, video_browser):
    video_browser.pause_at_seconds = 0
    return lambda match: new_phone(video_browser).join().go_https(f"/matches/{match}").tap("Camera")


def test_with_the_wrong_order_and_the_wrong_dealer_entered_the_right_player_wins(
    new_phone, trusting_browser, server
):
    """Ana sits at the bottom right, Ben at the bottom left, and Cy at the top. Cy deals, and Ben goes out."""
    video = VideoBrowser(trusting_browser, encoded_frames(SAMPLE_VIDEO.with_name("three-players.mp4")))
    video.pause_at_seconds = 0
    camera = new_phone(video).join().go_https(f"/matches/{server.new_match('Ana Cy Ben')}")
    expect(camera.player_row("Ben")).to_contain_text("Dealer")
    sees_seats(camera.tap("Camera"), "Cy, top")
    for name, x, y in (("Ana", 0.9, 0.9), ("Ben", 0.1, 0.9), ("Cy", 0.5, 0.05)):
        drag(camera, name, x, y)
    sees_order(camera.tap("Start refereeing"), "Ana Ben Cy")
    video.play(camera, until=24).sees("It looks like Cy dealt, not Ben.").check_screen()
    camera.tap("Cy", camera.page.get_by_role("region", name="The camera asks"))
    video.play(camera).tap("Confirm: Ben wins").sees_score(Ana=0, Ben=2, Cy=0)


def test_the_checks_and_outlines_follow_what_is_on_the_table(aim, video_browser, server):
    camera = aim(server.new_match("Ana Ben")).sees("I don't see a discard yet").sees("The light is good")
    expect(camera.page.locator(".outlines > *")).to_have_count(0)
    video_browser.play(camera, until=4).sees("I can read the discard pile").check_screen()
    expect(camera.page.locator(".outlines > .read")).to_have_count(1)


def test_an_initial_moves_by_two_taps_or_by_keys_and_the_game_takes_that_order(aim, server):
    camera = sees_seats(aim(server.new_match("Ana Ben Cy")), "Ben, top")
    camera.press(initial(camera, "Ben")).sees("Now tap where Ben sits.").check_screen()
    camera.page.touchscreen.tap(*place(camera, 0.5, 0.9))
    sees_seats(camera, "Ben, bottom")
    for _ in range(12):
        initial(camera, "Cy").press("ArrowUp")
    sees_seats(camera, "Cy, top right")
    sees_order(camera.tap("Start refereeing"), "Ana Cy Ben")


def test_seats_last_through_a_reload_and_a_rematch_but_not_a_change_of_order(aim, server):
    match = server.new_match("Ana Ben Cy", target=1)
    camera = sees_seats(aim(match), "Ben, top")
    for name, x, y in (("Ana", 0.1, 0.1), ("Cy", 0.9, 0.1), ("Ben", 0.5, 0.9)):
        drag(camera, name, x, y)
    seats = "Ana, top left", "Cy, top right", "Ben, bottom"
    sees_order(camera.tap("Start refereeing"), "Ana Cy Ben")
    sees_seats(camera.reload().tap("Camera"), *seats).tap("Back to the game")
    server.step(match, "Ana wins drop")
    camera.sees("Game over").tap("Play again").sees("Ready to play")
    sees_seats(camera.tap("Camera"), *seats).tap("Back to the game")

    order = server.step(camera.match_id, {"type": "seat", "order": [0, 2, 1]})["order"]
    sees_seats(sees_order(camera, "Ana Ben Cy").reload().tap("Camera"), "Ben, top")
    assert camera.state()["order"] == order


def test_six_long_names_fit_an_upright_image_with_no_initial_covering_another(
    new_phone, trusting_browser, server
):
    upright = cv2.imencode(".jpg", np.full((640, 360, 3), 120, np.uint8))[1]
    camera = new_phone(VideoBrowser(trusting_browser, [base64.b64encode(upright).decode()])).join()
    camera.go_https(f"/matches/{server.new_match(' '.join(LONG_NAMES))}").tap("Camera").sees(
        "The light is good"
    )
    for name in LONG_NAMES:
        expect(initial(camera, name)).to_be_in_viewport(ratio=1)
    centers = [center(initial(camera, name).bounding_box()) for name in LONG_NAMES]
    assert min(starmap(math.dist, combinations(centers, 2))) >= MIN_TARGET_PX
    expect(camera.check_screen().page.get_by_text("The light is good")).to_be_in_viewport(ratio=1)


def test_the_last_hands_recording_is_saved_with_no_names(aim, video_browser, server):
    camera = video_browser.play(aim(server.new_match("Ana Ben")).tap("Start refereeing"), until=4)
    with camera.page.expect_download() as download:
        camera.tap("Camera").tap("Save the last hand's recording").sees("Look for tonk-hand.jsonl.gz")
    recording = gzip.decompress(download.value.path().read_bytes()).decode()
    assert download.value.suggested_filename == "tonk-hand.jsonl.gz"
    assert '"card":"8S"' in recording and "Ana" not in recording


def test_saving_a_recording_says_so_if_there_is_none(new_phone, video_browser, server):
    camera = new_phone(video_browser).join().go_https(f"/matches/{server.new_match()}")
    camera.page.route("**/camera/frames*", lambda _: None)
    camera.tap("Camera").tap("Save the last hand's recording").sees("hasn't recorded anything")
