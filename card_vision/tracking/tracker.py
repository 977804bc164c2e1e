"""Takes frames of any size, as pictures or as files, and gives views."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

import cv2
import numpy as np

from card_vision.decoding import decode
from card_vision.errors import BadPhoto
from card_vision.indices import Array
from card_vision.networks import Networks
from card_vision.tracking.glancing import WHOLE_FRAME_EVERY, Glances, quarter_size
from card_vision.tracking.views import View
from card_vision.tracking.watch import Watch

_LONGEST_SIDE, _SHORTEST_SIDE = 1920, 120


class Tracker:
    """Give it frames in order, with their times in seconds. It keeps only the latest, and only in memory."""

    def __init__(self) -> None:
        # Nets of its own, so that a photo of a dispute never waits behind the camera's frames.
        self._networks, self._marks = Networks(), count()
        self._watch: Watch | None = None
        self._view, self._glances = View(0.0), Glances()

    def see(self, picture: Array, at: float) -> View:
        """`picture` is RGB."""
        return self._after_a_glance(lambda _: picture, at) or self._see_whole(picture, at)

    def see_photo(self, photo: bytes, at: float) -> View:
        """Raises `PhotoTooLarge`, before decoding, for a frame over `MAX_FRAME_MEGAPIXELS`."""
        view = self._after_a_glance(partial(quarter_size, photo), at)
        return view or self._see_whole(np.asarray(decode(photo, is_frame=True)), at)

    def see_no_change(self, at: float) -> View:
        if self._watch is None:
            return View(at, is_settling=True)
        if self._watch.is_idle(self._view.at) and at - self._view.at < WHOLE_FRAME_EVERY:
            return replace(self._view, at=at, is_settling=False)
        self._watch.changes.rest()
        self._view = self._watch.view(at)
        return self._view

    def _after_a_glance(self, glance: Callable[[tuple[int, ...]], Array | None], at: float) -> View | None:
        """The last view again, if the table was idle and a glance shows that it still is."""
        if self._watch is None or not self._watch.is_idle(self._view.at):
            self._glances.forget()
            return None
        picture = glance(self._watch.frame.picture.shape[1::-1])
        if picture is not None and self._glances.show_no_news(picture, self._watch.fans, at):
            return replace(self._view, at=at, is_settling=False)
        return None

    def _see_whole(self, picture: Array, at: float) -> View:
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
        self._view = self._watch.view(at)
        return self._view
