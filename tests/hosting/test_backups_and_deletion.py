import shutil
import sqlite3
from contextlib import closing

import pytest

from referee.errors import StateConflict
from referee.store import backups
from support.client import Client, status_and_code


@pytest.fixture
def family(new_family):
    return new_family("The Does")


def matches_backed_up(host, family):
    if not (copies := backups.list_daily(host.folders.path_of(family.household_id))):
        return 0
    with closing(sqlite3.connect(copies[-1])) as db:
        return db.execute("SELECT count(*) FROM matches").fetchone()[0]


def delete(family):
    assert family.http.post("/household/delete", data={"name": "The Does"}).status_code == 200


def copy_back(host, family):
    deleted = max(host.folders.deleted(family.household_id), key=lambda each: each.at).path
    shutil.copytree(deleted, deleted.parents[1] / "households" / family.household_id)


def test_a_household_is_backed_up_once_its_writes_stop_although_a_scoreboard_polls(family, host, clock):
    screen = family.phone("watcher")

    def poll_for(minutes):
        for _ in range(minutes):
            screen.page("/watch/now")
            clock.advance(minutes=1)
            host.run_maintenance()

    for played in (1, 2):
        family.new_match()
        poll_for(9)
        assert matches_backed_up(host, family) == played - 1
        poll_for(2)
        assert matches_backed_up(host, family) == played
    clock.advance(days=1)
    screen.page("/watch/now")
    poll_for(70)
    assert len(backups.list_daily(host.folders.path_of(family.household_id))) == 1


def test_a_household_that_never_stops_writing_is_backed_up_every_hour(family, host, clock):
    for _ in range(26):
        family.new_match()
        clock.advance(minutes=5)
        host.run_maintenance()
    assert matches_backed_up(host, family) == 26


def test_a_backup_that_failed_is_retried_with_no_further_visit(family, host, clock):
    family.new_match()
    blocker = host.folders.path_of(family.household_id) / "backups"
    blocker.touch()
    clock.advance(minutes=11)
    host.run_maintenance()
    blocker.unlink()
    clock.advance(minutes=11)
    host.run_maintenance()
    assert matches_backed_up(host, family) == 1


def test_a_household_that_is_deleted_during_its_backup_stops_no_other(family, new_family, host, monkeypatch):
    other, rotate_daily = new_family(), backups.rotate_daily
    for each in (family, other):
        each.new_match()

    def delete_first(source, folder, *arguments, **options):
        if folder.name == family.household_id:
            host.delete(host.open(family.household_id))
        rotate_daily(source, folder, *arguments, **options)

    monkeypatch.setattr(backups, "rotate_daily", delete_first)
    host.run_maintenance(shutdown=True)
    assert matches_backed_up(host, other) == 1


def test_an_unexpected_error_in_one_backup_stops_no_other_and_is_retried(
    family, new_family, host, monkeypatch
):
    other, rotate_daily = new_family(), backups.rotate_daily
    for each in (family, other):
        each.new_match()

    def fail_once(*arguments, **options):
        monkeypatch.setattr(backups, "rotate_daily", rotate_daily)
        raise MemoryError

    monkeypatch.setattr(backups, "rotate_daily", fail_once)
    for backed_up in (1, 2):
        host.run_maintenance(shutdown=True)
        assert matches_backed_up(host, family) + matches_backed_up(host, other) == backed_up


def test_the_pasted_link_of_a_deleted_household_offers_it_back(family):
    match, phone = family.new_match("Ana Ben"), Client(family.app)
    delete(family)
    pasted = phone.http.post("/pasted-link", data={"link": f"https://localhost/join?key={family.key}"})
    assert "Restore it" in phone.http.get(pasted.json["next"]).text
    phone.http.post("/household/restore", data={"key": family.key})
    assert family.state(match)["id"] == match


def test_a_watch_link_of_a_deleted_household_says_so_and_cannot_bring_it_back(family, host):
    key, phone = host.household_of(family.key).keys.watch, Client(family.app)
    delete(family)
    assert "was deleted, and this link can't restore it" in phone.http.get(f"/join?key={key}").text
    assert status_and_code(phone.http.post("/household/restore", data={"key": key})) == (401, "no_key")


@pytest.mark.parametrize("seconds_apart", [0, 3600, -60])
def test_restore_brings_back_the_copy_that_was_deleted_last(family, host, clock, seconds_apart):
    for _ in range(6):
        family.new_match()
        host.folders.delete(family.household_id, "operator")
        host.run_maintenance(shutdown=True)
        clock.advance(seconds=seconds_apart)
        copy_back(host, family)
    family.new_match()
    delete(family)
    host.folders.restore(family.household_id)
    assert len(family.get("/matches").json["matches"]) == 7


def test_a_folder_that_is_copied_back_while_the_household_is_open_takes_its_writes(family, host):
    host.folders.delete(family.household_id, "operator")
    copy_back(host, family)
    match = family.new_match()
    host.run_maintenance(shutdown=True)
    assert family.state(match)["id"] == match


def test_restore_says_when_a_live_folder_is_in_the_way(family, host):
    delete(family)
    copy_back(host, family)
    with pytest.raises(StateConflict, match="already exists"):
        host.folders.restore(family.household_id)


@pytest.mark.parametrize("second_deletion", ["by the operator", "after a change of link"])
def test_the_link_of_an_older_deleted_copy_cannot_restore_a_newer_one(family, host, clock, second_deletion):
    delete(family)
    copy_back(host, family)
    clock.advance(hours=1)
    if second_deletion == "by the operator":
        host.folders.delete(family.household_id, "operator")
    else:
        delete(Client(family.app, host.reset_link(family.household_id)))
    assert status_and_code(family.http.post("/household/restore", data={"key": family.key})) == (
        401,
        "no_key",
    )


def test_a_phone_stays_out_after_a_new_link_a_deletion_and_a_restored_backup(family, host):
    family.new_match()
    phone, folder = family.phone(), host.folders.path_of(family.household_id)
    host.run_maintenance(shutdown=True)
    owner = Client(family.app, host.reset_link(family.household_id))
    delete(owner)
    host.folders.restore(family.household_id)
    (folder / "tonk.sqlite3").rename(folder / "set-aside")
    shutil.copy(backups.list_daily(folder)[-1], folder / "tonk.sqlite3")
    assert (owner.get("/matches").status_code, phone.get("/matches").status_code) == (200, 401)
