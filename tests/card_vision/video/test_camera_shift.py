"""The state recorded for each cell follows the table when the camera shifts."""

import numpy as np

from card_vision.video.change_detector import ChangeDetector
from card_vision.video.downscaled_frames import CELL_PX

CELLS = (36, 64)
BEFORE, AFTER = (18, 20), (18, 40)
CAMERA_SHIFT = np.array([[1.0, 0, (AFTER[1] - BEFORE[1]) * CELL_PX], [0, 1, 0]])


def table(card_at=None, brightness=250):
    thumbnail = np.full((CELLS[0] * CELL_PX, CELLS[1] * CELL_PX, 3), 60, np.uint8)
    if card_at:
        top, left = np.multiply(card_at, CELL_PX)
        thumbnail[top - CELL_PX : top + 2 * CELL_PX, left - CELL_PX : left + 2 * CELL_PX] = brightness
    return thumbnail


def test_a_card_keeps_the_time_of_its_last_motion_after_a_shift():
    changes = ChangeDetector(table(), 0.0)
    changes.update(table(BEFORE), 5.0)
    changes.apply_shift(CAMERA_SHIFT, table(AFTER))
    changes.update(table(AFTER), 5.2)
    assert [changes.still_since(cell) for cell in (BEFORE, AFTER)] == [0.0, 5.0]


def test_a_change_too_slow_to_show_between_frames_counts_as_motion():
    changes = ChangeDetector(table(), 0.0)
    for second, brightness in enumerate(range(60, 250, 4)):
        changes.update(table(BEFORE, brightness), second)
    assert changes.moved_at[BEFORE] == 0
    assert changes.still_since(BEFORE) > 0
