"""Runs the commands of docs/hosting.md as root, with `nobody` as the service's user."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from referee.hosting.host import Host
from referee.web.app import create_host_app
from support.client import Client

ROOT = Path(__file__).parents[2]
AS_NOBODY = ["runuser", "-u", "nobody", "--"]


@pytest.fixture(scope="module")
def command():
    """The `tonk-referee` command, with a Python that `nobody` may run. Ours may be in root's home."""
    if not shutil.which("runuser") or os.geteuid():
        pytest.skip("changing user takes root")
    for python in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        arguments = ["env", f"PYTHONPATH={sysconfig.get_path('purelib')}", python, "-m", "referee"]
        if not subprocess.run([*AS_NOBODY, *arguments, "--help"], cwd=ROOT, capture_output=True).returncode:
            return shlex.join(arguments)
    pytest.skip("only its owner can run this checkout")


@pytest.fixture
def data(command):
    """A folder outside pytest's temporary folder, which only its owner may enter."""
    with tempfile.TemporaryDirectory() as name:
        Host(Path(name))
        subprocess.run(["chown", "-R", "nobody:", name], check=True)
        yield Path(name)


def run_steps(command, data, laptop_folder, leave_out="", then=""):
    page = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8").partition("## Manage families")[2]
    lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    script = "\n".join(line for line in lines if not (leave_out and re.match(leave_out, line)))
    settings = laptop_folder.with_name("tonk-referee.env")
    settings.write_text(f"TONK_REFEREE_PUBLIC_URL=https://tonk.example.org\nTONK_REFEREE_DATA={data}\n")
    for documented, ours in {
        "/etc/tonk-referee.env": str(settings),
        "/opt/tonk-referee/bin/tonk-referee": command,
        "/var/lib/tonk-referee": str(data),
        "laptop-folder": str(laptop_folder),
        "-u tonk": "-u nobody",
        "tonk:": "nobody:",
    }.items():
        script = script.replace(documented, ours)
    return subprocess.check_output(["sh", "-ec", f"{script}\n{then}"], cwd=ROOT, text=True)


def test_the_steps_move_a_laptops_folder_to_a_host(command, data, api, household):
    match = api.new_match()
    key = run_steps(command, data, household.database.folder).strip().partition("key=")[2]
    assert {path.owner() for path in data.rglob("*")} == {"nobody"}
    assert Client(create_host_app(Host(data), "https://localhost"), key).state(match)["id"] == match


def test_the_list_names_a_folder_with_the_wrong_owner(command, data, household):
    listed = run_steps(
        command, data, household.database.folder, "chown|households new-link", "households list"
    )
    assert "smiths  can't be read by this user" in listed
