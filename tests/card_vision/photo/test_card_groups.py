"""Grouping cards on a line: a number is a gap in diagonals, a word is a fan, and capitals are inverted."""

import numpy as np
import pytest

from card_vision.classifier import CARDS, Detection
from card_vision.photo.card_groups import group_cards
from card_vision.photo.merge_detections import DetectedCard

DIAGONAL_PX, WIDTH, STEP = 160.0, 0.6, 0.15


def grouped(*table, hands=()):
    cards, spans, letters, x = [], [], {}, 0.0
    for item in table:
        if not isinstance(item, str):
            x += item
            continue
        for i, letter in enumerate(item):
            pose = np.array([(x + i * STEP) * DIAGONAL_PX, 0, 0, -20 if letter.isupper() else 20])
            cards.append(DetectedCard([Detection(pose, 1, 1, 1, 1, np.eye(len(CARDS))[len(cards)])]))
            letters[cards[-1]] = letter
        width = WIDTH + STEP * (len(item) - 1)
        spans += [(x, x + width)] * len(item)
        x += width
    gaps = np.array([[max(0, a[0] - b[1], b[0] - a[1]) for b in spans] for a in spans])
    return [
        "".join(letters[card] for card in group) for group in group_cards(cards, gaps, DIAGONAL_PX, hands)
    ]


@pytest.mark.parametrize(
    ("table", "groups"),
    [
        (("a",), ["a"]),
        (("abc", 0.1, "de"), ["abcde"]),
        (("abc", 0.35, "de"), ["abc", "de"]),
        (("abc", 0.35, "d"), ["abc", "d"]),
        (("a", 0.35, "b", 1.0, "c", 0.3, "d"), ["ab", "cd"]),
        (("a", 0.4, "b", 0.35, "c", 0.45, "d"), ["abcd"]),
        (("abc", 0.4, "d", 0.4, "e", 0.4, "fg"), ["abc", "d", "e", "fg"]),
        (("a", 0.9, "b"), ["a", "b"]),
    ],
)
def test_a_gap_separates_groups_when_it_is_wide_for_this_table(table, groups):
    assert grouped(*table) == groups


@pytest.mark.parametrize(
    ("table", "hands", "groups"),
    [
        (("abc", 0.3, "de"), [5], ["abcde"]),
        (("abc", 0.15, "de"), [3, 2], ["abc", "de"]),
        (("abc", 0, "DE"), [2, 3], ["abc", "DE"]),
        (("abc", 0.3, "de", 0.25, "fg"), [5, 2], ["abcde", "fg"]),
    ],
)
def test_hand_sizes_decide_an_ambiguous_gap(table, hands, groups):
    assert grouped(*table, hands=hands) == groups != grouped(*table)


@pytest.mark.parametrize(
    ("table", "hands"), [(("abcde",), [2, 3]), (("abc", 0.9, "de"), [5]), (("abc", 0.3, "de"), [4, 0, 9])]
)
def test_hand_sizes_never_override_a_clear_layout(table, hands):
    assert grouped(*table, hands=hands) == grouped(*table)
