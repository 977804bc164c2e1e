"""`tonk-referee host` and the operator's `households` commands. Their names and flags are stable."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
import platformdirs

from referee.hosting.host import INVITE_VARIABLE, Host
from referee.hosting.household_folders import ID_RULE, read_household_name
from referee.hosting.limits import DAYS_TO_RESTORE
from referee.server import http_server
from referee.server.addresses import DEFAULT_PORT, origin, public_origin
from referee.server.lifecycle import lock_data_folder, stop_cleanly_on_signals
from referee.server.maintenance import maintain_host
from referee.server.wsgi_adapter import WsgiAdapter
from referee.store import data_folder
from referee.web.app import create_host_app
from referee.web.pages.join import join_link


def _env_option(name: str, **options: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Returns an option that can also be set by a TONK_REFEREE_* environment variable."""
    variable = f"TONK_REFEREE_{name.upper().replace('-', '_')}"
    return click.option(f"--{name}", envvar=variable, show_envvar=True, **options)


_public_url_option = _env_option(
    "public-url", type=public_origin, required=True, metavar="URL", help="The address that families open."
)
_data_option = _env_option(
    "data",
    type=data_folder.parse_path,
    metavar="DIR",
    default=lambda: platformdirs.user_data_path("tonk-referee-host", appauthor=False),
    help="The folder that holds every family's data.  [default: your user data folder]",
)


@click.command("host")
@_public_url_option
@_env_option("host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@_env_option("port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@_env_option(
    "proxy", default="127.0.0.1", show_default=True, help="The only address trusted to set X-Forwarded-For."
)
@_data_option
def host_command(public_url: str, host: str, port: int, proxy: str, data: Path) -> None:
    """Serve many families, behind a proxy that terminates TLS.

    If TONK_REFEREE_INVITE is set, a new family needs that word to start.
    """
    with lock_data_folder(data), http_server.listen(host, port, "--port") as listener:
        hosted = Host(data, os.environ.get(INVITE_VARIABLE, "").strip())
        app = create_host_app(hosted, public_url)
        # Precompiled, since after a restart every phone polls at once and each thread would compile them.
        for template in app.jinja_env.list_templates():
            app.jinja_env.get_template(template)
        stop_cleanly_on_signals()
        with maintain_host(hosted), http_server.serving(WsgiAdapter(app, proxy), listener) as server:
            address = origin(host, listener.getsockname()[1])
            click.echo(f"Tonk Referee is listening at {address}, for {public_url}.")
            who = "Only someone with the invite word" if hosted.invite else "Anyone"
            click.echo(f"{who} can start a family.")
            click.echo(f"Families are saved in {data}. Press Ctrl+C to stop.")
            http_server.wait_until_interrupted(server)


@click.group()
def households() -> None:
    """Manage the families on a host, whether or not the server is running."""


@households.command("list")
@_data_option
def list_households(data: Path) -> None:
    """Print each family's id, size, last change and name."""
    folders = _open_host(data).folders
    rows = [(each, _describe_folder(folders.path_of(each))) for each in folders.ids()]
    rows += [(name, f"is ignored. Rename its folder. {ID_RULE}") for name in folders.misnamed()]
    rows += [
        (each.id, f"deleted, kept until {each.kept_until:%Y-%m-%d}  {read_household_name(each.path)}")
        for each in folders.deleted()
    ]
    width = max((len(household_id) for household_id, _ in rows), default=0)
    for household_id, description in rows:
        click.echo(f"{household_id:{width}}  {description}")


@households.command("new-link")
@click.argument("household_id", metavar="ID")
@_public_url_option
@_data_option
def new_link(household_id: str, public_url: str, data: Path) -> None:
    """Print a new link. The old one stops working, and every phone has to join again."""
    host = _open_host(data)
    key = host.reset_link(household_id)
    click.echo(f"Every phone of “{host.name_of(household_id)}” is signed out. The new link is:", err=True)
    click.echo(join_link(public_url, key))


@households.command()
@click.argument("household_id", metavar="ID")
@_data_option
def delete(household_id: str, data: Path) -> None:
    """Delete a family. Only `restore` brings it back."""
    host = _open_host(data)
    name = host.name_of(household_id)
    host.folders.delete(household_id, "operator")
    click.echo(f"Deleted “{name}”. It can be restored for {DAYS_TO_RESTORE} days.")


@households.command()
@click.argument("household_id", metavar="ID")
@_data_option
def restore(household_id: str, data: Path) -> None:
    """Restore the family's most recently deleted copy, with its link and phones."""
    host = _open_host(data)
    host.folders.restore(household_id)
    click.echo(f"Restored “{host.name_of(household_id)}”.")


def _describe_folder(path: Path) -> str:
    database = path / data_folder.DATABASE_FILE
    try:
        stat, name = (database if database.exists() else path).stat(), read_household_name(path)
    except PermissionError:
        return "can't be read by this user. Check who owns its folder."
    return f"{stat.st_size / 1e6:5.1f} MB  {datetime.fromtimestamp(stat.st_mtime, UTC):%Y-%m-%d}  {name}"


def _open_host(data: Path) -> Host:
    if not (data / "households").is_dir():
        raise click.ClickException(
            f"There are no families in {data}. Point --data at the folder that has them."
        )
    return Host(data)
