import json
from itertools import takewhile

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from card_vision.video.video_file import read_frames
from referee.server.cli import main
from referee.server.overlay import CARD_COLOR
from support.frames import SAMPLE_VIDEO


def follow(*arguments):
    return CliRunner().invoke(main, ["follow", *map(str, arguments)])


def essentials(move):
    return move["type"], move["player"], sorted(move["cards"]), move.get("owner")


def test_the_sample_video_is_followed_to_its_ruling():
    expected = json.loads(SAMPLE_VIDEO.with_name("labels.jsonl").read_text().splitlines()[0])["moves"]
    deal, *moves, result = map(json.loads, follow(SAMPLE_VIDEO, "--players", 2, "--json").stdout.splitlines())
    assert list(map(essentials, moves)) == list(map(essentials, expected))
    assert all(printed["at"] >= actual["at"] - 0.5 for printed, actual in zip(moves, expected, strict=True))
    assert (deal["cards"], result["ending"], result["winners"]) == (["8S"], "drop", [0])


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "Can't open"), (b"", "is empty"), (b"Dear Ana,\n" * 200, "isn't a video")],
    ids=["missing", "empty", "a letter"],
)
def test_a_file_that_is_not_a_video_gets_a_clear_error(tmp_path, content, message):
    video = tmp_path / "hand.mp4"
    if content is not None:
        video.write_bytes(content)
    result = follow(video, "--players", 2)
    assert (result.exit_code, message in result.output, "hand.mp4" in result.output) == (1, True, True)


def test_a_photo_is_refused():
    result = follow(SAMPLE_VIDEO.parents[1] / "photos" / "hand-high.jpg", "--players", 2)
    assert (result.exit_code, "isn't a video" in result.output) == (1, True)


def test_a_video_of_an_empty_table_says_that_no_hand_was_seen(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "bare.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (320, 240))
    for _ in range(5):
        video.write(np.full((240, 320, 3), 90, np.uint8))
    video.release()
    result = follow(tmp_path / "bare.avi", "--players", 2)
    assert (result.exit_code, "No hand was found" in result.output) == (0, True)


@pytest.fixture(scope="module")
def first_six_seconds(tmp_path_factory):
    path, writer = tmp_path_factory.mktemp("video") / "part.avi", None
    for _, image in takewhile(lambda frame: frame[0] < 6.5, read_frames(SAMPLE_VIDEO)):
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 5, image.shape[1::-1])
        writer.write(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    writer.release()
    return path


@pytest.fixture(scope="module")
def followed(first_six_seconds):
    """The result of following that video, and its recording."""
    recording = first_six_seconds.with_suffix(".jsonl")
    return follow(first_six_seconds, "--players", 2, "--json", "--record", recording), recording


def test_a_video_that_ends_in_mid_hand_says_so(followed):
    result, _ = followed
    *moves, warning = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, [move["type"] for move in moves]) == (0, ["deal"])
    assert (warning["type"], warning["at"] > 6, result.stderr) == (
        "warning",
        True,
        warning["message"] + "\n",
    )
    assert "ends in the middle of hand 1" in result.stderr


def test_a_truncated_video_prints_its_moves_so_far_and_fails(first_six_seconds, tmp_path):
    content, cut = first_six_seconds.read_bytes(), tmp_path / "cut.avi"
    cut.write_bytes(content[: len(content) // 2])
    result = follow(cut, "--players", 2)
    assert (result.exit_code, "8♠ turned up" in result.stdout, "is cut off" in result.stderr) == (
        1,
        True,
        True,
    )


def test_a_replay_prints_what_the_video_did_and_its_overlay_shows_the_upcard(first_six_seconds, followed):
    (result, recording), overlay = followed, first_six_seconds.with_name("drawn.mp4")
    replayed = follow(first_six_seconds, "--json", "--replay", recording, "--overlay", overlay)
    assert replayed.stdout == result.stdout
    frames = [json.loads(line) for line in recording.read_text().splitlines()]
    assert [card["card"] for card in frames[-1]["cards"]] == ["8S"]
    drawn = [
        np.all(abs(image - np.array(CARD_COLOR)) < 40, axis=2).sum() for _, image in read_frames(overlay)
    ]
    assert (len(drawn), drawn[0] < 20, drawn[-1] > 200) == (len(frames), True, True)


def test_an_overlay_that_cannot_be_written_gets_a_clear_error(first_six_seconds, followed, tmp_path):
    result = follow(first_six_seconds, "--replay", followed[1], "--overlay", tmp_path / "no" / "drawn.mp4")
    assert (result.exit_code, "Can't write" in result.stderr) == (1, True)
