import threading
from contextlib import contextmanager, nullcontext
from unittest.mock import Mock

import pytest

from referee.hosting.host import Host
from referee.server.maintenance import Maintenance, maintain_host, prevent_sleep
from referee.store import backups


def test_the_laptop_is_kept_awake_only_while_a_match_is_live(api, household, clock):
    events = []

    @contextmanager
    def stay_awake():
        events.append("awake")
        yield
        events.append("may sleep")

    maintenance = Maintenance(household, stay_awake)
    maintenance.run_once()
    api.new_match()
    maintenance.run_once()
    maintenance.run_once()
    assert events == ["awake"]
    clock.advance(minutes=61)
    maintenance.run_once()
    assert events == ["awake", "may sleep"]


def test_the_days_backup_is_refreshed_when_play_stops_and_at_shutdown(api, household, clock, monkeypatch):
    refreshes = []
    monkeypatch.setattr(household.database, "back_up", lambda _, refresh: refreshes.append(refresh))
    maintenance = Maintenance(household, nullcontext)
    api.new_match()
    maintenance.run_once()
    clock.advance(minutes=61)
    maintenance.run_once()
    assert refreshes == [False, True]
    with maintenance.running():
        pass
    assert refreshes[2:] == [False, True]


def test_a_failure_to_stay_awake_is_logged_and_stops_no_backup(api, household, caplog):
    api.new_match()
    Maintenance(household, Mock(side_effect=RuntimeError("no power manager"))).run_once()
    assert len(backups.list_daily(household.database.folder)) == 1
    assert "no power manager" in caplog.text


def test_a_backup_that_keeps_failing_is_logged_once(api, household, caplog):
    api.new_match()
    (household.database.folder / "backups").touch()
    maintenance = Maintenance(household, nullcontext)
    for _ in range(2):
        maintenance.run_once()
    assert caplog.text.count("Today's backup failed") == 1


def test_a_host_purges_expired_households_and_closes_the_rest_at_shutdown(monkeypatch):
    monkeypatch.setattr("referee.server.maintenance.HOST_INTERVAL_SECONDS", 0.001)
    host, purged = Mock(Host, folders=Mock()), threading.Event()
    host.folders.purge = purged.set
    with maintain_host(host):
        assert purged.wait(10)
    host.run_maintenance.assert_called_with(shutdown=True)


@pytest.mark.parametrize(
    ("platform", "mode"),
    [("win32", "keep.presenting"), ("darwin", "keep.running"), ("linux", "keep.running")],
)
def test_on_windows_alone_the_display_is_kept_on_too(platform, mode):
    assert prevent_sleep(platform).name == mode
