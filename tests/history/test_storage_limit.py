"""A hosted household's size limit, and making room by erasing deleted matches."""

import re
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from referee.history import importer, json_export
from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.hosting import limits
from referee.matches.household import Household
from referee.store import backups
from support.client import status_and_code

LIMIT_BYTES = 160_000
REDEALS = [{"type": "result", "ending": "redeal", "winners": []}] * 50


@pytest.fixture
def family(new_family, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STORED_BYTES", LIMIT_BYTES)
    return new_family()


def add_long_match(client):
    match = client.new_match()
    client.step(match, *REDEALS)
    return match


def erase_form(client):
    """Returns the fields of the erase form on the list of matches."""
    return {"match_ids": re.search(r'name="match_ids" value="([^"]*)"', client.page("/matches"))[1]}


def erase_deleted(client):
    return client.http.post("/matches/erase", data=erase_form(client)).json["notice"]


@pytest.mark.parametrize("share_of_limit", [0.95, 1.3])
@pytest.mark.sampled
def test_an_import_that_would_leave_no_room_to_play_changes_nothing(
    family, host, api, household, monkeypatch, share_of_limit
):
    monkeypatch.setattr(importer, "BATCH_BYTES", 1)
    while household.database.path.stat().st_size < LIMIT_BYTES * share_of_limit:
        add_long_match(api)
    path = host.household_of(family.key).database.path
    before = path.read_bytes()
    refused = family.import_file(export_json(household))
    assert (status_and_code(refused), path.read_bytes() == before) == ((413, "too_large"), True)
    assert "Nothing was imported" in refused.text
    add_long_match(family)


def test_an_import_that_fits_is_stored(family, api, household):
    add_long_match(api)
    assert family.import_file(export_json(household)).json["notice"] == "Added 1 game."


@pytest.fixture
def full_family(family):
    """A hosted household that has reached its size limit."""
    while (answer := family.post("/matches", {"players": ["Ana", "Ben"]})).status_code == 201:
        family.send(answer.json["id"], *REDEALS)
    assert status_and_code(answer) == (413, "too_large")
    return family


def test_any_number_of_phones_can_join_a_full_household(full_family):
    phones = [full_family.phone() for _ in range(60)]  # More than the free space of any page could hold.
    assert {phone.get("/matches").status_code for phone in phones} == {200}


def test_a_full_household_can_import_what_it_already_holds(full_family):
    content = full_family.http.get("/data/export.json").data
    assert full_family.import_file(content).json["notice"].startswith("No new games")


def test_a_full_household_makes_room_by_deleting_and_erasing(full_family, host):
    path = host.household_of(full_family.key).database.path
    size = path.stat().st_size
    *_, kept, second, first = (match["id"] for match in full_family.get("/matches").json["matches"])
    assert status_and_code(full_family.http.post(f"/matches/{kept}/note", data={"note": "x"})) == (
        413,
        "too_large",
    )
    for match in (first, second):
        assert full_family.http.post(f"/matches/{match}/delete").status_code == 200
    assert "erase them in Past games" in full_family.send(kept, "deal").text
    assert erase_deleted(full_family) == "Erased 2 games for good."
    assert path.stat().st_size < size
    assert full_family.step(kept, "deal")["phase"] == "playing"
    assert status_and_code(full_family.http.post(f"/matches/{first}/restore")) == (404, "not_found")


def test_only_matches_that_were_shown_and_are_still_deleted_are_erased(api, household):
    shown, restored, deleted_later = (api.new_match() for _ in range(3))
    for match in (shown, restored):
        household.matches.set_deleted(match, True)
    form = erase_form(api)
    household.matches.set_deleted(restored, False)
    household.matches.set_deleted(deleted_later, True)
    assert api.http.post("/matches/erase", data=form).json["notice"] == "Erased 1 game for good."
    assert [household.matches.exists(match) for match in (shown, restored, deleted_later)] == [
        False,
        True,
        True,
    ]
    assert "Nothing was erased" in api.http.post("/matches/erase", data=form).json["notice"]


def test_an_erased_match_leaves_the_backups_which_keep_the_rest_and_still_rotate(api, household, tmp_path):
    folder, today = household.database.folder, household.clock().date()
    erased, kept = (api.new_match("Ana Ben", "Ana wins drop") for _ in range(2))
    household.matches.set_note(erased, "A private note")
    for day in range(7):
        household.database.back_up(today + timedelta(days=day))
    household.matches.set_deleted(erased, True)
    erase_deleted(api)
    assert [path for path in folder.rglob("*.*") if b"A private note" in path.read_bytes()] == []
    (tmp_path / "restored").mkdir()
    shutil.copy(backups.list_daily(folder)[0], tmp_path / "restored" / "tonk.sqlite3")
    with closing(Household(tmp_path / "restored")) as restored:
        assert [(match.id, match.version) for match in restored.matches.page()[0]] == [(kept, 1)]
    for day in range(6, 15):
        household.database.back_up(today + timedelta(days=day), refresh=True)
    assert len(backups.list_daily(folder)) == backups.MAX_DAILY_BACKUPS


def test_a_damaged_backup_or_match_does_not_block_erasing(api, household):
    match = api.new_match()
    household.database.back_up(household.clock().date())
    (backup,) = backups.list_daily(household.database.folder)
    backup.write_bytes(b"eggs, milk" * 999)
    with household.database.transaction() as db:
        db.execute("UPDATE matches SET summary = '[{'")
    assert api.http.post(f"/matches/{match}/delete").json["notice"] == "The damaged game is deleted."
    assert erase_deleted(api) == "Erased 1 game for good."
    assert backup.read_bytes() == b"eggs, milk" * 999


def test_an_earlier_export_brings_an_erased_match_back(api, household):
    match = api.new_match("Ana Ben", "Ana wins drop")
    content, state = export_json(household), api.state(match)
    household.matches.set_deleted(match, True)
    erase_deleted(api)
    assert (import_json(household, content).added, api.state(match)) == (1, state)


def test_an_export_skips_a_match_that_is_erased_while_it_runs(api, household, clock, monkeypatch):
    api.new_match()
    clock.advance(seconds=1)
    erased, without_secrets = api.new_match(), json_export.without_secrets
    household.matches.set_deleted(erased, True)

    def erase_meanwhile(match):
        household.matches.erase([erased])
        return without_secrets(match)

    monkeypatch.setattr(json_export, "without_secrets", erase_meanwhile)
    content = api.http.get("/data/export.json").json
    assert (len(content["matches"]), content["left_out"]) == (1, [])


def test_erasing_leaves_no_orphaned_rows_in_a_backup(api, household):
    match = api.new_match()
    with household.database.transaction() as db:
        db.execute("INSERT INTO withdrawn_requests VALUES (?, 'request')", (match,))
    household.database.back_up(household.clock().date())
    household.matches.set_deleted(match, True)
    erase_deleted(api)
    with closing(sqlite3.connect(backups.list_daily(household.database.folder)[0])) as backup:
        assert backup.execute("PRAGMA foreign_key_check").fetchall() == []
