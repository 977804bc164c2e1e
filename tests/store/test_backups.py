import os
import shutil
import signal
import subprocess
from contextlib import closing
from datetime import date, timedelta

import pytest

from referee.matches.household import Household
from referee.store import backups
from support.server import Server


@pytest.fixture
def versions_in(tmp_path_factory):
    """Returns a function that restores a backup elsewhere and returns each match's version."""

    def restored(backup):
        folder = tmp_path_factory.mktemp("restored")
        shutil.copy(backup, folder / "tonk.sqlite3")
        with closing(Household(folder)) as household:
            return {match.id: match.version for match in household.matches.page()[0]}

    return restored


def test_a_week_of_daily_backups_is_kept_and_an_empty_database_pushes_none_out(api, household):
    days = [household.clock().date() + timedelta(days=n) for n in range(10)]
    household.database.back_up(days[0])
    assert backups.list_daily(household.database.folder) == []
    api.new_match()
    for day in days:
        household.database.back_up(day)
    assert [path.stem for path in backups.list_daily(household.database.folder)] == [
        f"daily-{day}" for day in days[3:]
    ]


def test_a_database_that_lacks_a_backups_matches_neither_replaces_it_nor_rotates_it_out(
    api, household, new_household, new_client, versions_in, caplog
):
    today, folder, old = household.clock().date(), household.database.folder, api.new_match()
    household.database.back_up(today)
    household.close()
    household.database.path.unlink()
    fresh = new_household()
    new = new_client(fresh).new_match()
    for _ in range(2):
        fresh.database.back_up(today, refresh=True)
    assert list(map(versions_in, backups.list_daily(folder))) == [{old: 0}, {new: 0}]
    assert "has games or moves that the database doesn't" in caplog.text
    for day in range(1, 10):
        fresh.database.back_up(today + timedelta(days=day))
    assert list(map(versions_in, backups.list_daily(folder))) == [{old: 0}] + [{new: 0}] * 7


@pytest.mark.parametrize(
    "loss", ["DELETE FROM entries", "UPDATE entries SET facts = '[{'"], ids=["lacks a step", "is damaged"]
)
def test_a_backup_outlives_a_database_that_has_lost_part_of_a_match(api, household, loss):
    api.new_match("Ana Ben", "Ana wins drop")
    household.database.back_up(household.clock().date())
    (backup,) = backups.list_daily(household.database.folder)
    good = backup.read_bytes()
    with household.database.transaction() as db:
        db.execute(loss)
    household.database.back_up(household.clock().date(), refresh=True)
    assert (backup.read_bytes(), len(backups.list_daily(household.database.folder))) == (good, 2)


def test_the_days_backup_is_replaced_by_one_that_holds_more(api, household, versions_in):
    match = api.new_match("Ana Ben", "Ana wins drop")
    household.database.back_up(household.clock().date())
    api.step(match, "deal")
    household.database.back_up(household.clock().date(), refresh=True)
    assert list(map(versions_in, backups.list_daily(household.database.folder))) == [{match: 2}]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.sampled
def test_every_clean_stop_makes_a_backup(household, api, versions_in, name):
    def restore_signal_handlers():  # A background job inherits them as ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    match, folder = api.new_match(), household.database.folder
    household.database.back_up(date.today())
    with Server(folder, stderr=subprocess.PIPE, preexec_fn=restore_signal_handlers) as server:
        server.step(match, "Ana wins drop")
        server.process.send_signal(signal.Signals[name])
        _, stderr = server.process.communicate(timeout=60)
    assert (server.process.returncode, "Traceback" in stderr) == (0, False)
    assert versions_in(backups.list_daily(folder)[-1]) == {match: 1}
