"""One phone in two households."""

import html
import re

import pytest

from referee.history.importer import import_json
from referee.history.json_export import export_json
from support.client import Client, status_and_code


def urls_in(page, attributes="href|action|data-poll"):
    found = map(html.unescape, re.findall(rf'\b(?:{attributes})="(/[^"#]*)', page))
    shared_urls = ("/pasted-link", "/household/new")
    return {url for url in found if not url.startswith(("/assets/", "/static/")) and url not in shared_urls}


def household_at(phone, url):
    return re.search(r'data-household="(\w*)"', phone.page(url))[1]


@pytest.fixture
def families(new_family):
    return new_family("First"), new_family("Second")


@pytest.mark.parametrize("shares_its_matches", [False, True])
@pytest.mark.sampled
def test_every_link_stays_in_its_pages_household_whichever_the_phone_used_last(
    families, host, shares_its_matches
):
    first, second = families
    first.new_match("Ana Ben", "Ana wins drop", "deal")
    if shares_its_matches:
        import_json(host.household_of(second.key), export_json(host.household_of(first.key)))
    phone = first.phone()
    phone.page("/now")  # Rendered and cached while the phone was in one household.
    phone.join(second.key)
    phone.join(first.key)
    waiting, seen = dict.fromkeys(urls_in(phone.page("/")) | urls_in(phone.page("/now")), "/"), set()
    while waiting:
        url, referer = waiting.popitem()
        seen.add(url)
        phone.join(second.key)  # As in another tab.
        host.rate_limiter._bucket_full_at.clear()
        answer = phone.http.get(
            url, headers={"Accept": "text/html", "Referer": referer}, follow_redirects=True
        )
        if answer.status_code == 405:  # A form's action.
            assert f"household={first.household_id}" in url
        elif "/now" in url or "/data/" in url:
            assert (answer.status_code, "Ana" in answer.text) == (200, True), url
        else:
            assert f'data-household="{first.household_id}"' in answer.text, url
        # A table names the household in a header when it polls.
        attributes = "href|action" if "data-tallies" in answer.text else "href|action|data-poll"
        waiting |= dict.fromkeys(urls_in(answer.text, attributes) - seen, answer.request.full_path)
        assert all(re.fullmatch(r"/\w+/\w+", base) for base in urls_in(answer.text, "data-match")), url
    assert len(seen) > 25


def test_a_form_redirects_to_a_page_of_its_own_household(families):
    first, second = families
    phone = first.phone()
    phone.join(second.key)
    answer = phone.http.post("/phones/key", headers={"X-Household": first.household_id})
    assert household_at(phone, answer.json["next"]) == first.household_id


def test_a_queued_rematch_is_given_a_url_that_paths_can_be_appended_to(families):
    first, second = families
    match, phone = first.new_match("Ana Ben", "Ana wins drop", target=1), first.phone()
    phone.join(second.key)
    url = phone.http.post(f"/matches/{match}/rematch", data={"queued_as": "q"}).json["next"]
    assert re.fullmatch(r"/matches/\w+", url)


def test_a_player_who_opens_another_households_watch_link_can_go_back_and_forth(families, host):
    first, second = families
    second.new_match("Cy Dee")
    phone = first.phone()
    board = phone.page(phone.join(host.household_of(second.key).keys.watch).location)
    assert "Dee" in board
    assert household_at(phone, "/") == first.household_id
    assert [household_at(phone, url) for url in urls_in(board, "href")] == [first.household_id]
    assert "Switch to Second" in phone.page("/household")
    assert "Dee" in phone.page(phone.http.post(f"/household/use/{second.household_id}").json["next"])
    assert status_and_code(phone.http.get(f"/phones?household={second.household_id}")) == (403, "forbidden")


@pytest.mark.parametrize("is_open", [False, True])
def test_a_damaged_household_does_not_take_the_phones_other_one_with_it(families, host, is_open):
    healthy, damaged = families
    match, lost, phone = healthy.new_match("Ana Ben"), damaged.new_match(), healthy.phone()
    phone.join(damaged.key)
    path = host.household_of(damaged.key).database.path
    if not is_open:
        host.run_maintenance(shutdown=True)
    path.write_bytes(b"eggs, milk" * 999)
    assert household_at(phone, "/") == household_at(phone, "/household") == healthy.household_id
    assert phone.get(f"/matches/{match}").status_code == 200
    assert status_and_code(phone.http.get(f"/matches/{lost}")) == (503, "storage_failed")
    error = phone.http.get(f"/?household={damaged.household_id}", headers={"Accept": "text/html"})
    assert (error.status_code, "Switch to First" in error.text) == (503, True)


def test_a_page_of_a_household_that_signed_the_phone_out_says_so_and_offers_the_other(families, host):
    first, second = families
    phone = first.phone()
    phone.join(second.key)
    host.reset_link(first.household_id)
    page = phone.http.get(f"/?household={first.household_id}", headers={"Accept": "text/html"})
    assert (page.status_code, "signed out" in page.text, "Switch to Second" in page.text) == (401, True, True)
    assert "First" not in phone.page("/household")


def test_a_households_id_alone_shows_nothing_of_it(families):
    first, second = families
    joined_phone = second.phone()
    token = joined_phone.http.get_cookie("tonk_referee").value
    joined_phone.http.set_cookie("tonk_referee", f"{token}~{first.household_id}.guess")
    assert "First" not in joined_phone.page("/household")
    for phone in (joined_phone, Client(first.app)):
        page = phone.http.get(f"/?household={first.household_id}", headers={"Accept": "text/html"})
        assert (page.status_code, "First" in page.text) == (401, False)
