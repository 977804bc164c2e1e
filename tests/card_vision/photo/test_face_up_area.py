"""When a face-up patch with no index is reported as an unread card."""

import numpy as np
import pytest

from card_vision.classifier import Detection
from card_vision.detector import FaceUpMask
from card_vision.photo.face_up_area import FaceUpArea
from card_vision.photo.merge_detections import DetectedCard

PAPER, FELT, INK = (230, 230, 225), (30, 110, 60), (20, 20, 20)
READ, UNREAD = np.s_[80:260, 80:210], np.s_[300:480, 500:630]


@pytest.mark.parametrize(("surface", "positions"), [(FELT, [(565, 390)]), (PAPER, [])])
def test_a_patch_is_an_unread_card_only_if_it_has_an_edge(surface, positions):
    image, face_up = np.full((600, 800, 3), surface, np.uint8), np.zeros((600, 800))
    for card in (READ, UNREAD):
        image[card], face_up[card] = PAPER, 1
    image[370:410, 545:585] = INK
    index = Detection(np.array([100.0, 110, 0, 20]), 1, 1, 1, 1, np.eye(52)[0])
    area = FaceUpArea(FaceUpMask(face_up[::10, ::10], 10), [DetectedCard([index])])
    assert [tuple(position) for position in area.find_unread_patches(image)] == positions
