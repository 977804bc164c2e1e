"""Times the reader on 12-megapixel JPEGs, against cv2.imread of the same files.

Run: python -m tools.benchmarks.photo. Exits with 1 if a limit is missed. Needs Linux or macOS.
"""

import json
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from card_vision import read_photo

SAMPLES = Path(__file__).parents[2] / "samples" / "photos"
MAX_TIMES_IMREAD = 2.5
"""For one hand. A table has no limit on its time."""
MAX_MEGABYTES = 300


def write_photo(path: Path, sample: str, margin: int) -> None:
    """The sample at a phone's size, with the sensor noise that makes a phone's file as large as it is."""
    size = (4000 - 8 * margin, 3000 - 6 * margin)
    levels = np.asarray(Image.open(SAMPLES / sample).resize(size, Image.Resampling.BICUBIC))
    levels = np.pad(levels, ((3 * margin,) * 2, (4 * margin,) * 2, (0, 0)), "edge")
    noise = np.random.default_rng(0).normal(0, 4, (3000, 4000, 1))
    Image.fromarray((levels + noise).clip(0, 255).astype(np.uint8)).save(path, quality=90)


def milliseconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return (time.perf_counter() - start) * 1000


def measure(name: str, sample: str, margin: int, runs: int, most_times: float | None = None) -> bool:
    """Whether the photo is read exactly and within its limits."""
    labels = map(json.loads, (SAMPLES / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    cards = next(set(label["cards"]) for label in labels if label["file"] == sample)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        # In another process, so that making the photo does not count towards the peak of memory.
        writer = multiprocessing.get_context("spawn").Process(target=write_photo, args=(path, sample, margin))
        writer.start()
        writer.join()
        exact = {seen.card for seen in read_photo(path).cards} == cards
        times = [
            (milliseconds(lambda: cv2.imread(str(path))), milliseconds(lambda: read_photo(path)))
            for _ in range(runs)
        ]
        print(
            f"{name}: 4000 x 3000, {path.stat().st_size / 1e6:.1f} MB, read {'exactly' if exact else 'WRONG'}"
        )
    imread, read = (statistics.median(column) for column in zip(*times, strict=True))
    peak = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )
    print(f"  median of {runs}: read_photo {read:.0f} ms, cv2.imread {imread:.0f} ms")
    print(f"  ratio: {read / imread:.2f}" + (f" (limit {most_times})" if most_times else ""))
    print(f"  peak memory so far: {peak:.0f} MB (limit {MAX_MEGABYTES})")
    return exact and peak < MAX_MEGABYTES and (most_times is None or read <= most_times * imread)


def main() -> int:
    cv2.setNumThreads(2)
    print(f"photos, with OpenCV {cv2.__version__}")
    passed = [
        measure("one hand", "hand-high.jpg", margin=0, runs=31, most_times=MAX_TIMES_IMREAD),
        measure("a table", "showdown.jpg", margin=0, runs=7),
        measure("a table from afar", "showdown.jpg", margin=200, runs=7),
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
