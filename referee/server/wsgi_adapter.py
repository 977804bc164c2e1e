"""Runs the WSGI app under an ASGI server. Request bodies stay in memory, and that memory is bounded.

A small body is received before a thread is used, and a response is sent after the thread is released, so a
slow client holds no thread. A large body is streamed to a thread of a separate pool, and only as the app
reads it, so a request that is unauthorized or over its size limit is answered before its body arrives.
"""

import asyncio
import io
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from uvicorn._types import ASGIReceiveCallable, ASGISendCallable, HTTPScope
from werkzeug.exceptions import ServiceUnavailable

from referee.server.buffered_response import BufferedResponse
from referee.server.long_polls import LongPolls, Poll, requested_wait_seconds

THREADS = 24
CHUNK_BYTES = 64 * 1024
"""A body up to this size is small. A larger one, or one of unknown length, is an upload."""
MAX_UPLOADS = 128
MAX_UPLOADS_PER_ADDRESS = 64
RESERVED_UPLOAD_BYTES = 1024 * 1024
"""Every upload may use this much, so that photos cannot crowd out JSON or a typical camera frame."""
SHARED_UPLOAD_BYTES = 256 * 1024 * 1024
"""What all uploads together may use beyond their reserves."""
MAX_DISCARDED_BYTES = 512 * 1024 * 1024
MAX_RESPONSE_MEMORY_BYTES = 1024 * 1024
"""A larger response, such as an export, waits for a slow client in a temporary file."""


class UploadBudget:
    """Counts the uploads in progress and the bytes that each holds."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shared_bytes: dict[object, int] = {}
        self._addresses: dict[object, str] = {}

    def admit(self, upload: object, address: str) -> bool:
        with self._lock:
            senders = list(self._addresses.values())
            if len(senders) < MAX_UPLOADS and senders.count(address) < MAX_UPLOADS_PER_ADDRESS:
                self._shared_bytes[upload], self._addresses[upload] = 0, address
            return upload in self._shared_bytes

    def grow(self, upload: object, size: int) -> bool:
        """Returns whether the upload may hold `size` bytes in all. One that may not gives up its share."""
        with self._lock:
            if upload not in self._shared_bytes:
                return False
            self._shared_bytes[upload] = max(0, size - RESERVED_UPLOAD_BYTES)
            fits = sum(self._shared_bytes.values()) <= SHARED_UPLOAD_BYTES
            if not fits:
                self._shared_bytes[upload] = 0
            return fits

    def release(self, upload: object) -> None:
        with self._lock:
            self._shared_bytes.pop(upload, None)
            self._addresses.pop(upload, None)


class RequestBody(io.RawIOBase):
    """A body as it arrives. The event loop calls `receive`, and a worker thread reads it as a file."""

    def __init__(self, receive: ASGIReceiveCallable, budget: UploadBudget) -> None:
        self._receive, self._budget, self._loop = receive, budget, asyncio.get_running_loop()
        self._unread = memoryview(b"")
        self.received_bytes, self.is_complete = 0, False

    async def receive(self) -> bytes:
        message = await self._receive()
        if message["type"] != "http.request":
            raise ConnectionResetError
        self.received_bytes += len(message["body"])
        self.is_complete = not message["more_body"]
        return message["body"]

    async def receive_all(self) -> bytes:
        received = bytearray()
        while not self.is_complete:
            received += await self.receive()
        return bytes(received)

    def readinto(self, buffer: Any) -> int:
        while not (self._unread or self.is_complete):
            if not self._budget.grow(self, self.received_bytes):
                raise ServiceUnavailable
            self._unread = memoryview(asyncio.run_coroutine_threadsafe(self.receive(), self._loop).result())
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size


class WsgiAdapter:
    """An ASGI app. It trusts X-Forwarded-For only from `proxy`, and no other forwarded header."""

    def __init__(self, app: WSGIApplication, proxy: str | None = None) -> None:
        self._app, self._proxy, self._budget = app, proxy, UploadBudget()
        self._request_pool = ThreadPoolExecutor(THREADS, "request")
        self._upload_pool = ThreadPoolExecutor(MAX_UPLOADS, "upload")
        self._long_polls = LongPolls()

    async def __call__(self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        body = RequestBody(receive, self._budget)
        with suppress(ConnectionResetError), SpooledTemporaryFile(MAX_RESPONSE_MEMORY_BYTES) as content:
            response, environ = BufferedResponse(content), _environ(scope, self._proxy)
            if "wsgi.input_terminated" in environ or int(environ.get("CONTENT_LENGTH", 0)) > CHUNK_BYTES:
                await self._run_upload(environ, body, response)
            else:
                run = partial(self._run_request, environ, await body.receive_all(), response)
                if seconds := requested_wait_seconds(scope):
                    await self._long_polls.serve(Poll(environ, response, run, receive), seconds)
                else:
                    await run()
            if not body.is_complete:
                response.headers.append((b"Connection", b"close"))
            await send(
                {"type": "http.response.start", "status": response.status, "headers": response.headers}
            )
            content.seek(0)
            while chunk := content.read(CHUNK_BYTES):
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            # Lingering close: a client that is still sending would get a reset in place of the response.
            while not body.is_complete and body.received_bytes < MAX_DISCARDED_BYTES:
                await body.receive()
            await send({"type": "http.response.body", "body": b"", "more_body": False})

    async def _run_request(self, environ: WSGIEnvironment, body: bytes, response: BufferedResponse) -> None:
        environ = environ | {"wsgi.input": io.BytesIO(body)}
        await asyncio.wrap_future(self._request_pool.submit(response.fill, self._app, environ))

    async def _run_upload(
        self, environ: WSGIEnvironment, body: RequestBody, response: BufferedResponse
    ) -> None:
        environ["wsgi.input"], environ["referee.is_upload"] = body, True
        # An upload that is not admitted fails at its first read, so it can use an ordinary thread.
        pool = self._upload_pool if self._budget.admit(body, environ["REMOTE_ADDR"]) else self._request_pool
        try:
            await asyncio.wrap_future(pool.submit(response.fill, self._app, environ))
        finally:
            self._budget.release(body)


def _environ(scope: HTTPScope, proxy: str | None) -> WSGIEnvironment:
    host, port = scope["server"] or ("localhost", 0)
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": False,
        "wsgi.run_once": False,
    }
    for name, raw_value in scope["headers"]:
        if b"_" in name:  # It could pose as the header that has a hyphen there.
            continue
        key, value = name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
        separator = "; " if key == "HTTP_COOKIE" else ", "
        environ[key] = environ[key] + separator + value if key in environ else value
    if "HTTP_TRANSFER_ENCODING" in environ:
        environ["wsgi.input_terminated"] = True
    if proxy in (environ["REMOTE_ADDR"], "*") and (forwarded := environ.get("HTTP_X_FORWARDED_FOR")):
        environ["REMOTE_ADDR"] = _without_port(forwarded.rpartition(",")[2].strip())
    return environ


def _without_port(address: str) -> str:
    if address.startswith("["):
        return address[1:].partition("]")[0]
    return address.partition(":")[0] if address.count(":") == 1 else address
