"""A phone and a finger. Each gesture is one action, and ends with a look at the screen."""

import asyncio
import json
import time
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error as BrowserError
from playwright.sync_api import TimeoutError as BrowserTimeout

from support.phone import HOST

from .report import EVERYTHING_FITS, NOTHING_FAILS, PLAIN_WORDS
from .screen import Screen
from .wording import signs_in

SIZE = {"width": 360, "height": 640}
SCRIPTS = [Path(__file__).parent / "in_page" / name for name in ("look.js", "fit.js", "taps.js")]
DELIBERATE_SECONDS = 0.52
"""A page may take a quicker tap on the same spot for a slip of the finger."""
SLIP_PX = 20
PATIENCE_SECONDS = 20


class Lost(Exception):
    """The phone shows none of the referee's pages, as after following a link while offline."""


class Phone:
    def __init__(self, name, browser, server, chance, report):
        self.name, self.server, self.chance, self.report = name, server, chance, report
        self.origin = f"http://{HOST}:{server.port}"
        self.context = browser.new_context(
            viewport=SIZE, screen=SIZE, is_mobile=True, has_touch=True, accept_downloads=False
        )
        scripts = "\n".join(script.read_text(encoding="utf-8") for script in SCRIPTS)
        self.context.add_init_script(f"(() => {{ {scripts} }})()")
        self.page = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.page)
        self.screen, self.chooser, self.touched_at = None, None, 0
        self.is_stale = False  # Whether the page was loaded for a hand that has since moved on.
        self.under_way, self.posts, self.taps, self.failures, self.touched = set(), 0, {}, [], []
        self.page.on("request", self._sent)
        self.page.on("response", self._answered)
        self.page.on("requestfinished", lambda request: self.under_way.discard(request))
        self.page.on("requestfailed", lambda request: self.under_way.discard(request))
        self.page.on("framenavigated", self._navigated)
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self.failures.append((error.message, error.stack)))
        self.page.on("filechooser", lambda chooser: setattr(self, "chooser", chooser))

    def _sent(self, request):
        ours = f"{self.origin}/", f"https://{HOST}:", "data:", "chrome-error:"
        if not request.url.removeprefix("blob:").startswith(ours):
            self.failures.append(("a request to another host", request.url))
        self.posts += request.method == "POST"
        self._note_a_queue(request)
        if request.method == "POST" or request.is_navigation_request():
            self.under_way.add(request)

    def _note_a_queue(self, request):
        if request.url.endswith("/queued") or (
            request.url.endswith("/rematch") and "queued_as" in (request.post_data or "")
        ):
            self.report.queue_sent_at = time.monotonic()

    def _navigated(self, _):
        self.under_way.clear()
        self.is_stale = False

    def _answered(self, response):
        self._note_a_queue(response.request)
        if response.status == 500:
            self.failures.append(("a 500", f"{response.request.method} {response.url}"))

    def _logged(self, line):
        if line.text.startswith("walk "):
            tap = json.loads(line.text.removeprefix("walk "))
            if tap["at"] >= self.touched_at:
                self.taps[tap["at"]] = tap
        elif "Security Policy" in line.text:
            self.failures.append(("blocked by the page's own policy", line.text))

    def pause(self, seconds):
        """Unlike time.sleep, it lets the browser's events in."""
        self.page.wait_for_timeout(max(0, seconds) * 1000)

    def look(self):
        """Waits until the page is still, and holds it to the invariants that need no history."""
        deadline, seen = time.monotonic() + PATIENCE_SECONDS, None
        while not seen and time.monotonic() < deadline:
            seen = self._glance()
            if self.failures:  # A script that failed as the page loaded will never say that it is ready.
                deadline = min(deadline, time.monotonic() + 2)
        if not seen:
            self.failures.append(("the page never became ready", self.page.url))
            self.devtools.send(
                "Storage.clearDataForOrigin", {"origin": self.origin, "storageTypes": "local_storage"}
            )
        while self.failures:
            self.report.fault(self, NOTHING_FAILS, *self.failures.pop(0))
        if not seen:
            raise Lost
        self.screen = Screen.of(json.loads(seen))
        for sign, line in signs_in(self.screen.text):
            self.report.fault(self, PLAIN_WORDS, sign, line)
        for misfit, detail in self.screen.misfits:
            self.report.fault(self, EVERYTHING_FITS, f"{misfit} at {self.screen.place}", detail)
        return self.screen

    def _glance(self):
        if self.under_way:
            return self.pause(0.01)
        if not self.page.url.startswith(self.origin):
            raise Lost
        try:
            seen = self.page.evaluate("window.walk?.lookWhenStill()")
        except BrowserError as error:
            if "navigat" not in error.message:
                raise
            return None
        return None if self.under_way else seen

    def go(self, path):
        self.report.did(self, "open", path)
        try:
            self.page.goto(self.origin + path, wait_until="commit")
        except BrowserTimeout as error:
            self.report.fault(self, NOTHING_FAILS, "the page never opened", f"{path}, from {self.page.url}")
            raise Lost from error
        except BrowserError as error:
            if "another navigation" not in error.message:  # Such as the browser's own page for no signal.
                raise
            raise Lost from error
        return self.look()

    def join(self):
        self.report.did(self, "open", "the link")
        self.page.goto(f"{self.origin}/join?key={self.server.bearer}", wait_until="commit")
        self.page.wait_for_url(lambda url: "/join" not in url, wait_until="commit")
        return self.look()

    def reload(self):
        self.report.did(self, "reload")
        self.page.reload(wait_until="commit")
        return self.look()

    def back(self):
        self.report.did(self, "go back")
        try:
            self.page.go_back(wait_until="commit")
        except BrowserError as error:
            if "ERR_CERT_AUTHORITY_INVALID" not in error.message:  # The warning before the camera's https.
                raise
            raise Lost from error
        return self.look()

    def aim(self, control):
        """A spot where a finger reaches the control, once a tap there would be deliberate; or None."""
        where = [control.key, self.chance.uniform(0.25, 0.75), self.chance.uniform(0.3, 0.7)]
        spot = self.page.evaluate("walk.aim", where)
        if not spot:
            self.report.did(self, "fail to reach", control)
        elif self._wait_if_just_tapped(spot["x"], spot["y"]):
            spot = self.page.evaluate("walk.aim", where)
        return spot

    def _wait_if_just_tapped(self, x, y):
        now = time.monotonic()
        self.touched = [(until, box) for until, box in self.touched if until > now]
        waits = [
            until - now
            for until, (left, top, right, bottom) in self.touched
            if left - 2 <= x <= right + 2 and top - 2 <= y <= bottom + 2
        ]
        if waits:
            self.pause(max(waits))
        return bool(waits)

    def _touch(self, spot, gap=None):
        self.taps, self.touched_at, began = {}, time.time() * 1000 - 1, time.monotonic()
        self._finger(spot, PATIENCE_SECONDS)
        if gap is not None:
            self.pause(began + gap - time.monotonic())
            self._finger(spot, 2)
        around = [spot["x"] - SLIP_PX, spot["y"] - SLIP_PX, spot["x"] + SLIP_PX, spot["y"] + SLIP_PX]
        self.touched += [(time.monotonic() + DELIBERATE_SECONDS, box) for box in (spot["box"], around)]

    def _finger(self, spot, seconds):
        """Chromium never confirms a touch that lands as the page is replaced, and `tap` has no timeout."""
        touch = self.page.touchscreen._impl_obj.tap(spot["x"], spot["y"])
        with suppress(TimeoutError):
            self.page._sync(asyncio.wait_for(touch, seconds))

    def tap(self, control, gap=None):
        """With a `gap` in seconds it taps twice. Says whether the control could be reached."""
        spot = control and self.aim(control)
        if not spot:
            self.look()
            return False
        self.report.did(self, "tap" if gap is None else "double tap", control)
        self._touch(spot, gap)
        self.look()
        return True

    def close_sheet(self):
        """By its button, or by a tap beside it where there is room."""
        if self.chance.random() < 0.5 or self.page.evaluate("walk.roomAboveSheet()") < 24:
            return self.tap(self.screen.labelled("Close"))
        self._wait_if_just_tapped(180, 8)
        self.report.did(self, "tap", "beside the sheet")
        self._touch({"x": 180, "y": 8, "box": [0, 0, SIZE["width"], SIZE["height"]]})
        self.look()
        return True

    def type(self, control, text):
        if spot := self.aim(control):
            self.report.did(self, "type", f"{text!r} into {control}")
            self._touch(spot)
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.press("Backspace")
            self.page.keyboard.insert_text(text)
        self.look()

    def choose(self, control, option):
        """The list that a tap would open is the system's, and no part of the page."""
        if self.aim(control):
            self.report.did(self, "choose", f"{option!r} in {control}")
            select = self.page.evaluate_handle("key => walk.controls().get(key)", control.key)
            select.as_element().select_option(option)
        self.look()

    def upload(self, control, file):
        spot, self.chooser, posts = self.aim(control), None, self.posts
        if spot:
            self.report.did(self, "upload", f"{file['name']} by {control}")
            self._touch(spot)
            if self._await(lambda: self.chooser, 3):
                self.chooser.set_files(file)
                self._await(lambda: self.posts > posts, 1.5)
        self.look()

    def _await(self, condition, seconds):
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            self.pause(0.01)
        return condition()
