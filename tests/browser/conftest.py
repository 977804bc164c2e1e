import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.filmed import VIDEO_TIMED_COMMAND, Filmed, sample_frames
from support.phone import HOST, PHONE_SIZE, TRUSTING, Phone
from support.server import COMMAND, Server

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
def server_command(request):
    return VIDEO_TIMED_COMMAND if "filmed" in request.fixturenames else COMMAND


@pytest.fixture
def server(tmp_path, server_command):
    with Server(tmp_path / "data", server_command, key=None) as running:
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
def trusting_browser(launch):
    browser = launch(TRUSTING)
    yield browser
    browser.close()


@pytest.fixture(scope="package")
def video():
    return sample_frames()


@pytest.fixture
def filmed(trusting_browser, video):
    return Filmed(trusting_browser, video)
