"""An import reports every choice that it makes, accurately, even if it stops part way."""

import re
import shutil
import sqlite3
from contextlib import closing
from html import unescape

import pytest
from click.testing import CliRunner

from referee.history import importer
from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.history.standings import compute_standings
from referee.rules import HouseRules
from referee.server.cli import main
from referee.store import database


@pytest.fixture
def other_laptop(new_household, new_client):
    """Returns another laptop's household and its client."""
    household = new_household("other_laptop")
    return household, new_client(household)


def separate_urls(client, page):
    return [unescape(url) for url in re.findall(r'data-post="([^"]*/unmerge[^"]*)"', client.page(page))]


def names(household):
    return sorted(row.player.name for row in compute_standings(household))


def test_the_page_names_each_merge_and_separates_them_one_by_one(api, household, other_laptop):
    api.new_match("Ana Ben")
    other_laptop[1].new_match("ana Ben Cy")
    answer = api.import_file(export_json(other_laptop[0])).json
    assert "the file's ana with Ana here; the file's Ben with Ben here" in answer["notice"]
    ana, ben = separate_urls(api, answer["next"])
    separated = api.http.post(ben).json
    assert "The one from the file is Ben (2)" in separated["notice"]
    assert names(household) == ["Ana", "Ben", "Ben (2)", "Cy"]
    assert [url.split("?")[0] for url in separate_urls(api, separated["next"])] == [ana.split("?")[0]]
    assert "Ben with Ben" not in api.import_file(export_json(other_laptop[0])).json["notice"]


def test_separating_a_namesake_takes_along_whoever_the_file_had_merged_into_them(
    api, household, other_laptop
):
    there, their_api = other_laptop
    api.new_match("Ana Ben")
    their_api.new_match("Ben Cy")
    match = their_api.new_match("Benny Cy")
    ben, benny, _ = there.players.all()
    there.players.merge(benny.id, ben.id)
    import_json(household, export_json(there))
    household.players.unmerge(ben.id)
    assert api.names(match) == ["Ben (2)", "Cy"]


def test_the_command_line_names_each_merge(api, household, other_laptop):
    api.new_match("Ana Ben")
    other_laptop[1].new_match("Ben Cy")
    arguments = ["import", "-", "--data", str(household.database.folder)]
    output = CliRunner().invoke(main, arguments, input=export_json(other_laptop[0])).output
    assert "the file's Ben with Ben here. If they're different people, separate them" in output


def test_a_namesake_whom_the_file_lists_as_someone_else_is_not_merged(api, household, other_laptop):
    there, their_api = other_laptop
    api.new_match("Ana Ben")
    import_json(there, export_json(household))
    there.players.rename(there.players.find_by_name("Ben").id, "Grandpa")
    their_api.new_match("Ana Ben")
    notice = api.import_file(export_json(there)).json["notice"]
    assert names(household) == ["Ana", "Ben", "Ben (2)"]
    assert "the file's Ben is Ben (2); the file's Grandpa is Ben" in notice


def test_a_merge_that_an_imported_match_undoes_is_reported_as_undone(api, household, other_laptop):
    there, their_api = other_laptop
    api.new_match("Ana Ben")
    api.new_match("Ana Benny")
    import_json(there, export_json(household))
    household.players.merge(
        household.players.find_by_name("Benny").id, household.players.find_by_name("Ben").id
    )
    their_api.new_match("Ben Benny")
    notice = api.import_file(export_json(there)).json["notice"]
    assert ("No longer merged" in notice, "Merged as one" in notice) == (True, False)


def test_saved_rules_deletions_and_merges_that_are_not_taken_are_named(api, household, other_laptop):
    there, their_api = other_laptop
    ours, theirs = api.new_match("Ana Ben"), api.new_match("Anna Cy")
    household.rule_books.save("Weekdays", HouseRules.of(target=3))
    import_json(there, export_json(household))
    household.rule_books.save("Sundays", HouseRules.of(hand_size=7))
    there.rule_books.save("sundays", HouseRules.of(hand_size=9))
    household.matches.set_deleted(ours, True)
    there.matches.set_deleted(theirs, True)
    there.matches.set_deleted(their_api.new_match("Ana Cy"), True)
    there.players.merge(there.players.find_by_name("Anna").id, there.players.find_by_name("Ana").id)
    notice = api.import_file(export_json(there)).json["notice"]
    for expected in (
        "Kept your saved rules instead of the file's for: sundays.",
        "Deleted here, but not in the file: Ana, Ben",
        "Deleted in the file, but still counted here: Anna, Cy",
        "That includes 1 deleted game.",
        "Merged in the file, but two players here: Anna and Ana.",
    ):
        assert expected in notice


