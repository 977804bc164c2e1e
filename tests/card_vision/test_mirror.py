"""The evidence that an image is mirrored."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from card_vision.classifier import CARDS, classify_proposals
from card_vision.geometry import Cropper
from card_vision.mirror import is_plainly_unmirrored, mirror_evidence
from card_vision.networks import Networks
from card_vision.photo.pyramid import detect_indices

PHOTO = np.asarray(Image.open(Path(__file__).parents[2] / "samples" / "photos" / "hand-low.jpg"))
NETWORKS = Networks()


def detect(image):
    cropper = Cropper(image)
    return cropper, classify_proposals(cropper, detect_indices(image, NETWORKS.detector), NETWORKS.classifier)


def test_a_mirrored_photo_gives_strong_evidence():
    assert mirror_evidence(*detect(PHOTO[:, ::-1].copy()), NETWORKS.classifier) > 15


def test_a_plain_photo_gives_strong_evidence_against_and_its_ace_gives_none():
    cropper, detections = detect(PHOTO)
    assert mirror_evidence(cropper, detections, NETWORKS.classifier) < -15
    ace = max(detections, key=lambda d: d.confidence * d.probabilities[CARDS.index("AC")])
    assert mirror_evidence(cropper, [ace], NETWORKS.classifier) == pytest.approx(0, abs=0.2)


def test_the_shortcut_clears_a_plain_photo_and_not_a_mirrored_one():
    assert is_plainly_unmirrored(detect(PHOTO)[1])
    assert not is_plainly_unmirrored(detect(PHOTO[:, ::-1].copy())[1])
