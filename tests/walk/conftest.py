import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from support.server import Server

from . import chromium
from .report import Report
from .walker import Walker


@pytest.fixture(scope="package")
def with_browser():
    """A thread can hold only one Playwright, and the other browser tests may have the main thread's."""
    if not chromium.find():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(chromium.MISSING)
    with ThreadPoolExecutor(1) as thread:
        opened = ExitStack()
        browser = thread.submit(opened.enter_context, chromium.launched()).result()
        yield lambda job: thread.submit(job, browser).result()
        thread.submit(opened.close).result()


@pytest.fixture
def with_walker(with_browser, tmp_path):
    """Gives `job` a walker on a server of its own, and returns the report."""

    def run(job, seed=1, **reporting):
        report = Report(seed, tmp_path, **reporting)

        def walk(browser):
            with Server(tmp_path / "data") as server, closing(Walker(browser, server, report)) as walker:
                job(walker)

        with_browser(walk)
        return report

    return run