def test_an_import_that_makes_no_choice_reports_only_its_counts(api, other_laptop):
    other_laptop[1].new_match("Ana Ben")
    assert api.import_file(export_json(other_laptop[0])).json["notice"] == "Added 1 game."


@pytest.fixture
def three_matches(other_laptop, monkeypatch):
    """An export that takes a transaction for each match."""
    monkeypatch.setattr(importer, "BATCH_BYTES", 1)
    monkeypatch.setattr(database, "BUSY_TIMEOUT_SECONDS", 0.01)
    redeal = {"type": "result", "ending": "redeal", "winners": []}
    for _ in range(3):
        other_laptop[1].step(other_laptop[1].new_match("Ben Cy"), *[redeal] * 30)
    return export_json(other_laptop[0])


@pytest.fixture
def fail_after(monkeypatch):
    """Makes a household's storage fail once an import has stored that many matches."""

    def arrange(household, failure, stored):
        batches, count_before = importer._batches, len(household.matches.page()[0])

        def failing(matches):
            for batch in batches(matches):
                if len(household.matches.page()[0]) - count_before == stored:
                    with closing(sqlite3.connect(household.database.path)) as other:
                        inject(household, failure, other)
                        yield batch
                else:
                    yield batch

        monkeypatch.setattr(importer, "_batches", failing)

    def inject(household, failure, other):
        with household.database.locked() as db:
            if failure == "full disk":
                db.execute("PRAGMA max_page_count = 1")
            elif failure == "read-only":
                db.execute("PRAGMA query_only = ON")
            elif failure == "busy at commit":
                other.execute("BEGIN")
                other.execute("SELECT 1 FROM matches").fetchone()
            elif failure == "nearly full disk":
                monkeypatch.setattr(
                    importer, "MIN_FREE_DISK_BYTES", shutil.disk_usage(household.database.folder).total
                )
            else:
                household.database.max_bytes = 1

    return arrange


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ("full disk", "The disk may be full"),
        ("read-only", "couldn't save"),
        ("busy at commit", "Another program"),
        ("nearly full disk", "The disk is nearly full"),
        ("size limit", "storage is full"),
    ],
)
def test_a_hosted_import_that_stops_part_way_reports_exactly_what_it_stored(
    new_family, host, three_matches, fail_after, failure, cause
):
    family = new_family()
    family.new_match("Ana Ben")
    household = host.household_of(family.key)
    fail_after(household, failure, stored=2)
    answer = family.import_file(three_matches).json
    assert len(household.matches.page()[0]) == 3
    for expected in ("stopped with 1 game", cause, "Added 2 games", "Ben with Ben here"):
        assert expected in answer["notice"]
    assert len(separate_urls(family, answer["next"])) == 1


def test_an_import_that_fails_at_its_first_match_adds_no_player_either(
    api, household, three_matches, fail_after
):
    before = export_json(household)
    fail_after(household, "full disk", stored=0)
    assert "the disk is full" in api.import_file(three_matches).json["error"]["message"]
    assert export_json(household) == before


def test_the_command_line_reports_what_an_interrupted_import_stored(household, three_matches, monkeypatch):
    batches = importer._batches

    def interrupted(matches):
        yield next(batches(matches))
        raise KeyboardInterrupt

    monkeypatch.setattr(importer, "_batches", interrupted)
    arguments = ["import", "-", "--data", str(household.database.folder)]
    result = CliRunner().invoke(main, arguments, input=three_matches)
    assert (result.exit_code, len(household.matches.page()[0])) == (1, 1)
    assert ("Added 1 game." in result.output, "with 2 games" in result.output) == (True, True)
