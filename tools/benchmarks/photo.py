"""Times the photo reader on 12-megapixel JPEGs, relative to cv2.imread of the same files.

Run: python -m tools.benchmarks.photo. Exits with 1 if a result is over its limit. Needs Linux or macOS.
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
MAX_IMREAD_RATIO = 2.5
"""Applies to one hand. A whole table has no time limit."""
MAX_MEGABYTES = 300


def write_photo(path: Path, sample: str, margin: int) -> None:
    """Writes the sample at a phone's resolution, with sensor noise to give it a realistic file size."""
    size = (4000 - 8 * margin, 3000 - 6 * margin)
    pixels = np.asarray(Image.open(SAMPLES / sample).resize(size, Image.Resampling.BICUBIC))
    pixels = np.pad(pixels, ((3 * margin,) * 2, (4 * margin,) * 2, (0, 0)), "edge")
    noise = np.random.default_rng(0).normal(0, 4, (3000, 4000, 1))
    Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(path, quality=90)


def time_ms(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return (time.perf_counter() - start) * 1000


def measure(name: str, sample: str, margin: int, runs: int, max_ratio: float | None = None) -> bool:
    """Prints the timings. Returns whether the photo was read exactly and within the limits."""
    labels = map(json.loads, (SAMPLES / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    cards = next(set(label["cards"]) for label in labels if label["file"] == sample)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        # Write the photo in another process, so that it does not count toward peak memory.
        writer = multiprocessing.get_context("spawn").Process(target=write_photo, args=(path, sample, margin))
        writer.start()
        writer.join()
        exact = {found.card for found in read_photo(path).cards} == cards
        times = [
            (time_ms(lambda: cv2.imread(str(path))), time_ms(lambda: read_photo(path))) for _ in range(runs)
        ]
        print(
            f"{name}: 4000 x 3000, {path.stat().st_size / 1e6:.1f} MB, read {'exactly' if exact else 'WRONG'}"
        )
    imread, read = (statistics.median(column) for column in zip(*times, strict=True))
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6
    print(f"  median of {runs}: read_photo {read:.0f} ms, cv2.imread {imread:.0f} ms")
    print(f"  ratio: {read / imread:.2f}" + (f" (limit {max_ratio})" if max_ratio else ""))
    print(f"  peak memory so far: {peak:.0f} MB (limit {MAX_MEGABYTES})")
    return exact and peak < MAX_MEGABYTES and (max_ratio is None or read <= max_ratio * imread)


def main() -> int:
    cv2.setNumThreads(2)
    print(f"photos, with OpenCV {cv2.__version__}")
    passed = [
        measure("one hand", "hand-high.jpg", margin=0, runs=31, max_ratio=MAX_IMREAD_RATIO),
        measure("a table", "showdown.jpg", margin=0, runs=7),
        measure("a table from afar", "showdown.jpg", margin=200, runs=7),
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
