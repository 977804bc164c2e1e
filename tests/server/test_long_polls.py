"""A real server holds an unchanged poll until its household changes.

A client here gives up sooner than the wait that it asks for, so a missed change fails as a timeout.
"""

import gc
import gzip
import socket
import ssl
import weakref
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection

import pytest

from referee.hosting import limits
from referee.matches import camera_sessions
from referee.server import http_server, long_polls, wsgi_adapter
from referee.server.buffered_response import BufferedResponse
from referee.web import fragment_cache
from support.caddy import free_port, run_caddy
from support.chromium import HOST
from support.samples import IS_QUICK
from support.threaded_server import ThreadedServer, wait_until


class Game(ThreadedServer):
    def __init__(self, api):
        super().__init__(api.app, api.key)
        self.api, self.match = api, api.new_match("Ana Ben")
        self.path = f"/matches/{self.match}/now"
        self.changes = api.app.extensions["referee"].household_of(api.key).changes

    def poll(self, wait="wait=30", port=None, **headers):
        """Sends a poll with the current ETag, and returns its connection."""
        etag = self.get(self.path, headers).getheader("ETag")
        return self.send(self.path, {"If-None-Match": etag, "Prefer": wait} | headers, port)

    def held_poll(self, **options):
        held = self.changes.listener_count
        connection = self.poll(**options)
        wait_until(lambda: self.changes.listener_count == held + 1)
        return connection

    def phone(self):
        """Joins a phone, and returns its headers."""
        return {"Cookie": f"tonk_referee={self.api.phone().http.get_cookie('tonk_referee').value}"}

    def deal(self):
        self.api.step(self.match, "deal")


@pytest.fixture
def game(api):
    with Game(api) as game:
        yield game


@pytest.fixture
def hosted_game(new_family):
    with Game(new_family()) as game:
        yield game


@pytest.fixture
def before_each_hold(monkeypatch):
    """Takes actions to run in turn, each after the app has answered 304 and before the server waits."""
    pending, wait_for_change = [], long_polls._wait_for_change

    def act_then_wait(*arguments):
        if pending:
            pending.pop(0)()
        return wait_for_change(*arguments)

    monkeypatch.setattr(long_polls, "_wait_for_change", act_then_wait)
    return lambda *actions: pending.extend(actions)


def status(connection):
    return connection.getresponse().status


def test_a_step_answers_the_polls_on_every_listener_with_the_new_fragment(game):
    polls = [game.held_poll(), game.held_poll(port=game.add_listener())]
    game.deal()
    responses = [poll.getresponse() for poll in polls]
    fresh = game.get(game.path)
    expected = (200, fresh.getheader("ETag"), fresh.read())
    assert [(each.status, each.getheader("ETag"), each.read()) for each in responses] == [expected] * 2


def test_a_step_between_the_check_and_the_hold_is_not_missed(game, before_each_hold):
    before_each_hold(game.deal)
    assert status(game.poll()) == 200


def test_a_signal_that_changes_nothing_leaves_the_poll_held(game, before_each_hold):
    before_each_hold(game.changes.notify, game.changes.notify, game.deal)
    assert status(game.poll()) == 200


def test_when_the_wait_ends_the_poll_gets_a_304_and_keeps_its_connection(game):
    response = game.poll("wait=1").getresponse()
    assert (response.status, response.will_close) == (304, False)
    assert response.getheader("X-Server-Time")


def test_a_longer_wait_than_the_server_allows_is_cut_short(game, monkeypatch):
    monkeypatch.setattr(long_polls, "MAX_WAIT_SECONDS", 0.1)
    assert status(game.poll("respond-async, wait=86400")) == 304


@pytest.mark.parametrize("preference", ["", "wait=0", "wait=-30", "wait=soon", "wait=" + "9" * 5000])
def test_a_poll_without_a_valid_wait_is_answered_at_once(game, preference):
    assert status(game.poll(preference)) == 304


@pytest.mark.skipif(IS_QUICK, reason="waits out a poll")
def test_a_write_by_another_process_is_seen_when_the_wait_ends(game, new_household, before_each_hold):
    players = new_household().players
    before_each_hold(lambda: players.rename(players.all()[0].id, "Zed"))
    assert b"Zed" in game.poll("wait=2").getresponse().read()


def test_a_phone_that_is_signed_out_while_it_waits_is_refused_at_once(game, household):
    staying, leaving = game.phone(), game.phone()
    polls = [game.held_poll(**staying), game.held_poll(**leaving)]
    household.phones.remove(household.phones.joined()[1].id)
    responses = [poll.getresponse() for poll in polls]
    assert [(each.status, b"Ben" in each.read()) for each in responses] == [(200, True), (401, False)]


def test_phones_that_wake_together_share_one_trip_through_the_app(game, monkeypatch):
    phones = [game.phone() for _ in range(3)]
    polls, woken, trips = [game.held_poll(**phone) for phone in phones], [], []
    answer, fill = long_polls._WokenPolls.answer, BufferedResponse.fill

    def fill_once_all_have_woken(*arguments):
        wait_until(lambda: len(woken) == len(polls))
        trips.append(fill(*arguments))

    monkeypatch.setattr(long_polls._WokenPolls, "answer", lambda *each: woken.append(each) or answer(*each))
    monkeypatch.setattr(BufferedResponse, "fill", fill_once_all_have_woken)
    game.deal()
    assert len({poll.getresponse().read() for poll in polls}) == len(trips) == 1


