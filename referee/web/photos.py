"""Reads an uploaded photo, without ever holding up a tap. The photo is not kept."""

import threading

import card_vision
from referee.errors import Busy
from referee.web.bodies import form_numbers, uploaded
from referee.web.schemas.requests import PhotoFieldsSchema

MOST_PHOTOS_WAITING = 6
"""Well under the server's threads, so that some are always free for taps."""

_queue = threading.BoundedSemaphore(MOST_PHOTOS_WAITING)
_one_at_a_time = threading.Lock()
_FIELDS = PhotoFieldsSchema()


def read_upload() -> tuple[card_vision.Reading, dict[str, int]]:
    """The reading, and the numbers that were sent beside the photo."""
    if not _queue.acquire(blocking=False):
        raise Busy("The laptop is still reading other photos. Try again in a moment, or tap the cards in.")
    try:
        with _one_at_a_time:
            photo = uploaded("photo", card_vision.MAX_PHOTO_BYTES, "A photo is at most 40 MB.")
            fields: dict[str, int] = _FIELDS.load(form_numbers(*_FIELDS.fields))
            return card_vision.read_photo(photo, expect=fields.get("expect")), fields
    finally:
        _queue.release()
