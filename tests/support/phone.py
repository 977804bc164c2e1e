"""A page object for the browser tests: one phone's Chromium page, with chainable actions and assertions."""

import os
import re
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error, expect

from support.chromium import HOST, send_touch
from support.screen_checks import find_problems

PHOTOS = Path(__file__).parents[2] / "samples" / "photos"
PHONE_OPTIONS = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
TRUST_ANY_CERTIFICATE = "--ignore-certificate-errors"
"""Chromium refuses a service worker if the certificate's warning was only dismissed."""
DELIBERATE_TAP_MS = 500
"""The page may ignore a quicker tap on the same spot as accidental."""
FLING_MS = 150
"""A finger that lifts sooner after it moved starts a fling, and the next tap only stops that."""
TIMEOUT_MS = int(os.environ.get("BROWSER_TIMEOUT_MS", 60_000))
BUSY = "[data-sending], [data-uploading], [data-going-back], :has(dialog:not([open]), .pressed)"
IDLE = f"body[data-ready]:not({BUSY})"
SCROLL_AND_MEASURE = """(control) => {
  control.scrollIntoViewIfNeeded();
  return control.isConnected && control.getBoundingClientRect().toJSON();
}"""


def center(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class PhonePage:
    def __init__(self, context, server):
        self.context, self.server, self.taps, self.errors = context, server, 0, []
        context.set_default_timeout(TIMEOUT_MS)
        self.page, self.last_tap = context.new_page(), None
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", lambda line: "Security Policy" in line.text and self.errors.append(line.text))
        self.page.on(
            "request", lambda request: f"//{HOST}:" in request.url or self.errors.append(request.url)
        )
        self.page.on("response", lambda response: response.status == 500 and self.errors.append(response.url))

    def go(self, path):
        return self._open(f"http://{HOST}:{self.server.port}{path}")

    def go_https(self, path):
        return self._open(f"https://{HOST}:{self.server.https_port}{path}")

    def _open(self, url):
        """The page that is open may follow its table to a new game just then, which cancels the first try."""
        try:
            self.page.goto(url)
        except Error as error:
            if not re.search("ERR_ABORTED|interrupted by another navigation", error.message):
                raise
            self.page.wait_for_load_state()
            self.wait_until_ready().page.goto(url)
        return self.wait_until_ready()

    def join(self):
        return self.go(f"/join?key={self.server.bearer}")

    def open_match(self, match_id, page=""):
        return self.go(f"/matches/{match_id}{page}")

    def reload(self):
        self.page.reload()
        return self.wait_until_ready()

    def wait_until_ready(self):
        self.page.wait_for_selector("body[data-ready]", state="attached")
        return self

    @property
    def top(self):
        """The top sheet, or the page if no sheet is open."""
        sheets = self.page.locator("dialog[open]")
        return sheets.last if sheets.count() else self.page.locator("body")

    @property
    def match_id(self):
        return re.search(r"/matches/(\w+)", self.page.url)[1]

    def press(self, target):
        """Taps a locator, then waits until any request that it sent is answered or shown as unsent."""
        self.taps += 1
        box = self._aim_at(target)
        target.tap()
        self.last_tap = (time.monotonic(), box)
        return self.wait_until_idle()

    def double_press(self, target, apart_ms):
        """Taps the same point twice, whatever is there by the second tap."""
        box = self._aim_at(target)
        x, y = center(box)
        devtools, first = self.context.new_cdp_session(self.page), time.time()
        for at in (first, first + apart_ms / 1000):
            time.sleep(max(0, at - time.time()))
            if apart_ms >= DELIBERATE_TAP_MS:
                self.wait_until_idle()
            send_touch(devtools, x, y, at, timeout_seconds=10)
        self.page.wait_for_timeout(DELIBERATE_TAP_MS)
        return self.wait_until_idle()

    def drag(self, target, end):
        """Drags the target to a point with a finger, which would scroll the page if the target let it."""
        target.tap(trial=True)  # Waits for the page to be painted. Until then, Chromium may drop touches.
        devtools, start = self.context.new_cdp_session(self.page), center(target.bounding_box())

        def touch(kind, *points):
            touches = [{"x": x, "y": y} for x, y in points]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

        touch("touchStart", start)
        touch("touchMove", ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
        touch("touchMove", end)
        self.page.wait_for_timeout(FLING_MS)
        touch("touchEnd")
        return self

    def _aim_at(self, target):
        """Scrolls to the target and returns its box. Waits first if a tap there would look accidental."""
        box = None
        while not box:  # The page may be redrawn meanwhile.
            expect(target).to_be_visible()
            box = target.evaluate(SCROLL_AND_MEASURE)
        if self.last_tap:
            (x, y), (then, last) = center(box), self.last_tap
            if -15 < x - last["x"] < last["width"] + 15 and -15 < y - last["y"] < last["height"] + 15:
                time.sleep(max(0, then + DELIBERATE_TAP_MS / 1000 - time.monotonic()))
        return box

    def wait_until_idle(self):
        self.page.wait_for_selector(IDLE, state="attached")
        return self

    def back(self):
        self.page.go_back()
        return self.wait_until_ready()

    def control(self, name, within=None):
        scope = within or self.top
        wanted = re.compile(rf"^{re.escape(name)}(?!\w)")
        found = scope.locator("summary").filter(has_text=re.compile(rf"^\s*{re.escape(name)}"))
        for role in ("button", "link", "radio", "checkbox", "switch"):
            found = found.or_(scope.get_by_role(role, name=wanted))
        return found.first

    def tap(self, name, within=None):
        return self.press(self.control(name, within))

    def double_tap(self, name, apart_ms=150):
        return self.double_press(self.control(name), apart_ms)

    def type(self, label, text):
        self.top.get_by_label(label).first.fill(str(text))
        return self

    def tap_menu(self, name):
        return self.tap("Menu").tap(name)

    def pick(self, cards):
        for card in cards.split():
            self.press(self.top.locator(f'.deck [data-card="{card}"], .offered [data-card="{card}"]'))
        return self

    def enter_total(self, total):
        self.top.get_by_label("Count", exact=True).fill(str(total))
        return self

    def enter_totals(self, **totals):
        for name, total in totals.items():
            self.taps += 1
            self.type(f"{name.replace('_', ' ')}'s count", total)
        return self

    def upload_photo(self, name, button="Choose photo"):
        with self.page.expect_file_chooser() as chooser:
            self.press(self.top.locator("label", has=self.page.get_by_label(button)))
        chooser.value.set_files(PHOTOS / name if isinstance(name, str) else name)
        expect(
            self.page.locator("dialog[open] .photo img, dialog[open] .notice:not(:empty)").first
        ).to_be_visible()
        expect(self.page.get_by_text("Reading the photo")).to_have_count(0)
        return self

    def tap_spread(self, spread=0):
        return self.press(self.page.locator("button.spread").nth(spread))

    def chosen_cards(self):
        return [each.get_attribute("data-card") for each in self.top.locator(".chosen [data-card]").all()]

    def player_row(self, name):
        """Returns the player's tile, or their row in a refereed hand or a finished game."""
        return self.page.locator("main [data-player]:visible", has=self.page.get_by_text(name, exact=True))

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()
        return self

    def does_not_see(self, text):
        expect(self.page.get_by_text(text).locator("visible=true")).to_have_count(0)
        return self

    def sees_field_error(self, field, sentence):
        """Asserts that the refusal is shown beside its field."""
        expect(field).to_have_accessible_description(sentence)
        expect(self.page.locator("#field-error")).to_be_in_viewport()
        return self

    def group(self, card):
        """Returns the group that holds the card, in the sheet for a photo of the table."""
        return self.top.locator(".group", has=self.page.locator(f'[data-card="{card}"]'))

    def assign_groups(self, owner_by_card):
        for card, owner in owner_by_card.items():
            self.tap(owner, self.group(card))
        return self

    def fits_one_screen(self):
        size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        return self.page.evaluate(size) == [360, 640]

    def check_screen(self):
        """Asserts that the page, with any open sheet, is accessible and fits."""
        problems = find_problems(self.page)
        assert not problems, f"{self.page.url}: {problems}"
        return self

    def state(self):
        return self.server.state(self.match_id)

    def sees_score(self, **points):
        for name, wins in points.items():
            expect(self.player_row(name)).to_have_attribute("data-wins", str(wins))
        return self

    @contextmanager
    def max_taps(self, taps):
        """Asserts that the block takes at most that many taps."""
        before = self.taps
        yield
        assert self.taps - before <= taps
