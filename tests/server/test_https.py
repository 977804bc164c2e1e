import os
import socket
import time
from contextlib import closing

from referee.server import certificate
from support.server import KEY, Server


def get(server, path):
    """Trusts only the certificate in the server's folder."""
    with closing(server.connect("https")) as connection:
        connection.request("GET", path, headers={"Authorization": f"Bearer {KEY}"})
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_https_is_served_on_the_next_port_with_a_certificate_that_outlasts_a_restart(tmp_path):
    with Server(tmp_path).in_process() as server:
        match, first = server.new_match(), (tmp_path / "https.pem").read_bytes()
        assert get(server, f"/api/v1/matches/{match}")[0] == 200
        assert f":{server.port}/join" in get(server, "/phones")[1]
    with server.in_process():
        assert server.https_port == server.port + 1 or f"Port {server.port + 1} is in use" in server.printed
        assert (tmp_path / "https.pem").read_bytes() == first


def test_a_certificate_is_replaced_before_it_expires(tmp_path):
    path = certificate.ensure_exists(tmp_path, "127.0.0.1")
    first, created_at = path.read_bytes(), time.time() - (certificate.VALID_FOR.days - 1) * 86_400
    os.utime(path, (created_at, created_at))
    assert certificate.ensure_exists(tmp_path, "127.0.0.1").read_bytes() != first


def test_a_phone_that_stalls_in_its_handshake_holds_up_no_other(tmp_path):
    with Server(tmp_path).in_process() as server, socket.create_connection(("127.0.0.1", server.https_port)):
        assert get(server, "/health")[0] == 200


def test_if_the_https_port_is_taken_it_says_so_and_serves_http(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Server(tmp_path, options=["--https-port", str(port)]).in_process() as server:
            assert (
                f"Port {port} is in use. Stop the program that has it, or choose another --https-port."
                in server.printed
            )
            page = server.send("GET", f"/matches/{server.new_match()}")[1]
            assert b"data-camera" in page and b"data-secure" not in page


def test_a_damaged_certificate_is_named_and_http_is_served(tmp_path):
    (tmp_path / "https.pem").write_text("eggs, milk")
    with Server(tmp_path).in_process() as server:
        assert "https.pem" in server.printed
        assert server.state(server.new_match())["phase"] == "between_hands"
