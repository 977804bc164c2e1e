"""python -m tests.walk --help"""

import argparse
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))

from support.server import Server  # noqa: E402

from . import chromium  # noqa: E402
from .report import Report  # noqa: E402
from .walker import Walker  # noqa: E402


def main():
    parser = argparse.ArgumentParser("python -m tests.walk", description="Walks the pages at random.")
    parser.add_argument("--actions", type=int, default=1000, help="how many (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="each gives another walk (default: %(default)s)")
    parser.add_argument(
        "--checkout", type=Path, default=TESTS.parent, metavar="DIR", help="the code to serve"
    )
    parser.add_argument("--keep-going", action="store_true", help="report each kind of fault once, and go on")
    parser.add_argument("--screenshots", type=Path, metavar="DIR", help="default: a temporary folder")
    asked = parser.parse_args()
    if not chromium.find():
        parser.error(chromium.MISSING)
    if not (asked.checkout / "referee").is_dir():  # Python would quietly serve the installed package.
        parser.error(f"{asked.checkout} is not a checkout of Tonk Referee")
    screenshots = asked.screenshots or Path(tempfile.gettempdir()) / "tonk-walk"
    report = Report(asked.seed, screenshots, asked.keep_going, partial(print, flush=True))
    with (
        tempfile.TemporaryDirectory() as data,
        Server(data, cwd=asked.checkout) as server,
        chromium.launched() as browser,
        closing(Walker(browser, server, report)) as walker,
    ):
        print(walker.walk(asked.actions))
    return bool(report.faults)


sys.exit(main())
