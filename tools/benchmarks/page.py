"""Measures the score screen in Chromium at phone size: a first visit's weight, and how soon a tap shows.

Run: python -m tools.benchmarks.page. Exits with 1 if a result is over its limit. Needs Chromium on PATH or
in $CHROMIUM.
"""

import asyncio
import base64
import io
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import SplitResult

from PIL import Image, ImageChops
from playwright.async_api import Browser, CDPSession, Locator, Page

from tools.benchmarks.browser import launch_chromium, open_phone
from tools.benchmarks.harness import HttpClient, Measurement, print_report, run_home_server
from tools.benchmarks.match_fixtures import PLAYER_NAMES

CPU_SLOWDOWN, TAPS = 4, 11
QUIET_SECONDS, TIMEOUT_SECONDS = 1.5, 30
MIN_VISIBLE_LEVELS, MIN_VISIBLE_PIXELS = 12, 100
"""A change is visible if this many pixels get lighter or darker by this many of 255 levels."""


async def wait_until_quiet(events: list[Any]) -> None:
    """Returns once the list has stopped growing."""
    async with asyncio.timeout(TIMEOUT_SECONDS):
        seen = -1
        while seen != len(events):
            seen = len(events)
            await asyncio.sleep(QUIET_SECONDS)


def start_match(url: SplitResult, *moves: dict[str, object]) -> str:
    """Returns the path of the match's page."""
    client = HttpClient(url)
    path = client.start_match(PLAYER_NAMES)
    client.send(f"/api/v1{path}/moves", {"moves": moves})
    return path


async def measure_first_visit(browser: Browser, url: SplitResult, path: str) -> list[Measurement]:
    page = await open_phone(browser, url)
    devtools = await page.context.new_cdp_session(page)
    events: list[Any] = []
    for name in ("requestWillBeSent", "loadingFinished"):
        devtools.on(f"Network.{name}", lambda event: events.append(event))
    await devtools.send("Network.enable")
    await page.goto(path)
    await wait_until_quiet(events)
    await page.context.close()
    requests = [each for each in events if "request" in each and each["request"]["url"].startswith("http")]
    sizes = {each["requestId"]: each["encodedDataLength"] for each in events if "encodedDataLength" in each}
    kilobytes_by_type: dict[str, float] = {}
    for request in requests:
        kind = request["type"].lower()
        kilobytes_by_type[kind] = kilobytes_by_type.get(kind, 0) + sizes.get(request["requestId"], 0) / 1000
    detail = ", ".join(f"{kind} {size:.1f}" for kind, size in kilobytes_by_type.items())
    return [
        Measurement("A first visit to the score screen", sum(kilobytes_by_type.values()), 100, " KB", detail),
        Measurement("Its requests", len(requests), 25, ""),
    ]


def differs_visibly(before: dict[str, Any], after: dict[str, Any]) -> bool:
    images = (Image.open(io.BytesIO(base64.b64decode(each["data"]))).convert("L") for each in (before, after))
    return sum(ImageChops.difference(*images).histogram()[MIN_VISIBLE_LEVELS:]) >= MIN_VISIBLE_PIXELS


async def time_feedback(devtools: CDPSession, target: Locator, frames: list[Any]) -> float:
    """Taps the target on a still screen. Returns the milliseconds until a painted frame looks different."""
    box = await target.bounding_box()
    assert box
    await wait_until_quiet(frames)
    del frames[:-1]
    point, touched_at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}, time.time()
    await asyncio.gather(
        devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]}),
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []}),
    )
    await wait_until_quiet(frames)
    changed = next((frame for frame in frames if differs_visibly(frames[0], frame)), None)
    if changed is None:
        raise RuntimeError(f"A tap on {target} changed nothing on the screen.")
    return float(changed["metadata"]["timestamp"] - touched_at) * 1000


async def measure_feedback(
    browser: Browser, url: SplitResult, path: str, name: str, find: Callable[[Page], Locator]
) -> Measurement:
    page = await open_phone(browser, url)
    devtools = await page.context.new_cdp_session(page)
    frames: list[Any] = []

    async def keep_frame(frame: dict[str, Any]) -> None:
        if not frames or frame["data"] != frames[-1]["data"]:
            frames.append(frame)
        await devtools.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    devtools.on("Page.screencastFrame", keep_frame)
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    await devtools.send("Page.startScreencast", {"format": "jpeg"})
    times = []
    for _ in range(TAPS):
        await page.goto("about:blank")  # So that the tap is the first on a fresh page, with no sheet open.
        await page.goto(path)
        times.append(await time_feedback(devtools, find(page).first, frames))
    await page.context.close()
    detail = f"the slowest of {TAPS} took {max(times):.0f} ms"
    return Measurement(f"From a touch on {name} to a visible change", median(times), 100, " ms", detail)


async def measure_all(url: SplitResult) -> list[Measurement]:
    async with launch_chromium() as browser:
        path = start_match(url, {"type": "result", "ending": "drop", "winners": [0]})
        rows = await measure_first_visit(browser, url, path)
        rows.append(
            await measure_feedback(browser, url, path, "a tile", lambda page: page.locator("button.tile"))
        )
        path = start_match(url, {"type": "deal"})
        rows.append(
            await measure_feedback(
                browser, url, path, "End turn", lambda page: page.get_by_role("button", name="End turn")
            )
        )
    return rows


if __name__ == "__main__":
    with TemporaryDirectory() as data, run_home_server(Path(data)) as server_url:
        sys.exit(print_report(asyncio.run(measure_all(server_url))))
