import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from referee.serving.cli import main
from support.pictures import SAMPLE_FILM


def follow(*arguments):
    return CliRunner().invoke(main, ["follow", *map(str, arguments)])


def gist(move):
    return move["type"], move["player"], sorted(move["cards"]), move.get("owner")


def test_the_sample_film_is_followed_to_its_ruling():
    true = json.loads(SAMPLE_FILM.with_name("labels.jsonl").read_text())["moves"]
    deal, *moves, result = map(json.loads, follow(SAMPLE_FILM, "--players", 2, "--json").stdout.splitlines())
    assert list(map(gist, moves)) == list(map(gist, true))
    assert all(said["at"] >= made["at"] - 0.5 for said, made in zip(moves, true, strict=True))
    assert (deal["cards"], result["ending"], result["winners"]) == (["8S"], "drop", [0])


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "Cannot open"), (b"", "is empty"), (b"Dear Ana,\n" * 200, "is not a video")],
    ids=["missing", "empty", "a letter"],
)
def test_a_file_that_is_no_video_gets_a_clear_error(tmp_path, content, message):
    film = tmp_path / "hand.mp4"
    if content is not None:
        film.write_bytes(content)
    ran = follow(film, "--players", 2)
    assert (ran.exit_code, message in ran.output, "hand.mp4" in ran.output) == (1, True, True)


def test_a_photo_is_no_video():
    ran = follow(SAMPLE_FILM.parents[1] / "photos" / "hand-high.jpg", "--players", 2)
    assert (ran.exit_code, "is not a video" in ran.output) == (1, True)


def test_a_film_of_a_bare_table_says_that_no_hand_was_seen(tmp_path):
    film = cv2.VideoWriter(str(tmp_path / "bare.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (320, 240))
    for _ in range(5):
        film.write(np.full((240, 320, 3), 90, np.uint8))
    film.release()
    ran = follow(tmp_path / "bare.avi", "--players", 2)
    assert (ran.exit_code, "No hand was seen" in ran.output) == (0, True)
