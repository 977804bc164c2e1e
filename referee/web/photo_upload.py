"""A photo sent to be read."""

from collections.abc import Sequence

import card_vision
from referee.matches import photo_queue
from referee.web.request_body import form_numbers, uploaded
from referee.web.schemas.requests import PhotoFieldsSchema

_FIELDS = PhotoFieldsSchema()


def read_upload(hands: Sequence[int] = ()) -> tuple[card_vision.Reading, dict[str, int]]:
    """The reading, and the numbers that were sent beside the photo."""
    photo = uploaded("photo", card_vision.MAX_PHOTO_BYTES, "A photo is at most 40 MB.")
    fields: dict[str, int] = _FIELDS.load(form_numbers(*_FIELDS.fields))
    return photo_queue.read(photo, fields.get("expect"), hands), fields
