"""Compresses text responses with gzip."""

import gzip

from flask import Response, request

MIN_BYTES = 256
_MIME_TYPES = frozenset(
    {"application/json", "image/svg+xml", "text/css", "text/csv", "text/html", "text/javascript"}
)
_JOIN_LINK = b"/join?key="


class SharedBody:
    """A body that many responses send, compressed once."""

    def __init__(self, content: bytes, mimetype: str) -> None:
        self._content, self._mimetype = content, mimetype
        self._gzipped = _gzip(content) if mimetype in _MIME_TYPES else None

    def to_response(self) -> Response:
        if self._gzipped and _accepts_gzip():
            return Response(self._gzipped, headers={"Content-Encoding": "gzip"}, mimetype=self._mimetype)
        return Response(self._content, mimetype=self._mimetype)


def compress_response(response: Response) -> Response:
    """Runs after each request, once Cache-Control is set."""
    if response.mimetype not in _MIME_TYPES:
        return response
    response.headers["Vary"] = "Accept-Encoding"
    if not _accepts_gzip():
        return response
    # A strong ETag promises the same bytes. A 304 is weakened too, because it must match its 200.
    if response.headers.get("ETag", "").startswith('"'):
        response.headers["ETag"] = f"W/{response.headers['ETag']}"
    if response.status_code not in (206, 304) and "Content-Encoding" not in response.headers:
        response.direct_passthrough = False  # So that a download can be read.
        content = response.get_data()
        if gzipped := _gzip(content):
            response.set_data(gzipped)
            response.headers["Content-Encoding"] = "gzip"
        elif _JOIN_LINK in content:
            response.headers["Cache-Control"] += ", no-transform"  # Asks a proxy not to compress it either.
    return response


def _gzip(content: bytes) -> bytes | None:
    """Returns None for a body that is too small to gain, or that shows a household's link.

    The compressed size of a page that has both a key and someone else's text leaks the key (BREACH).
    """
    if len(content) < MIN_BYTES or _JOIN_LINK in content:
        return None
    return gzip.compress(content, compresslevel=6, mtime=0)


def _accepts_gzip() -> bool:
    return request.accept_encodings["gzip"] > 0
