"""A browser whose camera plays a video at the pace of the server, however slow that is."""

import base64
import math
import sys
import time
from pathlib import Path

import cv2

from card_vision.video.video_file import FRAMES_PER_SECOND, read_frames

HERE = Path(__file__).parent
MAX_STALL_SECONDS = 120
HELD_FRAMES = 5 * FRAMES_PER_SECOND
"""The clock stops this long after the video's end, so nothing times out on a slow machine."""


def camera_command(frames, is_patient):
    """Returns a server for frames of a "video" or a "recording". If patient, no camera ever goes quiet."""
    script = (HERE / "camera_server.py").read_text()
    return [sys.executable, "-c", script, frames, "patient" if is_patient else "impatient"]


VIDEO_TIMED_COMMAND = camera_command("video", is_patient=False)


def encoded_frames(video):
    """Returns a video's frames as base64 JPEGs."""
    images = (cv2.cvtColor(image, cv2.COLOR_RGB2BGR) for _, image in read_frames(video))
    jpegs = (cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1] for image in images)
    return [base64.b64encode(jpeg).decode() for jpeg in jpegs]


class VideoBrowser:
    """Wraps a Playwright browser. The video plays once and then holds its last frame."""

    def __init__(self, browser, jpegs):
        self._browser, self._jpegs, self._position = browser, jpegs, 0
        self.pause_at_seconds = math.inf

    def new_context(self, **options):
        context = self._browser.new_context(**options)
        context.expose_function("videoFrame", self._frame)
        context.add_init_script(path=HERE / "fake_camera.js")
        return context

    def skip_to(self, seconds):
        self._position, self.pause_at_seconds = round(seconds * FRAMES_PER_SECOND), seconds

    def play(self, camera, until=None):
        """Plays until the server has received the whole video, or its first `until` seconds."""
        self.pause_at_seconds = math.inf if until is None else until
        last = len(self._jpegs) if until is None else round(until * FRAMES_PER_SECOND)
        position, moved_at = self._position, time.monotonic()
        while self._position < last:
            if self._position != position:
                position, moved_at = self._position, time.monotonic()
            assert time.monotonic() - moved_at < MAX_STALL_SECONDS, f"The camera stopped at frame {position}."
            camera.page.wait_for_timeout(100)
        return camera

    def _frame(self, advances):
        is_held = self._position >= len(self._jpegs) + HELD_FRAMES
        if advances and not is_held and self._position / FRAMES_PER_SECOND < self.pause_at_seconds:
            self._position += 1
        at, count = self._position / FRAMES_PER_SECOND, len(self._jpegs)
        jpeg = self._jpegs[min(self._position, count - 1)]
        return {"at": at, "jpeg": jpeg, "is_playing": self._position < count and at < self.pause_at_seconds}
