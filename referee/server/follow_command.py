"""`tonk-referee follow`: follows the hands in a video file, or in a recording of one."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, combinations
from pathlib import Path

import click
from msgspec.structs import replace

import card_vision
from card_vision.errors import require_opencv
from card_vision.video import TruncatedVideo, track_video
from referee.assist.camera.recording import BadRecording, RecordedFrame, TruncatedRecording, numbered_players
from referee.assist.camera.video_follower import OutputLine, VideoFollower
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS
from referee.rules.model.house_rules import (
    DEFAULT_PRESET,
    PRESET_NAMES,
    SETTINGS,
    HouseRules,
    preset_overrides,
)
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
        if name not in SETTINGS:
            raise click.BadParameter(f"there is no house rule {name}. Choose from {', '.join(SETTINGS)}.")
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
@click.option(
    "--overlay",
    metavar="FILE",
    type=_FILE,
    help="Save the video with the cards, seats and moves drawn on it.",
)
def follow(
    video: Path | None,
    players: int | None,
    preset: str | None,
    settings: dict[str, object],
    as_json: bool,
    record_to: Path | None,
    replay: Path | None,
    overlay: Path | None,
) -> None:
    """Follow the hands in a video, as the camera would, and print the moves."""
    if (overlay and not video) or (not overlay and bool(video) == bool(replay)):
        raise click.UsageError("Give a VIDEO or --replay FILE. --overlay needs the VIDEO, and takes both.")
    _require_different_files(
        {"VIDEO": video, "--replay": replay, "--record": record_to, "--overlay": overlay}
    )
    # FFmpeg would otherwise print its own errors about a file that is not a video.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    try:
        first, rest = _open_frames(video, replay, _MatchOptions(players, preset, settings))
        follower, frames = VideoFollower(first), chain([first], rest)
        truncation = _follow(follower, record(frames, record_to) if record_to else frames, video, overlay)
    except (BadRecording, card_vision.PhotoError) as error:
        raise click.ClickException(str(error)) from error
    _print(follower.finish(truncation), as_json)
    if truncation:
        sys.exit(1)


@dataclass(frozen=True)
class _MatchOptions:
    players: int | None
    preset: str | None
    settings: dict[str, object]

    def new_match(self, recorded: Match | None = None) -> Match:
        """A recording's own match fills in the options that were left out."""
        players, preset, settings = self.players, self.preset, self.settings
        if recorded:
            players = players or len(recorded.order)
            if preset is None:
                preset, settings = recorded.rules.preset, preset_overrides(recorded.rules) | settings
        if players is None:
            raise click.UsageError("Missing option '--players'.")
        # A video may hold more hands than one match does.
        rules = HouseRules.of(preset or DEFAULT_PRESET, **{"target": 99} | settings)
        return new_match(numbered_players(players), rules)


def _open_frames(
    video: Path | None, replay: Path | None, options: _MatchOptions
) -> tuple[RecordedFrame, Iterator[RecordedFrame]]:
    """Returns the first frame, with the match to follow, and the other frames."""
    if replay is None:
        assert video is not None
        match = options.new_match()
        frames: Iterator[RecordedFrame] = map(RecordedFrame, track_video(video, jokers=match.rules.jokers))
        return replace(next(frames), match=match), frames
    first = next(frames := read_recording(replay))
    if not (first.has_users and first.match):
        return replace(first, match=options.new_match(first.match)), frames
    if options.preset or options.settings or options.players not in (None, len(first.match.order)):
        raise click.UsageError(f"{replay} was saved from a game, so it has its own players and rules.")
    return first, frames


def _follow(
    follower: VideoFollower, frames: Iterable[RecordedFrame], video: Path | None, overlay_to: Path | None
) -> str | None:
    """Follows every frame. Returns a message if the file was cut off."""
    with ExitStack() as stack:
        overlay = None
        if video and overlay_to:
            require_opencv()
            from referee.server.overlay import Overlay

            overlay = stack.enter_context(closing(Overlay(video, overlay_to)))
        try:
            for frame in frames:
                follower.follow(frame)
                if overlay:
                    overlay.add(frame.snapshot, follower)
        except (TruncatedVideo, TruncatedRecording) as error:
            return str(error)
    return None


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
