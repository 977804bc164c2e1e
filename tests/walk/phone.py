"""Drives one phone. Each gesture counts as one action, and ends by reading and checking the screen."""

import json
import math
import time
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error as BrowserError

from support import chromium

from . import screen_checks
from .network import Link
from .report import NO_ERRORS, NOTHING_LOST, NOTHING_TWICE
from .screen import Screen
from .write_tracker import WriteTracker

SCREEN_SIZE = {"width": 360, "height": 640}
SCRIPTS = sorted((Path(__file__).parent / "in_page").glob("*.js"))
SECURE_HOST = "localhost"
"""Browsers treat it as they do https, so a phone that uses it gets the service worker."""
DELIBERATE_TAP_SECONDS = 0.6
"""The page may ignore a quicker tap on the same spot as accidental."""
MAX_DOUBLE_TAP_MS = 270
TIMEOUT_SECONDS = 60
"""Only a violation waits this long."""
CLICK_TIMEOUT_SECONDS = 3


def launch_options():
    hosts = f"MAP {chromium.HOST} 127.0.0.1, MAP {SECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND"
    return chromium.launch_options(f"--host-resolver-rules={hosts}")


def _is_double_tap(first, second):
    """Returns whether the page got the two touches as they were sent.

    While a page loads, Chromium may move a touch's time to the start of the load, and may scale its point as
    if the page were a desktop's.
    """
    return second["at"] - first["at"] < MAX_DOUBLE_TAP_MS and math.dist(first["point"], second["point"]) < 2


