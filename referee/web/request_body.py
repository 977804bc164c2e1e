"""Reading what a request sent: JSON, a form or a file, each within its limit."""

import codecs
import hashlib
import io
import shutil
from collections.abc import Mapping
from typing import IO, Any

import msgspec
from flask import Flask, Request, g, request
from werkzeug.exceptions import RequestEntityTooLarge, ServiceUnavailable
from werkzeug.utils import cached_property
from werkzeug.wsgi import get_input_stream

from referee.errors import BadJson, BadMediaType, Busy, TooLarge
from referee.matches.steps import Submission
from referee.rules.refusals import Invalid
from referee.web.access import caller

MAX_JSON_BYTES = 1024 * 1024
_ROOM_FOR_FIELDS = 64 * 1024


class InMemoryRequest(Request):
    """Keeps uploaded files in memory. Werkzeug would write any over 500 KB to a temporary file."""

    def _get_file_stream(self, *_args: object, **_kwargs: object) -> IO[bytes]:
        return io.BytesIO()

    @cached_property
    def stream(self) -> IO[bytes]:
        """Refuses a chunked body that is over the limit. One `read()` would silently truncate it."""
        stream = get_input_stream(self.environ, max_content_length=self.max_content_length)
        if self.content_length is not None or self.mimetype == "multipart/form-data":
            return stream
        whole = io.BytesIO()
        shutil.copyfileobj(stream, whole)
        whole.seek(0)
        return whole


def register(app: Flask) -> None:
    app.request_class = InMemoryRequest
    # The server raises this from a body's stream, where Werkzeug would swallow a `Refusal`.
    app.register_error_handler(
        ServiceUnavailable,
        lambda _: app.handle_user_exception(
            Busy("The referee is busy with other uploads. Try again in a moment.")
        ),
    )


def json_body() -> Any:
    """No body at all counts as `{}`, which is all that an undo needs."""
    if "json_body" not in g:
        try:
            raw = request.get_data().removeprefix(codecs.BOM_UTF8)
        except RequestEntityTooLarge as error:
            raise TooLarge("A request holds at most 1 MB of JSON.") from error
        if not request.is_json and (raw or request.content_type):
            raise BadMediaType("Send the body as JSON, with “Content-Type: application/json”.")
        try:
            g.json_body = msgspec.json.decode(raw or b"{}")
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise BadJson(f"The body is not valid JSON: {error}.") from error
    return g.json_body


def submission_of(fields: Mapping[str, Any]) -> Submission:
    """Who sent this request, with a digest of it by which a repeat is known."""
    request_id, digest = fields.get("request_id"), None
    if request_id is not None:
        digest = digest_of(json_body())
    return Submission(caller().device, fields.get("version"), request_id, digest)


def digest_of(sent: object) -> str:
    return hashlib.sha256(msgspec.json.encode([request.path, sent], order="sorted")).hexdigest()[:32]


def uploaded(field: str, most_bytes: int, limit_in_words: str) -> IO[bytes]:
    if request.mimetype != "multipart/form-data":
        raise BadMediaType(f"Send the file as multipart form data, in the field “{field}”.")
    request.max_content_length = most_bytes + _ROOM_FOR_FIELDS
    try:
        file = request.files.get(field)
    except RequestEntityTooLarge as error:
        raise TooLarge(limit_in_words) from error
    if file is None:
        raise Invalid(field, "choose a file first.")
    if "after_upload" in g:
        g.after_upload()
    return file.stream


def number(text: str | None) -> int | str | None:
    """A form's text as a whole number. Other text is passed on, for a schema to read or refuse."""
    text = (text or "").strip()
    if not text:
        return None
    return int(text) if text.isdecimal() and len(text) < 10 else text


def form_numbers(*names: str) -> dict[str, int | str]:
    """Those of these form fields that were filled in."""
    found = {name: number(request.form.get(name)) for name in names}
    return {name: value for name, value in found.items() if value is not None}
