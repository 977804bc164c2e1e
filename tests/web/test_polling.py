"""An unchanged poll is answered before Flask, and must never hide a change or outlast a phone's welcome."""

import pytest


@pytest.fixture
def polling(api):
    """A phone that has been told "unchanged" twice, its match, and a way to ask again."""
    match, phone = api.new_match("Ana Ben"), api.phone()
    seen = {"If-None-Match": phone.http.get(f"/matches/{match}/now").headers["ETag"]}

    def poll(who=phone):
        return who.http.get(f"/matches/{match}/now", headers=seen)

    assert [poll().status_code, poll().status_code] == [304, 304]
    return match, poll


def test_it_skips_flask_and_still_tells_the_time(api, polling, monkeypatch):
    monkeypatch.delattr(type(api.app), "full_dispatch_request")
    answer = polling[1]()
    assert (answer.status_code, "X-Server-Time" in answer.headers) == (304, True)


def test_a_step_is_seen_by_the_next_poll(api, polling):
    match, poll = polling
    api.step(match, "Ben wins drop")
    assert "Ben wins" in poll().text


def test_a_camera_that_starts_is_seen_by_the_next_poll(household, polling):
    match, poll = polling
    household.cameras.start(match)
    assert "Camera on" in poll().text


def test_a_phone_that_was_put_out_is_refused_at_its_next_poll(household, polling):
    household.phones.remove(household.phones.joined()[0].id)
    assert polling[1]().status_code == 401


def test_a_stranger_with_the_same_etag_is_refused(api, polling):
    assert polling[1](type(api)(api.app)).status_code == 401


def test_two_matches_at_one_revision_are_each_drawn(api):
    first, second = api.new_match("Ana Ben"), api.new_match("Cy Dee")
    assert ["Cy" in api.page(f"/matches/{each}/now") for each in (first, second)] == [False, True]
