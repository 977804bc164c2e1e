"""Measures following by camera: delay, speed, idle CPU, tap latency, and memory growth over an hour.

Run: python -m tools.benchmarks.camera [MINUTES_OF_VIDEO]. Needs Linux and ffmpeg.
Exits with 1 if a result is over its limit.
"""

import json
import mmap
import os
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
from card_vision.video.video_file import FRAMES_PER_SECOND
from referee.matches.household import Household
from referee.matches.steps import Submission
from referee.rules import HouseRules
from tools.benchmarks.harness import HttpClient, Measurement, print_report, run_home_server
from tools.benchmarks.match_fixtures import MatchDriver
from tools.video_generator.generation import generate
from tools.video_generator.plans import make_plan
from tools.video_generator.rendering.artwork import Artwork
from tools.video_generator.rendering.video import render_frames
from tools.video_generator.scoring.comparison import compare
from tools.video_generator.scoring.figures import median_delay
from tools.video_generator.scoring.follow_runner import follow
from tools.video_generator.script.video_script import write_script

SEED = 3
MID_HAND_FRAME = 25 * FRAMES_PER_SECOND
STILL_SECONDS, HEARTBEAT_SECONDS = 30, 0.85
WARMUP_FRACTION = 1 / 6
"""The part of the video that the memory measurement skips while caches fill."""


class FollowedMatch:
    """A match with a camera. Its clock advances with the frames, so it can run faster than real time."""

    def __init__(self, folder: Path) -> None:
        self._now = datetime.now(UTC)
        self.household = Household(folder, clock=lambda: self._now)
        rules = HouseRules.of(target=99)
        self.id = self.household.match_service.start(["Ana", "Ben"], rules, None, Submission("phone"))[0].id
        self._token = self.household.cameras.start(self.id)

    def send(self, frame: bytes | None, seconds_later: float = 1 / FRAMES_PER_SECOND) -> bool:
        """Sends a frame, or a heartbeat if `frame` is None. Returns whether the server wants a frame next."""
        self._now += timedelta(seconds=seconds_later)
        cameras = self.household.cameras
        receipt = cameras.frame(self._token, frame) if frame else cameras.heartbeat(self._token)
        if (offer := receipt.status.offer) and offer.ruling:
            cameras.confirm(self.id, offer.id)
        return receipt.wants_frame

    def close(self) -> None:
        self.household.close()


def encode_jpeg(image: Array) -> bytes:
    return cv2.imencode(".jpg", image[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 80))[1].tobytes()


def render_two_hands() -> Iterator[Array]:
    """Yields 1080p frames that can loop: after two hands for two players, the first dealer deals again."""
    plan = make_plan(SEED, 0, "tripod", 2, ["two-hands", "short"])
    artwork = Artwork.procedural()
    return render_frames(write_script(plan, artwork.shape), artwork)


def measure_following(folder: Path) -> Iterator[Measurement]:
    """Times `tonk-referee follow`, with its start and its decoding, on hands with bodies in view."""
    plans = (make_plan(SEED, 0, placement, 3, ()) for placement in ("overhead", "tripod", "box"))
    videos = [generate(plan, Artwork.procedural(), folder) for plan in plans]
    started, before = time.monotonic(), os.times()
    scores = [score for video in videos for score in compare(video, follow(folder, video))]
    elapsed, after = time.monotonic() - started, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    seconds = sum(video.seconds for video in videos)
    cards, exact = sum(len(score.delays) for score in scores), sum(score.exact for score in scores)
    detail = f"{cards} cards; {exact} of {len(scores)} hands exact"
    yield Measurement("Median delay", 1000 * median_delay(scores), 1000, " ms", detail)
    detail = f"{cpu / seconds:.1%} in CPU time; {seconds:.0f} s of 1080p"
    yield Measurement("Following, as a share of real time", 100 * elapsed / seconds, 15, "%", detail)


