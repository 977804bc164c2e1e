"""An acknowledged step is never lost or half stored, and each error names its cause and a fix."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from pathlib import Path
from random import Random

import pytest

from referee.errors import StorageFailed
from referee.matches.household import Household
from referee.matches.steps import RequestedStep, Submission
from referee.rules import HouseRules
from referee.rules.model.moves import Deal
from referee.store import database
from referee.store.database import Database
from support.client import status_and_code
from support.phone import PHOTOS
from support.samples import sample_size
from support.server import COMMAND, Server

REDEAL = {"type": "result", "ending": "redeal", "winners": []}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


def startup_error(data, *arguments):
    command = [*COMMAND, "serve", "--host", "127.0.0.1", "--port", "0", "--data", data, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    return result.stderr


def test_killing_the_server_under_concurrent_writes_loses_no_acknowledged_step(tmp_path):
    random, acknowledged = Random(1), []

    def write(match, label):
        for number in range(2000):
            body = {"moves": [REDEAL] * 3, "request_id": f"{label}-{number}"}
            try:
                status, state = server.api(f"/matches/{match}/moves", body)
            except (OSError, HTTPException, ValueError):
                return
            assert status == 200
            acknowledged.append((match, body, state["version"]))

    with Server(tmp_path) as server:
        matches = [server.new_match(), server.new_match()]
        for run in range(runs := sample_size(5)):
            with ThreadPoolExecutor(4) as pool:
                before = len(acknowledged)
                writers = [pool.submit(write, matches[n % 2], f"{run}-{n}") for n in range(4)]
                while len(acknowledged) < before + 4 and not any(writer.done() for writer in writers):
                    time.sleep(0.01)
                time.sleep(random.uniform(0, 0.05))
                server.kill()
            assert [writer.result() for writer in writers] == [None] * 4
            server.start()
        states = {match: server.state(match) for match in matches}
        assert all(len(state["results"]) == 3 * state["version"] for state in states.values())
        assert len({(match, version) for match, _, version in acknowledged}) == len(acknowledged) >= 4 * runs
        for match, body, _ in acknowledged:  # Retrying a lost step would raise the version.
            assert server.api(f"/matches/{match}/moves", body)[1]["version"] == states[match]["version"]


def test_a_full_disk_refuses_the_step_and_play_goes_on_once_there_is_room(api, household, new_household):
    match = api.new_match()
    with household.database.locked() as db:
        db.execute("PRAGMA max_page_count = 1")  # SQLite then reports a full disk rather than grow the file.
    before = api.step(match, REDEAL)
    refused = api.send(match, *[REDEAL] * 100, request_id="big")
    assert status_and_code(refused) == (503, "storage_failed")
    assert "disk is full. Free up some space" in refused.text
    assert api.state(match) == before
    with household.database.locked() as db:
        db.execute("PRAGMA max_page_count = 100000")
    assert api.step(match, *[REDEAL] * 100, request_id="big")["hand"] == 102
    assert new_household().match_service.table(match).match == household.match_service.table(match).match


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_write_that_the_system_cuts_short_leaves_nothing_half_stored(tmp_path):
    import resource

    with Server(tmp_path, stderr=subprocess.DEVNULL) as server:
        match = server.new_match("Ana Ben", "Ana wins drop")
        before = server.state(match)
        size = (tmp_path / "tonk.sqlite3").stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        status, answer = server.api(f"/matches/{match}/moves", {"moves": [REDEAL] * 100})
        assert (status, "free space" in answer["error"]["message"]) == (503, True)
        assert server.state(match) == before
        server.kill()
        assert server.start().state(match) == before


@pytest.fixture
def unprivileged_folder():
    """A folder whose permissions apply. Root may write anywhere, so under root the test runs as nobody."""
    folder, is_root = Path(tempfile.mkdtemp()), os.geteuid() == 0
    if is_root:
        os.chown(folder, 65534, -1)
        os.seteuid(65534)
    yield folder
    if is_root:
        os.seteuid(0)
    folder.chmod(0o700)
    shutil.rmtree(folder)


@posix_only
def test_a_read_only_folder_is_named_at_the_start_and_in_mid_match(unprivileged_folder):
    unprivileged_folder.chmod(0o500)
    with pytest.raises(StorageFailed, match=r"Can't write to the data folder .* choose another with --data"):
        Database(unprivileged_folder)
    unprivileged_folder.chmod(0o700)
    with closing(Household(unprivileged_folder)) as household:
        table, _ = household.match_service.start(["Ana", "Ben"], HouseRules.of(), None, Submission("phone"))
        unprivileged_folder.chmod(0o500)
        with pytest.raises(StorageFailed, match=r"read-only .* Make it writable"):
            household.match_service.step(table.id, RequestedStep([Deal()]), Submission("phone"))
        unprivileged_folder.chmod(0o700)
        assert (
            household.match_service.step(table.id, RequestedStep([Deal()]), Submission("phone")).version == 1
        )


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: b"",
        lambda good: good[: len(good) // 2],
        lambda good: good[:4096] + b"\xff" * (len(good) - 4096),
        lambda good: b"x" * 999,
    ],
    ids=["emptied", "cut off", "overwritten", "not a database"],
)
def test_a_damaged_database_is_left_alone_and_the_backup_that_it_names_restores_it(
    api, household, new_household, damage
):
    match = api.new_match("Ana Ben", "Ana wins drop")
    path = household.database.path
    household.database.back_up(household.clock().date())
    household.database.close()
    path.write_bytes(damaged := damage(path.read_bytes()))
    backup = path.parent / "backups" / "daily-2026-03-14.sqlite3"
    with pytest.raises(StorageFailed, match="is damaged") as refusal:
        new_household()
    assert f"copy {backup} in its place" in str(refusal.value)
    assert path.read_bytes() == damaged
    shutil.copy(backup, path)
    assert new_household().match_service.table(match).match.points == (1, 0)


def test_a_missing_database_is_replaced_with_a_warning_that_names_the_backup(
    api, household, new_household, caplog
):
    api.new_match()
    household.database.back_up(household.clock().date())
    household.database.close()
    household.database.path.unlink()
    new_household()
    assert "daily-2026-03-14.sqlite3" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 99", "newer Tonk Referee"), ("PRAGMA application_id = 7", "another program")],
)
def test_a_newer_or_foreign_database_is_refused_untouched(household, change, message):
    with household.database.locked() as db:
        db.execute(change)
    before = household.database.path.read_bytes()
    with pytest.raises(StorageFailed, match=message):
        Database(household.database.folder)
    assert household.database.path.read_bytes() == before


def test_the_server_reports_a_database_that_it_cannot_open_without_a_traceback(tmp_path):
    (tmp_path / "tonk.sqlite3").write_bytes(b"x" * 999)
    assert "is damaged" in startup_error(tmp_path)


def test_a_second_server_on_the_same_folder_or_port_says_so_and_the_first_carries_on(tmp_path):
    with Server(tmp_path / "one") as first:
        assert "Another Tonk Referee is already using" in startup_error(tmp_path / "one")
        assert f"Port {first.port} is in use" in startup_error(tmp_path / "two", "--port", str(first.port))
        assert first.state(first.new_match())["version"] == 0


def test_a_database_that_another_program_holds_is_busy(new_household, new_client, monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_SECONDS", 0.01)
    household = new_household()
    api = new_client(household)
    match = api.new_match()
    with closing(sqlite3.connect(household.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert status_and_code(api.send(match, "deal")) == (503, "busy")
    assert api.step(match, "deal")["version"] == 1


def test_without_opencv_taps_work_and_a_photo_gives_the_fix(tmp_path):
    without = [sys.executable, "-c", "import sys; sys.modules['cv2'] = None; import referee.__main__"]
    with Server(tmp_path, command=without) as server:
        assert server.state(server.new_match("Ana Ben", "deal"))["phase"] == "playing"
        status, answer = server.upload("/api/v1/photos", "photo", (PHOTOS / "spread.jpg").read_bytes())
    assert (status, answer["error"]["code"]) == (503, "vision_unavailable")
    assert "pip install opencv-python" in answer["error"]["message"]


def test_every_commit_is_flushed_to_the_disk_even_on_macos(household):
    with household.database.locked() as db:
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)
        assert db.execute("PRAGMA synchronous").fetchone() == (3,)  # EXTRA
