"""Tests the walk's checks: each test breaks a page or the server on purpose, and expects a violation."""

import json
from urllib.parse import urlencode

import pytest

from . import input_checks, scenarios
from .jargon import find_jargon
from .report import (
    NO_ERRORS,
    NO_JARGON,
    NO_OVERFLOW,
    NOTHING_LOST,
    NOTHING_TWICE,
    NOTHING_UNASKED,
    SCREEN_IS_TRUE,
)

BEN_TONKS = ("Ben.*", "Tonked out.*")


@pytest.fixture
def violations_from(with_walker):
    """Returns a function that runs a job in a new match and returns the kinds of violation, by invariant."""

    def run(job, phone=0):
        def at_the_table(walker):
            walker.store.post("/matches", {"players": ["Ben", "Cy"], "rules": {"target": 1}})
            walker.store.post("/matches", {"players": ["Ana", "Ben"]})
            walker.phone = walker.phones[phone]
            walker.return_to_table()
            job(walker, walker.phone)

        found = {}
        for violation in with_walker(at_the_table, keep_going=True).violations:
            assert violation.screenshot.exists() and violation.actions
            found.setdefault(violation.invariant, set()).add(violation.kind)
        return found

    return run


def tap_each(phone, *labels):
    for label in labels:
        assert phone.tap(phone.screen.by_label(label)), label


def rewrite_requests(phone, rewrite):
    """Plays a faulty page or server. `rewrite(path, body)` returns the requests to send instead."""
    forward = phone.link.forward

    def forward_rewritten(method, path, headers, body):
        if method != "POST":
            return forward(method, path, headers, body)
        headers = {name: value for name, value in headers.items() if name != "Content-Length"}
        reply, *_ = (forward(method, to, headers, text.encode()) for to, text in rewrite(path, body.decode()))
        return reply

    phone.link.forward = forward_rewritten


def test_writes_that_are_stored_refused_delayed_or_discarded_are_not_reported(violations_from):
    def job(walker, phone):
        tap_each(phone, "Referee hand", "Drop", "Close", "Undo")
        phone.go_offline()
        tap_each(phone, *BEN_TONKS, "Ana.*", "Dropped and won", "Undo")
        walker.settle()
        fates = {"stored", "refused or questioned", "stored after a delay", "undone or discarded", "accepted"}
        assert phone.report.coverage["fates of writes"].keys() == fates

    assert violations_from(job) == {}


def test_script_errors_500s_jargon_and_overflow_are_reported(violations_from):
    def job(walker, phone):
        forward = phone.link.forward
        phone.link.forward = lambda *request: (500, [], b"") if request[1] == "/broken" else forward(*request)
        phone.page.evaluate("""async () => {
            const wide = Object.assign(document.createElement("p"), { textContent: "rules.target: too low" });
            Object.assign(wide.style, { width: "500px", paddingTop: "700px" });
            document.body.append(wide);
            setTimeout(() => { throw new Error("broken on purpose"); });
            await fetch("/broken");
        }""")
        phone.read_screen()
        phone.read_screen()

    found = violations_from(job)
    assert found.keys() == {NO_ERRORS, NO_JARGON, NO_OVERFLOW}
    assert found[NO_ERRORS] == {"broken on purpose", "a 500"}
    assert {kind.partition(" at ")[0] for kind in found[NO_OVERFLOW]} == {
        "the page is too wide",
        "the score scrolls",
        "pushed off sideways",
    }


@pytest.mark.parametrize(
    "text", ["New match", "Put it in the tally", "Amend hand 2", "The stock ran out", "Rematch"]
)
def test_a_retired_word_is_jargon(text):
    assert find_jargon(f"Ana wins!\n{text}") == [("a retired word", text)]


def test_match_as_a_verb_is_not_jargon():
    assert find_jargon("That doesn't match the hand") == []


def test_a_request_to_another_host_is_reported(violations_from):
    def job(walker, phone):
        elsewhere = f"{walker.phones[1].origin}/health"
        with phone.page.expect_navigation():
            phone.page.evaluate("url => location.assign(url)", elsewhere)
        phone.read_screen()

    assert violations_from(job)[NO_ERRORS] == {"a request to another host"}


def test_a_double_tap_that_acts_twice_is_reported(violations_from):
    def job(walker, phone):
        phone.page.evaluate("() => { Event.prototype.stopImmediatePropagation = () => {}; }")
        phone.tap(phone.screen.by_label("Menu"), gap_seconds=0.1)

    assert violations_from(job) == {NOTHING_TWICE: {"both halves of a double tap acted"}}


