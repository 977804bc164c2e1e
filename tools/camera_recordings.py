"""python -m tools.camera_recordings: remakes the recordings that the tests replay, and their error counts."""

import json
from pathlib import Path

import click

from card_vision.video import track_video
from referee.assist.camera.recording import RecordedFrame, numbered_players
from referee.rules.model.house_rules import HouseRules
from referee.rules.play.match_setup import new_match
from referee.server.recording_files import record
from tools.video_generator.generation import generate
from tools.video_generator.labels import VideoLabel, add_labels, read_labels
from tools.video_generator.plans import Plan, make_plan
from tools.video_generator.rendering.artwork import Artwork, MissingAssetsError
from tools.video_generator.scoring.comparison import compare
from tools.video_generator.scoring.follow_runner import replay

RECORDINGS = Path(__file__).parents[1] / "tests" / "assist" / "camera" / "recordings"
KNOWN_ERRORS = RECORDINGS / "known-errors.json"
_SPECIAL_HANDS = (
    ("overhead", 2, "mirrored"),
    ("tripod", 3, "black-bars"),
    ("box", 2, "frozen"),
    ("overhead", 3, "jokers"),
    ("tripod", 2, "wild-deuces"),
    ("tripod", 2, "two-hands"),
)
_PLANS = (
    *(make_plan(1, number) for number in range(12)),
    *(
        make_plan(2, n, where, players, (what, "short"))
        for n, (where, players, what) in enumerate(_SPECIAL_HANDS)
    ),
)


def count_errors(video: VideoLabel) -> dict[str, int]:
    """Replays the video's recording, and returns how often each kind of error occurs, if it does."""
    hands = compare(video, replay(video, _recording_of(video)))
    counts = {
        "silently wrong": sum(hand.silently_wrong for hand in hands),
        "held cards named": sum(len(hand.held_named) for hand in hands),
        "wrong winners": sum(not hand.winners_right for hand in hands),
        "wrong waits": sum(not hand.waits_right for hand in hands),
        "cards missed or extra": sum(len(hand.missed) + len(hand.extra) for hand in hands),
        "false fouls": sum(len(hand.false_fouls) for hand in hands),
        "fouls not called": sum(len(hand.uncalled) for hand in hands),
        "questions and warnings": sum(len(hand.questions) + len(hand.warnings) for hand in hands),
    }
    return {kind: count for kind, count in counts.items() if count}


@click.command()
@click.argument("videos", required=False, type=click.Path(file_okay=False, path_type=Path))
def main(videos: Path | None) -> None:
    """Record the videos in the folder VIDEOS, after generating any that it lacks, and count the errors.

    Without VIDEOS, only count the errors in the present recordings.
    """
    if videos:
        for plan in _PLANS:
            _record(_find_or_generate(plan, videos), videos)
    errors = {video.file: count_errors(video) for video in read_labels(RECORDINGS)}
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(counts)}" for name, counts in errors.items())
    KNOWN_ERRORS.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    click.echo(lines)


def _find_or_generate(plan: Plan, videos: Path) -> VideoLabel:
    made = read_labels(videos) if (videos / "labels.jsonl").exists() else []
    found = next((video for video in made if Path(video.file).stem == plan.name), None)
    return found or generate(plan, Artwork.held_out(plan.name), videos)


def _record(video: VideoLabel, videos: Path) -> None:
    match = new_match(numbered_players(video.players), HouseRules.of(video.preset, **video.rules))
    snapshots = track_video(videos / video.file, jokers=match.rules.jokers)
    frames = (RecordedFrame(snapshot, None if n else match) for n, snapshot in enumerate(snapshots))
    RECORDINGS.mkdir(exist_ok=True)
    click.echo(f"{video.file}: {sum(1 for _ in record(frames, _recording_of(video)))} frames")
    add_labels(RECORDINGS, [video])


def _recording_of(video: VideoLabel) -> Path:
    return (RECORDINGS / video.file).with_suffix(".jsonl.xz")


if __name__ == "__main__":
    try:
        main()
    except MissingAssetsError as error:
        raise SystemExit(str(error)) from error
