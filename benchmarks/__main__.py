"""Every benchmark: `python -m benchmarks`. The exit status is 1 if any figure is over its limit."""

import subprocess
import sys

from benchmarks.taps import figures

print("| what | measured | limit | detail |\n|---|---|---|---|")
within_limits = True
for figure in figures():
    print(figure, flush=True)
    within_limits &= figure.value <= figure.limit
print(flush=True)
sys.exit(subprocess.call([sys.executable, "-m", "benchmarks.photo"]) or not within_limits)
