import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FAILING_PIP = """#!/bin/sh
[ "$1" = -c ] && exit 0
echo "ERROR: no wheel, asked with $*" >&2
exit 1
"""


pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses a shell script as the environment's Python")


def run_with_fake_python(folder, script, *arguments):
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(Path(__file__).parents[2] / name, folder)
    python = folder / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(script)
    python.chmod(0o700)
    return subprocess.run([sys.executable, folder / "run.py", *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(("arguments", "skips_browsers"), [([], True), (["--all"], False)])
def test_only_the_quick_run_leaves_tests_out(tmp_path, arguments, skips_browsers):
    ended = run_with_fake_python(tmp_path, '#!/bin/sh\necho "$@"\n', "test", *arguments)
    command = ended.stdout.splitlines()[-1]
    assert command.startswith("-m pytest --numprocesses") and "--all" not in command
    assert ("--ignore=tests/browser" in command, "--ignore" in command) == (skips_browsers, skips_browsers)


def test_setup_prefers_wheels_and_shows_pips_own_error(tmp_path):
    ended = run_with_fake_python(tmp_path, FAILING_PIP)
    from_pip, ours = ended.stderr.splitlines()
    assert (ended.returncode, "--prefer-binary" in from_pip, "reason is above" in ours) == (1, True, True)
    assert not (tmp_path / ".venv" / "installed").exists()
