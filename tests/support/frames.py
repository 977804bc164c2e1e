"""Frames from the sample videos, ways to alter them, and a camera that shows them to a tracker."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from card_vision.video.tracker import Tracker

SAMPLE_VIDEO = Path(__file__).parents[2] / "samples" / "films" / "quick-hand.mp4"
LONGER_VIDEO = SAMPLE_VIDEO.with_name("three-players.mp4")
BEFORE_UPCARD, WITH_UPCARD, WITH_SPREAD = 0.0, 3.0, 15.6
PILE, PILE_BOX = (684, 331), np.s_[275:390, 615:755]
STILL_FAN = (1110, 335)  # Every frame shows it, held perfectly still.


def read_frames(video, start, end):
    capture = cv2.VideoCapture(str(video))
    capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * start)
    return (cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB) for _ in range(round(5 * (end - start))))


@cache
def sample_frame(seconds, video=SAMPLE_VIDEO):
    """Returns a 1280 × 720 RGB frame."""
    image = next(read_frames(video, seconds, seconds + 1))
    image.flags.writeable = False
    return image


class Camera:
    """Sends a tracker five frames a second, and keeps its snapshots."""

    def __init__(self, jokers=False):
        self.tracker, self.now, self.snapshots = Tracker(jokers), 0.0, []

    def shows(self, image, seconds=1):
        for _ in range(round(seconds * 5)):
            self.snapshots.append(self.tracker.see_image(image, self.now))
            self.now += 0.2
        return self

    def plays(self, start, end, alter=lambda image: image):
        for image in read_frames(LONGER_VIDEO, start, end):
            self.shows(alter(image), 0.2)
        return self

    @property
    def snapshot(self):
        return self.snapshots[-1]

    @property
    def cards(self):
        return {card.name: card for card in self.snapshot.cards}

    @property
    def names(self):
        return sorted(card.name for card in self.snapshot.cards)

    @property
    def ever_seen(self):
        return {card.name for snapshot in self.snapshots for card in snapshot.cards}

    def pixel(self, point, size=(1280, 720)):
        return tuple(np.multiply(self.snapshot.view.to_image(point), size))


def shifted(image, across, down):
    shift = np.array([[1.0, 0, across], [0, 1, down]])
    return cv2.warpAffine(image, shift, image.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def with_arm(image, start, end):
    return cv2.line(image.copy(), start, end, (200, 150, 120), 150)
