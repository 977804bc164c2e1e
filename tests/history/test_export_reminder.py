from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from referee.history import export_reminder
from referee.server.cli import main


def is_reminded(client):
    return "Save a copy" in client.page("/")


def test_play_that_goes_a_month_without_an_export_brings_a_reminder_until_one_is_made(api, clock):
    match = api.new_match("Ana Ben", "Ana wins drop")
    clock.advance(days=29)
    assert not is_reminded(api)
    clock.advance(days=2)
    api.http.get("/data/results.csv")
    api.http.head("/data/export.json")
    assert is_reminded(api)
    api.http.get("/data/export.json")
    clock.advance(days=365)
    api.step(match, "Ben wins drop")
    assert not is_reminded(api)
    clock.advance(days=31)
    assert is_reminded(api)


@pytest.mark.parametrize(
    ("arguments", "clears"),
    [(["copy.json"], True), (["-"], True), (["--csv", "copy.csv"], False), (["missing/copy.json"], False)],
)
def test_only_a_whole_export_from_the_command_line_clears_the_reminder(
    api, household, clock, tmp_path, monkeypatch, arguments, clears
):
    clock.now = datetime.now(UTC) - timedelta(days=365)
    api.new_match("Ana Ben", "Ana wins drop")
    clock.advance(days=366)
    assert is_reminded(api)
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(main, ["export", *arguments, "--data", str(household.database.folder)])
    assert is_reminded(api) != clears


def test_samples_deleted_matches_and_hosted_households_bring_no_reminder(api, household, new_family, clock):
    family = new_family()
    family.new_match("Ana Ben", "Ana wins drop")
    api.http.post("/sample")
    household.matches.set_deleted(api.new_match("Ana Ben", "Ana wins drop"), True)
    clock.advance(days=365)
    assert (is_reminded(api), is_reminded(family)) == (False, False)


def test_an_export_dated_in_the_future_does_not_silence_the_reminder(api, household, clock):
    api.new_match("Ana Ben", "Ana wins drop")
    export_reminder.record_export(household, clock() + timedelta(days=3650))
    clock.advance(days=31)
    assert is_reminded(api)


def test_an_export_works_when_its_date_cannot_be_saved(api, household, clock):
    match = api.new_match("Ana Ben", "Ana wins drop")
    clock.advance(days=365)
    (household.database.folder / "tonk.sqlite3.last-export").mkdir()
    assert match in api.http.get("/data/export.json").text
    assert is_reminded(api)


@pytest.mark.parametrize("has_exported", [False, True])
def test_the_check_does_no_more_work_with_more_matches(api, household, clock, has_exported):
    def sqlite_operations():
        counted = []
        with household.database.locked() as db:
            db.set_progress_handler(lambda: counted.append(1), 1)
            assert not export_reminder.is_due(household)
            db.set_progress_handler(None, 1)
        return len(counted)

    def add_matches(number):
        for _ in range(number):
            api.new_match("Ana Ben", "Ana wins drop")
        if has_exported:
            export_reminder.record_export(household, clock())
        sqlite_operations()  # Prepares the statement.
        return sqlite_operations()

    assert add_matches(1) == add_matches(5)
