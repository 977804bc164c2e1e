"""`tonk-referee follow`: follows the hands in a video file, or in a recording of one."""

import json
import os
import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import click

import card_vision
from card_vision.video import TruncatedVideo, track_video
from referee.assist.camera.recording import BadRecording, RecordedFrame, TruncatedRecording
from referee.assist.camera.video_follower import OutputLine, VideoFollower
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS, Player
from referee.rules.model.house_rules import DEFAULT_PRESET, PRESET_NAMES, HouseRules, preset_overrides
from referee.rules.model.state import Match
from referee.rules.play.match_setup import new_match
from referee.server.recording_files import read_recording, record

_FILE = click.Path(path_type=Path)


def _parse_rules(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise click.BadParameter(f"write it as NAME=VALUE, such as jokers=true, not {text}.")
        try:
            settings[name] = json.loads(value)
        except ValueError:
            settings[name] = value
    return settings


@click.command()
@click.argument("video", required=False, type=_FILE)
@click.option(
    "--players",
    type=click.IntRange(MIN_SEATS, MAX_SEATS),
    help="How many players. The last one deals first. Required with a video.",
)
@click.option("--preset", type=click.Choice(list(PRESET_NAMES)), help=f"[default: {DEFAULT_PRESET}]")
@click.option(
    "--rule",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_parse_rules,
    help="Set a house rule, such as jokers=true. May be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each move.")
@click.option(
    "--record", "record_to", metavar="FILE", type=_FILE, help="Save what the camera saw in each frame."
)
@click.option("--replay", metavar="FILE", type=_FILE, help="Follow a recording instead of a video.")
def follow(
    video: Path | None,
    players: int | None,
    preset: str | None,
    settings: dict[str, object],
    as_json: bool,
    record_to: Path | None,
    replay: Path | None,
) -> None:
    """Follow the hands in a video, as the camera would, and print the moves."""
    source = replay or video
    if source is None or (video and replay):
        raise click.UsageError("Give either a VIDEO or --replay FILE.")
    _require_different_files({"VIDEO": video, "--replay": replay, "--record": record_to})
    # FFmpeg would otherwise print its own errors about a file that is not a video.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    frames = read_recording(source) if replay else map(RecordedFrame, track_video(source))
    frames = _with_match(frames, players, preset, settings)
    follower, truncation = VideoFollower(), None
    try:
        for frame in record(frames, record_to) if record_to else frames:
            follower.follow(frame)
    except TruncatedVideo as error:
        truncation = str(error)
    except TruncatedRecording as error:
        truncation = f"{replay} {error}"
    except BadRecording as error:
        raise click.ClickException(f"{replay} {error}") from error
    except card_vision.PhotoError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        raise click.ClickException(f"Can't write {record_to}: {error.strerror}.") from error
    _print(follower.finish(truncation), as_json)
    if truncation:
        sys.exit(1)


def _print(lines: list[OutputLine], as_json: bool) -> None:
    for line in lines:
        minutes, seconds = divmod(line["at"], 60)
        if line["type"] == "warning":
            click.echo(line["message"], err=True)
        if as_json:
            click.echo(json.dumps(line))
        elif line["type"] != "warning":
            click.echo(f"{minutes:2.0f}:{seconds:04.1f}  {line['message']}")


def _require_different_files(files: dict[str, Path | None]) -> None:
    given = [(name, path) for name, path in files.items() if path]
    for (name, path), (other_name, other) in combinations(given, 2):
        if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
            raise click.UsageError(f"{other_name} would overwrite {name}, {path}. Choose another file.")


def _with_match(
    frames: Iterator[RecordedFrame], players: int | None, preset: str | None, settings: dict[str, object]
) -> Iterator[RecordedFrame]:
    """Puts the match that the options describe in the first frame. A recording's own match fills the gaps."""
    for first in frames:
        yield RecordedFrame(first.snapshot, _choose_match(first.match, players, preset, settings), first.last)
        yield from frames


def _choose_match(
    recorded: Match | None, players: int | None, preset: str | None, settings: dict[str, object]
) -> Match:
    if recorded and not preset:
        preset, settings = recorded.rules.preset, preset_overrides(recorded.rules) | settings
    # A video may hold more hands than one match does.
    rules = HouseRules.of(preset or DEFAULT_PRESET, **{"target": 99} | settings)
    if recorded:
        players = players or len(recorded.order)
    if players is None:
        raise click.UsageError("Missing option '--players'.")
    return new_match([Player(f"player-{number}", f"Player {number + 1}") for number in range(players)], rules)
