"""Invariant: nothing entered vanishes.

Each check notes what the walk has entered, does something that should leave it alone, finds its way back to
the same sheet, and compares.
"""

from . import inputs
from .network import offline
from .referee_log import added_since, recorded
from .report import NOTHING_VANISHES

REPLACING = ("Clear", "Start again", "Bring back")
TABS = ("Drop", "Wait", "Spread", "Hit", "Count")


class Entries:
    """Tells what was entered on one phone from what its page came with, and how each sheet was opened."""

    def __init__(self, phone):
        self.phone, self.edited, self.openers = phone, set(), {}

    def forget(self):
        self.edited.clear()

    def note(self, before, control):
        """To be called after each use of a control."""
        after = self.phone.screen
        if after.path != before.path:
            self.edited, self.openers = set(), {}
            return
        if self.phone.is_stale and not after.is_table:
            return
        was = {layer.title: layer.entered for layer in before.layers}
        for layer in after.layers:
            if layer.title not in was:
                self.openers[layer.title] = [
                    *self.openers.get(before.top.title, []),
                    (control, before.top.title),
                ]
            old = was.get(layer.title, {} if control.kind == "file" else layer.entered)
            self.edited |= {
                (layer.title, name) for name in layer.entered if layer.entered[name] != old.get(name)
            }

    def on(self, screen):
        return {
            (layer.title, name): value
            for layer in screen.layers
            for name, value in layer.entered.items()
            if (layer.title, name) in self.edited
        }

    def compare(self, before, after_what):
        phone, entered = self.phone, self.on(before)
        if not before.is_table and "Too late:" in phone.screen.text and not phone.screen.of_kind("field"):
            phone.report.count("checks", "form overtaken by the other phone")
            return
        if phone.screen.is_shut_out:
            phone.report.count("checks", "removed by the other phone")
            return
        self._return_to(before)
        now = {layer.title: layer.entered for layer in phone.screen.layers}
        for (title, name), value in entered.items():
            if title not in now and self._opens_by_tap(title):
                phone.report.count("checks", "sheet no longer on offer")
                return
            if name == "book" and f"They differ from {value} in" in phone.screen.text:
                continue  # A book stays marked only while the rules are as printed.
            if (left := now.get(title, {}).get(name)) != value:
                kind = f"after {after_what}, {'in a sheet' if title else 'on the page'} at {before.place}"
                detail = f"{name} was {value!r} and is now {'gone' if left is None else repr(left)}"
                self.forget()
                phone.report.fault(phone, NOTHING_VANISHES, kind, detail)
                return
        phone.report.count("checks", f"kept after {after_what}")

    def _opens_by_tap(self, title):
        return title not in self.openers or self.openers[title][-1][0].kind != "file"

    def _return_to(self, before):
        phone = self.phone
        wanted = {title for title, _ in self.on(before)}
        if wanted <= set(phone.screen.titles):
            return
        for _ in phone.screen.layers:
            if phone.screen.top.title not in before.titles:
                phone.close_sheet()
        for control, opened_from in self.openers.get(before.top.title, []):
            if before.top.title in phone.screen.titles:
                return
            if phone.screen.top.title == opened_from:
                phone.tap(self._way_back(control))

    def _way_back(self, control):
        """A sheet that a photo opened must leave a button behind, as a second photo would replace it."""
        if control.kind != "file":
            return self.phone.screen.keyed(control.key)
        return next((each for each in self.phone.screen.of_kind("button") if "photo" in each.label), None)


def is_refusal(before, control, after):
    """Not so when a sheet has handed its cards to the page, and the page then finds fault with them."""
    is_handed_over = before.has_sheet and not after.has_sheet and before.layers[0] != after.layers[0]
    is_alerted = after.path == before.path and set(after.alerts) - set(before.alerts)
    return is_alerted and not is_handed_over and not control.label.startswith(REPLACING)


def checks_for(entries):
    """The checks that make sense on this screen, each with its weight."""
    screen = entries.phone.screen
    entered = entries.on(screen)
    if not entered:
        return {}
    is_on_top = any(title == screen.top.title for title, _ in entered)
    is_dispute = "/dispute" in screen.path and not screen.has_sheet and not screen.is_shut_out
    return {
        reload: 3,
        close_and_reopen: 4 * (screen.has_sheet and is_on_top),
        useless_photo: 2 * any("photo" in control.label for control in screen.of_kind("file")),
        change_tab: 15 * is_dispute,
        failed_send: 1 * (is_on_top and any(control.is_main for control in screen.controls)),
    }


def reload(entries):
    before = entries.phone.screen
    entries.phone.reload()
    entries.compare(before, "a reload")


def close_and_reopen(entries):
    phone, before = entries.phone, entries.phone.screen
    if phone.close_sheet():
        if phone.chance.random() < 0.2:
            phone.reload()
        entries.compare(before, "closing the sheet")


def useless_photo(entries):
    phone, before = entries.phone, entries.phone.screen
    file = phone.chance.choice([inputs.BLANK_PHOTO, inputs.BLANK_PHOTO, inputs.NON_PHOTO])
    phone.upload(phone.chance.choice(before.of_kind("file")), file)
    entries.compare(before, "a photo with no cards")


def change_tab(entries):
    phone, before = entries.phone, entries.phone.screen
    tabs = [control for control in before.of_kind("link", "button") if control.label in TABS]
    here = next(tab for tab in tabs if tab.is_on)
    if phone.tap(phone.chance.choice([tab for tab in tabs if tab != here])):
        phone.tap(phone.screen.keyed(here.key))
        entries.compare(before, "a change of tab")


def failed_send(entries):
    phone, before = entries.phone, entries.phone.screen
    main = next(control for control in before.controls if control.is_main)
    log = recorded(phone.server, before.match_id)
    with offline(phone):
        if main.kind in ("file", "link") or not phone.tap(main):
            return
        entries.note(before, main)
        is_given_up = phone.tap(phone.screen.labelled("Give up"))
        has_failed = is_given_up or phone.screen.alerts
    if has_failed and phone.screen.path == before.path and not added_since(phone.server, log):
        entries.compare(before, "a failed send")
