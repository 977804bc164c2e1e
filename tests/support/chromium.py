"""Launches the system's Chromium so that it can reach only the test server."""

import asyncio
import os
import shutil
from contextlib import suppress

import pytest
from playwright.async_api import CDPSession as AsyncCDPSession

HOST = "table.local"
"""Browsers treat localhost as a secure context, which would hide the features that plain http lacks."""
EXECUTABLES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
NOT_FOUND = "no Chromium on PATH or in $CHROMIUM"


def find_chromium():
    return next(filter(None, map(shutil.which, [os.environ.get("CHROMIUM", ""), *EXECUTABLES])), None)


def skip_unless_installed(found, reason):
    """Skips the test if a program was not found. CI installs every program, so there the test fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def launch_options(*flags):
    isolation = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    return {"executable_path": find_chromium(), "args": [*isolation, *flags]}


def send_touch(devtools, x, y, timestamp, timeout_seconds):
    """Taps a point. The touch carries its own time, so load cannot stretch the gap between two taps.

    This uses Playwright's async internals for two reasons. The press and release must be sent together, or a
    slow machine makes a long press of them. And Chromium never acknowledges a touch that lands while the page
    is being replaced, so the call needs a timeout.
    """

    def dispatch(kind, points):
        event = {"type": kind, "touchPoints": points, "timestamp": timestamp}
        return AsyncCDPSession(devtools._impl_obj).send("Input.dispatchTouchEvent", event)

    async def press_and_release():
        await asyncio.gather(dispatch("touchStart", [{"x": x, "y": y}]), dispatch("touchEnd", []))

    with suppress(TimeoutError):
        devtools._sync(asyncio.wait_for(press_and_release(), timeout_seconds))
