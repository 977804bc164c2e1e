"""The system's Chromium, able to reach the test server and nothing else."""

import os
import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

from support.phone import HOST

NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
MISSING = "no Chromium on PATH or in $CHROMIUM"


def find():
    names = [os.environ.get("CHROMIUM", ""), *NAMES]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launched():
    arguments = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=find(), args=arguments)) as browser,
    ):
        yield browser
