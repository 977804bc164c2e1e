"""Serves an app from this process on loopback, so that a test can reach its households directly."""

import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

from referee.server import http_server
from referee.server.wsgi_adapter import WsgiAdapter


class ThreadedServer(ExitStack):
    def __init__(self, app, key):
        super().__init__()
        self.adapter, self.key, self._running = WsgiAdapter(app), key, ExitStack()
        self.push(self._running)
        self.port = self.add_listener()

    def add_listener(self):
        """Serves on another port with its own event loop, as a laptop does for https. Returns the port."""
        listener = self._running.enter_context(http_server.listen("127.0.0.1", 0, "--port"))
        self.thread = self._running.enter_context(http_server.serving(self.adapter, listener))
        return listener.getsockname()[1]

    def stop(self):
        self._running.close()

    def send(self, path, headers=None, port=None):
        """Sends a GET, and returns its connection without waiting for the response."""
        connection = HTTPConnection("127.0.0.1", port or self.port, timeout=20)
        self.enter_context(closing(connection))
        headers = headers or {}
        login = {} if "Cookie" in headers else {"Authorization": f"Bearer {self.key}"}
        connection.request("GET", path, headers=login | headers)
        return connection

    def get(self, path, headers=None):
        return self.send(path, headers).getresponse()


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "the condition never became true"
        time.sleep(0.005)
