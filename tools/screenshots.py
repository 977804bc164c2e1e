"""Regenerates the README's picture from a real server and browser.

Run: python -m tools.screenshots. Needs Chromium on PATH or in $CHROMIUM.
"""

import asyncio
import io
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import SplitResult

from PIL import Image

from tools.benchmarks.browser import launch_chromium, open_phone
from tools.benchmarks.harness import HttpClient, run_home_server

PICTURE = Path(__file__).parents[1] / "docs" / "screens.webp"
PLAYERS = ["Pearl", "Ray", "Keisha", "Dre"]
PEARL, RAY, KEISHA, DRE = range(4)
PIXEL_RATIO, GAP_PX = 1.5, 16

Move = dict[str, object]


def move(kind: str, player: int, **fields: object) -> Move:
    return {"type": kind, "player": player, **fields}


def win(player: int, ending: str = "drop") -> Move:
    return {"type": "result", "ending": ending, "winners": [player]}


FOUR_HANDS = [win(KEISHA, "tonk_out"), win(RAY), win(PEARL), win(PEARL, "tonk_out")]
TWO_SPREADS = [
    {"type": "deal", "dealer": DRE},
    *(move("discard", player) for player in [PEARL, RAY, KEISHA, DRE] * 2),
    move("spread", PEARL, cards=["4S", "5S", "6S"]),
    move("discard", PEARL),
    move("spread", RAY, cards=["9H", "9C", "9D"]),
    move("discard", RAY),
    move("hit", KEISHA, spread=0, card="7S"),
]
A_CATCH = [
    *TWO_SPREADS,
    move("discard", KEISHA),
    move("drop", DRE),
    move("reveal", DRE, cards=["AC", "AD", "2H", "2S", "3D"]),
    move("reveal", PEARL, cards=["KH", "8C"]),
    move("reveal", RAY, cards=["4H", "5C"]),
    move("reveal", KEISHA, cards=["3C", "JD", "2C", "QS"]),
]


def play(url: SplitResult, moves: Sequence[Move], **rules: object) -> str:
    """Starts a match, plays the moves one by one, and returns the path of its page."""
    client = HttpClient(url)
    path = client.start_match(PLAYERS, **rules)
    for each in moves:
        client.send(f"/api/v1{path}/moves", {"moves": [each]})
    return path


async def capture_screens(url: SplitResult) -> list[Image.Image]:
    async with launch_chromium() as browser:

        async def capture(path: str) -> Image.Image:
            """Uses a new phone, because an open page follows its table to the next game by itself."""
            page = await open_phone(browser, url, PIXEL_RATIO)
            await page.emulate_media(color_scheme="dark", reduced_motion="reduce")
            await page.goto(path)
            await page.wait_for_selector("body[data-ready]")
            return Image.open(io.BytesIO(await page.screenshot()))

        return [
            await capture(play(url, FOUR_HANDS)),
            await capture(play(url, TWO_SPREADS)),
            await capture(play(url, A_CATCH) + "/hands/1"),
            await capture(play(url, [*FOUR_HANDS, win(PEARL, "tonk_out")], stake=25, stake_unit="cents")),
        ]


def side_by_side(screens: Sequence[Image.Image]) -> Image.Image:
    step = screens[0].width + GAP_PX
    picture = Image.new("RGBA", (step * len(screens) - GAP_PX, screens[0].height))
    for index, screen in enumerate(screens):
        picture.paste(screen, (step * index, 0))
    return picture


if __name__ == "__main__":
    with TemporaryDirectory() as data, run_home_server(Path(data)) as server_url:
        side_by_side(asyncio.run(capture_screens(server_url))).save(PICTURE, quality=80)
