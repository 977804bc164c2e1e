"""What the aiming screen shows for a snapshot."""

from dataclasses import replace

import pytest

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import TableSnapshot, TableView, TrackedCard, UnreadPatch
from referee.matches.camera_view import describe_view, guess_seats, seat_bearings
from support.table import seated

MATCH = seated("Pearl Ray Keisha").match
PILE = (0.0, 0.0)
SEATS = {0: (0.0, 0.5), 1: (0.5, 0.0), 2: (1.0, 0.5)}
DISCARD = TrackedCard(frozenset([1]), (("KD", 0.99),), 0.99, PILE, 0.087, 0.0, whole=True)
GOOD = [("passed", "I can read the discard pile"), ("passed", "The light is good")]


def tilted(zoom=1.0, min_readable_scale=0.0):
    """A camera that points at the pile, and sees about a meter of the table from side to side at `zoom` 1."""
    homography = ((zoom, -0.5, 0.5), (0.0, 0.5, 0.5), (0.0, -1.0, 1.0))
    return TableView(homography, is_measured=True, min_readable_scale=min_readable_scale)


TABLE = TableSnapshot(0.0, (DISCARD,), center=PILE, view=tilted())


def view(pile=PILE, **changes):
    return describe_view(replace(TABLE, **changes), MATCH, SEATS, pile)


def checks(**changes):
    return [(check.state, check.message.split(". ")[0]) for check in view(**changes).checks]


def test_a_well_placed_camera_passes_every_check_and_outlines_the_discard():
    (outline,) = view().outlines
    assert (checks(), outline.is_read) == (GOOD, True)
    assert (outline.x + outline.width / 2, outline.width) == pytest.approx((0.5, 0.065), abs=0.005)


@pytest.mark.parametrize(
    ("changes", "state"),
    [
        ({"cards": (), "pile": None, "hints": (CameraHint.NO_CARDS,)}, "waiting"),
        ({"cards": (replace(DISCARD, position=(0.2, 0.0)),)}, "waiting"),
        ({"cards": (replace(DISCARD, hidden=True),)}, "waiting"),
        ({"cards": (replace(DISCARD, confidence=0.2),)}, "failed"),
        ({"unread": (UnreadPatch(PILE, 0.09, 0.0),)}, "failed"),
        ({"is_blind": True}, "failed"),
    ],
)
def test_the_discard_pile_passes_only_while_its_top_card_is_read(changes, state):
    assert [each for each, _ in checks(**changes)] == [state, "passed"]


def test_every_problem_is_listed_and_dim_light_is_not_called_good():
    assert checks(hints=(CameraHint.TOO_DARK, CameraHint.TOO_FLAT))[1:] == [
        ("failed", CameraHint.TOO_DARK.value.split(". ")[0]),
        ("failed", CameraHint.TOO_FLAT.value.split(". ")[0]),
    ]


def test_nothing_is_vouched_for_in_a_frozen_image():
    frozen = view(hints=(CameraHint.FROZEN,))
    assert (frozen.outlines, [check.state for check in frozen.checks]) == ((), ["failed"])


def test_a_card_that_is_seen_but_not_read_is_outlined_as_such_and_names_the_nearest_player():
    unread = (UnreadPatch((0.2, 0.1), 0.09, 0.0),)
    assert [outline.is_read for outline in view(unread=unread).outlines] == [True, False]
    assert checks(unread=unread) == [*GOOD, ("failed", "Keisha's side is hard to read")]


@pytest.mark.parametrize(
    ("camera", "problem"),
    [
        (tilted(min_readable_scale=0.9), "Ray's side is hard to read"),
        (tilted(min_readable_scale=9), "Everyone's side is hard to read"),
        (tilted(zoom=4), "Pearl's and Keisha's sides are out of the picture"),
    ],
)
def test_a_side_where_a_spread_could_not_be_read_is_named_before_any_is_laid(camera, problem):
    assert checks(view=camera) == [*GOOD, ("failed", problem)]


@pytest.mark.parametrize(
    ("order", "known", "bearings"),
    [
        ((0, 1), {}, {0: 270, 1: 90}),
        ((2, 0, 1), {0: 10}, {0: 10, 1: 130, 2: 250}),
        ((0, 1, 2, 3), {0: 300, 2: 20}, {0: 300, 1: 340, 2: 20, 3: 160}),
        (tuple(range(6)), {}, {0: 210, 1: 270, 2: 330, 3: 30, 4: 90, 5: 150}),
    ],
)
def test_seats_that_are_not_known_are_spaced_clockwise_between_those_that_are(order, known, bearings):
    assert seat_bearings(TABLE, guess_seats(TABLE, order, known)) == pytest.approx(bearings)
