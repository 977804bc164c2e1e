"""python -m benchmarks.films {make,sample}"""

from pathlib import Path

import click
import cv2

from benchmarks.films import making
from benchmarks.films.drawing.artwork import MaterialsMissing
from benchmarks.films.drawing.filming import CannotEncode
from benchmarks.films.labels import Film

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group()
def main() -> None:
    """Generated films of whole hands."""
    cv2.setNumThreads(1)


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option("--count", type=click.IntRange(1), default=40, show_default=True)
def make(folder: Path, seed: int, count: int) -> None:
    """Add rough films of held-out decks to FOLDER and its labels.jsonl."""
    for film in making.make_rough_films(folder, seed, count):
        _describe(film)


@main.command()
@click.argument("folder", type=_FOLDER)
def sample(folder: Path) -> None:
    """Draw the sample film in FOLDER."""
    _describe(making.make_sample(folder))


def _describe(film: Film) -> None:
    endings = ", ".join(hand.ending for hand in film.hands)
    click.echo(f"{film.file}: {film.players} players, {film.preset}, {film.seconds:.0f} s, {endings}")


if __name__ == "__main__":
    try:
        main()
    except (MaterialsMissing, CannotEncode) as error:
        raise SystemExit(str(error)) from error
