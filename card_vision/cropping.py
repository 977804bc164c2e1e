"""Upright views of a photo, for the nets that look at one index at a time."""

from collections.abc import Callable

import cv2
import numpy as np

from card_vision.indices import Array, Window, units, upright_crop
from card_vision.networks import Network

_BATCH = 32
_MOST_SHRINKING = 1.7
"""A crop that shrinks the photo by more than this aliases, so it is taken from a halved copy."""


class Cropper:
    def __init__(self, picture: Array) -> None:
        self._halvings = [picture]

    def show(
        self, net: Network, poses: list[Array], window: Window, prepare: Callable[[Array], Array]
    ) -> Array:
        """The net's outputs for each pose."""
        crops = np.stack([self._crop(pose, window) for pose in poses])
        return np.concatenate(
            [net.run(prepare(crops[at : at + _BATCH])) for at in range(0, len(crops), _BATCH)]
        )

    def _crop(self, pose: Array, window: Window) -> Array:
        level = 0
        while (
            units(pose) / 2**level > _MOST_SHRINKING * window.unit
            and min(self._halvings[level].shape[:2]) > 1
        ):
            level += 1
            if level == len(self._halvings):
                half = cv2.resize(self._halvings[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
                self._halvings.append(half)
        return upright_crop(self._halvings[level], pose / 2**level, window)
