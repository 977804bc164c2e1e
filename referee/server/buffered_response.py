"""A WSGI response that a worker thread fills and the event loop sends."""

from collections.abc import Callable
from typing import IO
from wsgiref.types import WSGIApplication, WSGIEnvironment

from referee.web.polling import HOLD_KEY, PollHold

Headers = list[tuple[bytes, bytes]]


class BufferedResponse:
    """It starts as a 304, and may be filled again for as long as it is one, because a 304 has no content."""

    def __init__(self, content: IO[bytes]) -> None:
        self.status, self.content = 304, content
        self.headers: Headers = []
        self.hold: PollHold | None = None

    def fill(self, app: WSGIApplication, environ: WSGIEnvironment) -> None:
        chunks = app(environ, self._start_response)
        try:
            for chunk in chunks:
                self.content.write(chunk)
        finally:
            if hasattr(chunks, "close"):
                chunks.close()
        self.hold = environ.get(HOLD_KEY)

    def _start_response(
        self, status: str, headers: list[tuple[str, str]], _error: object = None, /
    ) -> Callable[[bytes], object]:
        self.status = int(status[:3])
        self.headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        return self.content.write
