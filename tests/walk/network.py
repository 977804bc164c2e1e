"""Simulates network failures between a phone and the server."""

from contextlib import contextmanager, suppress

from playwright.sync_api import Error as BrowserError


@contextmanager
def offline(phone):
    with _outage(phone, "go offline"):
        phone.context.set_offline(True)
        try:
            yield
        finally:
            phone.context.set_offline(False)


@contextmanager
def lose_next_response(phone):
    """Lets the next POST reach the server but drops its response. Yields a list of the dropped responses."""
    lost = []

    def intercept(event):
        request = {"requestId": event["requestId"]}
        with suppress(BrowserError):  # The page may have aborted the request by now.
            if lost or event["request"]["method"] != "POST":
                phone.devtools.send("Fetch.continueRequest", request)
            else:
                lost.append(event)
                phone.devtools.send("Fetch.failRequest", request | {"errorReason": "ConnectionAborted"})

    with _outage(phone, "lose the next response"):
        phone.devtools.on("Fetch.requestPaused", intercept)
        phone.devtools.send("Fetch.enable", {"patterns": [{"requestStage": "Response"}]})
        try:
            yield lost
        finally:
            phone.devtools.send("Fetch.disable")
            phone.devtools.remove_listener("Fetch.requestPaused", intercept)


@contextmanager
def _outage(phone, action):
    phone.report.log_action(phone, action)
    phone.has_outage = True
    try:
        yield
    finally:
        phone.has_outage = False
    phone.report.log_action(phone, "come back online")
    phone.read_screen()
