"""Invariants: a deliberate tap is never dropped, and never counts twice."""

from .network import lose_next_response
from .report import NO_DROPPED_TAP, NO_DUPLICATE_TAP
from .snapshots import added_since, take_snapshot

MAX_DOUBLE_TAP_MS = 400
"""The page may count two taps that are further apart than this as two."""
OUTCOME_TIMEOUT_SECONDS = 10


def checked_tap(phone, control, gap_seconds=None):
    """Taps like `WalkPhone.tap`, and reports a violation if the tap is dropped.

    A tap on a control that changes the match must be stored, refused, questioned, or shown as unsent or
    queued. `in_page/outcomes.js` identifies those controls and watches for the visible outcomes.
    """
    if not (control and control.changes_match):
        return phone.tap(control, gap_seconds)
    screen = phone.screen
    before = take_snapshot(phone.server, screen.match_id)
    if not phone.tap(control, gap_seconds):
        return False
    if not (phone.clicks and phone.clicks[0]["changes_match"]):  # A redraw moved the control.
        phone.report.count("tap outcomes", "missed the control")
    elif outcome := phone.wait_until(lambda: _find_outcome(phone, before), OUTCOME_TIMEOUT_SECONDS, 0.2):
        phone.report.count("tap outcomes", outcome)
    else:
        phone.report.fail(phone, NO_DROPPED_TAP, f"a tap had no outcome at {screen.route}", str(control))
    return True


def _find_outcome(phone, before):
    """Returns what came of the last tap, or None if nothing has."""
    click, after = phone.clicks[0], take_snapshot(phone.server, before.match_id)
    # A rename or a timer pause changes the state without adding a step.
    if after.state != before.state or after.match_ids - before.match_ids:
        return "stored"
    if click["outcome"]:
        return click["outcome"]
    if phone.screen.match_id not in (None, before.match_id):
        return "opened a match that was already started"
    if _is_timer_already_set(click["on"], before.state):
        return "the timer was already set"
    return None


def _is_timer_already_set(label, state):
    """Returns whether the other phone had already paused or resumed the timer, as this tap asks."""
    if not label.endswith(("pause", "resume")):
        return False
    timer = state.get("timer")
    return not timer or (timer["deadline"] is None) == label.endswith("pause")


def check_double_tap(phone, control):
    before = take_snapshot(phone.server, phone.screen.match_id)
    if not checked_tap(phone, control, gap_seconds=phone.rng.uniform(0.03, 0.3)):
        return
    # A tap that lands between two pages reaches neither.
    first, second = [*phone.clicks, None, None][:2]
    gap_ms = round(second["fell"] - first["fell"]) if second else 0
    if gap_ms > MAX_DOUBLE_TAP_MS:
        phone.report.count("checks", "double tap too slow to judge")
        return
    phone.report.count("checks", "double tap")
    _check_at_most_one_entry(phone, before, control, "a double tap")
    if not second:
        return
    is_same = (second["on"], second["href"]) == (first["on"], first["href"])
    if second["acted"] or (second["chose"] and not is_same):
        kind = "the second tap acted again" if is_same else "the second tap acted on what lay beneath"
        phone.report.fail(
            phone, NO_DUPLICATE_TAP, kind, f"{control}, then “{second['on']}” after {gap_ms} ms"
        )


def check_lost_response(phone, control):
    """A tap whose response is lost must count once, whether the page or the user retries it."""
    before, path = take_snapshot(phone.server, phone.screen.match_id), phone.screen.path
    with lose_next_response(phone) as lost:
        checked_tap(phone, control)
    if not lost:
        return
    if any("reached" in alert for alert in phone.screen.alerts) and phone.screen.path == path:
        if not phone.screen.by_key(control.key):
            phone.close_sheet()
        phone.tap(phone.screen.by_key(control.key))
    phone.report.count("checks", "lost response")
    _check_at_most_one_entry(phone, before, control, "a tap whose response was lost")


def check_resubmit_after_back(phone, control):
    """Goes Back and repeats a tap that has just scored a hand and left its page. It must not score again."""
    before = take_snapshot(phone.server, phone.screen.match_id)
    phone.tap(phone.back().by_key(control.key))
    phone.report.count("checks", "resubmit after Back")
    if take_snapshot(phone.server, before.match_id).hands_scored > before.hands_scored:
        phone.report.fail(phone, NO_DUPLICATE_TAP, "a hand was scored again after Back", str(control))


def _check_at_most_one_entry(phone, before, control, gesture):
    if before.state.get("kind") == "practice":  # The bots' replies are log entries too.
        return
    added = added_since(phone.server, before)
    phone.pause(0)
    if phone.report.last_sync_at > before.taken_at:
        phone.report.count("checks", "entries not counted during an offline sync")
        return
    replaces_last_step = control.label == "Not out yet" and added == ["undo", "step"]
    if len(added) > 1 and not replaces_last_step:
        phone.report.fail(phone, NO_DUPLICATE_TAP, f"{gesture} counted twice", f"{control} added {added}")
