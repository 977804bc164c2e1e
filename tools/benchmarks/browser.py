"""A headless Chromium at phone size that can reach only the server on this machine."""

import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import SplitResult

from playwright.async_api import Browser, Page, async_playwright

from tools.benchmarks.harness import HttpClient

HOST = "table.local"
"""Not localhost, which a browser treats as secure. A phone at home has plain http."""
EXECUTABLES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@asynccontextmanager
async def launch_chromium() -> AsyncIterator[Browser]:
    chromium = next(filter(None, map(shutil.which, [os.environ.get("CHROMIUM", ""), *EXECUTABLES])), None)
    if chromium is None:
        sys.exit("There is no Chromium on PATH or in $CHROMIUM.")
    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium, args=flags)


async def open_phone(browser: Browser, url: SplitResult, pixel_ratio: float = 1) -> Page:
    """Returns a blank page of a phone that has joined and has nothing cached."""
    context = await browser.new_context(
        base_url=f"http://{HOST}:{url.port}",
        viewport={"width": 360, "height": 640},
        device_scale_factor=pixel_ratio,
        is_mobile=True,
        has_touch=True,
    )
    name, _, value = HttpClient(url).cookie.partition("=")
    await context.add_cookies([{"name": name, "value": value, "domain": HOST, "path": "/"}])
    return await context.new_page()
