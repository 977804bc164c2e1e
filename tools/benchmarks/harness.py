"""What the benchmarks share: servers on loopback, a client that times requests, and the results table."""

import gzip
import json
import math
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from statistics import median
from urllib.parse import SplitResult, urlsplit

FORM_HEADERS = {"Content-Type": "application/x-www-form-urlencoded"}
LONG_POLL_HEADERS = {"Prefer": "wait=25"}
PUBLIC_URL = "https://tonk.example"


@contextmanager
def run_server(*arguments: str | Path) -> Iterator[SplitResult]:
    """Runs a Python module, yields the first URL that it prints, and kills it on exit."""
    with subprocess.Popen(
        [sys.executable, "-X", "utf8", "-m", *arguments], stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            urls = (re.search(r"http://\S+", line) for line in server.stdout or ())
            yield urlsplit(next(filter(None, urls))[0])
        finally:
            server.kill()


def run_home_server(data: Path) -> AbstractContextManager[SplitResult]:
    return run_server("referee", "serve", "--host", "127.0.0.1", "--port", "0", "--data", data)


@contextmanager
def run_host(data: str | Path) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    """Runs `referee host`, yields the process and its port, and kills it on exit."""
    command = [sys.executable, "-m", "referee", "host", "--public-url", PUBLIC_URL, "--port", "0"]
    with subprocess.Popen([*command, "--data", data], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield server, int(re.findall(rb"127\.0\.0\.1:(\d+)", server.stdout.readline())[0])
        finally:
            server.kill()


def cpu_seconds(pid: int) -> float:
    """Returns a process's user and system time. Needs Linux."""
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / 100


def add_cookie(cookies: str, set_cookie: str) -> str:
    """Returns a Cookie header with the cookie of a Set-Cookie header added or replaced."""
    jar = SimpleCookie(cookies)
    jar.load(set_cookie.partition(";")[0])
    return "; ".join(f"{name}={morsel.coded_value}" for name, morsel in jar.items())


class HttpClient:
    """A keep-alive connection with a cookie, like a phone's. It joins the household if `url` has a key."""

    def __init__(self, url: SplitResult) -> None:
        self._connection = HTTPConnection(url.netloc, timeout=120)
        self._headers = {"Origin": f"http://{url.netloc}", "Accept-Encoding": "gzip"}
        self.cookie, self.etag, self.body = "", "", b""
        if url.query:
            self.send("/phones/join", url.query.encode(), FORM_HEADERS)

    def send(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> float:
        """Sends a GET, or a POST if there is a body. Returns the milliseconds until the response is read."""
        raw = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        all_headers = {"Content-Type": "application/json"} | self._headers | (headers or {})
        started = time.perf_counter()
        self._connection.request("GET" if body is None else "POST", path, raw, all_headers)
        response = self._connection.getresponse()
        self.body = response.read()
        elapsed = (time.perf_counter() - started) * 1000
        if response.getheader("Content-Encoding"):
            self.body = gzip.decompress(self.body)
        if response.status >= 400:
            raise RuntimeError(f"{path} answered {response.status}: {self.body[:300]!r}")
        if cookie := response.getheader("Set-Cookie"):
            self.cookie = self._headers["Cookie"] = add_cookie(self.cookie, cookie)
        self.etag = response.getheader("ETag", "")
        return elapsed

    def start_match(self, players: Sequence[str], **rules: object) -> str:
        """Returns the path of the new match's page."""
        self.send("/api/v1/matches", {"players": players, "rules": rules})
        return f"/matches/{json.loads(self.body)['id']}"

    def upload(self, path: str, field: str, content: bytes) -> float:
        part = b'--e\r\nContent-Disposition: form-data; name="%s"; filename="f"\r\n\r\n%s\r\n--e--\r\n'
        return self.send(
            path, part % (field.encode(), content), {"Content-Type": "multipart/form-data; boundary=e"}
        )


def interleaved_medians(rounds: int, timers: Sequence[Callable[[], float]]) -> list[float]:
    """Returns each timer's median. The timers take turns, so that background load affects them equally."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    limit: float
    unit: str
    detail: str = ""


def compare(name: str, limit: float, base: float, measured: float) -> Measurement:
    return Measurement(name, measured / base, limit, "×", f"{measured:.2f} ms against {base:.2f} ms")


def print_report(measurements: Iterable[Measurement]) -> int:
    """Prints a Markdown row as each measurement arrives. Returns 1 if any is over its limit, or else 0."""
    print("| what | measured | limit | detail |\n|---|---|---|---|")
    status = 0
    for row in measurements:
        value = f"{row.value:.3g}{row.unit}"
        if not row.value <= row.limit:
            value += " OVER THE LIMIT"
            status = 1
        limit = f"{row.limit:g}{row.unit}" if math.isfinite(row.limit) else "none"
        print(f"| {row.name} | {value} | {limit} | {row.detail} |", flush=True)
    return status
