"""Times the photo reader on 12-megapixel JPEGs, relative to cv2.imread of the same files.

Run: python -m tools.benchmarks.photo. Exits with 1 if a result is over its limit. Needs Linux or macOS.
"""

import json
import math
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from card_vision import read_photo
from tools.benchmarks.harness import Measurement, compare, interleaved_medians, print_report

SAMPLES = Path(__file__).parents[2] / "samples" / "photos"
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


def measure(name: str, sample: str, margin: int, runs: int, max_ratio: float = math.inf) -> Measurement:
    labels = map(json.loads, (SAMPLES / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    cards = next(set(label["cards"]) for label in labels if label["file"] == sample)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        # Write the photo in another process, so that it does not count toward peak memory.
        writer = multiprocessing.get_context("spawn").Process(target=write_photo, args=(path, sample, margin))
        writer.start()
        writer.join()
        if {found.card for found in read_photo(path).cards} != cards:
            raise RuntimeError(f"{name} was misread.")
        imread, read = interleaved_medians(
            runs, [lambda: time_ms(lambda: cv2.imread(str(path))), lambda: time_ms(lambda: read_photo(path))]
        )
    return compare(f"{name}, against cv2.imread", max_ratio, imread, read)


def measure_all() -> Iterator[Measurement]:
    cv2.setNumThreads(2)
    yield measure("One hand of five", "hand-high.jpg", margin=0, runs=31, max_ratio=2.5)
    yield measure("A table of 16 cards", "showdown.jpg", margin=0, runs=7)
    yield measure("The same table from afar", "showdown.jpg", margin=200, runs=7)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6
    yield Measurement("Peak memory", peak, MAX_MEGABYTES, " MB", f"OpenCV {cv2.__version__}")


if __name__ == "__main__":
    sys.exit(print_report(measure_all()))
