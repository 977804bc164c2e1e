"""The video generator works from start to finish, with the held-out fonts and art."""

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from tools.video_generator.__main__ import main
from tools.video_generator.labels import read_labels
from tools.video_generator.rendering.video import EncodingError, encode


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.usefixtures("held_out", "ffmpeg")
def test_a_generated_video_is_followed_and_scores_the_same_from_its_recording(tmp_path):
    run("make", tmp_path, "--count", 1, "--placement", "box", "--players", 2, "--scenario", "short")
    followed = run("score", tmp_path, "--recordings", tmp_path / "recordings")
    [video] = read_labels(tmp_path)
    (tmp_path / video.file).unlink()
    replayed = run("score", tmp_path, "--recordings", tmp_path / "recordings")
    assert "| `box` | 1 of 1 | 1 of 1 | 1 of 1 | 0 | 0 |" in followed.output
    assert replayed.output == followed.output


@pytest.mark.usefixtures("ffmpeg")
def test_a_video_that_cannot_be_written_gets_a_clear_error(tmp_path):
    with pytest.raises(EncodingError, match="could not write"):
        encode(iter([np.zeros((360, 640, 3), np.uint8)] * 100), tmp_path / "missing" / "hand.mp4")


def test_the_picture_of_placements_is_drawn(tmp_path):
    run("placements", tmp_path / "placements.webp")
    assert Image.open(tmp_path / "placements.webp").convert("L").entropy() > 5
