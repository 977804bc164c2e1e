"""Reads the playing cards in a photo, from any deck, by their corner indices."""

from collections.abc import Sequence

from card_vision.decoding import MAX_PHOTO_BYTES, Photo, decode
from card_vision.errors import BadPhoto, PhotoError, PhotoTooLarge, VisionUnavailable
from card_vision.reading import Group, Reading, SeenCard

__all__ = [
    "MAX_PHOTO_BYTES",
    "BadPhoto",
    "Group",
    "PhotoError",
    "PhotoTooLarge",
    "Reading",
    "SeenCard",
    "VisionUnavailable",
    "read_photo",
]


def read_photo(photo: Photo, *, expect: int | None = None, hands: Sequence[int] | None = None) -> Reading:
    """Read a photo given as bytes, a path or an open binary file. Safe to call from many threads.

    `expect` is how many cards there should be. It never changes the cards read: another count
    makes the reading unsure. `hands` is how many cards each hand holds, in any order. It changes only
    how the cards are grouped. Raises a `PhotoError` whose message names the cause.
    """
    picture = decode(photo)
    _require_opencv()
    from card_vision.reader import read_picture

    return read_picture(picture, expect, hands or ())


def _require_opencv() -> None:
    try:
        import cv2  # noqa: F401
    except ImportError as error:
        if "libg" in str(error).lower():
            fix = "OpenCV lacks a system library. On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0"
        else:
            fix = "OpenCV is missing. Run: pip install opencv-python"
        raise VisionUnavailable(
            f"This computer cannot read photos yet, so tap the cards in. {fix}"
        ) from error
