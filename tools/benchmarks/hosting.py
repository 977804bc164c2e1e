"""Load test of a host with thousands of households, many of them playing. It ends by killing the host.

Run: python -m tools.benchmarks.hosting [PLAYING ...], with several counts to find the ceiling. Exits with 1
if a step is lost or a result is over its limit. Needs Linux.
"""

import asyncio
import json
import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from referee.matches.household import Household
from referee.store import data_folder
from referee.store.records import new_id
from tools.benchmarks.harness import FORM_HEADERS, PUBLIC_URL, cpu_seconds, run_host
from tools.benchmarks.match_fixtures import PLAYER_NAMES, scripted_moves, store_matches

STORED_HOUSEHOLDS, PLAYING_HOUSEHOLDS = 5000, 100
PHONES_PER_HOUSEHOLD, MATCHES_PER_HOUSEHOLD = 3, 20
POLL_SECONDS, TAP_SECONDS, PLAY_SECONDS = 0.8, 5.0, 60
MAX_P95_MS, MAX_MEGABYTES = 100, 500


@dataclass
class LoadResults:
    taps: list[float] = field(default_factory=list)
    polls: int = 0
    acknowledged: dict[tuple[str, str], int] = field(default_factory=dict)
    """The last version that the server acknowledged, by (household, match)."""


class AsyncHttpClient:
    """One keep-alive connection. A thread for each of hundreds would use more CPU than the server."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer, self._cookie, self.etag = reader, writer, "", ""

    async def send(self, path: str, body: object = None) -> bytes:
        """Sends a GET, or a POST of `body`: bytes as a form, and anything else as JSON."""
        raw = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        head = (
            f"GET {path} HTTP/1.1\r\nIf-None-Match: {self.etag}" if body is None else f"POST {path} HTTP/1.1"
        )
        request_headers = {"Host": "tonk.example", "Origin": PUBLIC_URL, "Cookie": self._cookie}
        request_headers |= {"Content-Type": "application/json", "Content-Length": str(len(raw))}
        request_headers |= FORM_HEADERS if isinstance(body, bytes) else {}
        lines = [head, *(f"{name}: {value}" for name, value in request_headers.items()), "", ""]
        self._writer.write("\r\n".join(lines).encode() + raw)
        status, *rest = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in rest)}
        content = await self._reader.readexactly(int(headers.get("content-length", 0)))
        if int(status.split()[1]) >= 400:
            raise RuntimeError(f"{path} answered {status}: {content[:200]!r}")
        self._cookie = headers.get("set-cookie", self._cookie).partition(";")[0]
        self.etag = headers.get("etag", self.etag)
        return content


def store_households(data: Path) -> list[str]:
    """Creates the households' folders and returns their keys."""
    store_matches(data / "one", MATCHES_PER_HOUSEHOLD)
    keys = [f"h{number}.{new_id()}" for number in range(STORED_HOUSEHOLDS)]
    for key in keys:
        copy = shutil.copytree(data / "one", data / "households" / key.partition(".")[0])
        (copy / data_folder.KEY_FILE).write_text(key)
    return keys


async def start_match(port: int, key: str) -> tuple[list[AsyncHttpClient], str]:
    """Returns the connections and the match's id. The first connection taps, and the others poll."""
    clients = [
        AsyncHttpClient(*await asyncio.open_connection("127.0.0.1", port))
        for _ in range(PHONES_PER_HOUSEHOLD + 1)
    ]
    for client in clients:
        await client.send("/phones/join", f"key={key}".encode())
    started = await clients[0].send("/api/v1/matches", {"players": PLAYER_NAMES, "rules": {"target": 99}})
    match = json.loads(started)["id"]
    for client in clients[1:]:
        await client.send(f"/matches/{match}/now")
    return clients, match


async def poll(client: AsyncHttpClient, match: str, results: LoadResults, random: Random) -> None:
    await asyncio.sleep(random.uniform(0, POLL_SECONDS))
    while True:
        await client.send(f"/matches/{match}/now")
        results.polls += 1
        await asyncio.sleep(POLL_SECONDS)


async def tap(
    client: AsyncHttpClient, match_key: tuple[str, str], results: LoadResults, random: Random
) -> None:
    for version, move in enumerate(scripted_moves()):
        await asyncio.sleep(random.uniform(0.2, 1.8) * TAP_SECONDS)
        started = time.perf_counter()
        await client.send(
            f"/matches/{match_key[1]}/moves", {"moves": [move], "version": version, "request_id": new_id()}
        )
        results.taps.append((time.perf_counter() - started) * 1000)
        results.acknowledged[match_key] = version + 1


async def run_load(
    server: subprocess.Popen[bytes], port: int, keys: list[str]
) -> tuple[LoadResults, float, float]:
    """Kills the server under load. Returns the results, its peak megabytes and its share of a core."""
    results, random = LoadResults(), Random(1)
    tables = [(key.partition(".")[0], *await start_match(port, key)) for key in keys]
    cpu_before = cpu_seconds(server.pid)
    work = [tap(clients[0], (household, match), results, random) for household, clients, match in tables]
    work += [poll(client, match, results, random) for _, clients, match in tables for client in clients[1:]]
    playing = asyncio.gather(*work)
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.shield(playing), PLAY_SECONDS)
    status = Path(f"/proc/{server.pid}/status").read_text()
    core_share = (cpu_seconds(server.pid) - cpu_before) / PLAY_SECONDS
    server.kill()
    with suppress(OSError, asyncio.IncompleteReadError):
        await playing
    return results, int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6, core_share


def count_lost_steps(data: Path, results: LoadResults) -> int:
    lost = 0
    for (household_id, match), version in results.acknowledged.items():
        with closing(Household(data / "households" / household_id)) as household:
            lost += max(0, version - household.match_service.table(match).version)
    return lost


def measure(data: Path, keys: list[str]) -> bool:
    """Prints one row. Returns whether no step was lost and, up to the supported load, the limits held."""
    with run_host(data) as (server, port):
        results, megabytes, core_share = asyncio.run(run_load(server, port, keys))
    p95, lost = quantiles(results.taps, n=20)[-1], count_lost_steps(data, results)
    taps, polls_per_second = results.taps, results.polls / PLAY_SECONDS
    print(
        f"| {len(keys)} | {median(taps):.0f} ms | {p95:.0f} ms | {megabytes:.0f} MB | {core_share:.0%} "
        f"| {polls_per_second:.0f} | {lost} of {len(taps)} |",
        flush=True,
    )
    return not lost and (len(keys) > PLAYING_HOUSEHOLDS or (p95 < MAX_P95_MS and megabytes < MAX_MEGABYTES))


def main(counts: list[int]) -> int:
    print(
        "| playing | median tap | 95th percentile | peak memory | of a core | polls a second | steps lost |"
    )
    with TemporaryDirectory() as data:
        keys = store_households(Path(data))
        passed = [measure(Path(data), keys[:playing]) for playing in counts]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main([int(count) for count in sys.argv[1:]] or [PLAYING_HOUSEHOLDS]))
