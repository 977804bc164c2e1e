import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.errors import StorageFailed
from referee.history.standings import compute_standings
from referee.store import migrations

FORMAT_1 = Path(__file__).parents[1] / "promises" / "format-1" / "tonk.sqlite3"


@pytest.fixture
def format_1_file(tmp_path):
    """A database of format 1, in the folder `old`."""
    (tmp_path / "old").mkdir()
    return shutil.copyfile(FORMAT_1, tmp_path / "old" / "tonk.sqlite3")


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())


def test_a_migration_backs_the_file_up_first_and_a_failed_one_changes_nothing(
    api, household, new_household, monkeypatch
):
    match, path = api.new_match("Ana Ben", "Ana wins drop"), household.database.path
    before, scripts = path.read_bytes(), migrations.SCRIPTS
    monkeypatch.setattr(migrations, "SCRIPTS", [*scripts, "DROP TABLE entries; SELECT nonsense;"])
    with pytest.raises(StorageFailed):
        new_household()
    assert path.read_bytes() == before
    monkeypatch.setattr(migrations, "SCRIPTS", [*scripts, "UPDATE matches SET summary = NULL;"])
    assert new_household().matches.page()[0][0].summary.points == (1, 0)
    assert new_household().match_service.table(match).version == 1
    assert (path.parent / "backups" / f"format-{len(scripts)}.sqlite3").exists()


def test_format_1_is_backed_up_as_it_was_and_then_migrated(format_1_file, new_household):
    before = contents(format_1_file)
    new_household("old")
    assert contents(format_1_file.parent / "backups" / "format-1.sqlite3") == before
    assert (before[0], contents(format_1_file)[0]) == ((1,), (migrations.FORMAT_VERSION,))


def test_migrating_an_older_restored_file_keeps_the_backup_of_the_first_migration(
    format_1_file, new_household
):
    before = contents(format_1_file)
    new_household("old").close()
    shutil.copyfile(FORMAT_1, format_1_file)
    with closing(sqlite3.connect(format_1_file)) as db, db:
        db.execute("DELETE FROM entries WHERE version > 1")
    new_household("old")
    assert contents(format_1_file.parent / "backups" / "format-1.sqlite3") == before


def test_migrating_corrects_the_drops_that_format_1_wrongly_counted_as_caught(format_1_file, new_household):
    with closing(sqlite3.connect(format_1_file)) as db, db:
        db.execute(
            """UPDATE entries SET facts = replace(facts, '"ending":"caught"', '"ending":"tonk_out"')"""
        )
        counted = "SELECT sum(json_extract(value, '$[2]')) FROM matches, json_each(summary, '$.feats')"
        assert db.execute(counted + " WHERE kind = 'real' AND deleted_at IS NULL").fetchone()[0]
    stats = [row.stats for row in compute_standings(new_household("old"))]
    assert sum(each.drops for each in stats) > sum(each.drops_caught for each in stats) == 0