def test_phones_that_wake_together_each_get_their_own_fragment_and_encoding(game):
    phone, other_match = game.phone(), game.api.new_match("Cy Dee")
    polls = [game.held_poll(**phone, **{"Accept-Encoding": "gzip"}), game.held_poll(**phone)]
    game.path = f"/matches/{other_match}/now"
    polls.append(game.held_poll(**phone))
    game.deal()
    zipped, table, other_table = (poll.getresponse().read() for poll in polls)
    assert gzip.decompress(zipped) == table
    assert (b"Dee" in table, b"Dee" in other_table) == (False, True)


def test_a_phone_that_asks_again_misses_no_step_made_in_between(game):
    headers = game.phone() | {"Prefer": "wait=30"}
    etag = game.get(game.path, headers).getheader("ETag")
    game.deal()
    assert game.get(game.path, headers | {"If-None-Match": etag}).status == 200


def test_a_stranger_with_a_phones_etag_is_refused_without_waiting(game):
    etag = game.get(game.path, game.phone() | {"Prefer": "wait=30"}).getheader("ETag")
    assert game.get(game.path, {"Cookie": "", "Prefer": "wait=30", "If-None-Match": etag}).status == 401


def test_each_change_of_the_cameras_status_answers_a_poll(game, household, clock, monkeypatch):
    cameras, tokens = household.cameras, []
    monkeypatch.setattr(camera_sessions, "QUIET_TIMEOUT", timedelta(seconds=0.3))

    def answers_a_poll(change):
        poll = game.held_poll()
        change()
        return status(poll) == 200

    assert answers_a_poll(lambda: tokens.append(cameras.start(game.match)))
    assert answers_a_poll(lambda: cameras.heartbeat(tokens[0], is_frozen=True))
    clock.now += camera_sessions.QUIET_TIMEOUT
    assert answers_a_poll(lambda: clock.advance(seconds=1))  # It goes quiet, which sends no signal.
    assert answers_a_poll(lambda: cameras.heartbeat(tokens[0]))
    assert answers_a_poll(lambda: cameras.stop(tokens[0]))


def test_a_client_that_leaves_frees_its_place(game):
    game.held_poll().close()
    wait_until(lambda: game.changes.listener_count == 0)


def test_held_polls_do_not_delay_a_stop(game, monkeypatch):
    monkeypatch.setattr(http_server, "SHUTDOWN_SECONDS", 20)
    poll = game.held_poll(port=game.add_listener())
    game.stop()
    assert (game.thread.is_alive(), game.changes.listener_count) == (False, 0)
    with pytest.raises(ConnectionError):
        poll.getresponse()


def test_at_the_connection_limit_a_held_poll_makes_room_for_a_new_request(game, monkeypatch):
    monkeypatch.setattr(http_server, "MAX_CONNECTIONS", 8)
    port = game.add_listener()
    polls = [game.held_poll(port=port) for _ in range(8)]
    assert status(game.send("/health", port=port)) == 200
    with pytest.raises(ConnectionError):
        polls[0].getresponse()


def test_held_polls_use_no_thread_or_request_slot_and_share_one_rendering(hosted_game, monkeypatch):
    count = max(wsgi_adapter.THREADS, limits.REQUESTS_AT_ONCE.max_per_household) + 6
    polls, bodies = [hosted_game.held_poll() for _ in range(count)], []
    shared_body = fragment_cache.SharedBody
    monkeypatch.setattr(
        fragment_cache, "SharedBody", lambda *parts: bodies.append(parts) or shared_body(*parts)
    )
    assert hosted_game.api.tap(hosted_game.match, "deal").status_code == 200
    assert [status(poll) for poll in polls] == [200] * count
    assert len(bodies) == 1


def test_past_a_households_limit_a_poll_is_answered_at_once(hosted_game, new_family, monkeypatch):
    monkeypatch.setattr(long_polls, "MAX_HELD_POLLS", 1)
    hosted_game.held_poll()
    assert status(hosted_game.poll()) == 304
    with Game(new_family("The Roes")) as neighbors:
        neighbors.held_poll()


def test_a_household_that_closes_during_a_poll_still_wakes_it(hosted_game, host, clock):
    poll, household = hosted_game.held_poll(), weakref.ref(host.household_of(hosted_game.key))
    clock.advance(hours=1)
    host.run_maintenance()
    wait_until(lambda: gc.collect() >= 0 and household() is None)
    hosted_game.deal()
    assert status(poll) == 200


def test_deleting_a_household_ends_its_polls(hosted_game, host):
    poll = hosted_game.held_poll()
    host.delete(host.household_of(hosted_game.key))
    assert status(poll) == 401


def test_through_caddy_a_poll_is_held_compressed_and_freed_when_its_client_leaves(hosted_game, tmp_path):
    game, port = hosted_game, free_port()

    def held_poll():
        connection = game.enter_context(closing(HTTPConnection(HOST, port)))
        plain = socket.create_connection(("127.0.0.1", port), timeout=20)
        connection.sock = ssl._create_unverified_context().wrap_socket(plain, server_hostname=HOST)
        headers = {"If-None-Match": game.get(game.path).getheader("ETag"), "Prefer": "wait=30"}
        headers |= {"Authorization": f"Bearer {game.key}", "Accept-Encoding": "gzip"}
        connection.request("GET", game.path, headers=headers)
        wait_until(lambda: game.changes.listener_count == 1)
        return connection

    with run_caddy(tmp_path / "caddy", port, game.port):
        held_poll().close()
        wait_until(lambda: game.changes.listener_count == 0)
        poll = held_poll()
        game.deal()
        assert gzip.decompress(poll.getresponse().read()) == game.get(game.path).read()