def test_a_tap_that_only_closes_its_sheet_is_reported(violations_from):
    def job(walker, phone):
        tap_each(phone, "Ben.*")
        phone.page.get_by_role("button", name="Tonked out").evaluate("""(button) => {
            const copy = button.cloneNode(true);
            copy.onclick = () => copy.closest("dialog").close();
            button.replaceWith(copy);
        }""")
        phone.patience_seconds = 0.2
        tap_each(phone, "Tonked out.*")

    assert violations_from(job) == {NOTHING_LOST: {"a tap had no outcome at /matches/*"}}


def test_a_write_that_the_server_accepts_but_does_not_store_is_reported(violations_from):
    def job(walker, phone):
        rewrite_requests(phone, lambda path, body: [(path.replace("moves", "queued"), '{"seen": 0}')])
        tap_each(phone, "Referee hand")
        walker.settle()

    assert violations_from(job) == {NOTHING_LOST: {"a write to /matches/*/moves vanished"}}


def test_an_unsent_hand_that_disappears_from_the_phone_is_reported(violations_from):
    def job(walker, phone):
        phone.go_offline()
        tap_each(phone, *BEN_TONKS)
        phone.page.evaluate("localStorage.clear(); document.dispatchEvent(new Event('tonk:queue'))")
        walker.settle()

    assert violations_from(job) == {NOTHING_LOST: {"a write to /matches/*/moves vanished"}}


def test_a_hand_that_is_stored_after_it_was_undone_is_reported(violations_from):
    def job(walker, phone):
        phone.go_offline()
        tap_each(phone, *BEN_TONKS)
        storage = phone.page.evaluate("({ ...localStorage })")
        tap_each(phone, "Undo")
        phone.page.evaluate("old => { localStorage.clear(); Object.assign(localStorage, old); }", storage)
        walker.settle()

    assert violations_from(job)[NOTHING_UNASKED] == {"a write was stored after it was discarded"}


def test_an_offline_undo_that_is_never_sent_is_reported(violations_from):
    def job(walker, phone):
        tap_each(phone, *BEN_TONKS)
        phone.go_offline()
        tap_each(phone, "Undo")
        phone.page.evaluate("localStorage.clear(); document.dispatchEvent(new Event('tonk:queue'))")
        walker.settle()

    assert violations_from(job) == {NOTHING_LOST: {"a write to /matches/*/undo vanished"}}


def test_a_write_or_an_undo_that_no_tap_asked_for_is_reported(violations_from):
    def job(walker, phone):
        phone.reload()
        phone.page.get_by_role("button", name="Referee hand").dispatch_event("click")
        phone.read_screen()
        phone.page.evaluate("""() => fetch(`${location.pathname}/queued`, {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body: JSON.stringify({ seen: 1, undone: [1] }),
        }).then(() => {})""")
        walker.settle()

    assert violations_from(job) == {
        NOTHING_UNASKED: {"a write was made without a tap", "a step was undone without a tap"}
    }


def test_a_retry_that_is_stored_again_is_reported(violations_from):
    def job(walker, phone):
        def retry_with_new_id(path, body):
            tap = json.loads(body)
            return [(path, body), (path, json.dumps(tap | {"request_id": "new", "version": 1, "hand": 2}))]

        rewrite_requests(phone, retry_with_new_id)
        tap_each(phone, *BEN_TONKS)
        walker.settle()

    assert violations_from(job) == {NOTHING_TWICE: {"/matches/*/moves stored a step under no tap's id"}}


def test_an_offline_hand_that_lands_on_another_player_is_reported(violations_from):
    def job(walker, phone):
        def give_to_ana(path, body):
            ana, ben = (player["id"] for player in walker.store.state(walker.current_match())["players"])
            return [(path, body.replace(ben, ana))]

        rewrite_requests(phone, give_to_ana)
        phone.go_offline()
        tap_each(phone, *BEN_TONKS)
        walker.settle()

    assert violations_from(job) == {NOTHING_UNASKED: {"a hand was stored with another winner"}}


def test_a_form_that_lands_in_another_game_is_reported(violations_from):
    def job(walker, phone):
        shown, [old] = walker.current_match(), walker.store.other_matches()
        rewrite_requests(phone, lambda path, body: [(path.replace(shown, old), body)])
        phone.go(f"/matches/{shown}/result")
        tap_each(phone, "Tonked out", "Ana", "Score it")
        walker.settle()

    assert violations_from(job) == {NOTHING_UNASKED: {"a write landed in another game"}}


