"""Ways for a phone to lose the laptop for a while."""

import time
from contextlib import contextmanager, suppress

from playwright.sync_api import Error as BrowserError

from .report import NOTHING_FAILS

RECOVERY_SECONDS = 15


@contextmanager
def offline(phone):
    phone.report.did(phone, "go offline")
    phone.context.set_offline(True)
    try:
        yield
    finally:
        phone.context.set_offline(False)
    _recover(phone)


@contextmanager
def losing_an_answer(phone):
    """The next thing sent reaches the server, but its answer never reaches the phone."""
    lost = []

    def pass_or_lose(event):
        held = {"requestId": event["requestId"]}
        with suppress(BrowserError):  # The page may have dropped the request meanwhile.
            if lost or event["request"]["method"] != "POST":
                phone.devtools.send("Fetch.continueRequest", held)
            else:
                lost.append(event)
                phone.devtools.send("Fetch.failRequest", held | {"errorReason": "ConnectionAborted"})

    phone.report.did(phone, "lose the next answer")
    phone.devtools.on("Fetch.requestPaused", pass_or_lose)
    phone.devtools.send("Fetch.enable", {"patterns": [{"requestStage": "Response"}]})
    try:
        yield lost
    finally:
        phone.devtools.send("Fetch.disable")
        phone.devtools.remove_listener("Fetch.requestPaused", pass_or_lose)
    _recover(phone)


def _recover(phone):
    phone.report.did(phone, "come back online")
    deadline = time.monotonic() + RECOVERY_SECONDS
    while phone.look().is_cut_off:
        if time.monotonic() > deadline:
            phone.report.fault(phone, NOTHING_FAILS, "the page stays cut off", phone.screen.path)
            return
        phone.pause(0.15)
