"""Renders a script frame by frame, and has ffmpeg encode it."""

import shutil
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from random import Random

import cv2

from card_vision.geometry import Array
from tools.video_generator.rendering.artwork import Artwork
from tools.video_generator.rendering.scene import Scene
from tools.video_generator.rendering.sensor import Sensor
from tools.video_generator.script.video_script import Script

FRAMES_PER_SECOND = 5
FAST_ENCODING = "-preset ultrafast -crf 27 -x264-params deblock=1:cabac=1"
SMALL_ENCODING = "-preset slow -crf 27"


class EncodingError(Exception):
    pass


def render_frames(script: Script, artwork: Artwork, times: Iterable[float] | None = None) -> Iterator[Array]:
    """Yields the RGB frames at `times`, or all of them."""
    label = script.label
    random = Random(f"{label.file} look")
    scene, sensor = Scene(script.table, artwork, random), Sensor(script, random, random.uniform(1.5, 3.5))
    freezes = [(each.at, each.until) for each in label.incidents if each.type == "frozen" and each.until]
    if times is None:
        times = (number / FRAMES_PER_SECOND for number in range(round(label.seconds * FRAMES_PER_SECOND)))
    frame = None
    for at in times:
        if frame is None or not any(start < at < end for start, end in freezes):
            frame = sensor.capture(scene.render(script.start + at, script.camera_at(at)), at)
        yield frame


def encode(frames: Iterator[Array], path: Path, options: str = FAST_ENCODING) -> None:
    if not shutil.which("ffmpeg"):
        raise EncodingError("Videos are encoded by ffmpeg. On Debian or Ubuntu: sudo apt install ffmpeg")
    first = next(frames)
    height, width = first.shape[:2]
    source = f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {FRAMES_PER_SECOND} -i -"
    codec = f"-c:v libx264 -threads 1 {options} -g 100 -movflags +faststart"
    command = ["ffmpeg", "-y", "-loglevel", "error", *source.split(), *codec.split(), str(path.absolute())]
    # If ffmpeg stops reading, it prints why, and its status says that it failed.
    with suppress(BrokenPipeError), subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for frame in chain([first], frames):
            encoder.stdin.write(cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420).data)
    if encoder.returncode:
        raise EncodingError(f"ffmpeg could not write {path}.")
