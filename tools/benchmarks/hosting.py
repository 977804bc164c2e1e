"""Load test of a host with thousands of households, many of them playing. It ends by killing the host.

Run: python -m tools.benchmarks.hosting [PLAYING ...], with several counts to find the ceiling. Exits with 1
if a step is lost or a result is over its limit. Needs Linux.
"""

import asyncio
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import chain, repeat
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from referee.matches.household import Household
from referee.store import data_folder
from referee.store.records import new_id
from tools.benchmarks.harness import (
    FORM_HEADERS,
    LONG_POLL_HEADERS,
    PUBLIC_URL,
    add_cookie,
    cpu_seconds,
    run_host,
)
from tools.benchmarks.match_fixtures import PLAYER_NAMES, scripted_moves, store_matches

STORED_HOUSEHOLDS, PLAYING_HOUSEHOLDS = 5000, 200
PHONES_PER_HOUSEHOLD, MATCHES_PER_HOUSEHOLD = 3, 20
TAP_SECONDS, PLAY_SECONDS = 5.0, 60
MIN_UNCHANGED_POLL_SECONDS = 1.0
MAX_P95_MS, MAX_DELAY_MS, MAX_MEGABYTES = 100, 1500, 500
FRAGMENT_VERSION = re.compile(rb'<main [^>]*data-version="(\d+)"')


class AsyncHttpClient:
    """One keep-alive connection. A thread for each of hundreds would use more CPU than the server."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer, self._cookie, self.etag = reader, writer, "", ""

    async def send(self, path: str, body: object = None) -> bytes:
        """Sends a long poll, or a POST of `body`: bytes as a form, and anything else as JSON."""
        raw = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        sent = {"Host": "tonk.example", "Accept-Encoding": "gzip, deflate, br", "Cookie": self._cookie}
        if body is None:
            sent |= LONG_POLL_HEADERS | {"If-None-Match": self.etag}
        else:
            sent |= {
                "Origin": PUBLIC_URL,
                "Content-Type": "application/json",
                "Content-Length": str(len(raw)),
            }
            sent |= FORM_HEADERS if isinstance(body, bytes) else {}
        head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1"
        lines = [head, *(f"{name}: {value}" for name, value in sent.items()), "", ""]
        self._writer.write("\r\n".join(lines).encode() + raw)
        status, *rest = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in rest)}
        content = await self._reader.readexactly(int(headers.get("content-length", 0)))
        if "content-encoding" in headers:
            content = gzip.decompress(content)
        if int(status.split()[1]) >= 400:
            raise RuntimeError(f"{path} answered {status}: {content[:200]!r}")
        if "set-cookie" in headers:
            self._cookie = add_cookie(self._cookie, headers["set-cookie"])
        self.etag = headers.get("etag", self.etag)
        return content


@dataclass
class Family:
    """A match in play. Every phone holds a poll, and the first also taps, on a connection of its own."""

    household_id: str
    match_id: str
    tapper: AsyncHttpClient
    pollers: list[AsyncHttpClient]
    sent_at: list[float] = field(default_factory=list)
    """When each tap was sent. The tap at index N makes version N + 1."""
    tap_ms: list[float] = field(default_factory=list)
    """How long each acknowledged tap took."""
    seen_at: dict[AsyncHttpClient, list[float]] = field(default_factory=dict)
    """When each phone first showed each tap."""

    async def tap(self, random: Random) -> None:
        for version, move in enumerate(scripted_moves()):
            await asyncio.sleep(random.uniform(0.2, 1.8) * TAP_SECONDS)
            self.sent_at.append(time.perf_counter())
            body = {"moves": [move], "version": version, "request_id": new_id()}
            await self.tapper.send(f"/matches/{self.match_id}/moves", body)
            self.tap_ms.append((time.perf_counter() - self.sent_at[-1]) * 1000)

    async def poll(self, phone: AsyncHttpClient) -> None:
        seen_at = self.seen_at[phone] = []
        while True:
            started = time.perf_counter()
            if fragment := await phone.send(f"/matches/{self.match_id}/now"):
                version = int(FRAGMENT_VERSION.findall(fragment)[0])
                seen_at += [time.perf_counter()] * (version - len(seen_at))
            else:
                await asyncio.sleep(started + MIN_UNCHANGED_POLL_SECONDS - time.perf_counter())

    def delays_ms(self, ended_at: float) -> Iterator[float]:
        """Yields the time from each tap until each other phone showed it, or else until the end."""
        for phone in self.pollers[1:]:
            seen_at = chain(self.seen_at[phone], repeat(ended_at))
            yield from ((seen - sent) * 1000 for sent, seen in zip(self.sent_at, seen_at, strict=False))


@dataclass(frozen=True)
class LoadResults:
    families: list[Family]
    delays_ms: list[float]
    peak_megabytes: float
    cpu_seconds: float


def store_households(data: Path) -> list[str]:
    """Creates the households' folders and returns their keys."""
    store_matches(data / "one", MATCHES_PER_HOUSEHOLD)
    keys = [f"h{number}.{new_id()}" for number in range(STORED_HOUSEHOLDS)]
    for key in keys:
        copy = shutil.copytree(data / "one", data / "households" / key.partition(".")[0])
        (copy / data_folder.KEY_FILE).write_text(key)
    os.sync()  # Or the first taps would wait for these copies to reach the disk.
    return keys


