import pytest
from playwright.sync_api import expect, sync_playwright

from support import chromium
from support.fake_camera import VIDEO_TIMED_COMMAND, VideoBrowser, encoded_frames
from support.frames import SAMPLE_VIDEO
from support.phone import PHONE_OPTIONS, TIMEOUT_MS, TRUST_ANY_CERTIFICATE, PhonePage
from support.server import COMMAND, Server

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="package")
def launch():
    chromium.skip_unless_installed(chromium.find_chromium(), chromium.NOT_FOUND)
    with sync_playwright() as playwright:

        def start(*flags, profile=None, **options):
            options |= chromium.launch_options(*flags)
            if profile:
                return playwright.chromium.launch_persistent_context(profile, **options)
            return playwright.chromium.launch(**options)

        yield start


@pytest.fixture(scope="package")
def browser(launch):
    return launch()


@pytest.fixture
def server_command(request):
    return VIDEO_TIMED_COMMAND if "video_browser" in request.fixturenames else COMMAND


@pytest.fixture
def server(tmp_path, server_command):
    with Server(tmp_path / "data", server_command, key=None) as running:
        yield running


@pytest.fixture
def new_phone(browser, server):
    phones = []

    def make(browser=browser, **options):
        context = browser.new_context(**PHONE_OPTIONS | options, ignore_https_errors=True)
        phones.append(PhonePage(context, server))
        return phones[-1]

    yield make
    for phone in phones:
        phone.context.close()
    assert [error for phone in phones for error in phone.errors] == []


@pytest.fixture
def phone(new_phone):
    return new_phone().join()


@pytest.fixture
def at_table(phone, server):
    """Returns a function that creates a match, plays the given moves, and opens it on the phone."""
    return lambda *players_and_moves, **rules: phone.open_match(server.new_match(*players_and_moves, **rules))


@pytest.fixture(scope="package")
def trusting_browser(launch):
    browser = launch(TRUST_ANY_CERTIFICATE)
    yield browser
    browser.close()


@pytest.fixture(scope="package")
def video():
    return encoded_frames(SAMPLE_VIDEO)


@pytest.fixture
def video_browser(trusting_browser, video):
    return VideoBrowser(trusting_browser, video)
