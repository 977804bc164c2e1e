"""Signs of an unread card that need no network."""

import numpy as np
import pytest

from card_vision.classifier import Detection
from card_vision.detector import FaceUpMask
from card_vision.geometry import Cropper
from card_vision.networks import Networks
from card_vision.photo.face_up_area import FaceUpArea
from card_vision.photo.merge_detections import RetakeHint, merge_detections
from card_vision.photo.unread_cards import find_unread_cards


@pytest.mark.parametrize(("place", "is_warning"), [((600, 400), True), ((150, 170), False)])
def test_an_index_too_skewed_for_the_detector_is_a_warning_unless_it_is_on_a_read_card(place, is_warning):
    image, face_up = np.full((600, 800, 3), 128, np.uint8), np.zeros((60, 80))
    face_up[8:26, 8:21] = 1
    read = Detection(np.array([100.0, 110, 0, 20]), 1, 1, 1, 1, np.eye(52)[0])
    skewed = Detection(np.array([*place, 20.0, 0]), 0.15, 0.8, 1, 1, np.eye(52)[5:7].mean(axis=0))
    merged = merge_detections([read, skewed])
    area = FaceUpArea(FaceUpMask(face_up, 10), merged.cards)
    unread = find_unread_cards(image, Cropper(image), merged, [], area, Networks())
    assert (RetakeHint.UNREAD in merged.hints | unread.hints) == is_warning
