"""Runs a real Caddy on loopback with the Caddyfile from deploy/."""

import os
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from support.chromium import HOST, skip_unless_installed

CADDYFILE = Path(__file__).parents[2] / "deploy" / "Caddyfile"
TEST_OPTIONS = (
    "{\n\tadmin off\n\tskip_install_trust\n\tauto_https disable_redirects\n\tdefault_bind 127.0.0.1\n"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def run_caddy(folder, port, referee_port):
    """Proxies `port` to the referee, and yields the path of Caddy's log."""
    skip_unless_installed(shutil.which("caddy"), "no caddy on PATH")
    text = CADDYFILE.read_text().replace("\n{\n", f"\n{TEST_OPTIONS}", 1).replace(":8665", f":{referee_port}")
    folder.mkdir()
    (folder / "Caddyfile").write_text(text.replace("tonk.example.org {", f"{HOST}:{port} {{\n\ttls internal"))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    log = folder / "caddy.log"
    with (
        log.open("w") as out,
        subprocess.Popen(["caddy", "run"], cwd=folder, env=os.environ | homes, stderr=out) as process,
    ):
        try:
            while not _accepts_tls(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            yield log
        finally:
            process.kill()


def _accepts_tls(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as plain:
        ssl._create_unverified_context().wrap_socket(plain, server_hostname=HOST).close()
        return True
    return False