class WalkPhone:
    def __init__(self, name, host, browser, store, rng, report):
        self.name, self.store, self.rng, self.report = name, store, rng, report
        self.is_secure = host == SECURE_HOST
        self.link = Link(store)
        self.writes = WriteTracker(self)
        self.origin = f"http://{host}:{self.link.server_port}"
        self.context = browser.new_context(
            viewport=SCREEN_SIZE, screen=SCREEN_SIZE, is_mobile=True, has_touch=True, reduced_motion="reduce"
        )
        self.context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        scripts = "\n".join(script.read_text(encoding="utf-8") for script in SCRIPTS)
        self.context.add_init_script(f"if (location.protocol === 'http:') (() => {{ {scripts} }})()")
        self.page = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.page)
        self.screen = self.last_app_screen = Screen()
        self.patience_seconds = TIMEOUT_SECONDS
        """How long an idle page may take to show a tap's outcome or the server's score."""
        self.events = []
        """What `in_page/events.js` has reported since the last gesture began."""
        self.sheet_openers = {}
        """The key of the control on a page that last opened each sheet."""
        self._errors, self._file_chooser, self._last_touch_at = [], None, 0
        self.page.on("request", self._on_request)
        self.page.on("console", self._on_console)
        self.page.on("dialog", self._leave_anyway)
        self.page.on("pageerror", lambda error: self._errors.append((error.message, error.stack)))
        self.page.on("filechooser", lambda chooser: setattr(self, "_file_chooser", chooser))

    def close(self):
        self.context.close()
        self.link.close()

    @property
    def is_online(self):
        return not self.link.is_cut

    def fail(self, invariant, kind, detail, since=None):
        self.report.fail(self, invariant, kind, str(detail), since)

    def _on_request(self, request):
        if not request.url.removeprefix("blob:").startswith((f"{self.origin}/", "data:", "chrome-error:")):
            self._errors.append(("a request to another host", request.url))

    def _on_console(self, message):
        if message.text.startswith("walk "):
            self.events.append(json.loads(message.text.removeprefix("walk ")))
            self.writes.record(self.events[-1])
        elif "Security Policy" in message.text:
            self._errors.append(("blocked by the Content Security Policy", message.text))

    def _leave_anyway(self, dialog):
        """Answers the browser's question about leaving a page that could not be brought back."""
        self.writes.give_up_unsaved()
        dialog.accept()

    def events_of(self, *kinds):
        return [event for event in self.events if event["event"] in kinds]

    def wait_until(self, condition, timeout_seconds):
        """Returns the first truthy result of `condition()`, or its last result after the timeout."""
        deadline = time.monotonic() + timeout_seconds
        while not (result := condition()) and time.monotonic() < deadline:
            self.page.wait_for_timeout(10)  # Unlike time.sleep, this handles the browser's events.
        return result

    def read_screen(self):
        """Waits until the page is idle and, if it can be, up to date. Then checks and returns the screen."""

        def is_up_to_date():
            if not self.wait_until(lambda: self._read_if_idle() or self._errors, TIMEOUT_SECONDS):
                self._errors.append(("the page never became idle", self.page.evaluate("walk.whyBusy()")))
            return self._errors or not screen_checks.find_lag(self, self.screen)

        if not self.wait_until(is_up_to_date, self.patience_seconds):
            self.fail(*screen_checks.find_lag(self, self.screen))
        while self.link.server_errors:
            self._errors.append(("a 500", self.link.server_errors.pop()))
        while self._errors:
            self.fail(NO_ERRORS, *self._errors.pop(0))
        screen_checks.check(self, self.last_app_screen, self.screen)
        if self.screen.path:
            self.writes.note_screen(self.last_app_screen, self.screen)
            self.last_app_screen = self.screen
        return self.screen

    def _read_if_idle(self):
        try:
            data = self.page.evaluate("window.walk ? walk.lookWhenIdle() : ''")
        except BrowserError as error:
            if "navigat" not in error.message:
                raise
            return False
        if data is None:
            return False
        self.screen = Screen.from_json(data) if data else Screen()
        return True

    def _begin(self, action, detail=""):
        self.report.log_action(self, action, detail)
        self.events = []
        self.writes.begin_gesture()

    def _navigate(self, action, detail, navigate):
        self._begin(action, detail)
        try:
            navigate(wait_until="commit")
        except BrowserError as error:
            if not any(cause in error.message for cause in ("net::ERR", "another navigation")):
                raise
            if not self.is_online:  # Let the browser's error page load, or it would interrupt the next one.
                self.wait_until(lambda: self.page.url.startswith("chrome-error:"), CLICK_TIMEOUT_SECONDS)
        return self.read_screen()

    def go(self, path):
        return self._navigate("open", path, lambda **options: self.page.goto(self.origin + path, **options))

    def reload(self):
        return self._navigate("reload", "", self.page.reload)

    def back(self):
        return self._navigate("go back", "", self.page.go_back)

    def forward(self):
        return self._navigate("go forward", "", self.page.go_forward)

    def join(self):
        self._begin("join")
        self.page.goto(f"{self.origin}/join?key={self.store.server.bearer}", wait_until="commit")
        self.page.wait_for_url(lambda url: "/join" not in url, wait_until="commit")
        return self.read_screen()

    def pick_up(self):
        self._begin("switch phone")
        return self.read_screen()

    def go_offline(self):
        self._begin("go offline")
        self.link.cut()
        self.page.evaluate("window.walk?.noticeOutage()")
        return self.read_screen()

    def go_online(self):
        self._begin("go online")
        self.link.is_cut = self.link.cuts_next_reply = False
        # As when the phone is unlocked. The page would otherwise wait a few seconds to try again.
        with suppress(BrowserError):  # It has noticed by itself, and is leaving.
            self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        return self.read_screen()

    def set_storage_full(self, is_full):
        self._begin("fill storage" if is_full else "free storage")
        self.page.evaluate("window.walk?.fillStorage()" if is_full else "window.walk?.emptyFiller()")
        return self.read_screen()

    def _aim(self, control):
        """Returns a point on the control, or None if it has gone or is covered."""
        target = [control.key, self.rng.uniform(0.25, 0.75), self.rng.uniform(0.3, 0.7)]
        with suppress(BrowserError):  # The page is leaving, because the other phone has started a game.
            if point := self.page.evaluate("target => window.walk?.aim(target)", target):
                return point
        self.report.count("controls that were out of reach", control.kind)
        self.read_screen()
        return None

    def _touch(self, point, gap_seconds=None):
        """A touch carries its own time, so no tap waits to look deliberate and load stretches no gap."""
        self._last_touch_at = max(time.time(), self._last_touch_at + DELIBERATE_TAP_SECONDS)
        chromium.send_touch(self.devtools, *point, self._last_touch_at, TIMEOUT_SECONDS)
        if gap_seconds:
            self.page.wait_for_timeout(gap_seconds * 1000)
            self._last_touch_at += gap_seconds
            chromium.send_touch(self.devtools, *point, self._last_touch_at, CLICK_TIMEOUT_SECONDS)
        # Chromium acknowledges a touch before it dispatches the click.
        self.wait_until(lambda: self.events_of("touch"), CLICK_TIMEOUT_SECONDS)

    def tap(self, control, gap_seconds=None):
        """Taps the control, twice if `gap_seconds` is given. Returns whether it could be reached."""
        if not (point := control and self._aim(control)):
            return False
        before = self.screen
        self._begin("double tap" if gap_seconds else "tap", control)
        self._touch(point, gap_seconds)
        self.read_screen()
        self.sheet_openers[tuple(self.screen.sheets)] = (
            (self.sheet_openers.get(tuple(before.sheets)) if before.sheets == self.screen.sheets else None)
            if before.sheets
            else control.key
        )
        taps = self.events_of("tap")
        if len(taps) > 1 and _is_double_tap(*taps[:2]):
            self.fail(NOTHING_TWICE, "both halves of a double tap acted", taps)
        is_ignored = self.events_of("touch") and not taps and control.is_write and self.screen == before
        if is_ignored or (
            taps and taps[0]["is_write"] and not self.wait_until(self._has_outcome, self.patience_seconds)
        ):
            self.fail(NOTHING_LOST, f"a tap had no outcome at {before.route}", control)
        return True

    def _has_outcome(self):
        """Returns whether the tap was sent, shown as unsent, or met with a message or a question."""
        if self.events_of("message"):
            return True
        if writes := self.events_of("write"):
            return self.screen.status or any(writes[0]["id"] in each.body for each in self.link.exchanges)
        return self.writes.is_waiting(self.events_of("tap")[0]) and self.screen.status

    def was_refused(self):
        """Returns whether the server refused the write that the last gesture made."""
        ids = [write["id"] for write in self.events_of("write")]
        return any(
            each.status >= 400 and each.body.count(id) for each in self.link.exchanges[-3:] for id in ids
        )

    def wait_for_service_worker(self):
        self.page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        self.read_screen()

    def close_sheet(self):
        """Closes the top sheet with its button or with Back."""
        return self.tap(self.screen.by_label("Close")) if self.rng.random() < 0.5 else self.back()

    def type(self, control, text):
        if point := self._aim(control):
            self._begin("type", f"{text!r} into {control}")
            self.writes.edited_fields.update(control.fields)
            self._touch(point)
            if self.page.evaluate("key => walk.controls().get(key)?.matches(':focus')", control.key):
                self.page.keyboard.press("ControlOrMeta+a")
                self.page.keyboard.insert_text(text) if text else self.page.keyboard.press("Backspace")
            self.read_screen()

    def select(self, control, option):
        """Sets the value directly, since a tap would open a native list that is not part of the page."""
        if self._aim(control):
            self._begin("select", f"{option!r} in {control}")
            self.writes.edited_fields.update(control.fields)
            element = self.page.evaluate_handle("key => walk.controls().get(key)", control.key).as_element()
            element.select_option(option, force=True)
            self.read_screen()

    def upload(self, control, file):
        self._file_chooser = None
        if point := self._aim(control):
            self._begin("upload", f"{file['name']} by {control}")
            self._touch(point)
            if chooser := self.wait_until(lambda: self._file_chooser, CLICK_TIMEOUT_SECONDS):
                chooser.set_files(file)
            self.read_screen()
