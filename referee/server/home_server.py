"""`tonk-referee serve`: serves one household on the home network, over http and https."""

import io
import os
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click
import platformdirs
import segno

from referee.errors import StateConflict
from referee.matches.household import Household
from referee.server import addresses, certificate, http_server
from referee.server.lifecycle import lock_data_folder, stop_cleanly_on_signals
from referee.server.maintenance import Maintenance
from referee.server.wsgi_adapter import WsgiAdapter
from referee.store import data_folder
from referee.store.access_keys import KEY_VARIABLE
from referee.web.app import create_app
from referee.web.pages.join import join_link

ALL_INTERFACES = ("0.0.0.0", "::", "")

data_option = click.option(
    "--data",
    type=data_folder.parse_path,
    metavar="DIR",
    default=lambda: platformdirs.user_data_path("tonk-referee", appauthor=False),
    help="The folder that holds the games and the key.  [default: your user data folder]",
)


@click.command()
@click.option("--host", default="0.0.0.0", help="The address to listen on.  [default: every network]")
@click.option("--port", type=click.IntRange(0, 65535), default=addresses.DEFAULT_PORT, show_default=True)
@click.option(
    "--https-port",
    type=click.IntRange(0, 65535),
    help="The port for phone cameras.  [default: the next port]",
)
@click.option(
    "--public-url",
    type=addresses.public_origin,
    metavar="URL",
    help="The address that phones open, behind a proxy or a tunnel.",
)
@data_option
def serve(host: str, port: int, https_port: int | None, public_url: str | None, data: Path) -> None:
    """Start the app on this network, and print its link and a QR code."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if https_port is None:
        https_port = port + 1 if port else 0
    with ExitStack() as stack:
        stack.enter_context(lock_data_folder(data))
        listener = stack.enter_context(http_server.listen(host, port, "--port"))
        household = stack.enter_context(closing(Household(data, key)))
        bound_host = None if host in ALL_INTERFACES else host
        ports = addresses.Ports(listener.getsockname()[1], bound_host=bound_host)
        app = create_app(lambda _: household, ports.join_origin, ports.https_origin, public_url=public_url)
        adapter = WsgiAdapter(app)
        stop_cleanly_on_signals()
        stack.enter_context(Maintenance(household).running())
        local_origin = addresses.origin(bound_host or addresses.home_address(), ports.http)
        if public_url:
            notes = f"It's listening at {local_origin}."
        else:
            notes = "" if bound_host else _alternative_links(ports.http, household.keys.household)
            try:
                ports.https = _serve_https(stack, adapter, host, https_port, data)
                notes += f"Phone cameras use https, on port {ports.https}. The camera button takes you there."
            except StateConflict as failure:
                notes += f"There's no https, so a phone's camera can't follow the game. {failure}"
        server = stack.enter_context(http_server.serving(adapter, listener))
        link = join_link(public_url or local_origin, household.keys.household)
        _announce(link, notes, data, is_public=bool(public_url))
        http_server.wait_until_interrupted(server)


def qr_code(link: str) -> str:
    """Returns a QR code for a terminal. It sets both colors, so that it scans on any terminal theme."""
    code = io.StringIO()
    segno.make_qr(link).terminal(out=code, compact=True, border=2)
    return "".join(
        click.style(line, fg="bright_white", bg="black") + "\n" for line in code.getvalue().splitlines()
    )


def _announce(link: str, notes: str, data: Path, *, is_public: bool) -> None:
    code = qr_code(link)
    with suppress(UnicodeEncodeError):  # Skips the code if the console cannot draw it.
        code.encode(sys.stdout.encoding)
        click.echo(code)
    phone = "any phone" if is_public else "a phone on the same Wi-Fi"
    click.echo(f"Tonk Referee is ready. On {phone}, scan the code or open:\n\n  {link}\n")
    click.echo(notes)
    click.echo(f"Games are saved in {data}. Press Ctrl+C to stop.")


def _alternative_links(port: int, key: str) -> str:
    links = "".join(
        f"  {join_link(addresses.origin(address, port), key)}  ({adapter})\n"
        for adapter, address in addresses.ranked_addresses()[1:]
    )
    if not links:
        return ""
    return f"If a phone can't open that, turn off any VPN or try another address:\n\n{links}\n"


def _serve_https(stack: ExitStack, app: WsgiAdapter, host: str, port: int, data: Path) -> int:
    """Starts the https listener and returns its port. Browsers allow camera access only on secure pages."""
    with ExitStack() as attempt:
        listener = attempt.enter_context(http_server.listen(host, port, "--https-port"))
        try:
            pem = certificate.ensure_exists(data, addresses.home_address())
            attempt.enter_context(http_server.serving(app, listener, pem))
        except OSError as error:
            raise StateConflict(
                f"Can't use {data / data_folder.CERTIFICATE_FILE}: {error}. Delete it and start again."
            ) from error
        stack.push(attempt.pop_all())
    return int(listener.getsockname()[1])
