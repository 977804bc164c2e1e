"""A 304 must never hide a change or serve a phone that was signed out."""

import pytest

from support.client import Client


@pytest.fixture
def polling(api):
    """Returns a match id, and a function that repeats a poll that has already had a 304."""
    match, phone = api.new_match("Ana Ben"), api.phone()
    seen = {"If-None-Match": phone.http.get(f"/matches/{match}/now").headers["ETag"]}

    def poll(who=phone):
        return who.http.get(f"/matches/{match}/now", headers=seen)

    assert poll().status_code == 304
    return match, poll


def test_an_unchanged_poll_has_the_server_time(polling):
    response = polling[1]()
    assert (response.status_code, "X-Server-Time" in response.headers) == (304, True)


def test_a_step_is_seen_by_the_next_poll(api, polling):
    match, poll = polling
    api.step(match, "Ben wins drop")
    assert poll().status_code == 200


def test_a_camera_that_starts_is_seen_by_the_next_poll(household, polling):
    match, poll = polling
    household.cameras.start(match)
    assert poll().status_code == 200


def test_a_removed_phone_is_refused_at_its_next_poll(household, polling):
    household.phones.remove(household.phones.joined()[0].id)
    assert polling[1]().status_code == 401


def test_a_stranger_with_the_same_etag_is_refused(api, polling):
    assert polling[1](Client(api.app)).status_code == 401


def test_two_matches_at_the_same_revision_are_rendered_separately(api):
    first, second = api.new_match("Ana Ben"), api.new_match("Cy Dee")
    assert ["Cy" in api.page(f"/matches/{each}/now") for each in (first, second)] == [False, True]


def test_a_wrong_key_is_refused_after_the_right_key_got_a_304(api, polling):
    _, poll = polling
    assert [poll(client).status_code for client in (api, Client(api.app, "wrong"))] == [304, 401]


def test_a_phone_in_another_time_zone_gets_its_own_rendering(api, polling):
    _, poll = polling
    traveler = api.phone()
    etag = poll(traveler).headers["ETag"]
    traveler.http.set_cookie("tonk_zone", "Asia/Tokyo")
    assert poll(traveler).headers["ETag"] != etag
