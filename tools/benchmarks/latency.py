"""Measures a home server's latency: idle, with many stored matches, late in a match, and under load.

Run: python -m tools.benchmarks.latency. Exits with 1 if a result is over its limit.
"""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import SplitResult

from tools.benchmarks.harness import (
    LONG_POLL_HEADERS,
    HttpClient,
    Measurement,
    compare,
    interleaved_medians,
    print_report,
    run_home_server,
    run_server,
)
from tools.benchmarks.match_fixtures import STEPS_PER_HAND, MatchDriver, create_export, store_matches

PHOTO = Path(__file__).parents[2] / "samples" / "photos" / "showdown.jpg"
IMPORT_BYTES = 20_000_000
ROUTES = {"page": False, "API": True}


def measure_against_baseline(url: SplitResult, folder: Path) -> Iterator[Measurement]:
    with run_server("tools.benchmarks.baseline_server", folder) as baseline_url:
        body = {"moves": [{"type": "discard", "player": 0}]}
        baseline = partial(HttpClient(baseline_url).send, "/tap", body)
        players = [MatchDriver(HttpClient(url), by_api=by_api) for by_api in ROUTES.values()]
        base, *taps = interleaved_medians(400, [baseline, *players])
    for route, tap in zip(ROUTES, taps, strict=True):
        yield compare(f"A tap ({route}), against a bare commit", 3, base, tap)


def measure_with_many_matches(few: SplitResult, many: SplitResult) -> Iterator[Measurement]:
    clients = [HttpClient(few), HttpClient(many)]
    players = [MatchDriver(client) for client in clients]
    yield compare("A tap, with 10,000 matches against 10", 1.5, *interleaved_medians(400, players))
    for name, path in {"The match list": "/matches", "The home page": "/"}.items():
        timers = [partial(client.send, path) for client in clients]
        yield compare(f"{name}, with 10,000 matches against 10", 1.5, *interleaved_medians(300, timers))


def measure_leaderboard(url: SplitResult) -> Iterator[Measurement]:
    """Times all time, the longest period, with a tap before each visit."""
    client = HttpClient(url)
    player = MatchDriver(client)
    player_id = json.loads(client.body)["players"][0]["id"]
    for name, path in {"The leaderboard": "/standings", "A player's page": f"/standings/{player_id}"}.items():
        _, visit = interleaved_medians(15, [player, partial(client.send, path)])
        yield Measurement(f"{name} after a tap, with 10,000 matches", visit, 300, " ms")
    # In a time zone that no phone has used, every month is recounted, as it is after a merge.
    zones = ({"Cookie": f"{client.cookie}; tonk_zone=Etc/GMT+{hours}"} for hours in range(1, 6))
    recount = median(client.send("/standings", headers=zone) for zone in zones)
    yield Measurement("The leaderboard, recounting all 10,000 matches", recount, 1000, " ms")


def measure_late_in_match(url: SplitResult) -> Iterator[Measurement]:
    """Compares the 20 taps from step 800 with the same moves from step 40, in three pairs of matches."""
    for route, by_api in ROUTES.items():
        results = []
        for _ in range(3):
            pair = [MatchDriver(HttpClient(url), by_api=by_api).skip(taps) for taps in (40, 800)]
            results.append(interleaved_medians(STEPS_PER_HAND, pair))
        early, late = map(median, zip(*results, strict=True))
        yield compare(f"A tap ({route}) at step 800, against step 50", 1.5, early, late)


def measure_under_load(url: SplitResult) -> Iterator[Measurement]:
    player, finished = MatchDriver(HttpClient(url)), threading.Event()
    photo = PHOTO.read_bytes()

    def poll(client: HttpClient) -> None:
        client.send(f"{player.page}/now", headers=LONG_POLL_HEADERS | {"If-None-Match": client.etag})

    def upload_photo(client: HttpClient) -> None:
        client.upload("/api/v1/photos", "photo", photo)

    def repeat(action: Callable[[HttpClient], None]) -> int:
        client, times = HttpClient(url), 0
        while not finished.is_set():
            action(client)
            times += 1
        return times

    with ThreadPoolExecutor(10) as pool:
        others = [pool.submit(repeat, action) for action in [upload_photo] * 2 + [poll] * 8]
        taps = []
        try:
            for _ in range(400):
                time.sleep(0.03)
                taps.append(player())
        finally:
            finished.set()
        player()  # Ends the held polls.
    photos = sum([other.result() for other in others][:2])
    detail = f"median {median(taps):.1f} ms, with {photos} photos read meanwhile"
    yield Measurement("A tap's 95th percentile, under load", quantiles(taps, n=20)[-1], 100, " ms", detail)


def measure_during_import(url: SplitResult, folder: Path) -> Iterator[Measurement]:
    content, player, taps = create_export(IMPORT_BYTES, folder), MatchDriver(HttpClient(url)), []
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(HttpClient(url).upload, "/data/import", "file", content)
        while not importing.done():
            taps.append(player())
            time.sleep(0.1)
    elapsed = f"{len(content) / 1e6:.1f} MB took {importing.result() / 1000:.1f} s"
    detail = f"median {median(taps):.1f} ms over {len(taps)} taps; {elapsed}"
    yield Measurement("The slowest tap, during a 20 MB import", max(taps), 500, " ms", detail)


def measure_all() -> Iterator[Measurement]:
    def serve_matches(data: Path, matches: int) -> AbstractContextManager[SplitResult]:
        store_matches(data, matches)
        return run_home_server(data)

    with TemporaryDirectory() as scratch, serve_matches(Path(scratch, "few"), 10) as few:
        with serve_matches(Path(scratch, "many"), 10_000) as many:
            yield from measure_with_many_matches(few, many)
            yield from measure_leaderboard(many)
        yield from measure_against_baseline(few, Path(scratch))
        yield from measure_late_in_match(few)
        yield from measure_under_load(few)
        yield from measure_during_import(few, Path(scratch, "exported"))


if __name__ == "__main__":
    sys.exit(print_report(measure_all()))
