"""The frames show what the labels say."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import cv2
import msgspec
import numpy as np
import pytest

from card_vision import read_photo
from tools.video_generator.camera import Camera
from tools.video_generator.labels import add_labels, read_labels
from tools.video_generator.plans import SAMPLES
from tools.video_generator.rendering.artwork import Artwork
from tools.video_generator.rendering.capsules import Material, render_capsules
from tools.video_generator.rendering.room import table_depth
from tools.video_generator.rendering.scene import Scene
from tools.video_generator.rendering.video import render_frames
from tools.video_generator.script.video_script import write_script

RED, BLUE = Material((255, 0, 0)), Material((0, 0, 255))
CAMERA = Camera(np.array([0.0, -600, 600]), np.zeros(3), (160, 90))

artwork = cache(Artwork.procedural)


def script_of(*scenarios, size=(320, 180), placement="tripod"):
    plan = replace(SAMPLES[0], scenarios=("short", *scenarios), size=size, placement=placement)
    return write_script(plan, artwork().shape)


def to_pixels(label, point):
    return cv2.perspectiveTransform(np.array([[point]], float), np.array(label.views[-1].homography))[0, 0]


def incident(script, kind):
    return next(each for each in script.label.incidents if each.type == kind)


def color_at_center(*capsules):
    rows = np.array([(*center, 30, *center, 30) for center, _ in capsules], float)
    materials = [material for _, material in capsules]
    layer = render_capsules(rows, materials, CAMERA, table_depth(CAMERA), np.array([0, 0, 1000]))
    return tuple(layer.color[45, 80] > 0)


def test_the_nearer_capsule_shows_and_the_table_hides_one_below_it():
    near, far, below, behind = (0, -200, 200), (0, -100, 100), (0, 100, -100), (0, -700, 700)
    assert color_at_center((near, RED), (far, BLUE)) == color_at_center((far, BLUE), (near, RED)) == (1, 0, 0)
    assert color_at_center((below, RED), (behind, BLUE)) == (0, 0, 0)


@pytest.mark.sampled
@pytest.mark.parametrize("scenarios", [("black-bars", "mirrored"), ("busy",), ()], ids=str)
def test_each_laid_card_is_read_where_the_labeled_homography_puts_it(scenarios):
    script = script_of(*scenarios, size=(1600, 900), placement="overhead")
    label = script.label
    [frame] = render_frames(script, artwork(), [label.seconds - 0.2])
    mirrored = "mirrored" in scenarios
    photo = cv2.imencode(".jpg", (frame[:, ::-1] if mirrored else frame)[..., ::-1])[1].tobytes()
    lying = [each for each in label.hands[0].cards if each.until == label.seconds and each.place != "pile"]
    assert {each.card for each in lying} <= {seen.card for seen in read_photo(photo).cards}
    for card in lying:
        x, y = to_pixels(label, card.center).round().astype(int)
        assert np.percentile(frame[y - 25 : y + 25, x - 25 : x + 25].min(axis=2), 75) > 170
    assert (frame[:80].any(), frame[:, :150].any()) == ("black-bars" not in scenarios,) * 2


def test_the_cached_table_gives_the_same_frame_as_drawing_afresh():
    script = script_of("busy")
    running, afresh = (Scene(script.table, artwork(), Random(1)) for _ in range(2))
    for at in np.arange(0, script.label.seconds, 4):
        frame = running.render(script.start + at, script.camera_at(at))
    assert len(script.cameras) == 2
    assert np.array_equal(frame, afresh.render(script.start + at, script.camera_at(at)))


def test_frames_are_blurred_only_while_focus_is_labeled_lost():
    script = script_of("lost-focus", size=(960, 540))
    lost = incident(script, "focus_lost")
    frames = render_frames(script, artwork(), [lost.at, lost.at + 3, lost.until])
    before, during, after = (cv2.Laplacian(frame, cv2.CV_16S).max() for frame in frames)
    assert 2 * during < min(before, after)


def test_one_frame_repeats_only_while_the_video_is_labeled_frozen():
    script = script_of("frozen")
    frozen = incident(script, "frozen")
    first, during, after = render_frames(script, artwork(), [frozen.at, frozen.until - 0.2, frozen.until])
    assert (np.array_equal(first, during), np.array_equal(first, after)) == (True, False)


def test_the_committed_samples_are_small_and_have_the_labels_that_their_plans_give():
    folder = Path(__file__).parents[3] / "samples" / "films"
    for plan, video in zip(SAMPLES, read_labels(folder), strict=True):
        assert write_script(plan, artwork().shape).label.hands == video.hands
        assert (folder / video.file).stat().st_size < 1_500_000


def test_adding_labels_appends_new_videos_and_replaces_regenerated_ones(tmp_path):
    video = script_of().label
    other, longer = (
        msgspec.structs.replace(video, file="other.mp4"),
        msgspec.structs.replace(video, seconds=99),
    )
    for each in (video, other, longer):
        add_labels(tmp_path, [each])
    assert read_labels(tmp_path) == [longer, other]
