"""Real servers on loopback, and a phone that times its requests to them."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import SplitResult, urlsplit

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@contextmanager
def running(*arguments: str | Path) -> Iterator[SplitResult]:
    """Runs a Python module, and gives the first link that it prints."""
    with subprocess.Popen(
        [sys.executable, "-X", "utf8", "-m", *arguments], stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            links = (re.search(r"http://\S+", line) for line in server.stdout or ())
            yield urlsplit(next(filter(None, links))[0])
        finally:
            server.kill()


class Phone:
    def __init__(self, link: SplitResult) -> None:
        self._connection = HTTPConnection(link.netloc, timeout=120)
        self._headers = {"Origin": f"http://{link.netloc}"}
        self.etag, self.body = "", b""
        if link.query:
            self.send("/phones/join", link.query.encode(), FORM)

    def send(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> float:
        """Milliseconds until the whole answer is in."""
        raw = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        sent = {"Content-Type": "application/json"} | self._headers | (headers or {})
        started = time.perf_counter()
        self._connection.request("GET" if body is None else "POST", path, raw, sent)
        answer = self._connection.getresponse()
        self.body = answer.read()
        took = (time.perf_counter() - started) * 1000
        if answer.status >= 400:
            raise RuntimeError(f"{path} answered {answer.status}: {self.body[:300]!r}")
        if cookie := answer.getheader("Set-Cookie"):
            self._headers["Cookie"] = cookie.partition(";")[0]
        self.etag = answer.getheader("ETag", "")
        return took

    def upload(self, path: str, field: str, content: bytes) -> float:
        part = b'--e\r\nContent-Disposition: form-data; name="%s"; filename="f"\r\n\r\n%s\r\n--e--\r\n'
        return self.send(
            path, part % (field.encode(), content), {"Content-Type": "multipart/form-data; boundary=e"}
        )


def medians(rounds: int, timed: Sequence[Callable[[], float]]) -> list[float]:
    """Takes turns between the things compared, so that a busy moment weighs on all alike."""
    times = [[each() for each in timed] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]
