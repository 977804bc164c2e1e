"""A far card whose name is in doubt is read again while it lies on the table."""

import numpy as np

from card_vision.classifier import CARDS, Detection
from card_vision.video.table_plane import TablePlane
from card_vision.video.tracks import Track

POSE = np.array([50.0, 50, 0, 6])


def detection(three_of_spades):
    probabilities = np.zeros(len(CARDS))
    probabilities[[CARDS.index("3S"), CARDS.index("AS")]] = three_of_spades, 1 - three_of_spades
    return Detection(POSE, 1, 1, 1, 1, probabilities)


def lie_for_a_minute(first, later):
    """Returns the name of a card that was read three times as it landed, and how often it is read again."""
    track, reads = Track(0, POSE, TablePlane(np.eye(3))), 0
    track.on_table = True
    for _ in range(3):
        track.add(detection(first), blur=0.5)
    for frame in range(300):
        if track.start_late_read(frame / 5) and not track.has_converged:
            track.add(detection(later), blur=0.5)
            reads += 1
    return CARDS[track.probabilities.argmax()], reads


def test_a_few_later_reads_overturn_doubtful_first_ones():
    assert lie_for_a_minute(first=0.2, later=0.65) == ("3S", 3)


def test_a_clear_card_is_not_read_again():
    assert lie_for_a_minute(first=0.99, later=0.2) == ("3S", 0)
