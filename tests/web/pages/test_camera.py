"""The camera's routes for seats, and the way to its secure page."""

from urllib.parse import parse_qs, urlsplit

import pytest

from referee.web.app import create_app
from support.client import Client

LEFT, TOP, RIGHT = [0, 0.9], [0.5, 0], [1, 0.9]


@pytest.fixture
def place_seats(api):
    match = api.new_match("Ana Ben Cy", "deal")
    token = api.http.post(f"/matches/{match}/camera/start").json["token"]
    return lambda seats, **fields: api.http.post(
        f"/matches/{match}/camera/seats?token={token}", json={"seats": seats, **fields}
    )


def test_only_seats_that_a_user_has_just_placed_change_the_order(place_seats):
    seats = {0: LEFT, 2: TOP, 1: RIGHT}
    assert place_seats(seats).json == {"order": ["Ana", "Ben", "Cy"]}
    assert place_seats(seats, fix_order=True).json == {"order": ["Ana", "Cy", "Ben"]}


@pytest.mark.parametrize("third", [{}, {7: RIGHT}, {2: [1]}, {2: [1e300, 0]}, {2: "right"}, {"Cy": RIGHT}])
def test_seats_that_are_not_one_point_for_each_player_are_refused(place_seats, third):
    assert (
        place_seats({"0": LEFT, "1": TOP} | {str(key): point for key, point in third.items()}).status_code
        == 422
    )


def test_the_secure_page_is_reached_by_a_link_that_signs_the_phone_in(api, household):
    app = create_app(lambda _: household, lambda _: "", lambda _: "https://laptop:5001")
    match, watcher = api.new_match(), Client(app, api.key).phone("watcher")
    assert watcher.http.get(f"/matches/{match}/camera/secure").status_code == 403
    link = urlsplit(Client(app, api.key).phone().http.get(f"/matches/{match}/camera/secure").location)
    assert link[:3] == ("https", "laptop:5001", "/join")
    no_cookie = Client(app)
    page = no_cookie.http.post("/phones/join", data=parse_qs(link.query)).location
    assert page == f"/matches/{match}#camera" and "Ana" in no_cookie.page(page)
