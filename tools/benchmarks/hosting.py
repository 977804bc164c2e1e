"""A host with thousands of households stored and many of them playing, then killed in mid-play.

    python -m tools.benchmarks.hosting [PLAYING ...]

Several numbers find the ceiling. It runs on Linux, where it can read the server's memory.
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
from tools.benchmarks.harness import FORM
from tools.benchmarks.play import NAMES, steps, store_seasons

STORED, PLAYING, PHONES, MATCHES_EACH = 5000, 100, 3, 20
POLL_SECONDS, TAP_SECONDS, PLAY_SECONDS = 0.8, 5.0, 60
MAX_MS, MAX_MB = 100, 500
ORIGIN = "https://tonk.example"


@dataclass
class Load:
    taps: list[float] = field(default_factory=list)
    polls: int = 0
    answered: dict[tuple[str, str], int] = field(default_factory=dict)
    """For each household's match, the last version that was answered."""


class Phone:
    """One connection, kept open, as a browser's is. Threads for hundreds would cost more than the server."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer, self._cookie, self.etag = reader, writer, "", ""

    async def send(self, path: str, body: object = None) -> bytes:
        """Bytes are sent as a form, and anything else as JSON."""
        raw = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        head = (
            f"GET {path} HTTP/1.1\r\nIf-None-Match: {self.etag}" if body is None else f"POST {path} HTTP/1.1"
        )
        sent = {"Host": "tonk.example", "Origin": ORIGIN, "Cookie": self._cookie}
        sent |= {"Content-Type": "application/json", "Content-Length": str(len(raw))}
        sent |= FORM if isinstance(body, bytes) else {}
        lines = [head, *(f"{name}: {value}" for name, value in sent.items()), "", ""]
        self._writer.write("\r\n".join(lines).encode() + raw)
        status, *rest = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in rest)
        content = await self._reader.readexactly(int(headers.get("Content-Length", 0)))
        if int(status.split()[1]) >= 400:
            raise RuntimeError(f"{path} answered {status}: {content[:200]!r}")
        self._cookie = headers.get("Set-Cookie", self._cookie).partition(";")[0]
        self.etag = headers.get("ETag", self.etag)
        return content


def store(data: Path) -> list[str]:
    """Gives the households' keys."""
    store_seasons(data / "one", MATCHES_EACH)
    keys = [f"h{number}.{new_id()}" for number in range(STORED)]
    for key in keys:
        copy = shutil.copytree(data / "one", data / "households" / key.partition(".")[0])
        (copy / data_folder.KEY).write_text(key)
    return keys


async def sit_down(port: int, key: str) -> tuple[list[Phone], str]:
    """Its phones, and one more connection for the taps, as a browser would open."""
    phones = [Phone(*await asyncio.open_connection("127.0.0.1", port)) for _ in range(PHONES + 1)]
    for phone in phones:
        await phone.send("/phones/join", f"key={key}".encode())
    started = await phones[0].send("/api/v1/matches", {"players": NAMES, "rules": {"target": 99}})
    match = json.loads(started)["id"]
    for phone in phones[1:]:
        await phone.send(f"/matches/{match}/now")
    return phones, match


async def poll(phone: Phone, match: str, load: Load, random: Random) -> None:
    await asyncio.sleep(random.uniform(0, POLL_SECONDS))
    while True:
        await phone.send(f"/matches/{match}/now")
        load.polls += 1
        await asyncio.sleep(POLL_SECONDS)


async def tap(phone: Phone, where: tuple[str, str], load: Load, random: Random) -> None:
    for version, move in enumerate(steps()):
        await asyncio.sleep(random.uniform(0.2, 1.8) * TAP_SECONDS)
        began = time.perf_counter()
        await phone.send(
            f"/matches/{where[1]}/moves", {"moves": [move], "version": version, "request_id": new_id()}
        )
        load.taps.append((time.perf_counter() - began) * 1000)
        load.answered[where] = version + 1


async def play(server: subprocess.Popen[str], port: int, keys: list[str]) -> tuple[Load, float, float]:
    """Gives the load, the server's peak megabytes and its share of a core. It is killed under that load."""
    load, random = Load(), Random(1)
    tables = [(key.partition(".")[0], *await sit_down(port, key)) for key in keys]
    used = cpu_seconds(server.pid)
    work = [tap(phones[0], (household, match), load, random) for household, phones, match in tables]
    work += [poll(phone, match, load, random) for _, phones, match in tables for phone in phones[1:]]
    playing = asyncio.gather(*work)
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.shield(playing), PLAY_SECONDS)
    status = Path(f"/proc/{server.pid}/status").read_text()
    share = (cpu_seconds(server.pid) - used) / PLAY_SECONDS
    server.kill()
    with suppress(OSError, asyncio.IncompleteReadError):
        await playing
    return load, int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6, share


def cpu_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / 100


def lost_steps(data: Path, load: Load) -> int:
    lost = 0
    for (household_id, match), version in load.answered.items():
        with closing(Household(data / "households" / household_id)) as household:
            lost += max(0, version - household.referee.table(match).version)
    return lost


def measure(data: Path, keys: list[str]) -> bool:
    command = [
        sys.executable,
        "-m",
        "referee",
        "host",
        "--public-url",
        ORIGIN,
        "--port",
        "0",
        "--data",
        str(data),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            port = int(server.stdout.readline().partition(",")[0].rpartition(":")[2])
            load, megabytes, share = asyncio.run(play(server, port, keys))
        finally:
            server.kill()
    slow, lost = quantiles(load.taps, n=20)[-1], lost_steps(data, load)
    print(
        f"| {len(keys)} | {median(load.taps):.0f} ms | {slow:.0f} ms | {megabytes:.0f} MB | {share:.0%} "
        f"| {load.polls / PLAY_SECONDS:.0f} | {lost} of {len(load.taps)} |",
        flush=True,
    )
    return not lost and (len(keys) > PLAYING or (slow < MAX_MS and megabytes < MAX_MB))


def main(counts: list[int]) -> int:
    print(
        "| playing | median tap | 95th percentile | peak memory | of a core | polls a second | steps lost |"
    )
    with TemporaryDirectory() as data:
        keys = store(Path(data))
        return int(not all([measure(Path(data), keys[:playing]) for playing in counts]))  # noqa: C419 - run every one


if __name__ == "__main__":
    sys.exit(main([int(count) for count in sys.argv[1:]] or [PLAYING]))
