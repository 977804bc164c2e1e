"""Tests the walk's checks: each test breaks a page on purpose and expects a violation."""

import pytest

from . import input_checks, tap_checks
from .network import offline
from .report import INPUT_IS_KEPT, NO_DROPPED_TAP, NO_DUPLICATE_TAP, NO_ERRORS, NO_JARGON, NO_OVERFLOW


@pytest.fixture
def violations_from(with_walker):
    """Returns a function that runs a job in a new match and returns the kinds of violation, by invariant."""

    def run(job):
        def at_the_table(walker):
            walker.match_id = walker.server.api("/matches", {"players": ["Ana", "Ben"]})[1]["id"]
            walker.open_match()
            job(walker, walker.phone)

        found = {}
        for violation in with_walker(at_the_table, keep_going=True).violations:
            assert violation.screenshot.exists() and violation.actions
            found.setdefault(violation.invariant, set()).add(violation.kind)
        return found

    return run


def test_script_errors_500s_jargon_and_overflow_are_reported(violations_from):
    def job(walker, phone):
        phone.page.route("**/broken", lambda route: route.fulfill(status=500))
        phone.page.evaluate("""async () => {
            const wide = Object.assign(document.createElement("p"), { textContent: "rules.target: too low" });
            Object.assign(wide.style, { width: "500px", paddingTop: "700px" });
            document.body.append(wide, Object.assign(document.createElement("p"), { textContent: "Low" }));
            setTimeout(() => { throw new Error("broken on purpose"); });
            await fetch("/broken");
        }""")
        phone.read_screen()

    found = violations_from(job)
    assert found.keys() == {NO_ERRORS, NO_JARGON, NO_OVERFLOW}
    assert found[NO_ERRORS] == {"broken on purpose", "a 500"}
    assert {kind.partition(" at ")[0] for kind in found[NO_OVERFLOW]} == {
        "the page is too wide",
        "the table scrolls",
        "pushed off sideways",
        "pushed off the foot",
    }


def test_a_request_to_another_host_is_reported(violations_from):
    def job(walker, phone):
        phone.page.route("http://elsewhere.invalid/", lambda route: route.fulfill(status=204))
        with phone.page.expect_response("http://elsewhere.invalid/"):
            phone.page.evaluate("location.assign('http://elsewhere.invalid/')")
        phone.read_screen()

    assert violations_from(job) == {NO_ERRORS: {"a request to another host"}}


def test_a_page_that_forgets_picked_cards_is_reported(violations_from):
    def job(walker, phone):
        phone.context.add_init_script("localStorage.clear(); sessionStorage.clear();")
        for label in ("Deal, and follow the hand", "Spread", "4S"):
            walker.operate(phone.screen.by_label(label))
        input_checks.check_reload(walker.tracker)

    assert violations_from(job) == {INPUT_IS_KEPT: {"after a reload, in a sheet at /matches/*"}}


UNGUARDED_BUTTON = """([match, key]) => {
    const button = Object.assign(document.createElement("button"), { textContent: "Score" });
    Object.assign(button.style, { position: "fixed", top: "300px", left: "100px" });
    document.body.append(button);
    button.onpointerup = () => fetch(`/api/v1/matches/${match}/moves`, {
        method: "POST",
        headers: { "Authorization": `Bearer ${key}`, "Content-Type": "application/json" },
        body: JSON.stringify({ moves: [{ type: "result", ending: "last_card", winners: [0] }] }),
    });
}"""


def test_a_button_that_scores_at_every_touch_is_reported(violations_from):
    def job(walker, phone):
        arguments = [walker.match_id, walker.server.bearer]
        phone.page.evaluate(UNGUARDED_BUTTON, arguments)
        tap_checks.check_double_tap(phone, phone.read_screen().by_label("Score"))
        phone.go("/")
        phone.context.add_init_script(f"onload = () => ({UNGUARDED_BUTTON})({arguments})")
        control = phone.go(f"/matches/{walker.match_id}/record").by_label("Score")
        phone.go(f"/matches/{walker.match_id}")
        tap_checks.check_resubmit_after_back(phone, control)

    assert violations_from(job) == {
        NO_DUPLICATE_TAP: {"a double tap counted twice", "a hand was scored again after Back"}
    }


def test_a_second_tap_that_undoes_the_first_is_reported(violations_from):
    def job(walker, phone):
        phone.page.evaluate("""() => {
            const box = Object.assign(document.createElement("input"), { type: "checkbox" });
            Object.assign(box.style, { position: "fixed", top: "300px", left: "100px" });
            box.ariaLabel = "Box";
            document.body.append(box);
            Event.prototype.preventDefault = () => {};
        }""")
        tap_checks.check_double_tap(phone, phone.read_screen().by_label("Box"))

    assert violations_from(job) == {NO_DUPLICATE_TAP: {"the second tap acted again"}}


DROPPED_AT_THE_TABLE = {NO_DROPPED_TAP: {"a tap had no outcome at /matches/*"}}


@pytest.fixture
def short_outcome_timeout(monkeypatch):
    monkeypatch.setattr(tap_checks, "OUTCOME_TIMEOUT_SECONDS", 0.5)


def tap_each(phone, *labels):
    for label in labels:
        assert tap_checks.checked_tap(phone, phone.screen.by_label(label)), label


@pytest.mark.usefixtures("short_outcome_timeout")
def test_a_tap_that_the_server_accepts_but_does_not_store_is_reported(violations_from):
    def job(walker, phone):
        unchanged = phone.page.inner_html("#now")
        phone.page.route("**/moves", lambda route: route.fulfill(body=unchanged))
        tap_each(phone, "Deal.*")

    assert violations_from(job) == DROPPED_AT_THE_TABLE


@pytest.mark.usefixtures("short_outcome_timeout")
def test_a_tap_that_only_closes_its_sheet_is_reported(violations_from):
    def job(walker, phone):
        tap_each(phone, "Ana.*")
        phone.page.get_by_role("button", name="Dropped lowest").evaluate(
            "(button) => { button.onclick = () => button.closest('dialog').close(); }"
        )
        tap_each(phone, "Dropped lowest")

    assert violations_from(job) == DROPPED_AT_THE_TABLE


@pytest.mark.usefixtures("short_outcome_timeout")
def test_an_offline_tap_that_is_not_shown_as_unsent_is_reported(violations_from):
    def job(walker, phone):
        phone.page.evaluate("document.getElementById('connection').style.display = 'none'")
        with offline(phone):
            tap_each(phone, "Deal.*")

    assert violations_from(job) == DROPPED_AT_THE_TABLE


def test_taps_that_are_stored_refused_unsent_or_queued_are_not_reported(violations_from):
    def job(walker, phone):
        tap_each(phone, "Deal.*", "Drop", "Play on")
        with offline(phone):
            tap_each(phone, "End turn", "Give up", "Ana.*", "Dropped lowest")
        assert phone.report.coverage["tap outcomes"].keys() == {
            "stored",
            "refused or questioned",
            "unsent",
            "queued",
        }

    assert violations_from(job) == {}
