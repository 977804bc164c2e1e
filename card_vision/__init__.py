"""Reads the playing cards in a photo, from any deck, by their corner indices."""

from collections.abc import Sequence

from card_vision.errors import BadPhoto, PhotoError, PhotoTooLarge, VisionUnavailable, require_opencv
from card_vision.image_decoder import MAX_PHOTO_BYTES, ImageSource, decode_image
from card_vision.photo.result import Group, Reading, SeenCard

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


def read_photo(
    photo: ImageSource, *, expect: int | None = None, hands: Sequence[int] | None = None, jokers: bool = False
) -> Reading:
    """Reads a photo given as bytes, a path or an open binary file. Thread-safe.

    `expect` is how many cards there should be. It never changes the cards read: a different count
    makes the reading unsure. `hands` is how many cards each hand holds, in any order. It changes only
    how the cards are grouped. `jokers` says that the deck has jokers. Each one found is then listed in
    `unread`, and since one can be missed, the reading is sure only if the cards read number `expect`.
    Raises a `PhotoError` whose message names the cause.
    """
    image = decode_image(photo)
    require_opencv()
    import numpy as np

    from card_vision.photo.pipeline import read_image

    pixels = np.asarray(image)
    image.close()  # It would hold 12 MB while the networks run.
    return read_image(pixels, expect, hands or (), jokers=jokers)
