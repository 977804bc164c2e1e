"""Serves many households, behind a proxy that terminates TLS."""

from collections.abc import Callable
from pathlib import Path

from flask import Flask

from referee.hosting.host import Host
from referee.server import addresses, http_server
from referee.server.lifecycle import lock_data_folder, stop_cleanly_on_signals
from referee.server.maintenance import maintain_host
from referee.server.wsgi_adapter import WsgiAdapter
from referee.web.app import create_app


def create_host_app(host: Host, public_url: str) -> Flask:
    return create_app(
        host.household_of, lambda _: public_url, lambda _: public_url, public_url=public_url, host=host
    )


def serve(
    public_url: str,
    address: tuple[str, int],
    proxy: str,
    data: Path,
    invite: str,
    announce: Callable[[str], None],
) -> None:
    """Runs until interrupted. Once it is listening, calls `announce` with its address."""
    with lock_data_folder(data), http_server.listen(*address, "--port") as listener:
        host = Host(data, invite)
        app = create_host_app(host, public_url)
        # Precompiled, since after a restart every phone polls at once and each thread would compile them.
        for template in app.jinja_env.list_templates():
            app.jinja_env.get_template(template)
        stop_cleanly_on_signals()
        with maintain_host(host), http_server.serving(WsgiAdapter(app, proxy), listener) as server:
            announce(addresses.origin(address[0], listener.getsockname()[1]))
            http_server.wait_until_interrupted(server)
