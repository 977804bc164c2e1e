"""Runs `tonk-referee follow` on a video, as a user would."""

import json
import subprocess
import sys
from pathlib import Path

from tools.video_generator.labels import VideoLabel
from tools.video_generator.scoring.lines import Line, parse_lines


class FollowError(Exception):
    pass


def follow(folder: Path, video: VideoLabel, recordings: Path | None = None) -> list[Line]:
    """Replays the video's recording if `recordings` has one, and otherwise saves one there."""
    if recordings is None:
        return _run(video, folder / video.file)
    name = Path(video.file).with_suffix(".jsonl").name
    if recording := min(recordings.glob(f"{name}*"), default=None):
        return _run(video, "--replay", recording)
    # An interrupted run must not leave a recording that looks whole.
    partial = recordings / f"partial-{name}"
    recordings.mkdir(parents=True, exist_ok=True)
    lines = _run(video, folder / video.file, "--record", partial)
    partial.rename(recordings / name)
    return lines


def _run(video: VideoLabel, *source: str | Path) -> list[Line]:
    rules = (f"--rule={name}={json.dumps(value)}" for name, value in video.rules.items())
    options = ["--players", str(video.players), "--preset", video.preset, *rules, "--json"]
    command = [sys.executable, "-X", "utf8", "-m", "referee", "follow", *map(str, source), *options]
    process = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if process.returncode:
        raise FollowError(f"`follow` failed on {video.file}:\n{process.stderr}")
    return parse_lines(process.stdout)
