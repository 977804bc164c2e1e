"""A second pass of the shipped networks corrects an inaccurate detection."""

import math
from dataclasses import replace

import numpy as np
import pytest

from card_vision.classifier import classify_proposals
from card_vision.geometry import Cropper, transform_pose
from card_vision.image_decoder import decode_image
from card_vision.networks import Networks
from card_vision.photo.pyramid import detect_indices
from card_vision.photo.refinement import refine_detections
from support.phone import PHOTOS

NETWORKS = Networks()


@pytest.fixture(scope="module")
def photo():
    image = np.asarray(decode_image(PHOTOS / "hand-high.jpg"))
    cropper = Cropper(image)
    detections = classify_proposals(cropper, detect_indices(image, NETWORKS.detector), NETWORKS.classifier)
    return cropper, max(
        detections, key=lambda d: d.score * d.index_probability * d.whole_probability * d.card_probability
    )


def test_a_clear_detection_is_unchanged(photo):
    cropper, clear = photo
    assert refine_detections(cropper, [clear], NETWORKS) == [clear]


@pytest.mark.parametrize("error", [(0.3, 1.3, 0.0, 0.4), (-0.3, 0.8, 0.3, -0.3)])
def test_a_misaligned_detection_is_realigned_and_named(photo, error):
    cropper, clear = photo
    unread = replace(
        clear,
        pose=transform_pose(clear.pose, *error),
        index_probability=0.3,
        probabilities=np.full(52, 1 / 52),
    )
    (refined,) = refine_detections(cropper, [unread], NETWORKS)
    assert (refined.card_id, refined.is_whole, refined.card_probability > 0.9) == (clear.card_id, True, True)
    assert math.dist(refined.center, clear.center) < 0.15 * clear.index_size


def test_a_duplicate_of_a_clear_detection_is_not_promoted(photo):
    cropper, clear = photo
    duplicate = replace(clear, pose=transform_pose(clear.pose, 0.3, 1.3, 0.0, 0.4), index_probability=0.3)
    assert refine_detections(cropper, [clear, duplicate], NETWORKS)[1].index_probability == 0.3


def test_a_detection_that_is_not_found_again_gets_a_low_score(photo):
    _, clear = photo
    blank = Cropper(np.full((2000, 2000, 3), 200, np.uint8))
    (refined,) = refine_detections(blank, [replace(clear, index_probability=0.6)], NETWORKS)
    assert refined.score < 0.2 < clear.score
