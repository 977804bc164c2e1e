"""`tonk-referee follow`: follows the hands in a video file."""

import json
import os
import sys
from pathlib import Path

import click

import card_vision
from card_vision.video import TruncatedVideo, track_video
from referee.assist.camera import video_follower
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS, Player
from referee.rules.model.house_rules import DEFAULT_PRESET, PRESET_NAMES, HouseRules
from referee.rules.play.match_setup import new_match


@click.command()
@click.argument("video", metavar="VIDEO", type=click.Path(path_type=Path))
@click.option(
    "--players",
    type=click.IntRange(MIN_SEATS, MAX_SEATS),
    required=True,
    help="How many players. The last one deals first.",
)
@click.option("--preset", type=click.Choice(list(PRESET_NAMES)), default=DEFAULT_PRESET, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each move.")
def follow(video: Path, players: int, preset: str, as_json: bool) -> None:
    """Follow the hands in a video, as the camera would, and print the moves."""
    # FFmpeg would otherwise print its own errors about a file that is not a video.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    seats = [Player(f"player-{number}", f"Player {number + 1}") for number in range(players)]
    # A video may hold more hands than one match does.
    match = new_match(seats, HouseRules.of(preset, target=99))
    follower, truncation = video_follower.VideoFollower(match), None
    try:
        for snapshot in track_video(video):
            follower.observe(snapshot)
    except TruncatedVideo as error:
        truncation = str(error)
    except card_vision.PhotoError as error:
        raise click.ClickException(str(error)) from error
    lines = follower.finish()
    for line in lines:
        minutes, seconds = divmod(line["at"], 60)
        click.echo(json.dumps(line) if as_json else f"{minutes:2.0f}:{seconds:04.1f}  {line['message']}")

    def warn(message: str) -> None:
        click.echo(message, err=True)
        if as_json:
            click.echo(json.dumps(follower.warning(message)))

    if not lines:
        warn(f"No hand was found in {video}. The discard pile has to be in view from the deal on.")
    if follower.match.hand:
        number = follower.match.hand_number
        warn(f"The video ends in the middle of hand {number}, so that hand has no result.")
    if truncation:
        warn(truncation)
        sys.exit(1)
