"""The link between one phone and the server: a proxy that records each write, and that can be cut."""

import json
import socket
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .screen import match_in

NOT_FORWARDED = {"connection", "content-length", "transfer-encoding", "keep-alive"}
TRACKED_IMPORT = b"((url) => walk.track(import(url)))("
"""A page cannot otherwise tell that a module is still loading, and the walk would race it."""


@dataclass(frozen=True)
class Exchange:
    """A POST that reached the server, and what it did there."""

    path: str
    body: str
    status: int
    reply: dict
    """Empty unless it is JSON."""
    rows: list
    before: dict
    """The state of the match that the path names."""
    after: dict


class Link(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, store):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.store, self.exchanges, self.server_errors, self.sockets = store, [], [], set()
        self.is_cut = False
        self.cuts_next_reply = False
        """Whether the next write reaches the server, and the link is cut before its reply gets back."""
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def cut(self):
        self.is_cut = True
        for each in list(self.sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        self.shutdown()
        self.server_close()

    def forward(self, method, path, headers, body):
        """Returns the server's status, headers and content. Tests replace this to inject faults."""
        with closing(self.store.server.connect()) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.getheaders(), response.read()

    def forward_write(self, path, headers, body):
        match = match_in(path)
        with self.store.lock:
            before = self.store.state(match)
            status, reply_headers, content = self.forward("POST", path, headers, body)
            rows, reply = self.store.read_new_rows(match), json.loads(content) if content[:1] == b"{" else {}
            after = self.store.state(match or next((row.match for row in rows), None))
            self.exchanges.append(Exchange(path, body.decode(), status, reply, rows, before, after))
        return status, reply_headers, content


class _Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.sockets.add(self.connection)
        with suppress(OSError, HTTPException):  # The link was cut, or the page was closed.
            super().handle()
        self.server.sockets.discard(self.connection)

    def relay(self):
        link, length = self.server, int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if link.is_cut or len(body) < length:
            raise ConnectionAbortedError
        headers = {name: value for name, value in self.headers.items() if name != "Accept-Encoding"}
        if self.command == "POST" and "multipart" not in headers.get("Content-Type", ""):
            status, reply_headers, content = link.forward_write(self.path, headers, body)
            if link.cuts_next_reply and b"request_id" in body:
                link.cut()
        else:
            status, reply_headers, content = link.forward(self.command, self.path, headers, body or None)
            if self.path.partition("?")[0].endswith(".js"):
                content = content.replace(b"import(", TRACKED_IMPORT)
        if status == 500:
            link.server_errors.append(f"{self.command} {self.path}")
        self.send_response_only(status)
        for name, value in reply_headers:
            if name.lower() not in NOT_FORWARDED:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = relay
