"""What phones and TVs show when a family has more than one table."""

import html
import json
import re

import pytest


@pytest.fixture
def adults(api):
    return api.new_match("Ana Ben", "Ana wins drop", target=2)


@pytest.fixture
def kids(api, adults, clock):
    clock.advance(minutes=1)
    return api.new_match("Cy Dee", "Cy wins drop", target=2)


def names_on(page):
    main = re.search(r"<main.*</main>", page, re.DOTALL)[0]
    return list(dict.fromkeys(re.findall(r"\b(?:Ana|Cy)\b", main)))


def attribute(page, name):
    return html.unescape(re.search(rf' {name}="([^"]*)"', page)[1])


def followed_to(phone, match):
    return json.loads(re.search(r'id="state">(.*?)</script>', phone.page(f"/matches/{match}/now"))[1])[
        "followTo"
    ]


def phone_at(api, match):
    phone = api.phone()
    phone.page(f"/matches/{match}")
    return phone


def rematch(api, match, winner):
    api.step(match, f"{winner} wins drop")
    return api.http.post(f"/matches/{match}/rematch").json["next"].rpartition("/")[2]


def test_a_phone_that_joins_goes_to_the_only_game_or_is_asked_which(api, household, adults):
    assert api.phone().join(household.keys.household).location == f"/matches/{adults}"
    api.new_match("Cy Dee")
    phone = api.phone()
    assert phone.join(household.keys.household).location == "/"
    home = phone.page("/")
    assert ("Which table are you at?" in home, home.count(">Join this table<"), "primary" in home) == (
        True,
        2,
        False,
    )
    assert phone.http.get("/offline/game").json is None


def test_home_lists_every_game_in_progress_with_the_phones_own_first(api, adults, kids):
    phones = [phone_at(api, adults), phone_at(api, kids)]
    for path in ("/", "/now"):
        assert [names_on(phone.page(path)) for phone in phones] == [["Ana", "Cy"], ["Cy", "Ana"]]


def test_a_game_abandoned_hours_ago_is_not_listed_beside_tonights(api, adults, clock):
    phone = phone_at(api, adults)
    clock.advance(hours=5)
    api.new_match("Cy Dee")
    home = phone.page("/")
    assert (names_on(home), "this table" in home) == (["Cy"], False)


def test_new_game_disputes_and_the_offline_copy_come_from_the_phones_own_table(api, adults, kids):
    phone = phone_at(api, adults)
    again = rematch(api, adults, "Ana")
    api.step(kids, "Dee wins drop")
    assert re.findall(r'name="name\d" value="(\w+)"', phone.page("/new")) == ["Ana", "Ben"]
    assert re.findall(r'name="name\d" value="(\w+)"', api.phone().page("/new")) == []
    assert f"/dispute/drop?match={again}" in phone.page("/")
    assert phone.http.get("/offline/game").json["match"] == again


def test_opening_another_tables_game_switches_the_phone_but_looking_back_does_not(api, adults, kids):
    phone, again = phone_at(api, adults), rematch(api, kids, "Cy")
    for path in (f"/matches/{kids}", f"/matches/{again}/record", f"/matches/{again}/now"):
        phone.page(path)
    assert phone.http.get("/offline/game").json["match"] == adults
    phone.page(f"/matches/{again}")
    assert phone.http.get("/offline/game").json["match"] == again


def test_scoring_in_a_game_from_another_night_moves_the_phone_to_it(api, adults, clock):
    clock.advance(days=3)
    phone = phone_at(api, api.new_match("Cy Dee"))
    result = {"type": "result", "ending": "drop", "winners": [1]}
    assert phone.http.post(f"/matches/{adults}/moves", json={"moves": [result]}).status_code == 200
    assert phone.http.get("/offline/game").json["match"] == adults


def test_a_finished_game_leads_to_its_own_rematch_and_never_to_the_other_table(api, adults, kids):
    api.step(adults, "Ana wins drop")
    again = rematch(api, kids, "Cy")
    assert (followed_to(api, adults), followed_to(api, kids)) == (None, f"/matches/{again}")
    assert not any("data-other-game" in api.page(f"/matches/{match}") for match in (adults, again))


def test_a_new_game_takes_phones_out_of_one_in_progress_only_once_it_is_played(api, adults, clock):
    clock.advance(minutes=1)
    new = api.new_match("Ana Ben")
    assert followed_to(api, adults) is None
    assert "Your table started a new game" in api.page(f"/matches/{adults}")
    api.step(new, "Ben wins drop")
    assert followed_to(api, adults) == f"/matches/{new}"


def test_a_phone_on_an_empty_rematch_follows_the_new_game_that_replaces_it(api, adults):
    empty, new = rematch(api, adults, "Ana"), api.new_match("Ana Ben", target=3)
    assert followed_to(api, empty) == f"/matches/{new}"


def test_starting_the_same_game_twice_makes_one_while_another_table_plays(api, kids, clock):
    form = {"name0": "Eve", "name1": "Flo", "dealer": "0"}
    first = api.http.post("/new", data=form).json["next"]
    clock.advance(minutes=1)
    api.step(kids, "Dee wins drop")
    assert api.http.post("/new", data=form).json["next"] == first


def test_a_tv_stays_with_its_table_through_a_rematch_when_a_second_one_starts(api, adults):
    television = api.phone("watcher")
    first = television.page("/watch")
    assert "All tables" not in first
    rematch(api, adults, "Ana")
    api.new_match("Cy Dee", "Cy wins drop")
    for address in ("data-live", "data-page"):
        board = television.page(attribute(first, address))
        assert (names_on(board), "Ready to play" in board, "All tables" in board) == (["Ana"], True, True)


def test_a_tv_returns_to_a_game_that_goes_on_after_new_game_was_a_slip(api, adults, clock):
    television = api.phone("watcher")
    clock.advance(minutes=1)
    api.new_match("Ana Ben")
    live_url = attribute(television.page("/watch"), "data-live")
    clock.advance(minutes=1)
    api.step(adults, "Ben wins drop")
    assert "Hand 3" in television.page(live_url)


def test_a_tv_that_opens_on_several_tables_shows_them_all_and_can_choose_one(api, adults, kids):
    television = api.phone("watcher")
    board = television.page("/watch")
    assert (names_on(board), attribute(board, "data-page")) == (["Ana", "Cy"], "/watch?tables=all")
    choices = re.findall(r'href="([^"]*)">Only this one', board)
    assert [names_on(television.page(url)) for url in choices] == [["Ana"], ["Cy"]]


def test_a_phone_that_plays_opens_the_scoreboard_on_its_own_table(api, adults, kids):
    assert names_on(phone_at(api, adults).page("/watch")) == ["Ana"]