def measure_still_table(folder: Path, frames: list[bytes]) -> Iterator[Measurement]:
    with closing(FollowedMatch(folder)) as followed:
        played = frames[:MID_HAND_FRAME]
        started = time.process_time()
        for frame in played:
            followed.send(frame)
        in_play = (time.process_time() - started) / len(played) * FRAMES_PER_SECOND
        last = np.asarray(decode_image(played[-1]))
        noise = np.random.default_rng(0).normal(0, 3, (4, *last.shape[:2], 1))
        noisy = cycle([encode_jpeg((last + layer).clip(0, 255).astype(np.uint8)) for layer in noise])

        started, seconds, wants_frame = time.process_time(), 0.0, True
        while seconds < STILL_SECONDS:
            seconds_later = 1 / FRAMES_PER_SECOND if wants_frame else HEARTBEAT_SECONDS
            wants_frame = followed.send(next(noisy) if wants_frame else None, seconds_later)
            seconds += seconds_later
        still = (time.process_time() - started) / seconds

        started = time.process_time()
        for frame in islice(noisy, STILL_SECONDS * FRAMES_PER_SECOND):
            followed.send(frame)
        every_frame = (time.process_time() - started) / STILL_SECONDS
    detail = f"{every_frame:.1%} if every frame is sent all the same; {in_play:.1%} while cards are played"
    yield Measurement("A still table at 1080p, as a share of one core", 100 * still, 10, "%", detail)


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def measure_memory_growth(folder: Path, frames: list[bytes], minutes: int) -> Iterator[Measurement]:
    sizes = []
    with closing(FollowedMatch(folder)) as followed:
        for frame in islice(cycle(frames), minutes * 60 * FRAMES_PER_SECOND):
            followed.send(frame)
            sizes.append(resident_megabytes())
        hands_ruled = len(followed.household.match_service.table(followed.id).match.finished)
    window = round(len(sizes) * WARMUP_FRACTION)
    early, late = median(sizes[window : 2 * window]), median(sizes[-window:])
    detail = f"{early:.0f} MB to {late:.0f} MB; {hands_ruled} of {2 * len(sizes) // len(frames)} hands ruled"
    yield Measurement(f"Memory gained over {minutes} minutes of video", late - early, 10, " MB", detail)


def measure_taps_while_following(folder: Path, frames: list[bytes]) -> Iterator[Measurement]:
    """Taps go to a second match in the same database, so that they do not disturb the followed hand."""
    finished = threading.Event()

    def send_frames(client: HttpClient) -> int:
        camera = client.start_match(["Eve", "Flo"], target=99) + "/camera"
        client.send(f"{camera}/start", b"")
        address, sent = f"{camera}/frames?token={json.loads(client.body)['token']}", 0
        while not finished.is_set():
            elapsed = client.upload(address, "frame", frames[sent % len(frames)]) / 1000
            time.sleep(max(0, 1 / FRAMES_PER_SECOND - elapsed))
            sent += 1
        return sent

    with run_home_server(folder) as url, ThreadPoolExecutor(1) as pool:
        player, taps = MatchDriver(HttpClient(url)), []
        sending = pool.submit(send_frames, HttpClient(url))
        try:
            for _ in range(400):
                time.sleep(0.08)
                taps.append(player())
        finally:
            finished.set()
        detail = f"median {median(taps):.1f} ms, with {sending.result()} frames of 1080p read meanwhile"
    p95 = quantiles(taps, n=20)[-1]
    yield Measurement("A tap's 95th percentile, while following", p95, 100, " ms", detail)


def measure_all(minutes: int) -> Iterator[Measurement]:
    with TemporaryDirectory() as scratch:
        yield from measure_following(Path(scratch, "videos"))
        full_hd, small = [], []
        for frame in render_two_hands():
            full_hd.append(encode_jpeg(frame))
            small.append(encode_jpeg(cv2.resize(frame, (1280, 720), interpolation=cv2.INTER_AREA)))
        yield from measure_still_table(Path(scratch, "still"), full_hd)
        yield from measure_taps_while_following(Path(scratch, "taps"), full_hd)
        yield from measure_memory_growth(Path(scratch, "long"), small, minutes)


if __name__ == "__main__":
    sys.exit(print_report(measure_all(int(sys.argv[1]) if len(sys.argv) > 1 else 60)))
