"""python -m tools.video_generator {make,sample,score}"""

from pathlib import Path

import click
import cv2
import msgspec

from tools.video_generator import making
from tools.video_generator.drawing.artwork import MaterialsMissing
from tools.video_generator.drawing.filming import CannotEncode
from tools.video_generator.labels import Film, read_labels
from tools.video_generator.scoring.comparing import compare
from tools.video_generator.scoring.figures import HEADING, figures
from tools.video_generator.scoring.following import FollowerFailed, follow

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group()
def main() -> None:
    """Generated films of whole hands."""
    cv2.setNumThreads(1)


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option("--count", type=click.IntRange(1), default=40, show_default=True)
@click.option("--first", type=click.IntRange(0), default=0, help="The number of the seed's first film.")
def make(folder: Path, seed: int, count: int, first: int) -> None:
    """Add rough films of held-out decks to FOLDER and its labels.jsonl."""
    for film in making.make_rough_films(folder, seed, range(first, first + count)):
        _describe(film)


@main.command()
@click.argument("folder", type=_FOLDER)
def sample(folder: Path) -> None:
    """Draw the sample film in FOLDER."""
    _describe(making.make_sample(folder))


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--cache", type=_FOLDER, help="Keeps the follower's output here, and uses what is already here."
)
def score(folder: Path, cache: Path | None) -> None:
    """Follow each film in FOLDER. The exit status is 1 if a figure misses its limit."""
    try:
        films = read_labels(folder)
    except (OSError, msgspec.DecodeError) as error:
        raise click.ClickException(f"{folder} has no labels that `make` wrote: {error}") from error
    if not films:
        raise click.ClickException(f"The labels in {folder} name no film.")
    scores = []
    for film in films:
        for number, hand in enumerate(compare(film, follow(folder, film, cache))):
            click.echo(f"{film.file}, hand {number}: {'; '.join(hand.faults()) or 'right'}")
            scores.append(hand)
    measured = figures(scores)
    click.echo("\n".join(["", HEADING, *map(str, measured)]))
    raise SystemExit(0 if all(figure.within_limit for figure in measured) else 1)


def _describe(film: Film) -> None:
    endings = ", ".join(hand.ending for hand in film.hands)
    click.echo(f"{film.file}: {film.players} players, {film.preset}, {film.seconds:.0f} s, {endings}")


if __name__ == "__main__":
    try:
        main()
    except (MaterialsMissing, CannotEncode, FollowerFailed) as error:
        raise SystemExit(str(error)) from error
