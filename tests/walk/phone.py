"""Drives one phone. Each gesture counts as one action and ends by reading the screen."""

import json
import time
from pathlib import Path

from playwright.sync_api import Error as BrowserError
from playwright.sync_api import TimeoutError as BrowserTimeout

from support.chromium import HOST, send_touch

from .jargon import find_jargon
from .report import NO_ERRORS, NO_JARGON, NO_OVERFLOW
from .screen import Screen

SCREEN_SIZE = {"width": 360, "height": 640}
SCRIPTS = sorted((Path(__file__).parent / "in_page").glob("*.js"))
DELIBERATE_TAP_SECONDS = 0.52
"""The page may ignore a quicker tap on the same spot as accidental."""
SAME_SPOT_PX = 20
TIMEOUT_SECONDS = 60
CLICK_TIMEOUT_SECONDS = 5


class LeftTheApp(Exception):
    """The phone shows none of the app's pages, for example after following a link while offline."""


class WalkPhone:
    def __init__(self, name, browser, server, rng, report):
        self.name, self.server, self.rng, self.report = name, server, rng, report
        self.origin = f"http://{HOST}:{server.port}"
        self.context = browser.new_context(
            viewport=SCREEN_SIZE, screen=SCREEN_SIZE, is_mobile=True, has_touch=True, accept_downloads=False
        )
        self.context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        scripts = "\n".join(script.read_text(encoding="utf-8") for script in SCRIPTS)
        self.context.add_init_script(f"(() => {{ {scripts} }})()")
        self.page = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.page)
        self.screen = None
        self.is_stale = False  # Whether the match has left the hand that the page was loaded for.
        self.has_outage = False
        self._pending_requests, self._post_count, self._errors, self._file_chooser = set(), 0, [], None
        self._clicks, self._touched_at_ms, self._recent_touches = {}, 0, []
        self.page.on("request", self._on_request)
        self.page.on("response", self._on_response)
        self.page.on("requestfinished", lambda request: self._pending_requests.discard(request))
        self.page.on("requestfailed", lambda request: self._pending_requests.discard(request))
        self.page.on("framenavigated", self._on_navigation)
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self._errors.append((error.message, error.stack)))
        self.page.on("filechooser", lambda chooser: setattr(self, "_file_chooser", chooser))

    @property
    def clicks(self):
        """The clicks of the last gesture, as `in_page/taps.js` reports them."""
        return list(self._clicks.values())

    def _on_request(self, request):
        allowed = f"{self.origin}/", f"https://{HOST}:", "data:", "chrome-error:"
        if not request.url.removeprefix("blob:").startswith(allowed):
            self._errors.append(("a request to another host", request.url))
        if request.method == "POST":
            self._post_count += 1
        self._record_sync(request)
        if request.method == "POST" or request.is_navigation_request():
            self._pending_requests.add(request)

    def _record_sync(self, request):
        if request.url.endswith("/queued") or (
            request.url.endswith("/rematch") and "queued_as" in (request.post_data or "")
        ):
            self.report.last_sync_at = time.monotonic()

    def _on_navigation(self, _):
        self._pending_requests.clear()
        self.is_stale = False

    def _on_response(self, response):
        self._record_sync(response.request)
        if response.status == 500:
            self._errors.append(("a 500", f"{response.request.method} {response.url}"))

    def _on_console(self, message):
        if message.text.startswith("walk "):
            click = json.loads(message.text.removeprefix("walk "))
            if click["at"] >= self._touched_at_ms:
                self._clicks[click["fell"]] = click
        elif "Security Policy" in message.text:
            self._errors.append(("blocked by the Content Security Policy", message.text))

    def pause(self, seconds):
        """Sleeps, but unlike time.sleep keeps handling the browser's events."""
        self.page.wait_for_timeout(max(0, seconds) * 1000)

    def wait_until(self, condition, timeout_seconds, poll_seconds=0.01):
        """Returns the first truthy result of `condition()`, or its last result after the timeout."""
        deadline = time.monotonic() + timeout_seconds
        while not (result := condition()) and time.monotonic() < deadline:
            self.pause(poll_seconds)
        return result

    def read_screen(self):
        """Waits until the page is idle, checks the invariants that need no history, and returns the screen.

        Outside a simulated outage it also waits for the page to reconnect. On a slow machine a request can
        time out, and its retry would otherwise be blamed on the next tap.
        """
        deadline, screen = time.monotonic() + TIMEOUT_SECONDS, None
        while not self._is_settled(screen) and time.monotonic() < deadline:
            screen = self._read_if_idle() or screen
            if self._errors:  # A page whose script failed while loading never becomes ready.
                deadline = min(deadline, time.monotonic() + 2)
        if not screen:
            self._errors.append(("the page never became ready", self.page.url))
            self.devtools.send(
                "Storage.clearDataForOrigin", {"origin": self.origin, "storageTypes": "local_storage"}
            )
        elif not self._is_settled(screen):
            self._errors.append(("the page never reconnected", screen.path))
        while self._errors:
            self.report.fail(self, NO_ERRORS, *self._errors.pop(0))
        if not screen:
            raise LeftTheApp
        self.screen = screen
        for kind, line in find_jargon(screen.text):
            self.report.fail(self, NO_JARGON, kind, line)
        for kind, detail in screen.misfits:
            self.report.fail(self, NO_OVERFLOW, f"{kind} at {screen.route}", detail)
        return screen

    def _is_settled(self, screen):
        return screen is not None and (self.has_outage or not screen.is_disconnected)

    def _read_if_idle(self):
        if self._pending_requests:
            self.pause(0.01)
            return None
        if not self.page.url.startswith(self.origin):
            raise LeftTheApp
        try:
            data = self.page.evaluate("window.walk?.lookWhenStill()")
        except BrowserError as error:
            if "navigat" not in error.message:
                raise
            return None
        return Screen.from_json(data) if data and not self._pending_requests else None

    def go(self, path):
        self.report.log_action(self, "open", path)
        try:
            self.page.goto(self.origin + path, wait_until="commit")
        except BrowserTimeout as error:
            self.report.fail(self, NO_ERRORS, "the page never opened", f"{path}, from {self.page.url}")
            raise LeftTheApp from error
        except BrowserError as error:
            if "another navigation" not in error.message:  # For example, to the browser's offline page.
                raise
            raise LeftTheApp from error
        return self.read_screen()

    def join(self):
        self.report.log_action(self, "open", "the link")
        self.page.goto(f"{self.origin}/join?key={self.server.bearer}", wait_until="commit")
        self.page.wait_for_url(lambda url: "/join" not in url, wait_until="commit")
        return self.read_screen()

    def reload(self):
        self.report.log_action(self, "reload")
        self.page.reload(wait_until="commit")
        return self.read_screen()

    def back(self):
        self.report.log_action(self, "go back")
        try:
            self.page.go_back(wait_until="commit")
        except BrowserError as error:
            if "ERR_CERT_AUTHORITY_INVALID" not in error.message:  # The warning before the camera's https.
                raise
            raise LeftTheApp from error
        return self.read_screen()

    def _aim(self, control):
        """Waits until a tap on the control would count as deliberate. Returns a spot on it, or None."""
        target = [control.key, self.rng.uniform(0.25, 0.75), self.rng.uniform(0.3, 0.7)]
        spot = self.page.evaluate("walk.aim", target)
        if not spot:
            self.report.log_action(self, "fail to reach", control)
        elif self._wait_if_just_tapped(spot["x"], spot["y"]):
            spot = self.page.evaluate("walk.aim", target)
        return spot

    def _wait_if_just_tapped(self, x, y):
        now = time.monotonic()
        self._recent_touches = [(until, box) for until, box in self._recent_touches if until > now]
        waits = [
            until - now
            for until, (left, top, right, bottom) in self._recent_touches
            if left - 2 <= x <= right + 2 and top - 2 <= y <= bottom + 2
        ]
        if waits:
            self.pause(max(waits))
        return bool(waits)

    def _touch(self, spot, gap_seconds=None):
        x, y, start = spot["x"], spot["y"], time.time()
        self._clicks, self._touched_at_ms = {}, start * 1000 - 1
        send_touch(self.devtools, x, y, start, TIMEOUT_SECONDS)
        if gap_seconds is not None:
            self.pause(start + gap_seconds - time.time())
            send_touch(self.devtools, x, y, start + gap_seconds, 2)
        # Chromium acknowledges a touch before it dispatches the click.
        self.wait_until(lambda: self._clicks, CLICK_TIMEOUT_SECONDS)
        if gap_seconds is not None:
            self.wait_until(lambda: len(self._clicks) > 1, 1)
        nearby = [x - SAME_SPOT_PX, y - SAME_SPOT_PX, x + SAME_SPOT_PX, y + SAME_SPOT_PX]
        until = time.monotonic() + DELIBERATE_TAP_SECONDS
        self._recent_touches += [(until, spot["box"]), (until, nearby)]

    def tap(self, control, gap_seconds=None):
        """Taps the control, twice if `gap_seconds` is given. Returns whether it could be reached."""
        spot = control and self._aim(control)
        if spot:
            self.report.log_action(self, "tap" if gap_seconds is None else "double tap", control)
            self._touch(spot, gap_seconds)
        self.read_screen()
        return bool(spot)

    def close_sheet(self):
        """Closes the top sheet by its button, or by a tap above it if there is room."""
        if self.rng.random() < 0.5 or self.page.evaluate("walk.roomAboveSheet()") < 24:
            return self.tap(self.screen.by_label("Close"))
        self._wait_if_just_tapped(180, 8)
        self.report.log_action(self, "tap", "beside the sheet")
        self._touch({"x": 180, "y": 8, "box": [0, 0, SCREEN_SIZE["width"], SCREEN_SIZE["height"]]})
        self.read_screen()
        return True

    def type(self, control, text):
        if spot := self._aim(control):
            self.report.log_action(self, "type", f"{text!r} into {control}")
            self._touch(spot)
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.press("Backspace")
            self.page.keyboard.insert_text(text)
        self.read_screen()

    def select(self, control, option):
        """Sets the value directly, since a tap would open a native list that is not part of the page."""
        if self._aim(control):
            self.report.log_action(self, "select", f"{option!r} in {control}")
            element = self.page.evaluate_handle("key => walk.controls().get(key)", control.key).as_element()
            element.select_option(option)
        self.read_screen()

    def upload(self, control, file):
        self._file_chooser, post_count = None, self._post_count
        if spot := self._aim(control):
            self.report.log_action(self, "upload", f"{file['name']} by {control}")
            self._touch(spot)
            if chooser := self.wait_until(lambda: self._file_chooser, CLICK_TIMEOUT_SECONDS):
                chooser.set_files(file)
                self.wait_until(lambda: self._post_count > post_count, 1.5)
        self.read_screen()
