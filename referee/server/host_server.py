"""Serving many households, behind a proxy that ends TLS."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Flask

from referee.hosting.host import Host
from referee.rules.refusals import Refusal
from referee.server import addresses, http_server
from referee.server.lifecycle import sole_server, stop_cleanly_on_signals
from referee.server.listening import listen
from referee.server.wsgi_adapter import WsgiAdapter
from referee.web.app import create_app

ROUND_SECONDS = 60

_log = logging.getLogger(__name__)


def app_for(host: Host, public_url: str) -> Flask:
    return create_app(
        host.household_of, lambda _: public_url, lambda _: public_url, public_url=public_url, host=host
    )


def serve(
    public_url: str,
    where: tuple[str, int],
    proxy: str,
    data: Path,
    invite: str,
    announce: Callable[[str], None],
) -> None:
    """Runs until interrupted. `announce` is given the address that it listens at."""
    with sole_server(data), listen(*where, "--port") as listener:
        host = Host(data, invite)
        app = app_for(host, public_url)
        # After a restart every phone asks at once, and each thread would compile these for itself.
        for template in app.jinja_env.list_templates():
            app.jinja_env.get_template(template)
        stop_cleanly_on_signals()
        with _chores(host), http_server.serving(WsgiAdapter(app, proxy), listener) as server:
            announce(addresses.origin(where[0], listener.getsockname()[1]))
            http_server.wait_until_interrupted(server)


@contextmanager
def _chores(host: Host) -> Iterator[None]:
    stop = threading.Event()

    def work() -> None:
        while not stop.wait(ROUND_SECONDS):
            host.rest()
            try:
                host.folders.purge()
            except Refusal as failure:
                _log.warning("Deleted households could not be removed. %s", failure)

    thread = threading.Thread(target=work, name="chores", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        host.rest(everyone=True)
