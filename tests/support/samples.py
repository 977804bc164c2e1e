"""How many cases a slow test tries."""

import os

IS_QUICK = "QUICK_SAMPLES" in os.environ
"""Set by `python3 run.py test`. With `--all`, as in CI, every test takes its full sample."""


def sample_size(full):
    return max(1, full // 4) if IS_QUICK else full
