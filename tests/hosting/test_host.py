import gc
import re

from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.hosting import limits
from referee.hosting.host import Host
from referee.store import backups
from referee.web.app import create_host_app
from support.client import Client, status_and_code
from support.server import KEY


def test_a_household_is_started_with_no_key_in_a_folder_of_its_own(visitor, host, api):
    answer = visitor.post("/households", {"name": "The Does"})
    key = answer.json["key"]
    assert (answer.status_code, answer.json["link"]) == (201, f"https://localhost/join?key={key}")
    assert host.folders.ids() == [key.partition(".")[0]]
    assert status_and_code(visitor.post("/households", {"name": " "})) == (422, "invalid")
    assert status_and_code(api.post("/households", {"name": "At home"})) == (404, "not_found")


def test_with_an_invite_set_a_wrong_one_is_forbidden(visitor, host):
    host.invite = "sesame"
    for body in ({}, {"invite": "barley"}):
        assert status_and_code(visitor.post("/households", {"name": "Us"} | body)) == (403, "forbidden")
    assert visitor.post("/households", {"name": "Us", "invite": "Sesame "}).status_code == 201


def test_a_visitor_settles_a_dispute_stores_nothing_and_sends_no_photo(visitor, host):
    assert "Your family's name" in visitor.page("/")
    assert "Tap who dropped" in visitor.page("/dispute/drop")
    response = visitor.http.post("/dispute/drop", data={"total0": "5", "total1": "9", "dropper": "0"})
    assert "Player 1 wins" in response.text
    assert (
        status_and_code(visitor.http.post("/api/v1/photos"))
        == status_and_code(visitor.http.post("/sample"))
        == (401, "no_key")
    )
    assert (host.folders.ids(), visitor.http.get_cookie("tonk_referee")) == ([], None)


def test_the_cookie_is_secure_and_hsts_is_sent(new_family):
    phone = new_family().phone()
    cookie = phone.http.get_cookie("tonk_referee")
    assert (cookie.secure, cookie.http_only) == (True, True)
    assert "max-age" in phone.http.get("/").headers["Strict-Transport-Security"]


def test_a_phone_belongs_to_several_households_and_each_page_keeps_to_its_own(new_family):
    first, second = new_family("First"), new_family("Second")
    match, first_id = first.new_match("Ana Ben"), first.household_id
    phone = first.phone()
    assert phone.http.post(
        "/pasted-link", data={"link": f"Join us! https://localhost/join?key={second.key} x"}
    ).json
    assert phone.get("/matches").json["matches"] == []
    assert len(phone.get("/matches", headers={"X-Household": first_id}).json["matches"]) == 1
    assert "Ana" in phone.page(f"/matches/{match}")
    assert "<bdi>First</bdi></h1>" in phone.page("/")
    assert "Switch to Second" in phone.page("/household")
    phone.http.post(f"/household/use/{second.household_id}")
    assert phone.get("/matches").json["matches"] == []


def test_a_phone_at_the_table_of_a_deleted_household_is_told_so(new_family):
    family = new_family("The Does")
    match, phone = family.new_match(), family.phone()
    family.http.post("/household/delete", data={"name": "The Does"})
    assert "This family was deleted" in phone.http.get(f"/matches/{match}").text


def test_a_family_deletes_its_household_and_its_link_brings_it_back_for_thirty_days(new_family, host, clock):
    family = new_family("The Does")
    match, visitor = family.new_match(), Client(family.app)
    assert family.http.post("/household/delete", data={"name": "Does"}).json["error"]["field"] == "name"
    for days, status in ((29, 200), (31, 401)):
        family.http.post("/household/delete", data={"name": "the does"})
        assert status_and_code(family.get("/matches")) == (401, "no_key")
        clock.advance(days=days)
        host.folders.purge()
        assert ("Restore it" in visitor.http.get(f"/join?key={family.key}").text) == (status == 200)
        visitor.http.post("/household/restore", data={"key": family.key})
        assert family.get(f"/matches/{match}").status_code == status


def test_only_so_many_households_are_open_and_each_is_backed_up_once_play_stops(tmp_path, clock, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPEN_HOUSEHOLDS", 2)
    host = Host(tmp_path, clock=clock)
    app = create_host_app(host, "https://localhost")
    families = [Client(app, host.start("Us", "", "address").keys.household) for _ in range(4)]
    matches = [family.new_match() for family in families]
    gc.collect()
    assert len(host._open_households) == 2
    assert families[0].step(matches[0], "deal")["version"] == 1
    clock.advance(minutes=11)
    host.run_maintenance()
    assert [len(backups.list_daily(host.folders.path_of(each))) for each in host.folders.ids()] == [1] * 4
    assert not host._recent


def test_the_least_recently_used_household_is_the_one_that_is_closed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPEN_HOUSEHOLDS", 2)
    host = Host(tmp_path)
    first, second, third = (host.folders.create("Us") for _ in range(3))
    for household_id in (first, second, first, third):
        host.open(household_id)
    gc.collect()
    assert set(host._open_households) == {first, third}


def test_an_export_carries_a_household_from_a_laptop_to_a_host_and_back(api, household, new_family, host):
    match, family = api.new_match("Ana Ben", "Ana wins drop", "Ben wins drop"), new_family()
    hosted = host.household_of(family.key)
    import_json(hosted, export_json(household))
    finished = family.step(match, "Ana wins tonk_out", "Ana wins tonk_out")
    import_json(household, export_json(hosted))
    assert (api.state(match), finished["winner"]) == (finished, 0)
    assert status_and_code(Client(family.app, KEY).get("/matches")) == (401, "no_key")


def test_times_are_in_the_phones_zone(new_family):
    family = new_family()
    match, phone = family.new_match("Ana Ben", "Ana wins drop"), family.phone()
    phone.http.set_cookie("tonk_zone", "America%2FChicago")
    assert "Mar 14, 2026, 2:00 PM" in phone.page(f"/matches/{match}/hands/1")
    assert "2026-03-14 14:00:00" in phone.http.get("/data/results.csv").text
    for odd in ("../../etc", "America", "", "Mars/Olympus"):
        phone.http.set_cookie("tonk_zone", odd)
        assert re.search(r"Mar 1[45], 2026", phone.page(f"/matches/{match}/hands/1"))
