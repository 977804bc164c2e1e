"""Measures what open connections cost a host, up to its connection limit and past it.

Run: python -m tools.benchmarks.connections. Exits with 1 if a result is over its limit. Needs Linux.
"""

import resource
import socket
import sys
import time
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from tools.benchmarks.harness import cpu_seconds, run_host

CONNECTION_COUNTS = (390, 3900, 6000)
MAX_HEALTH_MS = 1000
MAX_COST_RATIO = 3
"""The limit on CPU time per connection at any count, relative to that at the smallest count."""
HEALTH_REQUEST = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"


def measure(count: int) -> tuple[float, float]:
    """Returns the CPU seconds to accept and answer `count` connections, and a new one's wait in ms."""
    with ExitStack() as stack:
        data = stack.enter_context(TemporaryDirectory())
        server, port = stack.enter_context(run_host(data))

        def check_health() -> None:
            client = stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=120))
            client.sendall(HEALTH_REQUEST)
            if not client.recv(4096).startswith(b"HTTP/1.1 200"):
                raise RuntimeError("/health failed")

        check_health()
        before = cpu_seconds(server.pid)
        for _ in range(count):
            check_health()
        started = time.perf_counter()
        check_health()
        return cpu_seconds(server.pid) - before, (time.perf_counter() - started) * 1000


def main() -> int:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    print("| connections | CPU time | for each | /health |")
    costs, waits = [], []
    for count in CONNECTION_COUNTS:
        seconds, wait = measure(count)
        print(f"| {count} | {seconds:.2f} s | {seconds / count * 1000:.2f} ms | {wait:.0f} ms |", flush=True)
        costs.append(seconds / count)
        waits.append(wait)
    return int(max(costs) > MAX_COST_RATIO * costs[0] or max(waits) > MAX_HEALTH_MS)


if __name__ == "__main__":
    sys.exit(main())
