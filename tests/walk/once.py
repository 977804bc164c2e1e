"""Invariant: each intent counts once."""

from .network import losing_an_answer
from .referee_log import added_since, recorded
from .report import COUNTS_ONCE

SLIP_MS = 400
"""On a busy machine two taps can arrive further apart than they were sent, and then both may count."""


def double_tap(phone, control):
    before = recorded(phone.server, phone.screen.match_id)
    if not phone.tap(control, gap=phone.chance.uniform(0.03, 0.3)):
        return
    # A tap that falls between two pages reaches neither.
    first, second = [*phone.taps.values(), None, None][:2]
    gap = round(second["fell"] - first["fell"]) if second else 0
    if gap > SLIP_MS:
        phone.report.count("checks", "double tap too slow to judge")
        return
    phone.report.count("checks", "double tap")
    _at_most_one_entry(phone, before, control, "a double tap")
    if not second:
        return
    is_same = (second["on"], second["href"]) == (first["on"], first["href"])
    if second["acted"] or (second["chose"] and not is_same):
        kind = "the second tap acted again" if is_same else "the second tap acted on what lay beneath"
        phone.report.fault(phone, COUNTS_ONCE, kind, f"{control}, then “{second['on']}” after {gap} ms")


def tap_and_lose_the_answer(phone, control):
    """Whether the page sends it again by itself or the finger does, it is still one intent."""
    before, path = recorded(phone.server, phone.screen.match_id), phone.screen.path
    with losing_an_answer(phone) as lost:
        phone.tap(control)
    if not lost:
        return
    if any("reached" in alert for alert in phone.screen.alerts) and phone.screen.path == path:
        if not phone.screen.keyed(control.key):
            phone.close_sheet()
        phone.tap(phone.screen.keyed(control.key))
    phone.report.count("checks", "lost answer")
    _at_most_one_entry(phone, before, control, "a tap whose answer was lost")


def tally_again_after_back(phone, control):
    """To be called when a tap on `control` has just scored a hand and left its page."""
    before = recorded(phone.server, phone.screen.match_id)
    phone.tap(phone.back().keyed(control.key))
    phone.report.count("checks", "tally after Back")
    if recorded(phone.server, before.match_id).hands_scored > before.hands_scored:
        phone.report.fault(phone, COUNTS_ONCE, "a tally counted again after Back", str(control))


def _at_most_one_entry(phone, before, control, gesture):
    if before.state.get("kind") == "practice":  # The bots' replies are entries too.
        return
    added = added_since(phone.server, before)
    phone.pause(0)
    if phone.report.queue_sent_at > before.at:
        phone.report.count("checks", "entries not counted, as a queue was sent meanwhile")
        return
    replaces_last_step = control.label == "Not out yet" and added == ["undo", "step"]
    if len(added) > 1 and not replaces_last_step:
        phone.report.fault(phone, COUNTS_ONCE, f"{gesture} counted twice", f"{control} added {added}")
