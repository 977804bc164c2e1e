"""Each documented size limit is enforced and named, on a real server with capped memory."""

import json
import struct
import sys
import zlib

import pytest

from support.server import Server

SPARE_MEMORY_BYTES = 150_000_000
"""Less than the largest upload, and a quarter of what the largest photo would decode to."""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    resource = pytest.importorskip("resource")
    if sys.platform != "linux":
        pytest.skip("the memory cap needs prlimit")
    with Server(tmp_path_factory.mktemp("data")) as running:
        running.match = running.new_match("Ana Ben", "deal")
        with open(f"/proc/{running.process.pid}/status") as status:  # noqa: PTH123
            in_use = next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmData"))
        resource.prlimit(running.process.pid, resource.RLIMIT_DATA, (in_use + SPARE_MEMORY_BYTES,) * 2)
        yield running
        assert running.state(running.match)["version"] == 1


def png_of(width, height):
    def chunk(kind, content):
        return (
            struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(bytes(99)))
        + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize(
    ("moves", "status", "limit"),
    [
        ([{"type": "pass_to", "player": 0}] * 101, 422, "moves: takes from 1 to 100"),
        ([{}] * 200_000, 422, "moves: takes from 1 to 100"),
        ([{"type": "rewrite", "moves": [{"type": "deal"}] * 1001}], 422, "to 1,000"),
        ([{"type": "spread", "player": 0, "cards": "AS " * 300_000}], 422, "too long to be a list"),
        (["x" * 2_000_000], 413, "1 MB of JSON"),
    ],
    ids=["moves", "very many moves", "rewrite", "cards", "json"],
)
def test_too_much_json_is_refused(server, moves, status, limit):
    response = server.api(f"/matches/{server.match}/moves", {"moves": moves})
    assert response[0] == status
    assert limit in json.dumps(response[1])


@pytest.mark.parametrize(
    ("path", "field", "content", "limit"),
    [
        ("/api/v1/photos", "photo", lambda: bytes(43_000_000), "40 MB"),
        ("/api/v1/photos", "photo", lambda: png_of(15_000, 15_000), "110 megapixels"),
        ("/data/import", "file", lambda: bytes(201_000_000), "200 MB"),
    ],
    ids=["photo bytes", "photo pixels", "import"],
)
def test_too_large_a_file_is_refused(server, path, field, content, limit):
    status, response = server.upload(path, field, content())
    assert (status, response["error"]["code"]) == (413, "too_large")
    assert limit in response["error"]["message"]
