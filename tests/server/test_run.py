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


@pytest.mark.skipif(os.name != "posix", reason="stands a shell script in for the environment's Python")
def test_setting_up_prefers_wheels_and_a_failure_points_to_pips_own_reason(tmp_path):
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(Path(__file__).parents[2] / name, tmp_path)
    python = tmp_path / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(FAILING_PIP)
    python.chmod(0o700)
    ended = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, text=True)
    from_pip, ours = ended.stderr.splitlines()
    assert (ended.returncode, "--prefer-binary" in from_pip, "reason is above" in ours) == (1, True, True)
    assert not (tmp_path / ".venv" / "installed").exists()
