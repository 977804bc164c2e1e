"""Serving one household: one server to a data folder, on a port of its own."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from referee.errors import CannotDo
from referee.matches.household import Household
from referee.server import addresses, certificate, http_server
from referee.server.lifecycle import sole_server, stop_cleanly_on_signals
from referee.server.listening import listen
from referee.server.maintenance import Maintenance
from referee.server.wsgi_adapter import WsgiAdapter
from referee.store import data_folder
from referee.web.app import create_app
from referee.web.pages.join import join_link

EVERY_NETWORK = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class ListenOptions:
    host: str
    port: int
    https_port: int | None
    """With none, the next port; or any free one, if that is what `port` asks for."""
    public_url: str | None = None


def serve(where: ListenOptions, data: Path, key: str | None, announce: Callable[[str, str], None]) -> None:
    """Runs until interrupted. Once a phone can join, `announce` is given its link and notes to print."""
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
        adapter = WsgiAdapter(app)
        stop_cleanly_on_signals()
        stack.enter_context(Maintenance(household).at_work())
        own = addresses.origin(only_at or addresses.home_address(), ports.http)
        notes = f"It listens at {own}." if public else _add_https(stack, adapter, where, data, ports)
        if not (public or only_at):
            notes = _other_links(ports.http, household.keys.household) + notes
        server = stack.enter_context(http_server.serving(adapter, listener))
        announce(join_link(public or own, household.keys.household), notes)
        http_server.wait_until_interrupted(server)


def _other_links(port: int, key: str) -> str:
    links = "".join(
        f"  {join_link(addresses.origin(address, port), key)}  ({adapter})\n"
        for adapter, address in addresses.other_addresses()
    )
    return links and f"If a phone cannot open that, turn off any VPN or try another address:\n\n{links}\n"


def _add_https(
    stack: ExitStack, app: WsgiAdapter, where: ListenOptions, data: Path, ports: addresses.Ports
) -> str:
    try:
        ports.https = _serve_https(stack, app, where, data)
    except CannotDo as failure:
        return f"There is no https, so a phone's camera cannot follow the game. {failure}"
    return f"A phone's camera uses https, on port {ports.https}. The Camera button leads there."


def _serve_https(stack: ExitStack, app: WsgiAdapter, where: ListenOptions, data: Path) -> int:
    """Returns the port. A browser lends its camera only to a secure page."""
    port = where.port and where.port + 1 if where.https_port is None else where.https_port
    with ExitStack() as attempt:
        listener = attempt.enter_context(listen(where.host, port, "--https-port"))
        try:
            pem = certificate.kept_in(data, addresses.home_address())
            attempt.enter_context(http_server.serving(app, listener, pem))
        except OSError as error:
            raise CannotDo(
                f"Cannot use {data / data_folder.CERTIFICATE}: {error}. Delete it, and start again."
            ) from error
        stack.push(attempt.pop_all())
    return int(listener.getsockname()[1])
