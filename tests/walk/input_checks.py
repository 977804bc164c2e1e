"""Invariant: input is never lost.

Each check records what the walk has entered, does something that should preserve it, returns to the same
sheet, and compares.
"""

from . import inputs
from .network import offline
from .report import INPUT_IS_KEPT
from .snapshots import added_since, take_snapshot
from .tap_checks import checked_tap

LABELS_THAT_REPLACE_INPUT = ("Clear", "Start again", "Bring back")
DISPUTE_TABS = ("Drop", "Wait", "Spread", "Hit", "Count")


class InputTracker:
    """Tracks which fields the walk has edited on one phone, and which taps opened each sheet."""

    def __init__(self, phone):
        self.phone, self.edited, self.openers = phone, set(), {}

    def clear(self):
        self.edited.clear()

    def record(self, before, control):
        """Records the effect of a control that was just used on the screen `before`."""
        after = self.phone.screen
        if after.path != before.path:
            self.edited, self.openers = set(), {}
            return
        if self.phone.is_stale and not after.is_table:
            return
        previous = {layer.title: layer.entered for layer in before.layers}
        for layer in after.layers:
            if layer.title not in previous:
                self.openers[layer.title] = [
                    *self.openers.get(before.top.title, []),
                    (control, before.top.title),
                ]
            old = previous.get(layer.title, {} if control.kind == "file" else layer.entered)
            self.edited |= {
                (layer.title, name) for name in layer.entered if layer.entered[name] != old.get(name)
            }

    def entered_on(self, screen):
        """Returns the values of the edited fields, by layer title and field name."""
        return {
            (layer.title, name): value
            for layer in screen.layers
            for name, value in layer.entered.items()
            if (layer.title, name) in self.edited
        }

    def check_preserved(self, before, event):
        """Reports a violation if anything entered on the screen `before` did not survive `event`."""
        phone, entered = self.phone, self.entered_on(before)
        if not before.is_table and "Too late:" in phone.screen.text and not phone.screen.of_kind("field"):
            phone.report.count("checks", "form overtaken by the other phone")
            return
        if phone.screen.is_logged_out:
            phone.report.count("checks", "removed by the other phone")
            return
        self._return_to(before)
        current = {layer.title: layer.entered for layer in phone.screen.layers}
        for (title, name), value in entered.items():
            if title not in current and self._opens_by_tap(title):
                phone.report.count("checks", "sheet no longer offered")
                return
            if name == "book" and f"They differ from {value} in" in phone.screen.text:
                continue  # A preset stays selected only while its rules are unchanged.
            if (actual := current.get(title, {}).get(name)) != value:
                kind = f"after {event}, {'in a sheet' if title else 'on the page'} at {before.route}"
                detail = f"{name} was {value!r} and is now {'gone' if actual is None else repr(actual)}"
                self.clear()
                phone.report.fail(phone, INPUT_IS_KEPT, kind, detail)
                return
        phone.report.count("input kept after", event)

    def _opens_by_tap(self, title):
        return title not in self.openers or self.openers[title][-1][0].kind != "file"

    def _return_to(self, before):
        phone = self.phone
        wanted = {title for title, _ in self.entered_on(before)}
        if wanted <= set(phone.screen.titles):
            return
        for _ in phone.screen.layers:
            if phone.screen.top.title not in before.titles:
                phone.close_sheet()
        for control, opened_from in self.openers.get(before.top.title, []):
            if before.top.title in phone.screen.titles:
                return
            if phone.screen.top.title == opened_from:
                phone.tap(self._find_reopener(control))

    def _find_reopener(self, control):
        """A sheet opened by a photo is reopened by a button, since a second photo would replace its input."""
        if control.kind != "file":
            return self.phone.screen.by_key(control.key)
        return next((each for each in self.phone.screen.of_kind("button") if "photo" in each.label), None)


def is_refusal(before, control, after):
    """Returns whether the tap was refused. An alert about cards that a sheet put on the page is not."""
    moved_to_page = before.has_sheet and not after.has_sheet and before.layers[0] != after.layers[0]
    has_new_alert = after.path == before.path and set(after.alerts) - set(before.alerts)
    return has_new_alert and not moved_to_page and not control.label.startswith(LABELS_THAT_REPLACE_INPUT)


def applicable_checks(tracker):
    """Returns the checks that apply to the current screen, with their weights."""
    screen = tracker.phone.screen
    entered = tracker.entered_on(screen)
    if not entered:
        return {}
    is_on_top = any(title == screen.top.title for title, _ in entered)
    checks = {check_reload: 3}
    if screen.has_sheet and is_on_top:
        checks[check_close_and_reopen] = 4
    if any("photo" in control.label for control in screen.of_kind("file")):
        checks[check_unreadable_photo] = 2
    if "/dispute" in screen.path and not screen.has_sheet and not screen.is_logged_out:
        checks[check_tab_change] = 15
    if is_on_top and any(control.is_main for control in screen.controls):
        checks[check_failed_send] = 1
    return checks


def check_reload(tracker):
    before = tracker.phone.screen
    tracker.phone.reload()
    tracker.check_preserved(before, "a reload")


def check_close_and_reopen(tracker):
    phone, before = tracker.phone, tracker.phone.screen
    if phone.close_sheet():
        if phone.rng.random() < 0.2:
            phone.reload()
        tracker.check_preserved(before, "closing the sheet")


def check_unreadable_photo(tracker):
    phone, before = tracker.phone, tracker.phone.screen
    file = phone.rng.choice([inputs.BLANK_PHOTO, inputs.BLANK_PHOTO, inputs.NON_PHOTO])
    phone.upload(phone.rng.choice(before.of_kind("file")), file)
    tracker.check_preserved(before, "a photo with no cards")


def check_tab_change(tracker):
    phone, before = tracker.phone, tracker.phone.screen
    tabs = [control for control in before.of_kind("link", "button") if control.label in DISPUTE_TABS]
    current = next(tab for tab in tabs if tab.is_on)
    if phone.tap(phone.rng.choice([tab for tab in tabs if tab != current])):
        phone.tap(phone.screen.by_key(current.key))
        tracker.check_preserved(before, "a change of tab")


def check_failed_send(tracker):
    phone, before = tracker.phone, tracker.phone.screen
    main = next(control for control in before.controls if control.is_main)
    snapshot = take_snapshot(phone.server, before.match_id)
    with offline(phone):
        if main.kind in ("file", "link") or not checked_tap(phone, main):
            return
        tracker.record(before, main)
        gave_up = phone.tap(phone.screen.by_label("Give up"))
        has_failed = gave_up or phone.screen.alerts
    if has_failed and phone.screen.path == before.path and not added_since(phone.server, snapshot):
        tracker.check_preserved(before, "a failed send")
