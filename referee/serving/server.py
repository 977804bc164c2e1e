"""Serving one household: one server to a data folder, on a port of its own."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from flask import Flask

from referee.errors import CannotDo
from referee.history.archive import MOST_ARCHIVE_BYTES
from referee.matches.household import Household
from referee.serving import addresses, certificate, http, https
from referee.serving.chores import Chores
from referee.serving.lifetime import sole_server, stop_cleanly_on_signals
from referee.serving.listening import listen
from referee.store import folder
from referee.web.app import create_app
from referee.web.pages.joining import join_link

EVERY_NETWORK = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Where:
    host: str
    port: int
    https_port: int | None
    """With none, the next port; or any free one, if that is what `port` asks for."""
    public_url: str | None = None


def serve(where: Where, data: Path, key: str | None, announce: Callable[[str, str], None]) -> None:
    """Runs until interrupted. Once a phone can join, `announce` is given its link and a line about https."""
    with ExitStack() as stack:
        stack.enter_context(sole_server(data))
        listener = stack.enter_context(listen(where.host, where.port, "--port"))
        household = stack.enter_context(closing(Household(data, key)))
        only_at = None if where.host in EVERY_NETWORK else where.host
        ports = addresses.Ports(listener.getsockname()[1], only_at=only_at)
        public = where.public_url
        app = (
            create_app(lambda _: household, lambda _: public, lambda _: public, public_url=public)
            if public
            else create_app(lambda _: household, ports.for_phones, ports.secure)
        )
        server = http.server_for(app, listener, MOST_ARCHIVE_BYTES)
        stop_cleanly_on_signals()
        stack.enter_context(Chores(household).at_work())
        own = addresses.origin(only_at or addresses.home_address(), ports.http)
        about_https = f"It listens at {own}." if public else _add_https(stack, app, where, data, ports)
        announce(join_link(public or own, household.keys.household), about_https)
        server.run()


def _add_https(stack: ExitStack, app: Flask, where: Where, data: Path, ports: addresses.Ports) -> str:
    try:
        ports.https = stack.enter_context(_https(app, where, data))
    except CannotDo as failure:
        return f"There is no https, so a phone's camera cannot follow the game. {failure}"
    return f"A phone's camera uses https, on port {ports.https}. The Camera button leads there."


@contextmanager
def _https(app: Flask, where: Where, data: Path) -> Iterator[int]:
    try:
        adapter = https.adapter_for(certificate.kept_in(data, addresses.home_address()))
    except OSError as error:
        raise CannotDo(
            f"Cannot use {data / folder.CERTIFICATE}: {error}. Delete it, and start again."
        ) from error
    port = where.port and where.port + 1 if where.https_port is None else where.https_port
    with listen(where.host, port, "--https-port") as listener, https.serving(app, listener, adapter):
        yield listener.getsockname()[1]
