"""How quick the server is: alone, after years of matches, late in a match, and under load."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import SplitResult, urljoin

from tools.benchmarks.harness import Phone, medians, running
from tools.benchmarks.play import STEPS_A_HAND, Tapper, export_of, store_seasons

PHOTO = Path(__file__).parents[2] / "samples" / "photos" / "showdown.jpg"
POLL_SECONDS = 0.8
IMPORT_BYTES = 20_000_000
LOADED = re.compile(r'(?:(?<!touch-icon" )(?:href|src)="(?=/static/)|from ")([^"]+)"')
"""The files that a page or a script loads at once: not the camera's scripts, nor the home screen's icon."""
ROUTES = {"page": False, "API": True}


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    limit: float
    unit: str
    detail: str = ""

    def __str__(self) -> str:
        verdict = "" if self.value <= self.limit else " OVER THE LIMIT"
        cells = [
            self.name,
            f"{self.value:.3g}{self.unit}{verdict}",
            f"{self.limit:g}{self.unit}",
            self.detail,
        ]
        return f"| {' | '.join(cells)} |"


def ratio(name: str, limit: float, base: float, measured: float) -> Figure:
    return Figure(name, measured / base, limit, "×", f"{measured:.2f} ms against {base:.2f} ms")


def against_the_floor(link: SplitResult, folder: Path) -> Iterator[Figure]:
    with running("tools.benchmarks.bare", folder) as bare:
        floor = partial(Phone(bare).send, "/tap", {"moves": [{"type": "discard", "player": 0}]})
        tappers = [Tapper(Phone(link), by_api=by_api) for by_api in ROUTES.values()]
        base, *taps = medians(400, [floor, *tappers])
    for route, tap in zip(ROUTES, taps, strict=True):
        yield ratio(f"A tap ({route}), against a bare commit", 3, base, tap)


def after_many_seasons(few: SplitResult, many: SplitResult) -> Iterator[Figure]:
    phones = [Phone(few), Phone(many)]
    yield ratio(
        "A tap, with 10,000 matches against 10", 1.5, *medians(400, [Tapper(each) for each in phones])
    )
    for name, path in {"The match list": "/matches", "The home page": "/"}.items():
        timed = [partial(phone.send, path) for phone in phones]
        yield ratio(f"{name}, with 10,000 matches against 10", 1.5, *medians(300, timed))
    (standings,) = medians(9, [partial(phones[1].send, "/standings")])
    yield Figure("The standings, with 10,000 matches", standings, 1000, " ms")


def late_in_a_match(link: SplitResult) -> Iterator[Figure]:
    """The 20 taps from step 40 and from step 800, which are the same moves, in three pairs of matches."""
    for route, by_api in ROUTES.items():
        pairs = ([Tapper(Phone(link), by_api=by_api).skip(taps) for taps in (40, 800)] for _ in range(3))
        early, late = map(median, zip(*(medians(STEPS_A_HAND, pair) for pair in pairs), strict=True))
        yield ratio(f"A tap ({route}) at step 800, against step 50", 1.5, early, late)


def under_load(link: SplitResult) -> Iterator[Figure]:
    tapper, finished = Tapper(Phone(link)), threading.Event()
    photo = PHOTO.read_bytes()

    def poll(phone: Phone) -> None:
        phone.send(f"{tapper.page}/now", headers={"If-None-Match": phone.etag})
        time.sleep(POLL_SECONDS)

    def photograph(phone: Phone) -> None:
        phone.upload("/api/v1/photos", "photo", photo)

    def keep_doing(action: Callable[[Phone], None]) -> int:
        phone, times = Phone(link), 0
        while not finished.is_set():
            action(phone)
            times += 1
        return times

    with ThreadPoolExecutor(10) as pool:
        others = [pool.submit(keep_doing, action) for action in [photograph] * 2 + [poll] * 8]
        taps = []
        try:
            for _ in range(400):
                time.sleep(0.03)
                taps.append(tapper())
        finally:
            finished.set()
    photos = sum([other.result() for other in others][:2])
    detail = f"median {median(taps):.1f} ms, with {photos} photos read meanwhile"
    yield Figure("A tap's 95th percentile, under load", quantiles(taps, n=20)[-1], 100, " ms", detail)


def during_an_import(link: SplitResult, folder: Path) -> Iterator[Figure]:
    content, tapper, taps = export_of(IMPORT_BYTES, folder), Tapper(Phone(link)), []
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(Phone(link).upload, "/data/import", "file", content)
        while not importing.done():
            taps.append(tapper())
            time.sleep(0.1)
    took = f"{len(content) / 1e6:.1f} MB took {importing.result() / 1000:.1f} s"
    detail = f"median {median(taps):.1f} ms over {len(taps)} taps; {took}"
    yield Figure("The slowest tap, during a 20 MB import", max(taps), 500, " ms", detail)


def page_weight(link: SplitResult) -> Iterator[Figure]:
    phone = Phone(link)
    sizes, wanted = {}, [Tapper(phone).skip(4).page, "/static/awake.webm", "/static/awake.mp4"]
    while wanted:
        path = wanted.pop()
        if path not in sizes:
            phone.send(path)
            sizes[path] = len(phone.body)
            found = LOADED.findall(phone.body.decode(errors="ignore"))
            wanted += [urljoin(path, each) for each in found]
    yield Figure(
        "The table page, with all that it loads",
        sum(sizes.values()) / 1000,
        150,
        " KB",
        f"{len(sizes)} files",
    )


def figures() -> Iterator[Figure]:
    def served(data: Path, matches: int) -> AbstractContextManager[SplitResult]:
        store_seasons(data, matches)
        return running("referee", "serve", "--host", "127.0.0.1", "--port", "0", "--data", data)

    with TemporaryDirectory() as scratch, served(Path(scratch, "few"), 10) as few:
        with served(Path(scratch, "many"), 10_000) as many:
            yield from after_many_seasons(few, many)
        yield from against_the_floor(few, Path(scratch))
        yield from late_in_a_match(few)
        yield from under_load(few)
        yield from page_weight(few)
        yield from during_an_import(few, Path(scratch, "exported"))


def report(measured: Iterable[Figure]) -> int:
    """Prints each as it comes, and gives the exit status."""
    print("| what | measured | limit | detail |\n|---|---|---|---|")
    within_limits = True
    for figure in measured:
        print(figure, flush=True)
        within_limits &= figure.value <= figure.limit
    return not within_limits


if __name__ == "__main__":
    sys.exit(report(figures()))
