"""A phone at the table: a real Chromium page that counts its taps."""

import re
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

HOST = "table.local"
"""Browsers treat localhost as secure, which would hide all that plain http lacks."""
PHOTOS = Path(__file__).parents[2] / "samples" / "photos"
PHONE_SIZE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
TRUSTING = "--ignore-certificate-errors"
"""A service worker is refused under a certificate that was only waved through."""
DELIBERATE_MS = 500
IN_VIEW = """(control) => {
  control.scrollIntoViewIfNeeded();
  return control.isConnected && control.getBoundingClientRect().toJSON();
}"""


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Phone:
    def __init__(self, context, server):
        self.context, self.server, self.taps, self.faults = context, server, 0, []
        self.page, self.last_tap = context.new_page(), None
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda line: "Security Policy" in line.text and self.faults.append(line.text))
        self.page.on("request", lambda sent: f"//{HOST}:" in sent.url or self.faults.append(sent.url))
        self.page.on("response", lambda answer: answer.status == 500 and self.faults.append(answer.url))

    def go(self, path):
        self.page.goto(f"http://{HOST}:{self.server.port}{path}")
        return self.ready()

    def securely(self, path):
        self.page.goto(f"https://{HOST}:{self.server.https_port}{path}")
        return self.ready()

    def join(self):
        return self.go(f"/join?key={self.server.bearer}")

    def at(self, match_id, page=""):
        return self.go(f"/matches/{match_id}{page}")

    def reload(self):
        self.page.reload()
        return self.ready()

    def ready(self):
        self.page.wait_for_selector("body[data-ready]", state="attached")
        return self

    @property
    def top(self):
        """The sheet on top, or else the page."""
        sheets = self.page.locator("dialog[open]")
        return sheets.last if sheets.count() else self.page.locator("body")

    @property
    def match_id(self):
        return re.search(r"/matches/(\w+)", self.page.url)[1]

    def press(self, target):
        """Taps, and waits for any step that it sent to be answered or shown as unsent."""
        self.taps += 1
        box = self.aim_at(target)
        target.tap()
        self.last_tap = (time.monotonic(), box)
        return self.settled()

    def press_twice(self, target, apart_ms):
        """Two touches at one place, whatever lies there by the second."""
        box = self.aim_at(target)
        x, y = centre(box)
        touch, first = self.context.new_cdp_session(self.page), time.time()
        # Each touch carries its own time, as a real one does, so a busy machine cannot stretch the gap.
        for at in (first, first + apart_ms / 1000):
            time.sleep(max(0, at - time.time()))
            if apart_ms >= DELIBERATE_MS:
                self.settled()
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at})
        self.page.wait_for_timeout(DELIBERATE_MS)
        return self.settled()

    def aim_at(self, target):
        """A person who means a second tap on the same spot leaves a moment before it."""
        box = None
        while not box:  # The page may be redrawn meanwhile.
            expect(target).to_be_visible()
            box = target.evaluate(IN_VIEW)
        if self.last_tap:
            (x, y), (then, last) = centre(box), self.last_tap
            if -15 < x - last["x"] < last["width"] + 15 and -15 < y - last["y"] < last["height"] + 15:
                time.sleep(max(0, then + DELIBERATE_MS / 1000 - time.monotonic()))
        return box

    def settled(self):
        self.page.wait_for_selector("body[data-ready]:not([data-sending])", state="attached")
        return self

    def back(self):
        self.page.go_back()
        return self.ready()

    def control(self, name, within=None):
        scope = within or self.top
        wanted = re.compile(rf"^{re.escape(name)}(?!\w)")
        found = [scope.get_by_role(role, name=wanted) for role in ("button", "link", "radio", "checkbox")]
        return found[0].or_(found[1]).or_(found[2]).or_(found[3]).first

    def tap(self, name, within=None):
        return self.press(self.control(name, within))

    def double_tap(self, name, apart_ms=150):
        return self.press_twice(self.control(name), apart_ms)

    def type(self, label, text):
        self.top.get_by_label(label).first.fill(str(text))
        return self

    def menu(self, name):
        return self.tap("Menu").tap(name)

    def pick(self, cards):
        for card in cards.split():
            self.press(self.top.locator(f'.deck [data-card="{card}"], .offered [data-card="{card}"]'))
        return self

    def enter_total(self, total):
        self.top.get_by_label("Total", exact=True).fill(str(total))
        return self

    def enter_totals(self, **totals):
        for name, total in totals.items():
            self.taps += 1
            self.type(f"{name.replace('_', ' ')}'s total", total)
        return self

    def photo(self, name, button="Choose photo"):
        with self.page.expect_file_chooser() as chooser:
            self.press(self.top.get_by_label(button))
        chooser.value.set_files(PHOTOS / name if isinstance(name, str) else name)
        expect(self.page.locator("dialog[open] .photo img, dialog[open] .fault").first).to_be_visible()
        expect(self.page.get_by_text("Reading the photo")).to_have_count(0, timeout=60_000)
        return self

    def hit(self, spread=0):
        return self.press(self.page.locator("button.spread").nth(spread))

    def chosen(self):
        return [
            each.get_attribute("data-card") for each in self.top.locator("[data-role=chosen] button").all()
        ]

    def row(self, name):
        return self.page.locator(".players li:visible", has=self.page.get_by_text(name, exact=True))

    def sees(self, text, **patience):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible(**patience)
        return self

    def does_not_see(self, text):
        expect(self.page.get_by_text(text).locator("visible=true")).to_have_count(0)
        return self

    def sees_at(self, field, sentence):
        """A refusal beside the field that it is about, with no sheet to put away."""
        expect(field).to_have_accessible_description(sentence)
        expect(self.page.locator("#field-fault")).to_be_in_viewport()
        return self

    def state(self):
        return self.server.state(self.match_id)

    def sees_tally(self, **points):
        for name, wins in points.items():
            expect(self.row(name).locator(".tally b")).to_have_text(str(wins))
        return self

    @contextmanager
    def budget(self, taps):
        before = self.taps
        yield
        assert self.taps - before <= taps
