"""Frame rendering, and the sample video."""

from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import msgspec
import numpy as np

from card_vision import read_photo
from tools.video_generator.drawing.artwork import Artwork
from tools.video_generator.drawing.compositor import Compositor
from tools.video_generator.drawing.filming import FRAME_RATE
from tools.video_generator.drawing.wardrobe import Wardrobe
from tools.video_generator.labels import add_labels, read_labels
from tools.video_generator.making import SAMPLE
from tools.video_generator.script.writing import write_script

SAMPLES = Path(__file__).parents[3] / "samples" / "films"


def cards_read(path, moment):
    video = cv2.VideoCapture(str(path))
    video.set(cv2.CAP_PROP_POS_FRAMES, round(moment * FRAME_RATE))
    return {seen.card for seen in read_photo(cv2.imencode(".jpg", video.read()[1])[1].tobytes()).cards}


def test_drawing_only_what_changed_gives_the_same_frame_as_drawing_it_all():
    artwork = Artwork.own()
    script = write_script(replace(SAMPLE, rough=True, size=(480, 270)), artwork.index_width)
    wardrobe = Wardrobe(artwork, 2, Random(1))
    running, shown = Compositor(wardrobe, artwork.surface, 1, Random(1)), np.zeros((270, 480, 3), np.uint8)
    for number in range(int(script.film.seconds * 4)):
        scene = (script.timeline.sprites(number / 4), script.view, number / 4)
        frame, changed = running.compose(*scene)
        for box in changed:
            shown[box.area] = frame[box.area]
        if number % 9 == 0:
            afresh, _ = Compositor(wardrobe, artwork.surface, 1, Random(1)).compose(*scene)
            assert np.array_equal(shown, afresh), number


def test_the_sample_is_one_small_hand_with_a_spread_a_hit_a_wait_and_a_showdown():
    [film] = read_labels(SAMPLES)
    assert {move.type for move in film.moves} == {"spread", "hit", "discard", "drop", "reveal"}
    assert any(film.hands[0].waits)
    assert film.seconds < 45
    assert (SAMPLES / film.file).stat().st_size < 1_500_000


def test_the_sample_ends_with_its_labeled_cards_on_the_table():
    [film] = read_labels(SAMPLES)
    laid = {card for move in film.moves if move.type != "discard" for card in move.cards}
    assert laid <= cards_read(SAMPLES / film.file, film.seconds - 1)


def test_adding_labels_appends_new_videos_and_replaces_regenerated_ones(tmp_path):
    [film] = read_labels(SAMPLES)
    other, longer = msgspec.structs.replace(film, file="other.mp4"), msgspec.structs.replace(film, seconds=99)
    for each in (film, other, longer):
        add_labels(tmp_path, [each])
    assert read_labels(tmp_path) == [longer, other]
