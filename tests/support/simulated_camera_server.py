"""Runs the real server, but reads a camera frame as a line of a recording, and never finds it late."""

import runpy
from datetime import timedelta

import card_vision.video
from referee.assist.camera.recording import decode_frames


class RecordedTracker:
    def __init__(self, _jokers):
        pass

    def see_photo(self, line, _wall_seconds):
        return next(decode_frames([line], "The frame")).snapshot


card_vision.video.new_tracker = RecordedTracker

from referee.matches import camera_sessions  # noqa: E402 (it has to find the tracker above)

camera_sessions.QUIET_TIMEOUT = timedelta(days=1)
camera_sessions.MAX_FRAME_SECONDS = float("inf")
runpy.run_module("referee", run_name="__main__")
