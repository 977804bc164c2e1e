"""The `tonk-referee` command. Its subcommands and flags are a stable interface."""

import io
import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

import click

import card_vision
from referee.history import export_reminder, json_export
from referee.history.csv_export import export_csv
from referee.history.importer import ImportStopped, import_json
from referee.matches.household import Household
from referee.rules.refusals import Refusal
from referee.server.follow_command import follow
from referee.server.home_server import data_option, serve
from referee.server.host_commands import host_command, households
from referee.store import data_folder


class _RefusalReportingGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal


@click.group(
    cls=_RefusalReportingGroup,
    commands=[serve, follow, host_command, households],
    invoke_without_command=True,
)
@click.version_option(package_name="tonk-referee")
@click.pass_context
def main(context: click.Context) -> None:
    """A referee for Tonk played with a real deck. With no command, starts the app."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A legacy console cannot encode every name.
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each photo.")
@click.option("--expect", type=click.IntRange(0, 52), metavar="N", help="How many cards each photo shows.")
@click.option("--jokers", is_flag=True, help="The deck has jokers. Count each as an unread card.")
def read(photos: tuple[str, ...], as_json: bool, expect: int | None, jokers: bool) -> None:
    """Read the cards in photos. The exit status is 1 if any can't be read."""
    failed = False
    for photo in photos:
        try:
            reading = card_vision.read_photo(photo, expect=expect, jokers=jokers)
        except card_vision.PhotoError as error:
            failed = True
            fields: dict[str, Any] = {"error": {"code": error.code, "message": str(error), "details": {}}}
            text, is_error = str(error), True
        else:
            fields, text, is_error = reading.as_dict(), _describe_reading(reading), False
        if as_json:
            click.echo(json.dumps({"file": photo, **fields}))
        else:
            click.echo(f"{photo}: {text}", err=is_error)
    sys.exit(failed)


def _describe_reading(reading: card_vision.Reading) -> str:
    cards = " ".join(f"{seen.card}?" if seen.doubtful else seen.card for seen in reading.cards) or "no cards"
    return cards if reading.sure else f"{cards} (not sure. {reading.advice})"


@main.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@click.option("--csv", "as_csv", is_flag=True, help="Write the results as a spreadsheet instead.")
@data_option
def export(file: str, as_csv: bool, data: Path) -> None:
    """Write every game to one JSON file, or to standard output."""
    if not (data / data_folder.DATABASE_FILE).exists():
        raise click.ClickException(f"There are no games in {data}. Point --data at the folder that has them.")
    path = Path(file)
    if file != "-" and path.resolve().is_relative_to(data.resolve()) and data_folder.is_data_file(path):
        raise click.ClickException(f"{file} is one of the app's own data files. Choose another name.")
    with closing(Household(data)) as household:
        started_at = household.clock()
        content = export_csv(household) if as_csv else json_export.export_json(household)
        if left_out := household.matches.damaged_notice():
            click.echo(left_out, err=True)
        if file == "-":
            click.echo(content, nl=False)
        else:
            try:
                data_folder.write_atomically(path, content)
            except OSError as error:
                raise click.ClickException(f"Can't write {file}: {error.strerror}.") from error
        if not as_csv:
            export_reminder.record_export(household, started_at)


@main.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--keep-both", is_flag=True, help="If a game differs from the one here, add it as a copy.")
@data_option
def import_command(file: BinaryIO, keep_both: bool, data: Path) -> None:
    """Add new games from an export, and update the ones already here."""
    hints = (
        "To keep both, import it again with --keep-both.",
        "If they're different people, separate them under Players in Settings.",
    )
    with closing(Household(data)) as household:
        try:
            report = import_json(household, file.read(), keep_both=keep_both)
        except ImportStopped as failure:
            click.echo(failure.report.describe(*hints))
            raise
    click.echo(report.describe(*hints))
