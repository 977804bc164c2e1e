"""Installs Tonk Referee in .venv, then serves or tests it. Needs only Python 3.11 or newer.

python3 run.py [ARGUMENTS]      runs tonk-referee, which with no arguments serves
python3 run.py test             runs the tests that need no browser or training extra
python3 run.py test --all       runs every test
python3 run.py test ARGUMENTS   runs pytest with those arguments
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
SLOW_TEST_FOLDERS = ("tests/browser", "tests/walk", "tests/webkit", "tests/tools/training")


def set_up(extras: str) -> None:
    """Creates .venv and installs into it. Skips this if pyproject.toml is unchanged, to work offline."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up. The first time, this takes a minute or two.", flush=True)
    has_pip = (
        PYTHON.exists() and not subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode
    )
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit("Could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    # The newest OpenCV has no wheel for an older macOS, where pip would otherwise try to compile it.
    install = ["install", "--quiet", "--prefer-binary", "--editable", f".{extras}"]
    if subprocess.call([PYTHON, "-m", "pip", *install], cwd=ROOT):
        sys.exit(
            "Could not install the libraries; pip's reason is above. The usual ones are no connection, "
            "a full disk, or a library not yet built for this system or this version of Python."
        )
    stamp.write_text(wanted)


def run_tests(arguments: list[str]) -> int:
    if not arguments:
        os.environ["QUICK_SAMPLES"] = "1"  # The slowest tests try a quarter of their cases.
        arguments = [*IN_PARALLEL, *(f"--ignore={folder}" for folder in SLOW_TEST_FOLDERS)]
    elif arguments[0] == "--all":
        arguments = [*IN_PARALLEL, *arguments[1:]]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every test server would compile the app again.
    return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is run by whatever Python there is
        sys.exit("Tonk Referee needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        set_up("[test]")
        return run_tests(arguments[1:])
    set_up("")
    command = [str(PYTHON), "-m", "referee", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # So that stopping this process stops the server.
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the server too, which stops by itself.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
