"""Times the reader on a 12-megapixel JPEG of five cards, against cv2.imread of the same file.

Run: python benchmarks/photo.py. Exits with 1 if a limit is missed. Needs Linux or macOS.
"""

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

SAMPLE = Path(__file__).parents[1] / "samples" / "photos" / "hand-high.jpg"
CARDS = {"9C", "10D", "JH", "QS", "KC"}
RUNS = 31
MOST_TIMES_IMREAD = 2.5
MOST_MEGABYTES = 300


def write_photo(path: Path) -> None:
    """The sample at a phone's size, with the sensor noise that makes a phone's file as large as it is."""
    levels = np.asarray(Image.open(SAMPLE).resize((4000, 3000), Image.Resampling.BICUBIC))
    noise = np.random.default_rng(0).normal(0, 4, (3000, 4000, 1))
    Image.fromarray((levels + noise).clip(0, 255).astype(np.uint8)).save(path, quality=90)


def milliseconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return (time.perf_counter() - start) * 1000


def main() -> int:
    cv2.setNumThreads(2)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        # In another process, so that making the photo does not count towards the peak of memory.
        writer = multiprocessing.get_context("spawn").Process(target=write_photo, args=(path,))
        writer.start()
        writer.join()
        exact = {seen.card for seen in read_photo(path).cards} == CARDS
        runs = [
            (milliseconds(lambda: cv2.imread(str(path))), milliseconds(lambda: read_photo(path)))
            for _ in range(RUNS)
        ]
        print(
            f"photo: 4000 x 3000, {path.stat().st_size / 1e6:.1f} MB, read {'exactly' if exact else 'WRONG'}"
        )
    imread, read = (statistics.median(times) for times in zip(*runs, strict=True))
    peak = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )
    print(
        f"median of {RUNS}: read_photo {read:.0f} ms, cv2.imread {imread:.0f} ms (OpenCV {cv2.__version__})"
    )
    print(f"ratio: {read / imread:.2f} (limit {MOST_TIMES_IMREAD})")
    print(f"peak memory: {peak:.0f} MB (limit {MOST_MEGABYTES})")
    return 0 if exact and read <= MOST_TIMES_IMREAD * imread and peak < MOST_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
