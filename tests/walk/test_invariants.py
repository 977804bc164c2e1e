"""Each invariant can fail: a page is broken on purpose, and the walk must say how."""

import pytest

from . import kept, once
from .report import COUNTS_ONCE, EVERYTHING_FITS, NOTHING_FAILS, NOTHING_VANISHES, PLAIN_WORDS
from .wording import signs_in


@pytest.fixture
def faults_from(with_walker):
    """Does something at the table of a new match, and gives the kinds of fault found, by invariant."""

    def run(job):
        def at_the_table(walker):
            walker.match_id = walker.server.api("/matches", {"players": ["Ana", "Ben"]})[1]["id"]
            walker.rejoin()
            job(walker, walker.phone)

        found = {}
        for fault in with_walker(at_the_table, keep_going=True).faults:
            assert fault.screenshot.exists() and fault.actions
            found.setdefault(fault.invariant, set()).add(fault.kind)
        return found

    return run


def test_a_page_that_fails_or_misfits_or_talks_like_a_programmer_is_reported(faults_from):
    def job(walker, phone):
        phone.page.route("**/broken", lambda route: route.fulfill(status=500))
        phone.page.evaluate("""async () => {
            const wide = Object.assign(document.createElement("p"), { textContent: "rules.target: too low" });
            Object.assign(wide.style, { width: "500px", paddingTop: "700px" });
            document.body.append(wide, Object.assign(document.createElement("p"), { textContent: "Low" }));
            setTimeout(() => { throw new Error("broken on purpose"); });
            await fetch("/broken");
        }""")
        phone.look()

    found = faults_from(job)
    assert found.keys() == {NOTHING_FAILS, PLAIN_WORDS, EVERYTHING_FITS}
    assert found[NOTHING_FAILS] == {"broken on purpose", "a 500"}
    assert {kind.partition(" at ")[0] for kind in found[EVERYTHING_FITS]} == {
        *("the page is too wide", "the table scrolls", "pushed off sideways", "pushed off the foot")
    }


def test_a_request_to_another_host_is_reported(faults_from):
    def job(walker, phone):
        phone.page.route("http://elsewhere.invalid/", lambda route: route.fulfill(status=204))
        with phone.page.expect_response("http://elsewhere.invalid/"):
            phone.page.evaluate("location.assign('http://elsewhere.invalid/')")
        phone.look()

    assert faults_from(job) == {NOTHING_FAILS: {"a request to another host"}}


def test_a_page_that_forgets_picked_cards_is_reported(faults_from):
    def job(walker, phone):
        phone.context.add_init_script("localStorage.clear(); sessionStorage.clear();")
        for label in ("Deal, and follow the hand", "Spread", "4S"):
            walker.operate(phone.screen.labelled(label))
        kept.reload(walker.entries[phone])

    assert faults_from(job) == {NOTHING_VANISHES: {"after a reload, in a sheet at /matches/*"}}


EAGER_BUTTON = """([match, key]) => {
    const button = Object.assign(document.createElement("button"), { textContent: "Score" });
    Object.assign(button.style, { position: "fixed", top: "300px", left: "100px" });
    document.body.append(button);
    button.onpointerup = () => fetch(`/api/v1/matches/${match}/moves`, {
        method: "POST",
        headers: { "Authorization": `Bearer ${key}`, "Content-Type": "application/json" },
        body: JSON.stringify({ moves: [{ type: "result", ending: "last_card", winners: [0] }] }),
    });
}"""


def test_a_button_that_scores_at_every_touch_is_reported(faults_from, monkeypatch):
    monkeypatch.setattr(once, "SLIP_MS", 60_000)  # However busy the machine.

    def job(walker, phone):
        arguments = [walker.match_id, walker.server.bearer]
        phone.page.evaluate(EAGER_BUTTON, arguments)
        once.double_tap(phone, phone.look().labelled("Score"))
        phone.go("/")
        phone.context.add_init_script(f"onload = () => ({EAGER_BUTTON})({arguments})")
        control = phone.go(f"/matches/{walker.match_id}/record").labelled("Score")
        phone.go(f"/matches/{walker.match_id}")
        once.tally_again_after_back(phone, control)

    assert faults_from(job) == {
        COUNTS_ONCE: {"a double tap counted twice", "a tally counted again after Back"}
    }


def test_a_second_tap_that_undoes_the_first_is_reported(faults_from, monkeypatch):
    monkeypatch.setattr(once, "SLIP_MS", 60_000)

    def job(walker, phone):
        phone.page.evaluate("""() => {
            const box = Object.assign(document.createElement("input"), { type: "checkbox" });
            Object.assign(box.style, { position: "fixed", top: "300px", left: "100px" });
            box.ariaLabel = "Box";
            document.body.append(box);
            Event.prototype.preventDefault = () => {};
        }""")
        once.double_tap(phone, phone.look().labelled("Box"))

    assert faults_from(job) == {COUNTS_ONCE: {"the second tap acted again"}}


@pytest.mark.parametrize(
    "message",
    [
        "moves.0.total: must be from 1 to 90",
        "rules.target: not a valid integer.",
        "players: takes from 2 to 6",
        "That request_id was already used",
        "Expected `object`",
        "Not a list of totals: ('5-13', 49, 50)",
        "Ana holds undefined",
    ],
)
def test_a_programmers_words_are_recognised(message):
    assert signs_in(f"Not entered\n{message}\nBack")


@pytest.mark.parametrize(
    "message",
    [
        "Ana dropped with 5, but Ben had 5 too: a tie is caught.",
        "Undone: Ben: tonked out",
        "Deleted matches (2)",
        "http://table.local:8665/join?key=ab_cd",
    ],
)
def test_a_familys_words_are_let_be(message):
    assert signs_in(message) == []
