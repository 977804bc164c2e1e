"""Runs the real server with a camera that does not depend on the machine's speed. See `camera_command`."""

import math
import runpy
import sys
from datetime import timedelta

from flask import request

import card_vision.video
from referee.assist.camera.recording import decode_frames

new_tracker = card_vision.video.new_tracker


class VideoTimedTracker:
    """Times each frame by the `at` that fake_camera.js sends with it."""

    def __init__(self, jokers):
        self._tracker = new_tracker(jokers)

    def see_photo(self, photo, _wall_seconds):
        return self._tracker.see_photo(photo, float(request.args["at"]))

    def see_no_change(self, _wall_seconds):
        return self._tracker.see_no_change(float(request.args["at"]))


class RecordedTracker:
    """Takes a line of a recording for each frame."""

    def __init__(self, _jokers):
        pass

    def see_photo(self, line, _wall_seconds):
        return next(decode_frames([line], "The frame")).snapshot


frames, patience = sys.argv.pop(1), sys.argv.pop(1)
card_vision.video.new_tracker = {"video": VideoTimedTracker, "recording": RecordedTracker}[frames]

from referee.matches import camera_sessions  # noqa: E402 - it has to find the tracker that is set above

camera_sessions.MAX_FRAME_SECONDS = math.inf
if patience == "patient":
    camera_sessions.QUIET_TIMEOUT = timedelta(days=1)
runpy.run_module("referee", run_name="__main__")
