"""The video generator works with the held-out fonts and art."""

from dataclasses import replace

import cv2
import msgspec
import pytest

from card_vision import read_photo
from tools.video_generator.drawing.artwork import Artwork
from tools.video_generator.drawing.filming import FRAME_RATE, shoot
from tools.video_generator.making import SAMPLE
from tools.video_generator.script.writing import write_script


@pytest.mark.usefixtures("held_out", "ffmpeg")
def test_a_rough_video_of_a_held_out_deck_plays_and_its_upcard_can_be_read(tmp_path):
    artwork = Artwork.held_out("a test")
    script = write_script(replace(SAMPLE, rough=True), artwork.index_width)
    labels = msgspec.structs.replace(script.film, seconds=3.5)
    shoot(replace(script, film=labels), artwork, tmp_path, "ultrafast", 28)

    video = cv2.VideoCapture(str(tmp_path / labels.file))
    assert video.get(cv2.CAP_PROP_FRAME_COUNT) == 35
    video.set(cv2.CAP_PROP_POS_FRAMES, round(3.2 * FRAME_RATE))
    reading = read_photo(cv2.imencode(".jpg", video.read()[1])[1].tobytes())
    assert labels.hands[0].upcard in {found.card for found in reading.cards}
