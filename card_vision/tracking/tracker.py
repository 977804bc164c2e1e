"""Takes frames of any size, as pictures or as files, and gives views."""

from itertools import count

import cv2
import numpy as np

from card_vision.decoding import decode
from card_vision.errors import BadPhoto
from card_vision.indices import Array
from card_vision.networks import Networks
from card_vision.tracking.views import View
from card_vision.tracking.watch import Watch

_LONGEST_SIDE, _SHORTEST_SIDE = 1920, 120


class Tracker:
    """Give it frames in order, with their times in seconds. It keeps only the latest, and only in memory."""

    def __init__(self) -> None:
        # Nets of its own, so that a photo of a dispute never waits behind the camera's frames.
        self._networks, self._marks = Networks(), count()
        self._watch: Watch | None = None

    def see(self, picture: Array, at: float) -> View:
        """`picture` is RGB."""
        height, width = picture.shape[:2]
        zoom = min(1.0, _LONGEST_SIDE / max(height, width))
        if min(height, width) * zoom < _SHORTEST_SIDE:
            raise BadPhoto(f"A picture of {width} × {height} is too small to show cards. Use another camera.")
        if zoom < 1:
            picture = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        if self._watch is None or self._watch.frame.picture.shape != picture.shape:
            self._watch = Watch(picture, at, self._networks, self._marks)
        else:
            self._watch.see(picture, at)
        return self._watch.view(at)

    def see_photo(self, photo: bytes, at: float) -> View:
        return self.see(np.asarray(decode(photo)), at)

    def see_no_change(self, at: float) -> View:
        if self._watch is None:
            return View(at, is_settling=True)
        self._watch.changes.rest()
        return self._watch.view(at)
