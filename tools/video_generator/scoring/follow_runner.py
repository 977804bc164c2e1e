"""Records a video with `tonk-referee follow`, and replays the recording."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from referee.assist.camera.video_follower import VideoFollower, choose_if_play_stops
from referee.server.recording_files import read_recording
from tools.video_generator.labels import VideoLabel
from tools.video_generator.scoring.family import Family
from tools.video_generator.scoring.lines import Line


class FollowError(Exception):
    pass


def follow(folder: Path, video: VideoLabel, recordings: Path | None = None) -> list[Line]:
    """Replays the video's recording, after saving one if `recordings` has none."""
    if recordings is None:
        with TemporaryDirectory() as scratch:
            return follow(folder, video, Path(scratch))
    return replay(video, find_recording(video, recordings) or _record(folder, video, recordings))


def find_recording(video: VideoLabel, recordings: Path) -> Path | None:
    return min(recordings.glob(f"{Path(video.file).stem}.jsonl*"), default=None)


def replay(video: VideoLabel, recording: Path) -> list[Line]:
    """Returns what `follow --json` prints, except that a family answers the questions of a late start."""
    frames, family = list(read_recording(recording)), Family(video)
    is_late = "late-start" in video.scenarios
    follower = VideoFollower(frames[0], family.choose_answer if is_late else choose_if_play_stops)
    for frame in frames:
        follower.follow(frame)
    return msgspec.convert(follower.finish(), list[Line]) + family.turn_answers


def _record(folder: Path, video: VideoLabel, recordings: Path) -> Path:
    # An interrupted run must not leave a recording that looks whole.
    name = Path(video.file).with_suffix(".jsonl").name
    partial = recordings / f"partial-{name}"
    recordings.mkdir(parents=True, exist_ok=True)
    rules = (f"--rule={name}={json.dumps(value)}" for name, value in video.rules.items())
    options = ["--players", str(video.players), "--preset", video.preset, *rules, "--record", str(partial)]
    command = [sys.executable, "-X", "utf8", "-m", "referee", "follow", str(folder / video.file), *options]
    process = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if process.returncode:
        raise FollowError(f"`follow` failed on {video.file}:\n{process.stderr}")
    return partial.rename(recordings / name)