@pytest.mark.parametrize(
    ("form", "edited", "stale"),
    [("scores", "Ana's wins", {"points1": 3}), ("house_rules", "Are deuces wild.*", {"opening_wait": 0})],
)
def test_a_form_that_changes_what_was_left_alone_is_reported(violations_from, form, edited, stale):
    def job(walker, phone):
        rewrite_requests(phone, lambda path, body: [(path, f"{body}&{urlencode(stale)}")])
        field = phone.go(f"/matches/{walker.current_match()}/{form}").by_label(edited)
        phone.select(field, "True") if field.options else phone.type(field, "2")
        tap_each(phone, "Save")
        walker.settle()

    assert violations_from(job) == {NOTHING_UNASKED: {f"/matches/*/{form} changed what was left alone"}}


@pytest.mark.parametrize(
    ("form", "edited", "fault", "kind"),
    [
        ("scores", "Ana's wins", ("points0=2", "points0=3"), "the stored score is not the one typed"),
        (
            "house_rules",
            "What's a tonk on.*",
            ("points=1", "points=3"),
            "a stored rule is not the one in the form",
        ),
    ],
)
def test_a_form_that_stores_another_value_is_reported(violations_from, form, edited, fault, kind):
    def job(walker, phone):
        rewrite_requests(phone, lambda path, body: [(path, body.replace(*fault))])
        field = phone.go(f"/matches/{walker.current_match()}/{form}").by_label(edited)
        phone.select(field, "1") if field.options else phone.type(field, "2")
        tap_each(phone, "Save")
        walker.settle()

    assert violations_from(job) == {NOTHING_UNASKED: {kind}}


def test_a_form_that_seats_other_players_than_it_showed_is_reported(violations_from):
    def job(walker, phone):
        rewrite_requests(phone, lambda path, body: [(path, body.replace("name1=Ben", "name1=Dee"))])
        phone.go(f"/matches/{walker.current_match()}/seats")
        tap_each(phone, "Add Cy", "Save")
        if phone.screen.sheets:  # It asks whether Dee is a new player or Ben's new name.
            phone.tap(phone.screen.of_kind("button")[-1])
        walker.settle()

    assert violations_from(job) == {NOTHING_UNASKED: {"the stored seats are not those in the form"}}


def test_an_abandoned_form_that_comes_back_is_reported(violations_from):
    def job(walker, phone):
        phone.context.add_init_script("Storage.prototype.removeItem = () => {}")
        phone.type(phone.go(f"/matches/{walker.current_match()}/scores").by_label("Ana's wins"), "2")
        input_checks.abandon_form(phone)

    assert violations_from(job) == {NOTHING_UNASKED: {"an abandoned form came back at /matches/*/scores"}}


def test_a_page_that_forgets_picked_cards_is_reported(violations_from):
    def job(walker, phone):
        phone.context.add_init_script("sessionStorage.clear()")
        tap_each(phone, "Referee hand", "Spread", "4S")
        input_checks.check_reload(phone)

    assert violations_from(job) == {NOTHING_LOST: {"input was lost after a reload at /matches/*"}}


def test_a_hand_that_full_storage_refused_but_is_called_saved_is_reported(violations_from):
    def job(walker, phone):
        phone.go_offline()
        phone.set_storage_full(True)
        phone.page.evaluate("""() => {
            const bar = document.getElementById("status-bar");
            document.addEventListener("tonk:queue", () => {
                bar.querySelector("span").textContent = "1 hand not sent yet, saved on this phone.";
            });
        }""")
        tap_each(phone, *BEN_TONKS)

    assert violations_from(job) == {SCREEN_IS_TRUE: {"an unsaved write is said to be saved"}}


def test_a_score_that_is_not_the_servers_is_reported(violations_from):
    def job(walker, phone):
        forward, match = phone.link.forward, walker.current_match()
        phone.link.forward = lambda *request: (304, [], b"") if "/now" in request[1] else forward(*request)
        phone.reload()
        walker.store.post(
            f"/matches/{match}/moves", {"moves": [{"type": "result", "ending": "last_card", "winners": [0]}]}
        )
        phone.patience_seconds = 0.2
        phone.read_screen()

    assert violations_from(job) == {SCREEN_IS_TRUE: {"the score is not the server's"}}


def test_an_app_that_reopens_offline_on_an_old_game_is_reported(violations_from):
    def job(walker, phone):
        forward, [old] = phone.link.forward, walker.store.other_matches()
        _, synced = walker.store.server.send("POST", f"/matches/{old}/queued", '{"seen": 0}')
        reply = 200, [], json.dumps(json.loads(synced)["game"]).encode()
        phone.link.forward = lambda *request: reply if request[1] == "/offline/game" else forward(*request)
        phone.go(f"/matches/{old}/record")
        scenarios.reopen_offline(walker)

    assert violations_from(job, phone=1) == {
        SCREEN_IS_TRUE: {"the app reopened on another game or an old score"},
        NOTHING_UNASKED: {"a write landed in another game"},
    }
