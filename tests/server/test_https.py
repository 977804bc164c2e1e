import socket
import ssl
from contextlib import closing
from http.client import HTTPSConnection

from support.server import KEY, Server


def get(server, path):
    """Trusts only the certificate in the server's folder."""
    trust = ssl.create_default_context(cafile=server.data / "https.pem")
    with closing(HTTPSConnection("localhost", server.https_port, context=trust, timeout=8)) as connection:
        connection.request("GET", path, headers={"Authorization": f"Bearer {KEY}"})
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def test_https_is_served_on_the_next_port_with_a_certificate_that_outlasts_a_restart(tmp_path):
    with Server(tmp_path) as server:
        match, first = server.new_match(), (tmp_path / "https.pem").read_bytes()
        assert get(server, f"/api/v1/matches/{match}")[0] == 200
        assert f":{server.port}/join" in get(server, "/phones")[1]
        server.kill()
        server.start()
        assert server.https_port == server.port + 1 or f"Port {server.port + 1} is in use" in server.printed
        assert (tmp_path / "https.pem").read_bytes() == first


def test_a_phone_that_stalls_in_its_handshake_holds_up_no_other(tmp_path):
    with Server(tmp_path) as server, socket.create_connection(("127.0.0.1", server.https_port)):
        assert get(server, "/health")[0] == 200


def test_if_the_https_port_is_taken_it_says_so_and_serves_http(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Server(tmp_path, options=["--https-port", str(port)]) as server:
            assert (
                f"Port {port} is in use. Stop the program that has it, or choose another --https-port."
                in server.printed
            )
            page = server.send("GET", f"/matches/{server.new_match()}")[1]
            assert b'data-secure=""' in page


def test_a_damaged_certificate_is_named_and_http_is_served(tmp_path):
    (tmp_path / "https.pem").write_text("eggs, milk")
    with Server(tmp_path) as server:
        assert "https.pem" in server.printed
        assert server.state(server.new_match())["phase"] == "between_hands"
