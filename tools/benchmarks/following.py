"""What following costs: a still table's CPU, memory over an hour of film, and a tap's time meanwhile.

Run: python -m tools.benchmarks.following [MINUTES_OF_FILM]. Exits with 1 if a limit is missed. Needs Linux.
"""

import json
import mmap
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.image_decoder import decode_image
from card_vision.video.video_file import FRAMES_PER_SECOND, read_frames
from referee.matches.household import Household
from referee.matches.steps import Submission
from referee.rules import HouseRules
from tools.benchmarks.harness import Phone, running
from tools.benchmarks.play import Tapper
from tools.benchmarks.taps import Figure

FILM = Path(__file__).parents[2] / "samples" / "films" / "quick-hand.mp4"
FULL_HD = (1920, 1080)
MID_HAND = 15 * FRAMES_PER_SECOND
STILL_SECONDS, HEARTBEAT_SECONDS = 30, 0.85
WARMED_UP = 1 / 6
"""Of the film. By then every cache has filled."""


class Evening:
    """A match with a camera on it. Its clock is the film's, so an hour passes as fast as it can be read."""

    def __init__(self, folder: Path) -> None:
        self._now = datetime.now(UTC)
        self.household = Household(folder, clock=lambda: self._now)
        rules = HouseRules.of(target=99)
        self.id = self.household.referee.start(["Ana", "Ben"], rules, None, Submission("phone"))[0].id
        self._token = self.household.cameras.start(self.id)

    def send(self, frame: bytes | None, after: float = 1 / FRAMES_PER_SECOND) -> bool:
        """Whether a frame is wanted next."""
        self._now += timedelta(seconds=after)
        cameras = self.household.cameras
        receipt = cameras.frame(self._token, frame) if frame else cameras.heartbeat(self._token)
        if (offer := receipt.status.offer) and offer.ruling:
            cameras.confirm(self.id, offer.id)
        return receipt.wants_frame

    def close(self) -> None:
        self.household.close()


def as_jpeg(picture: Array) -> bytes:
    return cv2.imencode(".jpg", picture[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 80))[1].tobytes()


def two_hands(size: tuple[int, int] | None = None) -> list[bytes]:
    """The sample hand, and the same turned half round, since the deal passes. Each begins on a bare table."""
    hands: tuple[list[bytes], list[bytes]] = [], []
    for at, picture in read_frames(FILM):
        sized = cv2.resize(picture, size) if size else picture
        for hand, turned in zip(hands, (sized, sized[::-1, ::-1]), strict=True):
            hand += [as_jpeg(turned)] * (1 if at else 3 * FRAMES_PER_SECOND)
    return [*hands[0], *hands[1]]


def a_still_table(folder: Path, film: list[bytes]) -> Iterator[Figure]:
    with closing(Evening(folder)) as evening:
        played = film[: 3 * FRAMES_PER_SECOND + MID_HAND]
        began = time.process_time()
        for frame in played:
            evening.send(frame)
        in_play = (time.process_time() - began) / len(played) * FRAMES_PER_SECOND
        last = np.asarray(decode_image(played[-1]))
        grain = np.random.default_rng(0).normal(0, 3, (4, *last.shape[:2], 1))
        noisy = cycle([as_jpeg((last + each).clip(0, 255).astype(np.uint8)) for each in grain])

        began, seconds, wanted = time.process_time(), 0.0, True
        while seconds < STILL_SECONDS:
            after = 1 / FRAMES_PER_SECOND if wanted else HEARTBEAT_SECONDS
            wanted, seconds = evening.send(next(noisy) if wanted else None, after), seconds + after
        still = (time.process_time() - began) / seconds

        began = time.process_time()
        for frame in islice(noisy, STILL_SECONDS * FRAMES_PER_SECOND):
            evening.send(frame)
        every_frame = (time.process_time() - began) / STILL_SECONDS
    detail = f"{every_frame:.1%} if every frame is sent all the same; {in_play:.1%} while cards are played"
    yield Figure("A still table at 1080p, as a share of one core", 100 * still, 10, "%", detail)


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def a_long_film(folder: Path, film: list[bytes], minutes: int) -> Iterator[Figure]:
    sizes = []
    with closing(Evening(folder)) as evening:
        for frame in islice(cycle(film), minutes * 60 * FRAMES_PER_SECOND):
            evening.send(frame)
            sizes.append(resident_megabytes())
        ruled = len(evening.household.referee.table(evening.id).match.finished)
    part = round(len(sizes) * WARMED_UP)
    early, late = median(sizes[part : 2 * part]), median(sizes[-part:])
    detail = f"{early:.0f} MB to {late:.0f} MB; {ruled} of {2 * len(sizes) // len(film)} hands ruled"
    yield Figure(f"Memory gained over {minutes} minutes of film", late - early, 10, " MB", detail)


def taps_meanwhile(folder: Path, film: list[bytes]) -> Iterator[Figure]:
    """The taps go to a second match, so that the camera's hand goes on as filmed. One database has both."""
    finished = threading.Event()

    def film_until_finished(phone: Phone) -> int:
        phone.send("/api/v1/matches", {"players": ["Eve", "Flo"], "rules": {"target": 99}})
        camera = f"/matches/{json.loads(phone.body)['id']}/camera"
        phone.send(f"{camera}/start", b"")
        address, sent = f"{camera}/frames?token={json.loads(phone.body)['token']}", 0
        while not finished.is_set():
            took = phone.upload(address, "frame", film[sent % len(film)]) / 1000
            time.sleep(max(0, 1 / FRAMES_PER_SECOND - took))
            sent += 1
        return sent

    serving = running("referee", "serve", "--host", "127.0.0.1", "--port", "0", "--data", folder)
    with serving as link, ThreadPoolExecutor(1) as pool:
        tapper, taps = Tapper(Phone(link)), []
        filming = pool.submit(film_until_finished, Phone(link))
        try:
            for _ in range(400):
                time.sleep(0.08)
                taps.append(tapper())
        finally:
            finished.set()
        detail = f"median {median(taps):.1f} ms, with {filming.result()} frames of 1080p read meanwhile"
    yield Figure("A tap's 95th percentile, while following", quantiles(taps, n=20)[-1], 100, " ms", detail)


def figures(minutes: int) -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        full_hd = two_hands(FULL_HD)
        yield from a_still_table(Path(scratch, "still"), full_hd)
        yield from taps_meanwhile(Path(scratch, "taps"), full_hd)
        yield from a_long_film(Path(scratch, "long"), two_hands(), minutes)


def main(minutes: str = "60") -> int:
    print("| what | measured | limit | detail |\n|---|---|---|---|")
    within_limits = True
    for figure in figures(int(minutes)):
        print(figure, flush=True)
        within_limits &= figure.value <= figure.limit
    return not within_limits


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
