"""Stills from the sample film, to be cut up and moved about."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

SAMPLE_FILM = Path(__file__).parents[2] / "samples" / "films" / "quick-hand.mp4"
BEFORE_THE_UPCARD, WITH_THE_UPCARD, WITH_A_SPREAD = 0.0, 3.0, 15.0


@cache
def still(second):
    """In RGB, 1280 by 720. Each has a fan of cards, held at the bottom left."""
    film = cv2.VideoCapture(str(SAMPLE_FILM))
    film.set(cv2.CAP_PROP_POS_MSEC, 1000 * second)
    picture = cv2.cvtColor(film.read()[1], cv2.COLOR_BGR2RGB)
    film.release()
    picture.flags.writeable = False
    return picture


def shifted(picture, across, down):
    shift = np.array([[1.0, 0, across], [0, 1, down]])
    return cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def with_arm(picture, start, end):
    return cv2.line(picture.copy(), start, end, (200, 150, 120), 150)