async def start_match(port: int, key: str) -> Family:
    tapper, *pollers = clients = [
        AsyncHttpClient(*await asyncio.open_connection("127.0.0.1", port))
        for _ in range(PHONES_PER_HOUSEHOLD + 1)
    ]
    for client in clients:
        await client.send("/phones/join", f"key={key}".encode())
    started = await tapper.send("/api/v1/matches", {"players": PLAYER_NAMES, "rules": {"target": 99}})
    match_id = json.loads(started)["id"]
    for client in pollers:
        await client.send(f"/matches/{match_id}/now")
    return Family(key.partition(".")[0], match_id, tapper, pollers)


async def run_load(server: subprocess.Popen[bytes], port: int, keys: list[str]) -> LoadResults:
    """Plays, then kills the server under that load."""
    families, random = [await start_match(port, key) for key in keys], Random(1)
    cpu_before = cpu_seconds(server.pid)
    work = [family.tap(random) for family in families]
    work += [family.poll(phone) for family in families for phone in family.pollers]
    playing = asyncio.gather(*work)
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.shield(playing), PLAY_SECONDS)
    ended_at, cpu = time.perf_counter(), cpu_seconds(server.pid) - cpu_before
    status = Path(f"/proc/{server.pid}/status").read_text()
    server.kill()
    delays = [delay for family in families for delay in family.delays_ms(ended_at)]
    with suppress(OSError, asyncio.IncompleteReadError):
        await playing
    return LoadResults(families, delays, int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6, cpu)


def count_lost_steps(data: Path, family: Family) -> int:
    with closing(Household(data / "households" / family.household_id)) as household:
        return max(0, len(family.tap_ms) - household.match_service.table(family.match_id).version)


def measure(data: Path, keys: list[str]) -> bool:
    """Prints one row. Returns whether no step was lost and, up to the supported load, the limits held."""
    with run_host(data) as (server, port):
        results = asyncio.run(run_load(server, port, keys))
    taps, delays = [tap for family in results.families for tap in family.tap_ms], results.delays_ms
    lost = sum(count_lost_steps(data, family) for family in results.families)
    tap_p95, delay_p95 = (quantiles(times, n=20)[-1] for times in (taps, delays))
    print(
        f"| {len(keys)} | {median(taps):.0f} ms | {tap_p95:.0f} ms | {delay_p95:.0f} ms "
        f"| {max(delays):.0f} ms | {results.peak_megabytes:.0f} MB "
        f"| {results.cpu_seconds / PLAY_SECONDS:.0%} | {results.cpu_seconds / len(taps) * 1000:.1f} ms "
        f"| {lost} of {len(taps)} |",
        flush=True,
    )
    within_limits = (
        tap_p95 < MAX_P95_MS and max(delays) < MAX_DELAY_MS and results.peak_megabytes < MAX_MEGABYTES
    )
    return not lost and (len(keys) > PLAYING_HOUSEHOLDS or within_limits)


def main(counts: list[int]) -> int:
    print(
        "| playing | median tap | 95th percentile | other phones, 95th percentile | other phones, worst "
        "| peak memory | of a core | CPU time per tap | steps lost |"
    )
    with TemporaryDirectory() as data:
        keys = store_households(Path(data))
        passed = [measure(Path(data), keys[:playing]) for playing in counts]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main([int(count) for count in sys.argv[1:]] or [PLAYING_HOUSEHOLDS]))
