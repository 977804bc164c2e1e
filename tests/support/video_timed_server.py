"""Runs the real server, but times each camera frame by the `at` that fake_camera.js sends with it."""

import runpy

from flask import request

import card_vision.video

new_tracker = card_vision.video.new_tracker


class VideoTimedTracker:
    def __init__(self, jokers):
        self._tracker = new_tracker(jokers)

    def see_photo(self, photo, _wall_seconds):
        return self._tracker.see_photo(photo, float(request.args["at"]))

    def see_no_change(self, _wall_seconds):
        return self._tracker.see_no_change(float(request.args["at"]))


card_vision.video.new_tracker = VideoTimedTracker
runpy.run_module("referee", run_name="__main__")
