"""Invariants: input survives everything but leaving its page, and then it is gone.

Each check notes what has been entered, does something, and compares.
"""

from . import inputs
from .report import NOTHING_LOST


def applicable_checks(phone):
    """Returns the checks that apply to the phone's screen, with their weights."""
    screen, checks = phone.screen, {}
    if not phone.is_online or screen.status:
        return checks
    if screen.edits or screen.pad:
        checks[check_reload] = 3
        if any("photo" in control.label for control in screen.of_kind("file")):
            checks[check_unreadable_photo] = 1
    if screen.pad:
        checks[check_close_and_reopen] = 3
    if screen.edits and not screen.sheets:
        checks[abandon_form] = 5
    return checks


def check_reload(phone):
    before = phone.screen
    phone.reload()
    check_preserved(phone, before, "a reload")


def check_close_and_reopen(phone):
    before = phone.screen
    phone.close_sheet()
    check_preserved(phone, before, "closing the sheet")


def check_unreadable_photo(phone):
    before, file = phone.screen, phone.rng.choice([inputs.BLANK_PHOTO, inputs.NON_PHOTO])
    phone.upload(phone.rng.choice(before.of_kind("file")), file)
    check_preserved(phone, before, "a photo with no cards")


def check_preserved(phone, before, event):
    """Reports a violation if anything entered on the screen `before` did not survive `event`."""
    if before.pad and not phone.screen.pad and not _reopen_pad(phone, before):
        return
    after = phone.screen
    if after.basis != before.basis:  # A draft rightly ends when what it was based on changes.
        return
    if (after.edits, after.pad) != (before.edits, before.pad):
        kind = f"input was lost after {event} at {before.route}"
        phone.fail(NOTHING_LOST, kind, f"{before.edits} {before.pad} became {after.edits} {after.pad}")
    phone.report.count("input kept after", event)


def _reopen_pad(phone, before):
    """Returns whether the pad is open again. One that took several taps or a photo to open is left closed."""
    if phone.screen.sheets != before.sheets and not phone.screen.sheets:
        phone.tap(phone.screen.by_key(phone.sheet_openers.get(tuple(before.sheets))))
    return phone.screen.sheets == before.sheets


def abandon_form(phone):
    """Leaves a half-filled form and returns. Other checks then find any leftover draft or write."""
    before = phone.screen
    if phone.rng.random() < 0.5 and phone.tap(before.by_label("Back")):
        phone.tap(phone.screen.by_label("Don't save"))
        phone.back() if phone.rng.random() < 0.5 else phone.go(before.path)
    elif phone.back().path != before.path:
        phone.forward() if phone.rng.random() < 0.5 else phone.go(before.path)
    phone.report.count("forms abandoned", before.route)
