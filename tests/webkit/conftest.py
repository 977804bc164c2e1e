import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver

from support.chromium import skip_unless_installed
from support.server import Server

from .window import WebKitPage


@pytest.fixture(scope="package")
def programs():
    found = {
        "WebKitWebDriver": shutil.which("WebKitWebDriver"),
        "MiniBrowser": next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None),
        "Xvfb": shutil.which("Xvfb"),
    }
    for name, path in found.items():
        skip_unless_installed(path, f"no {name}: install webkit2gtk-driver and xvfb")
    return {name: str(path) for name, path in found.items()}


@pytest.fixture(scope="package")
def display(programs):
    """Starts Xvfb, which picks a free display and prints its number when it is ready."""
    command = [programs["Xvfb"], "-displayfd", "1", "-screen", "0", "800x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            number = xvfb.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            xvfb.terminate()


@pytest.fixture
def server(programs, tmp_path):
    with Server(tmp_path / "data") as running:
        yield running


@pytest.fixture(scope="package")
def driver(programs, display):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = programs["MiniBrowser"]
    options.add_argument("--automation")
    environment = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
    environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # Compositing is slow without a GPU.
    service = webdriver.WebKitGTKService(programs["WebKitWebDriver"], env=environment)
    with webdriver.WebKitGTK(options=options, service=service) as started:
        started.set_window_size(450, 760)
        yield started


@pytest.fixture
def window(driver, server):
    opened = WebKitPage(driver, server).go(f"/join?key={server.bearer}")
    yield opened
    opened.leave()


@pytest.fixture
def table(window):
    """A new match of Ana, Ben and Cy, in which anyone may drop at once."""
    match = {"players": ["Ana", "Ben", "Cy"], "rules": {"opening_wait": 0}}
    return window.go(f"/matches/{window.server.api('/matches', match)[1]['id']}")
