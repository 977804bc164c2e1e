"""Runs every benchmark: `python -m tools.benchmarks`. Exits with 1 if a result is over its limit."""

import subprocess
import sys

statuses = [
    subprocess.call([sys.executable, "-m", f"tools.benchmarks.{name}"])
    for name in ("latency", "page", "photo", "camera", "hosting", "connections")
]
sys.exit(any(statuses))
