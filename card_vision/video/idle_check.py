"""Skips idle frames with a cheap motion check at quarter resolution, which ignores swaying held cards."""

import io

import numpy as np
from PIL import JpegImagePlugin

from card_vision.geometry import Array
from card_vision.video.thumbnails import changed_cells, make_thumbnail

MAX_SKIP_SECONDS = 2.0  # Then a full frame is processed, in case a card was put down where a fan was.
_MIN_CHANGED_CELLS = 3


class IdleCheck:
    def __init__(self) -> None:
        self._reference: Array | None = None
        self._reference_at = 0.0

    def reset(self) -> None:
        self._reference = None

    def can_skip(self, image: Array, held_cells: Array, now: float) -> bool:
        thumbnail, reference = make_thumbnail(image), self._reference
        is_recent = now - self._reference_at < MAX_SKIP_SECONDS
        if reference is not None and reference.shape == thumbnail.shape and is_recent:
            changed = changed_cells(reference, thumbnail)
            if changed.shape == held_cells.shape and (changed & ~held_cells).sum() < _MIN_CHANGED_CELLS:
                return True
        self._reference, self._reference_at = thumbnail, now
        return False


def decode_quarter_size(photo: bytes, size: tuple[int, ...]) -> Array | None:
    """Decodes a JPEG of exactly this size for a third of the usual cost. Returns None for any other file."""
    try:
        image = JpegImagePlugin.JpegImageFile(io.BytesIO(photo))
        if image.size != size or image.mode != "RGB":
            return None
        image.draft("RGB", (size[0] // 4, size[1] // 4))
        return np.asarray(image)
    except (OSError, SyntaxError, ValueError):
        return None
