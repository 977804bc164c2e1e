import os
import shutil
from pathlib import Path

import cv2
import pytest
from playwright.sync_api import expect, sync_playwright

from support.phone import HOST, PHONE_SIZE, TRUSTING, Phone
from support.server import Server

FILM = Path(__file__).parents[2] / "samples" / "films" / "quick-hand.mp4"
PLAYED_AT = 30
"""Frames a second, whatever the file was made for."""
SLOWED = 1.5
"""So that a busy machine still sees each card lie still."""
FAKE = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def launch():
    names = [
        os.environ.get("CHROMIUM", ""),
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH or in $CHROMIUM")
    with sync_playwright() as playwright:
        always = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]

        def start(*flags, profile=None, **options):
            options |= {"executable_path": chromium, "args": [*always, *flags]}
            if profile:
                return playwright.chromium.launch_persistent_context(profile, **options)
            return playwright.chromium.launch(**options)

        yield start


@pytest.fixture(scope="package")
def browser(launch):
    return launch()


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data", key=None) as running:
        yield running


@pytest.fixture
def new_phone(browser, server):
    phones = []

    def make(browser=browser, **options):
        context = browser.new_context(**PHONE_SIZE | options, ignore_https_errors=True)
        context.set_default_timeout(15_000)
        phones.append(Phone(context, server))
        return phones[-1]

    yield make
    for phone in phones:
        phone.context.close()
    assert [fault for phone in phones for fault in phone.faults] == []


@pytest.fixture
def phone(new_phone):
    return new_phone().join()


@pytest.fixture
def at_table(phone, server):
    return lambda *position, **rules: phone.at(server.new_match(*position, **rules))


@pytest.fixture(scope="package")
def filmed(launch, tmp_path_factory):
    """A browser whose camera plays the film, and then holds its last frame for a while."""
    path, film = tmp_path_factory.mktemp("film") / "hand.mjpeg", cv2.VideoCapture(str(FILM))
    repeats = round(SLOWED * PLAYED_AT / film.get(cv2.CAP_PROP_FPS))
    with path.open("wb") as mjpeg:
        while (read := film.read())[0]:
            frame = cv2.imencode(".jpg", read[1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
            mjpeg.write(frame * repeats)
        mjpeg.write(frame * 20 * PLAYED_AT)
    browser = launch(*FAKE, TRUSTING, f"--use-file-for-fake-video-capture={path}")
    yield browser
    browser.close()
    path.unlink()
