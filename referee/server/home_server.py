"""Serves one household on the home network, over http and https."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from referee.errors import CannotDo
from referee.matches.household import Household
from referee.server import addresses, certificate, http_server
from referee.server.lifecycle import lock_data_folder, stop_cleanly_on_signals
from referee.server.maintenance import Maintenance
from referee.server.wsgi_adapter import WsgiAdapter
from referee.store import data_folder
from referee.web.app import create_app
from referee.web.pages.join import join_link

ALL_INTERFACES = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class ListenOptions:
    host: str
    port: int
    https_port: int | None
    """Defaults to `port` + 1, or to any free port if `port` is 0."""
    public_url: str | None = None


def serve(options: ListenOptions, data: Path, key: str | None, announce: Callable[[str, str], None]) -> None:
    """Runs until interrupted. Once phones can join, calls `announce` with the link and notes to print."""
    with ExitStack() as stack:
        stack.enter_context(lock_data_folder(data))
        listener = stack.enter_context(http_server.listen(options.host, options.port, "--port"))
        household = stack.enter_context(closing(Household(data, key)))
        bound_host = None if options.host in ALL_INTERFACES else options.host
        ports = addresses.Ports(listener.getsockname()[1], bound_host=bound_host)
        public = options.public_url
        app = create_app(lambda _: household, ports.join_origin, ports.https_origin, public_url=public)
        adapter = WsgiAdapter(app)
        stop_cleanly_on_signals()
        stack.enter_context(Maintenance(household).running())
        local_origin = addresses.origin(bound_host or addresses.home_address(), ports.http)
        if public:
            notes = f"It listens at {local_origin}."
        else:
            notes = "" if bound_host else _alternative_links(ports.http, household.keys.household)
            try:
                ports.https = _serve_https(stack, adapter, options, data)
                notes += f"A phone's camera uses https, on port {ports.https}. The Camera button leads there."
            except CannotDo as failure:
                notes += f"There is no https, so a phone's camera cannot follow the game. {failure}"
        server = stack.enter_context(http_server.serving(adapter, listener))
        announce(join_link(public or local_origin, household.keys.household), notes)
        http_server.wait_until_interrupted(server)


def _alternative_links(port: int, key: str) -> str:
    links = "".join(
        f"  {join_link(addresses.origin(address, port), key)}  ({adapter})\n"
        for adapter, address in addresses.ranked_addresses()[1:]
    )
    if not links:
        return ""
    return f"If a phone cannot open that, turn off any VPN or try another address:\n\n{links}\n"


def _serve_https(stack: ExitStack, app: WsgiAdapter, options: ListenOptions, data: Path) -> int:
    """Starts the https listener and returns its port. Browsers allow camera access only on secure pages."""
    port = options.https_port
    if port is None:
        port = options.port + 1 if options.port else 0
    with ExitStack() as attempt:
        listener = attempt.enter_context(http_server.listen(options.host, port, "--https-port"))
        try:
            pem = certificate.ensure_exists(data, addresses.home_address())
            attempt.enter_context(http_server.serving(app, listener, pem))
        except OSError as error:
            raise CannotDo(
                f"Cannot use {data / data_folder.CERTIFICATE_FILE}: {error}. Delete it, and start again."
            ) from error
        stack.push(attempt.pop_all())
    return int(listener.getsockname()[1])
