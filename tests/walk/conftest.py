from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import sync_playwright

from support import chromium
from support.server import Server

from .phone import launch_options
from .report import WalkReport
from .walker import Walker


@pytest.fixture(scope="package")
def with_browser():
    """Returns a function that calls `job(browser)` on a worker thread.

    A thread can run only one Playwright, and tests/browser may be using the main thread's.
    """
    chromium.skip_unless_installed(chromium.find_chromium(), chromium.NOT_FOUND)
    stack = ExitStack()

    def launch():
        playwright = stack.enter_context(sync_playwright())
        return stack.enter_context(playwright.chromium.launch(**launch_options()))

    with ThreadPoolExecutor(1) as thread:
        browser = thread.submit(launch).result()
        yield lambda job: thread.submit(job, browser).result()
        thread.submit(stack.close).result()


@pytest.fixture
def with_walker(with_browser, tmp_path):
    """Returns a function that calls `job(walker)` against a new server and returns the report."""

    def run(job, seed=1, **report_options):
        report = WalkReport(seed, tmp_path, **report_options)

        def walk(browser):
            with Server(tmp_path / "data") as server, closing(Walker(browser, server, report)) as walker:
                job(walker)

        with_browser(walk)
        return report

    return run
