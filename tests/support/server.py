"""Runs the real `tonk-referee` command on loopback, and sends it requests."""

import json
import os
import re
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection
from unittest.mock import patch

from support.table import as_json

KEY = "a-key-for-the-tests"
COMMAND = [sys.executable, "-m", "referee"]


class Server:
    verb = "serve"

    def __init__(self, data, command=COMMAND, key=KEY, options=(), **popen):
        self.options = options
        self.data, self.command, self.key, self.popen = data, command, key, popen
        self.port, self.process = 0, None

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, *self._arguments()],
            env=os.environ | {"TONK_REFEREE_KEY": self.key or "", "PYTHONIOENCODING": "utf-8"},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            **self.popen,
        )
        return self._read_announcement(self.process.stdout)

    @contextmanager
    def in_process(self):
        """Runs the command in a thread instead, which saves a second of imports. It cannot be signaled."""
        from referee.server.cli import main

        lines, started, stop = [], threading.Event(), threading.Event()

        def wait_until_stopped(_server):
            started.set()
            stop.wait()

        with ThreadPoolExecutor(1) as pool:
            try:
                with (
                    patch.dict(os.environ, TONK_REFEREE_KEY=self.key or ""),
                    patch("signal.signal"),
                    patch("click.echo", lambda text: lines.append(f"{text}\n")),
                    patch("referee.server.http_server.wait_until_interrupted", wait_until_stopped),
                ):
                    command = pool.submit(main, self._arguments(), standalone_mode=False)
                    command.add_done_callback(lambda _: started.set())
                    started.wait()
                yield self._read_announcement(lines)
            finally:
                stop.set()
                command.result()

    def _arguments(self):
        return [
            self.verb,
            "--host",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--data",
            str(self.data),
            *self.options,
        ]

    def _read_announcement(self, lines):
        self.printed = ""
        for line in lines:
            self.printed += line
            if link := re.search(r":(\d+)/join\?key=(\S+)", line):
                self.port, self.bearer = int(link[1]), link[2]
            if listening := re.search(r"(?:listening|listens) at http://[\d.]+:(\d+)", line):
                self.port = int(listening[1])
            if secure := re.search(r"https, on port (\d+)", line):
                self.https_port = int(secure[1])
            if "Ctrl+C" in line:
                return self
        raise AssertionError(f"the server did not start:\n{self.printed}")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.kill()

    def connect(self, scheme="http"):
        if scheme == "http":
            return HTTPConnection("127.0.0.1", self.port, timeout=30)
        trust = ssl.create_default_context(cafile=self.data / "https.pem")
        return HTTPSConnection("localhost", self.https_port, context=trust, timeout=30)

    def send(self, method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {self.bearer}", "Content-Type": "application/json"} | headers
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()

    def api(self, path, body=None):
        """Sends a GET, or a POST if there is a body. Returns the status and the parsed response."""
        sent = None if body is None else json.dumps(body)
        status, raw = self.send("GET" if body is None else "POST", "/api/v1" + path, sent)
        return status, json.loads(raw)

    def new_match(self, players="Ana Ben", *moves, **rules):
        status, state = self.api("/matches", {"players": players.split(), "rules": rules})
        assert status == 201, state
        if moves:
            self.step(state["id"], *moves)
        return state["id"]

    def step(self, match_id, *moves):
        names = [player["name"] for player in self.state(match_id)["players"]]
        status, state = self.api(f"/matches/{match_id}/moves", {"moves": [as_json(m, names) for m in moves]})
        assert status == 200, state
        return state

    def state(self, match_id):
        return self.api(f"/matches/{match_id}")[1]

    def upload(self, path, field, content):
        parts = [
            b'--edge\r\nContent-Disposition: form-data; name="%s"; filename="f"\r\n\r\n' % field.encode()
        ]
        parts += [content, b"\r\n--edge--\r\n"]
        headers = {"Content-Type": "multipart/form-data; boundary=edge", "Accept": "application/json"}
        status, raw = self.send("POST", path, b"".join(parts), **headers)
        return status, json.loads(raw)


class HostServer(Server):
    """Runs `tonk-referee host`. Requests use the key of the household that was created last."""

    verb, bearer = "host", ""

    def __init__(self, data, public_url="https://tonk.example", options=(), **popen):
        super().__init__(data, options=["--public-url", public_url, *options], **popen)

    def new_household(self, name="The Does"):
        status, started = self.api("/households", {"name": name})
        assert status == 201, started
        self.bearer = started["key"]
        return started
