"""Runs a random walk from the command line. See `python -m tests.walk --help`."""

import argparse
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))

from support import chromium  # noqa: E402
from support.server import Server  # noqa: E402

from .phone import launch_options  # noqa: E402
from .report import WalkReport  # noqa: E402
from .walker import Walker  # noqa: E402


def main():
    parser = argparse.ArgumentParser("python -m tests.walk", description="Walks the pages at random.")
    parser.add_argument("--actions", type=int, default=1000, help="how many (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="the random seed (default: %(default)s)")
    parser.add_argument(
        "--checkout", type=Path, default=TESTS.parent, metavar="DIR", help="the code to serve"
    )
    parser.add_argument(
        "--keep-going", action="store_true", help="report each kind of failure once and go on"
    )
    parser.add_argument("--screenshots", type=Path, metavar="DIR", help="default: a temporary folder")
    parser.add_argument("--verbose", action="store_true", help="print every action")
    args = parser.parse_args()
    if not chromium.find_chromium():
        parser.error(chromium.NOT_FOUND)
    if not (args.checkout / "referee").is_dir():  # Python would silently serve the installed package.
        parser.error(f"{args.checkout} is not a checkout of Tonk Referee")
    screenshots = args.screenshots or Path(tempfile.gettempdir()) / "tonk-walk"
    report = WalkReport(args.seed, screenshots, args.keep_going, partial(print, flush=True), args.verbose)
    with (
        tempfile.TemporaryDirectory() as data,
        Server(Path(data), cwd=args.checkout) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(**launch_options()) as browser,
        closing(Walker(browser, server, report)) as walker,
    ):
        print(walker.walk(args.actions))
    return bool(report.violations)


sys.exit(main())
