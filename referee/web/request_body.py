"""Reads a request's JSON, form fields and uploads, enforcing the size limit for each."""

import codecs
import hashlib
import io
import shutil
from collections.abc import Mapping, Sequence
from typing import IO, Any

import msgspec
from flask import Request, g, request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import cached_property
from werkzeug.wsgi import get_input_stream

import card_vision
from referee.errors import BadJson, BadMediaType, TooLarge
from referee.matches import photo_reader
from referee.matches.steps import Submission
from referee.rules.refusals import Invalid
from referee.web.access import caller
from referee.web.schemas.requests import PhotoFieldsSchema

MAX_JSON_BYTES = 1024 * 1024
_FORM_OVERHEAD_BYTES = 64 * 1024
_PHOTO_FIELDS = PhotoFieldsSchema()


class InMemoryRequest(Request):
    """Keeps uploaded files in memory. Werkzeug would write any over 500 KB to a temporary file."""

    def _get_file_stream(self, *_args: object, **_kwargs: object) -> IO[bytes]:
        return io.BytesIO()

    @cached_property
    def stream(self) -> IO[bytes]:
        """Rejects a chunked body that is over the limit. A single `read()` would silently truncate it."""
        stream = get_input_stream(self.environ, max_content_length=self.max_content_length)
        if self.content_length is not None or self.mimetype == "multipart/form-data":
            return stream
        buffer = io.BytesIO()
        shutil.copyfileobj(stream, buffer)
        buffer.seek(0)
        return buffer


def json_body() -> Any:
    """Returns the parsed JSON. An empty body counts as `{}`, which is all that an undo needs."""
    if "json_body" not in g:
        try:
            raw = request.get_data().removeprefix(codecs.BOM_UTF8)
        except RequestEntityTooLarge as error:
            raise TooLarge("A request can have up to 1 MB of JSON.") from error
        if not request.is_json and (raw or request.content_type):
            raise BadMediaType("Send the body as JSON, with “Content-Type: application/json”.")
        try:
            g.json_body = msgspec.json.decode(raw or b"{}")
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise BadJson(f"The body is not valid JSON: {error}.") from error
    return g.json_body


def json_submission(fields: Mapping[str, Any]) -> Submission:
    """Returns the sender, expected version and idempotency key, with a digest that identifies a retry."""
    request_id = fields.get("request_id")
    digest = None if request_id is None else request_digest(json_body())
    return Submission(caller().device, fields.get("version"), request_id, digest)


def request_digest(body: object) -> str:
    return hashlib.sha256(msgspec.json.encode([request.path, body], order="sorted")).hexdigest()[:32]


def uploaded_file(field: str, max_bytes: int, too_large_message: str) -> IO[bytes]:
    if request.mimetype != "multipart/form-data":
        raise BadMediaType(f"Send the file as multipart form data, in the field “{field}”.")
    request.max_content_length = max_bytes + _FORM_OVERHEAD_BYTES
    try:
        file = request.files.get(field)
    except RequestEntityTooLarge as error:
        raise TooLarge(too_large_message) from error
    if file is None:
        raise Invalid(field, "choose a file first.")
    if "after_upload" in g:
        g.after_upload()
    return file.stream


def parse_int(text: str | None) -> int | str | None:
    """Parses a whole number. Returns None if blank, and other text as is for the caller to validate."""
    text = (text or "").strip()
    if not text:
        return None
    return int(text) if text.isdecimal() and len(text) < 10 else text


def read_uploaded_photo(
    hand_sizes: Sequence[int] = (), *, jokers: bool = False
) -> tuple[card_vision.Reading, dict[str, int]]:
    """Returns the cards in the uploaded photo, and the form fields sent with it.

    It looks for jokers if the route or the form asks.
    """
    photo = uploaded_file(
        "photo", card_vision.MAX_PHOTO_BYTES, "That photo is over 40 MB. Send a smaller one."
    )
    values = {name: parse_int(request.form.get(name)) for name in _PHOTO_FIELDS.fields}
    fields = _PHOTO_FIELDS.load({name: value for name, value in values.items() if value is not None})
    return photo_reader.read(photo, fields.get("expect"), hand_sizes, jokers or fields["jokers"]), fields
