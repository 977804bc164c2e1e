"""python -m tools.video_generator {make,samples,placements,score}"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import cv2
import msgspec

from referee.rules.model.base_types import MIN_SEATS
from tools.video_generator import plans
from tools.video_generator.camera import PLACEMENTS
from tools.video_generator.generation import generate
from tools.video_generator.labels import VideoLabel, read_labels
from tools.video_generator.placement_sheet import draw_placement_sheet
from tools.video_generator.rendering.artwork import Artwork, MissingAssetsError
from tools.video_generator.rendering.video import SMALL_ENCODING, EncodingError
from tools.video_generator.scoring.comparison import compare
from tools.video_generator.scoring.figures import format_table, missed_limits
from tools.video_generator.scoring.follow_runner import FollowError, follow

_FOLDER = click.Path(file_okay=False, path_type=Path)
_SCENARIO_HELP = "\b\nScenarios:\n" + "\n".join(
    f"  {name:12} {what}" for name, what in plans.SCENARIOS.items()
)


@click.group()
def main() -> None:
    """Generate 3D videos of Tonk hands, and score the camera on them."""
    cv2.setNumThreads(1)


@main.command(epilog=_SCENARIO_HELP)
@click.argument("folder", type=_FOLDER)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option("--count", type=click.IntRange(1), default=plans.STANDARD_COUNT, show_default=True)
@click.option("--first", type=click.IntRange(0), default=0, help="Skip this many of the seed's videos.")
@click.option("--placement", type=click.Choice(list(PLACEMENTS)), help="[default: each in turn]")
@click.option("--players", type=click.IntRange(MIN_SEATS, plans.MAX_PLAYERS), help="[default: each in turn]")
@click.option(
    "--scenario",
    "scenarios",
    metavar="NAME",
    type=click.Choice(list(plans.SCENARIOS)),
    multiple=True,
    help="May be repeated. [default: a mix of none and the first four]",
)
def make(
    folder: Path,
    seed: int,
    count: int,
    first: int,
    placement: str | None,
    players: int | None,
    scenarios: tuple[str, ...],
) -> None:
    """Add videos of held-out decks to FOLDER and its labels.jsonl."""
    for number in range(first, first + count):
        plan = plans.make_plan(seed, number, placement, players, scenarios or None)
        click.echo(_describe(generate(plan, Artwork.held_out(plan.name), folder)))


@main.command()
@click.argument("folder", type=_FOLDER)
def samples(folder: Path) -> None:
    """Make the small sample videos in FOLDER."""
    for plan in plans.SAMPLES:
        click.echo(_describe(generate(plan, Artwork.procedural(), folder, SMALL_ENCODING)))


@main.command()
@click.argument("image", type=click.Path(dir_okay=False, path_type=Path))
def placements(image: Path) -> None:
    """Save a picture of one hand from each placement as IMAGE."""
    try:
        draw_placement_sheet().save(image)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Can't write {image}: {error}") from error


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--recordings",
    type=_FOLDER,
    help="Replay the recordings in this folder, and add those that it lacks. Empty it when vision changes.",
)
@click.option("--only", metavar="TEXT", default="", help="Score the videos whose names contain this.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="How many videos to follow at once.")
def score(folder: Path, recordings: Path | None, only: str, jobs: int) -> None:
    """Follow each video in FOLDER. The exit status is 1 if a figure misses its limit."""
    try:
        videos = [video for video in read_labels(folder) if only in video.file]
    except (OSError, msgspec.DecodeError) as error:
        raise click.ClickException(f"{folder} has no labels that `make` wrote: {error}") from error
    if not videos:
        raise click.ClickException(f"{folder} has no videos to score.")
    scores = []
    with ThreadPoolExecutor(jobs) as pool:
        for hands in pool.map(lambda video: compare(video, follow(folder, video, recordings)), videos):
            for hand in hands:
                click.echo(f"{_describe(hand.video)}: {'; '.join(hand.problems()) or 'right'}")
            scores += hands
    missed = missed_limits(scores)
    click.echo("\n".join(["", format_table(scores), "", *(f"MISSED: {limit}." for limit in missed)]))
    raise SystemExit(1 if missed else 0)


def _describe(video: VideoLabel) -> str:
    details = f"{video.players} players", video.preset, f"{video.seconds:.0f} s", *video.scenarios
    return f"{video.file} ({', '.join(details)})"


if __name__ == "__main__":
    try:
        main()
    except (MissingAssetsError, EncodingError, FollowError) as error:
        raise SystemExit(str(error)) from error
