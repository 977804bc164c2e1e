"""Uploads to a real server: kept in memory, bounded, and never in another phone's way."""

import json
import select
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from support.server import HostServer, Server

MB = 1_000_000
START = b'--edge\r\nContent-Disposition: form-data; name="%s"; filename="f"\r\n\r\n'
END = b"\r\n--edge--\r\n"
REPORTING_TEMPORARY_FILES = """
import os, sys
def report(event, arguments):
    is_unnamed = event == "open" and hasattr(os, "O_TMPFILE") and arguments[2] & os.O_TMPFILE == os.O_TMPFILE
    if is_unnamed or event == "tempfile.mkstemp":
        print("temporary file", flush=True)
sys.addaudithook(report)
from referee.server.cli import main
main()
"""
WITH_32_MB_FOR_UPLOADS = """
from referee.server import cli, wsgi_adapter
wsgi_adapter.SHARED_UPLOAD_BYTES //= 8
cli.main()
"""

both_listeners = pytest.mark.parametrize("scheme", ["http", "https"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")).in_process() as running:
        yield running


def send_headers(server, path, length, scheme="http", key=None, **headers):
    """Sends only a request's headers."""
    connection = server.connect(scheme)
    connection.putrequest("POST", path)
    defaults = {
        "Authorization": f"Bearer {key or server.bearer}",
        "Accept": "application/json",
        "Content-Type": "multipart/form-data; boundary=edge",
        "Content-Length": length,
    }
    for name, value in (defaults | headers).items():
        connection.putheader(name, value)
    connection.endheaders()
    return closing(connection)


def read_status(connection):
    response = connection.getresponse()
    return response.status, json.loads(response.read()).get("error", {}).get("code")


def upload(server, path, field, size, scheme="http", **options):
    body = START % field.encode() + bytes(size) + END
    with send_headers(server, path, len(body), scheme, **options) as connection:
        connection.send(body)
        return read_status(connection)


def peak_bytes(server):
    return (
        int(Path(f"/proc/{server.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    )


def test_no_upload_touches_the_disk(tmp_path):
    with Server(tmp_path, command=[sys.executable, "-c", REPORTING_TEMPORARY_FILES]) as server:
        match = server.new_match("Ana Ben", "deal")
        for scheme in ("http", "https"):
            for path in ("/api/v1/photos", f"/matches/{match}/camera/photo"):
                assert upload(server, path, "photo", 5 * MB, scheme)[0] in (415, 422)
            upload(server, f"/matches/{match}/camera/frames", "frame", 3 * MB, scheme)
            upload(server, "/join", "photo", 900_000, scheme)
            assert upload(server, "/api/v1/photos", "photo", 5 * MB, scheme, key="wrong") == (401, "no_key")
        server.process.kill()
        assert "temporary file" not in server.process.communicate()[0]


@both_listeners
@pytest.mark.parametrize(
    ("length", "key", "refusal"),
    [
        (41 * 2**20, None, (413, "too_large")),
        (10**12, None, (413, "too_large")),
        (MB, "wrong", (401, "no_key")),
    ],
)
def test_an_upload_is_refused_before_its_body_is_sent(server, scheme, length, key, refusal):
    with send_headers(server, "/api/v1/photos", length, scheme, key) as connection:
        assert read_status(connection) == refusal


@both_listeners
def test_a_client_that_sends_everything_before_it_reads_still_gets_the_refusal(server, scheme):
    assert upload(server, "/api/v1/photos", "photo", 43 * MB, scheme, Connection="close") == (
        413,
        "too_large",
    )


@both_listeners
@pytest.mark.parametrize(("padding", "expected"), [(200_000, (201, None)), (2 * MB, (413, "too_large"))])
def test_a_chunked_body_is_read_whole_or_refused(server, scheme, padding, expected):
    headers = {"Authorization": f"Bearer {server.bearer}", "Content-Type": "application/json"}
    with closing(server.connect(scheme)) as connection:
        connection.request(
            "POST", "/api/v1/matches", [b'{"players": ["Ana", "Ben"]}', b" " * padding], headers
        )
        assert read_status(connection) == expected


@pytest.mark.parametrize("padding", [10, 200_000])
def test_a_request_that_is_cut_off_changes_nothing(tmp_path, caplog, padding):
    body = b'{"players": ["Ana", "Ben"]}' + b" " * padding
    with Server(tmp_path).in_process() as server:
        before = server.api("/matches")
        with send_headers(
            server, "/api/v1/matches", len(body) + 1, **{"Content-Type": "application/json"}
        ) as cut:
            cut.send(body)
            cut.sock.shutdown(1)
            cut.sock.recv(1)
        assert server.api("/matches") == before
    assert caplog.messages == []


@both_listeners
def test_stalled_requests_hold_up_no_tap_and_no_other_upload(server, scheme):
    with ExitStack() as stalled:
        for length in [1000, 5 * MB] * 40:
            stalled.enter_context(send_headers(server, "/api/v1/photos", length, scheme)).send(
                START % b"photo"
            )
        assert server.state(server.new_match("Ana Ben", "deal"))["version"] == 1
        assert upload(server, "/api/v1/photos", "photo", 2 * MB, scheme)[0] in (415, 422)


def test_an_upload_past_the_limit_is_refused_as_busy_and_taps_still_work(server):
    with ExitStack() as stalled:
        for _ in range(140):
            last = stalled.enter_context(send_headers(server, "/api/v1/photos", 5 * MB))
        assert read_status(last) == (503, "busy")
        assert server.state(server.new_match("Ana Ben", "deal"))["version"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_bounded_when_many_large_uploads_arrive_at_once(tmp_path):
    content = bytes(10 * MB)

    def error_codes(key=None):
        length = len(START % b"other" + content + END)
        with ExitStack() as stack, ThreadPoolExecutor(20) as pool:
            uploads = [
                stack.enter_context(send_headers(server, "/api/v1/photos", length, key=key))
                for _ in range(20)
            ]
            list(pool.map(lambda each: (each.send(START % b"other"), each.send(content)), uploads))
            for each in uploads:
                each.send(END)
            return {read_status(each)[1] for each in uploads}

    with Server(tmp_path, command=[sys.executable, "-c", WITH_32_MB_FOR_UPLOADS]) as server:
        before = peak_bytes(server)
        assert error_codes(key="wrong") == {"no_key"}
        assert peak_bytes(server) - before < 30 * MB
        assert error_codes() == {"busy", "invalid"}
        assert peak_bytes(server) - before < 110 * MB
        assert upload(server, "/api/v1/photos", "other", 30 * MB) == (422, "invalid")


def test_a_hosted_familys_stalled_frames_block_none_of_its_taps(tmp_path):
    with HostServer(tmp_path).in_process() as host, ExitStack() as stalled:
        host.new_household()
        match = host.new_match()
        path = f"/matches/{match}/camera/frames"
        frames = [stalled.enter_context(send_headers(host, path, MB)) for _ in range(13)]
        (refused,), _, _ = select.select([each.sock for each in frames], [], [], 30)
        assert refused.recv(12) == b"HTTP/1.1 429"
        assert host.step(match, "deal")["version"] == 1


def test_one_address_cannot_take_every_upload_slot(tmp_path):
    with HostServer(tmp_path).in_process() as host, ExitStack() as stalled:
        host.new_household()
        stranger = {"X-Forwarded-For": "192.0.2.1", "Content-Type": "application/json"}
        for _ in range(140):
            last = stalled.enter_context(send_headers(host, "/api/v1/households", 900_000, **stranger))
        assert read_status(last) == (503, "busy")
        assert upload(host, "/api/v1/photos", "other", 2 * MB) == (422, "invalid")


def test_one_familys_slow_import_does_not_block_anothers_export(tmp_path):
    with HostServer(tmp_path).in_process() as host:
        host.new_household()
        with send_headers(host, "/data/import", 30 * MB) as slow:
            slow.send(START % b"file" + bytes(20 * MB))  # More than the sockets hold, so the app is reading.
            host.new_household("The Roes")
            assert host.send("GET", "/data/export.json")[0] == 200
