"""While nobody plays, a frame gets only a glance: fans sway all evening, and are not worth a whole frame."""

import io

import numpy as np
from PIL import JpegImagePlugin

from card_vision.indices import Array
from card_vision.tracking.thumbnails import changed_cells, thumbnail

WHOLE_FRAME_EVERY = 2.0
"""In seconds, in case a card was put down where a fan was."""
_FEWEST_CELLS = 3


class Glances:
    def __init__(self) -> None:
        self._quiet: tuple[Array, float] | None = None

    def forget(self) -> None:
        self._quiet = None

    def show_no_news(self, picture: Array, fans: Array, at: float) -> bool:
        small = thumbnail(picture)
        if self._quiet and self._quiet[0].shape == small.shape and at - self._quiet[1] < WHOLE_FRAME_EVERY:
            changed = changed_cells(self._quiet[0], small)
            if changed.shape == fans.shape and (changed & ~fans).sum() < _FEWEST_CELLS:
                return True
        self._quiet = small, at
        return False


def quarter_size(photo: bytes, size: tuple[int, ...]) -> Array | None:
    """A JPEG of this width and height, decoded for a third of the cost. None for any other file."""
    try:
        image = JpegImagePlugin.JpegImageFile(io.BytesIO(photo))
        if image.size != size or image.mode != "RGB":
            return None
        image.draft("RGB", (size[0] // 4, size[1] // 4))
        return np.asarray(image)
    except (OSError, SyntaxError, ValueError):
        return None
