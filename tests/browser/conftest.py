import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.phone import HOST, Phone
from support.server import Server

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
        yield lambda *flags: playwright.chromium.launch(executable_path=chromium, args=[*always, *flags])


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
        size = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
        context = browser.new_context(**size | options, ignore_https_errors=True)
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
