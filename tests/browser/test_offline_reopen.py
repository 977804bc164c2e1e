"""Reopening the app with no connection, which takes https and a service worker."""

import pytest

from support.caddy import free_port, run_caddy
from support.chromium import HOST
from support.offline import block, match_ids, wait_until_sent, win, winners
from support.phone import PHONE_OPTIONS, TRUST_ANY_CERTIFICATE, PhonePage
from support.server import HostServer, Server


@pytest.fixture
def server(tmp_path):
    port = free_port()
    with (
        HostServer(tmp_path / "host", f"https://{HOST}:{port}") as running,
        run_caddy(tmp_path / "caddy", port, running.port),
    ):
        running.https_port = port
        running.new_household()
        yield running


@pytest.fixture
def open_app(launch, server, tmp_path):
    """Returns a function that restarts the phone's browser with the same profile, online or offline."""
    phones = []

    def start(path="/", online=True):
        for phone in phones:
            phone.context.close()
        flags = [] if online else ["--host-resolver-rules=MAP * ~NOTFOUND"]
        context = launch(TRUST_ANY_CERTIFICATE, *flags, profile=tmp_path / "profile", **PHONE_OPTIONS)
        phones.append(PhonePage(context, server))
        return phones[-1].go_https(path)

    yield start
    phones[-1].context.close()
    assert [error for phone in phones for error in phone.errors] == []


@pytest.fixture
def phone(new_phone, trusting_browser):
    return new_phone(trusting_browser)


def install(phone):
    phone.go_https(f"/join?key={phone.server.bearer}")
    phone.page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    return phone


def wait_for_saved_game(phone, condition):
    game = "JSON.parse(localStorage.getItem('game in progress'))?.value"
    phone.page.wait_for_function(f"() => {{ const game = {game}; return game && {condition}; }}")
    return phone


def reopen_with_the_server_down(phone):
    phone.server.kill()
    return phone.go_https("/")


def test_a_closed_and_reopened_app_scores_a_whole_game_and_each_hand_counts_once(open_app, server):
    match = server.new_match("Ana Ben Cy", "Ben wins drop")
    wait_for_saved_game(install(open_app()), "true")

    phone = open_app(online=False).sees("No connection.").sees_score(Ben=1)
    win(phone.tap("Ana").tap("Tonked out"), "Cy").tap("Undo").sees_score(Ana=2, Cy=0)
    phone.tap("Ana").tap("Caught the drop").tap("Cy")
    phone = open_app(online=False).sees_score(Ana=3).tap("Ana").tap("Tonked out").sees("Ana wins!")
    win(phone.tap("Play again"), "Cy").sees_score(Ana=0, Cy=1)

    phone = wait_until_sent(open_app(f"/matches/{match}")).sees_score(Ana=0, Cy=1)
    assert [winners(server, each) for each in match_ids(server)] == ["Ben Ana Ana Ana", "Cy"]


def test_it_reopens_to_its_own_game_and_not_to_another_tables_or_the_last_one_looked_at(phone, server):
    old = server.new_match("Ana Ben", "Ben wins drop", target=1)
    match, other = server.new_match("Ana Ben", "Ana wins drop"), server.new_match("Dee Eve")
    sample = server.send("POST", "/sample", "{}")[1].decode().partition("/matches/")[2][:16]
    wait_for_saved_game(install(phone).tap("Join this table: Ana"), "true")
    server.step(other, "Dee wins drop")
    for looked_at in (old, sample):
        with phone.page.expect_response("**/offline/game"):
            phone.go_https(f"/matches/{looked_at}")
    win(reopen_with_the_server_down(phone).sees_score(Ana=1), "Ben")
    server.start()
    wait_until_sent(phone).sees_score(Ana=1, Ben=1)
    assert phone.match_id == match


def test_it_reopens_to_a_game_that_was_just_started(phone, server):
    server.new_match("Ana Ben", "Ana wins drop")
    install(phone).go_https("/new").tap("Start").sees("Hand 1")
    wait_for_saved_game(phone, f"game.match === '{phone.match_id}'")
    reopen_with_the_server_down(phone).sees("Hand 1").sees_score(Ana=0)


@pytest.mark.parametrize("is_copied_in_time", [True, False])
def test_after_an_edit_it_reopens_to_the_new_score_or_says_that_it_may_not(phone, server, is_copied_in_time):
    match = server.new_match("Ana Ben", "Ana wins drop")
    wait_for_saved_game(install(phone), "true").go_https(f"/matches/{match}/hands/1/amend")
    if not is_copied_in_time:
        block(phone, "**/offline/game")
    phone.tap("Ben").tap("Save")
    wait_for_saved_game(phone, "game.version === 2" if is_copied_in_time else "game.mayBeOutdated")
    reopen_with_the_server_down(phone)
    if is_copied_in_time:
        phone.sees_score(Ana=0, Ben=1).does_not_see("may be missing")
    else:
        phone.sees("This score may be missing your last change.")


def test_with_no_game_it_says_so_and_opens_when_the_connection_is_back(phone, server):
    reopen_with_the_server_down(install(phone)).sees("will open by itself").check_screen()
    server.start()
    phone.sees("New game")


def test_hands_are_sent_to_their_own_family_after_the_phone_joins_another(phone, server):
    first, match = server.bearer, server.new_match()
    block(block(install(phone), "**/moves"), "**/queued").go_https(f"/matches/{match}")
    win(phone, "Ben").sees("1 hand not sent yet").go_https(
        f"/join?key={server.new_household('Others')['key']}"
    )
    phone.page.unroute_all()
    phone.sees("Everything is sent.")
    server.bearer = first
    assert winners(server, match) == "Ben"


def test_a_phone_that_is_signed_out_of_one_family_says_so_in_its_other_family(phone, server):
    first, match = server.bearer, server.new_match()
    block(block(install(phone), "**/moves"), "**/queued").go_https(f"/matches/{match}")
    win(phone, "Ben").go_https(f"/join?key={server.new_household('Others')['key']}")
    server.bearer = first
    assert server.send("POST", "/phones/key", "{}")[0] == 200
    phone.page.unroute_all()
    phone.sees("signed out of your other family")


def test_a_new_worker_removes_the_files_of_earlier_releases(phone):
    phone.page.goto(f"https://{HOST}:{phone.server.https_port}/health")
    phone.page.evaluate("caches.open('an earlier release').then(() => true)")
    install(phone).page.wait_for_function("() => navigator.serviceWorker.controller")
    names = phone.page.evaluate("caches.keys()")
    assert (len(names), "an earlier release" in names) == (1, False)


def test_a_laptops_game_reopens_too_if_its_certificate_is_trusted(phone, tmp_path):
    with Server(tmp_path / "laptop", key=None) as laptop:
        phone.server = laptop
        laptop.new_match("Ana Ben", "Ana wins drop")
        reopen_with_the_server_down(wait_for_saved_game(install(phone), "true")).sees_score(Ana=1)
