"""Frames from the sample video, and ways to alter them."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

SAMPLE_VIDEO = Path(__file__).parents[2] / "samples" / "films" / "quick-hand.mp4"
BEFORE_UPCARD, WITH_UPCARD, WITH_SPREAD = 0.0, 3.0, 15.6
PILE, PILE_BOX = (684, 331), np.s_[275:390, 615:755]


@cache
def sample_frame(seconds):
    """Returns a 1280 × 720 RGB frame. Every frame shows a fan of cards held still at the right."""
    capture = cv2.VideoCapture(str(SAMPLE_VIDEO))
    capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * seconds)
    image = cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB)
    capture.release()
    image.flags.writeable = False
    return image


def shifted(image, across, down):
    shift = np.array([[1.0, 0, across], [0, 1, down]])
    return cv2.warpAffine(image, shift, image.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def with_arm(image, start, end):
    return cv2.line(image.copy(), start, end, (200, 150, 120), 150)
