"""What is known of a place on the table goes with it when the camera is knocked."""

import numpy as np

from card_vision.tracking.changes import Changes
from card_vision.tracking.holding import Holding
from card_vision.tracking.thumbnails import CELL

CELLS = (36, 64)
BEFORE, AFTER = (18, 20), (18, 40)
KNOCK = np.array([[1.0, 0, (AFTER[1] - BEFORE[1]) * CELL], [0, 1, 0]])


def table(card_at=None, shade=250):
    small = np.full((CELLS[0] * CELL, CELLS[1] * CELL, 3), 60, np.uint8)
    if card_at:
        top, left = np.multiply(card_at, CELL)
        small[top - CELL : top + 2 * CELL, left - CELL : left + 2 * CELL] = shade
    return small


def test_a_hand_that_swayed_is_still_a_hand():
    holding = Holding(CELLS)
    holding.swayed([BEFORE], 1.0)
    holding.swayed([BEFORE], 2.0)
    holding.move(KNOCK)
    needed = [holding.stillness_needed(cell, 3.0, in_an_arm=False, from_edge=3) for cell in (BEFORE, AFTER)]
    assert needed == [0, 2.0]


def test_a_card_that_had_just_moved_has_not_been_still_for_long():
    changes = Changes(table(), 0.0)
    changes.see(table(BEFORE), 5.0)
    changes.move(KNOCK, table(AFTER))
    changes.see(table(AFTER), 5.2)
    assert [changes.still_since(cell) for cell in (BEFORE, AFTER)] == [0.0, 5.0]


def test_what_creeps_in_too_slowly_to_be_seen_moving_has_not_been_still():
    changes = Changes(table(), 0.0)
    for second, shade in enumerate(range(60, 250, 4)):
        changes.see(table(BEFORE, shade), second)
    assert changes.moved_at[BEFORE] == 0
    assert changes.still_since(BEFORE) > 0
