"""A damaged match never blocks the others, and the user is told what was left out."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from referee.errors import Busy
from referee.history.csv_export import export_csv
from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.history.standings import compute_standings
from referee.server.cli import main
from referee.store import database, event_log
from support.client import status_and_code

DAMAGE = {
    "cut off": "UPDATE entries SET facts = '[{' WHERE match_id = ?",
    "out of bounds": "UPDATE entries SET facts = replace(facts, ':1,', ':-1,') WHERE match_id = ?",
    "not text": "UPDATE entries SET facts = CAST(x'5bff' AS TEXT) WHERE match_id = ?",
    "out of order": "UPDATE entries SET kind = 'redo' WHERE match_id = ?",
    "its header": "UPDATE matches SET setup = '{}' WHERE id = ?",
    "its date": "UPDATE matches SET created_at = 'x' WHERE id = ?",
}


@pytest.fixture
def matches(api, clock):
    """Returns the ids of an intact match and of a later one to damage."""
    intact = api.new_match("Ana Ben", "Ana wins drop")
    clock.advance(minutes=1)
    return intact, api.new_match("Cy Dee", "Cy wins drop")


def corrupt(household, match, *damage):
    with household.database.transaction() as db:
        for each in damage:
            assert db.execute(each, (match,)).rowcount


@pytest.mark.parametrize(
    ("damage", "summary"),
    # A null summary, as after a migration, makes startup decode the header and the log and replay them.
    [(damage, "summary") for damage in DAMAGE]
    + [(damage, "NULL") for damage in ("its header", "cut off", "out of order")],
)
def test_a_damaged_match_does_not_block_startup_lists_standings_or_exports(
    household, matches, new_household, new_client, damage, summary
):
    intact, damaged = matches
    corrupt(household, damaged, DAMAGE[damage], f"UPDATE matches SET summary = {summary} WHERE id = ?")
    restarted = new_household()
    api = new_client(restarted)
    assert status_and_code(api.get(f"/matches/{damaged}")) == (503, "storage_failed")
    for path in ("/", "/new", "/rules", "/watch", "/matches", "/standings"):
        api.page(path)
    assert restarted.matches.tables.overview().default.current.id == intact
    assert intact in [each["id"] for each in api.get("/matches").json["matches"]]
    assert "Ana" in [row.player.name for row in compute_standings(restarted)]
    assert f"({damaged}) is damaged" in api.page("/data")

    download = api.http.get("/data/export.json")
    assert "without-damaged-matches" in download.headers["Content-Disposition"]
    assert json.loads(download.data)["left_out"] == [damaged]
    report = import_json(new_household("copy"), download.data)
    assert (report.added, "is missing 1 game" in report.describe("")) == (1, True)

    rows = csv.DictReader(io.StringIO(api.http.get("/data/results.csv").data.decode("utf-8-sig")))
    assert [row["player"] or row["reason"] for row in rows] == [
        "Ana",
        "Ben",
        "This game is damaged, so its hands are left out.",
    ]
    assert api.step(intact, "deal")["version"] == 2


def test_the_command_line_names_what_an_export_left_out(household, matches):
    corrupt(household, matches[1], DAMAGE["cut off"])
    result = CliRunner().invoke(main, ["export", "--data", str(household.database.folder)])
    assert (result.exit_code, len(json.loads(result.stdout)["matches"])) == (0, 1)
    assert f"({matches[1]}) is damaged" in result.stderr


def test_a_damaged_summary_is_rebuilt_at_the_next_start(household, matches, new_household):
    corrupt(household, matches[1], "UPDATE matches SET summary = '{' WHERE id = ?")
    assert len(household.matches.page()[0]) == 1
    restarted = new_household()
    assert (len(restarted.matches.page()[0]), restarted.matches.damaged_notice()) == (2, "")


def test_a_damaged_match_is_recovered_as_a_copy_from_an_export_and_can_then_be_deleted(
    household, matches, new_household, new_client
):
    content = export_json(household)
    corrupt(household, matches[1], DAMAGE["cut off"])
    restarted = new_household()
    api, delete = new_client(restarted), f"/matches/{matches[1]}/delete"
    assert len(import_json(restarted, content, keep_both=True).copied) == 1
    assert api.names(restarted.matches.tables.overview().last_played.current.id) == ["Cy", "Dee"]
    assert delete in api.page("/data")
    assert api.http.post(delete).status_code == 200
    assert "damaged" not in api.page("/data")
    assert sum(row.stats.hands_won for row in compute_standings(restarted)) == 2


@pytest.mark.parametrize("export", [export_json, export_csv])
def test_a_database_that_is_busy_during_an_export_is_not_taken_for_damage(
    new_household, new_client, monkeypatch, export
):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_SECONDS", 0.01)
    household = new_household()
    new_client(household).new_match("Ana Ben", "Ana wins drop")
    with closing(sqlite3.connect(household.database.path)) as other:
        read_header = event_log.read_header

        def lock_and_read(*arguments):
            other.execute("BEGIN EXCLUSIVE")
            return read_header(*arguments)

        monkeypatch.setattr(event_log, "read_header", lock_and_read)
        with pytest.raises(Busy):
            export(household)
    assert household.matches.damaged() == {}
