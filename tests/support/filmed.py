"""A browser whose camera plays the sample video in step with the server, however slow the machine is."""

import base64
import math
import sys
import time
from pathlib import Path

import cv2

from card_vision.video.video_file import FRAMES_PER_SECOND, read_frames
from support.frames import SAMPLE_VIDEO

HERE = Path(__file__).parent
VIDEO_TIMED_COMMAND = [sys.executable, "-c", (HERE / "video_clock.py").read_text()]
"""A server that times frames by the video, and not by the wall clock."""
MAX_STALL_SECONDS = 120


def sample_frames():
    """Each as a JPEG in base64."""
    images = (cv2.cvtColor(image, cv2.COLOR_RGB2BGR) for _, image in read_frames(SAMPLE_VIDEO))
    jpegs = (cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1] for image in images)
    return [base64.b64encode(jpeg).decode() for jpeg in jpegs]


class Filmed:
    """Stands for a browser. The video plays once, and then its last frame stays."""

    def __init__(self, browser, jpegs):
        self._browser, self._jpegs, self._position = browser, jpegs, 0
        self.pauses_at = math.inf
        """In seconds of video."""

    def new_context(self, **options):
        context = self._browser.new_context(**options)
        context.expose_function("videoFrame", self._frame)
        context.add_init_script(path=HERE / "video_camera.js")
        return context

    def play(self, camera, until=None):
        """Waits until the server has taken the whole video, or pauses it at that second."""
        self.pauses_at = math.inf if until is None else until
        last = len(self._jpegs) if until is None else round(until * FRAMES_PER_SECOND)
        position, moved_at = self._position, time.monotonic()
        while self._position < last:
            if self._position != position:
                position, moved_at = self._position, time.monotonic()
            assert time.monotonic() - moved_at < MAX_STALL_SECONDS, f"The camera stopped at frame {position}."
            camera.page.wait_for_timeout(100)
        return camera

    def _frame(self, advances):
        if advances and self._position / FRAMES_PER_SECOND < self.pauses_at:
            self._position += 1
        at, count = self._position / FRAMES_PER_SECOND, len(self._jpegs)
        jpeg = self._jpegs[min(self._position, count - 1)]
        return {"at": at, "jpeg": jpeg, "is_playing": self._position < count and at < self.pauses_at}
