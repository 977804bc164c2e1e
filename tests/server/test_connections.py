"""A real server with many, idle or stalled connections."""

import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress

import pytest
from flask import Flask, request

from referee.server import connections, http_server
from referee.server.wsgi_adapter import WsgiAdapter
from support.samples import IS_QUICK
from support.server import Server


def health(connection):
    connection.request("GET", "/health")
    response = connection.getresponse()
    response.read()
    return response.status


def is_closed_by_server(client):
    with suppress(ConnectionResetError):
        return client.recv(1) == b""
    return True


@pytest.fixture
def serve():
    """Serves one view in this process, and returns a function that connects to it."""
    with ExitStack() as stack:

        def start(view, proxy=None):
            app = Flask(__name__)
            app.add_url_rule("/", "view", view)
            listener = stack.enter_context(http_server.listen("127.0.0.1", 0, "--port"))
            stack.enter_context(http_server.serving(WsgiAdapter(app, proxy), listener))
            return lambda: stack.enter_context(socket.create_connection(listener.getsockname(), timeout=30))

        yield start


def get(client, headers=""):
    client.sendall(f"GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n{headers}\r\n".encode())
    with client.makefile("rb") as response:
        return response.read().partition(b"\r\n\r\n")[2].decode()


@pytest.mark.parametrize(("files", "opened"), [(10_000, 4100), (256, 400)])
@pytest.mark.sampled
def test_past_the_limit_the_longest_idle_connection_is_closed_and_phones_are_served(tmp_path, files, opened):
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= hard < files:
        pytest.skip("too few files may be open")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    limited = f"from resource import *; setrlimit(RLIMIT_NOFILE, (256, {files})); import referee.__main__"
    with Server(tmp_path, command=[sys.executable, "-c", limited]) as server, ExitStack() as stack:
        phone, idle = stack.enter_context(closing(server.connect())), []
        for number in range(opened):
            idle.append(stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=30)))
            if number % (opened // 40) == 0:
                assert health(phone) == 200
        assert health(stack.enter_context(closing(server.connect()))) == 200
        assert is_closed_by_server(idle[0])
        idle[-80].sendall(b"GET /health HTTP/1.1\r\nHost: a\r\n\r\n")
        assert idle[-80].recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HTTP/1.1\r\nHo", b"GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nabc"]
)
def test_a_stalled_connection_is_closed(monkeypatch, serve, sent):
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0.1)
    client = serve(lambda: "ok")()
    client.sendall(sent)
    assert is_closed_by_server(client)


@pytest.mark.skipif(IS_QUICK, reason="waits out a timeout")
def test_a_request_that_the_app_is_working_on_outlasts_the_timeout_and_the_limit(monkeypatch, serve):
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0.5)
    monkeypatch.setattr(http_server, "MAX_CONNECTIONS", 8)

    def outlast_other_connections():
        others = [connect() for _ in range(9)]
        return str(all(map(is_closed_by_server, others)))

    connect = serve(outlast_other_connections)
    assert get(connect()) == "True"


def test_clients_that_do_not_read_their_responses_hold_no_thread(serve):
    connect = serve(lambda: bytes(int(request.headers.get("Size", 1))))
    for _ in range(30):
        stalled = connect()
        stalled.sendall(b"GET / HTTP/1.1\r\nHost: a\r\nSize: 8000000\r\n\r\n")
        assert stalled.recv(12) == b"HTTP/1.1 200"
    assert get(connect()) == "\0"


def test_a_request_may_give_a_whole_url(serve):
    client = serve(lambda: "served")()
    client.sendall(b"GET http://a/ HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n")
    with client.makefile("rb") as response:
        assert response.read().endswith(b"served")


def test_endless_headers_are_refused(serve):
    client = serve(lambda: "ok")()
    with suppress(ConnectionError):
        client.sendall(b"GET / HTTP/1.1\r\nCookie: " + b"a" * 200_000)
        assert client.recv(12) == b"HTTP/1.1 400"


@pytest.mark.parametrize(
    ("proxy", "header", "seen"),
    [
        ("127.0.0.1", "X-Forwarded-For: 192.0.2.1, 192.0.2.2", "192.0.2.2"),
        ("127.0.0.1", "X-Forwarded-For: 192.0.2.2:4711", "192.0.2.2"),
        ("127.0.0.1", "X-Forwarded-For: [2001:db8::1]:4711", "2001:db8::1"),
        ("127.0.0.1", "X-Forwarded-For: 2001:db8::1", "2001:db8::1"),
        ("127.0.0.1", "X_Forwarded_For: 192.0.2.2", "127.0.0.1"),
        ("127.0.0.1", "X-Forwarded-Proto: https", "127.0.0.1"),
        ("192.0.2.9", "X-Forwarded-For: 192.0.2.2", "127.0.0.1"),
        (None, "X-Forwarded-For: 192.0.2.2", "127.0.0.1"),
    ],
)
@pytest.mark.sampled
def test_only_the_proxys_forwarded_address_is_trusted(serve, proxy, header, seen):
    connect = serve(lambda: f"{request.scheme} {request.remote_addr}", proxy)
    assert get(connect(), header + "\r\n") == f"http {seen}"


@pytest.mark.skipif(sys.platform == "win32", reason="terminate() is not a signal there")
def test_it_stops_cleanly_with_connections_open_and_logs_no_key(tmp_path):
    with Server(tmp_path, stderr=subprocess.PIPE) as server, ExitStack() as stack:
        server.send("GET", f"/join?key={server.bearer}")
        for scheme in ("http", "https"):
            assert health(stack.enter_context(closing(server.connect(scheme)))) == 200
            stalled = stack.enter_context(closing(server.connect(scheme)))
            stalled.request("POST", f"/join?key={server.bearer}", b"a", {"Content-Length": "900000"})
        for port in (server.port, server.https_port):
            stack.enter_context(socket.create_connection(("127.0.0.1", port))).sendall(b"\0 nonsense\r\n\r\n")
        server.process.terminate()
        assert server.process.communicate() == ("", "")
        assert server.process.returncode == 0
