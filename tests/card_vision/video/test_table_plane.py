"""Finding the table's plane from drawn cards, seen by a camera whose pose is known."""

import math

import cv2
import numpy as np
import pytest

from card_vision.video.card_edges import count_edges, trace_outline
from card_vision.video.outlines import find_outlines
from card_vision.video.plane_estimator import PlaneEstimator
from card_vision.video.plane_fit import Kind, Measurement, PlaneFit

SIZE = np.array([1280, 720])
CORNERS = np.array([[-31.75, -44.45], [31.75, -44.45], [31.75, 44.45], [-31.75, 44.45]])
INDICES = np.array([[-26, -36], [-26, -26], [26, 36], [26, 26]])  # The rank and suit at each end.
BOOKS, TRIPOD, OVERHEAD = (230, 470), (600, 640), (760, 200)  # Millimeters up, and back from the middle.
EVERYWHERE = np.array([[0, 0], SIZE])


def seen(points, camera, at=(0, 0), turn=25, lift=0, tilt=0):
    """Returns the pixels of points on a card. Its place is in millimeters, and its angles in degrees."""
    spin, lean = (cv2.Rodrigues(np.radians(axis))[0] for axis in ((0, 0, turn), (-tilt, 0, 0)))
    placed = np.column_stack([points, np.zeros(len(points))]) @ (lean @ spin).T + (*at, -lift)
    pitch = cv2.Rodrigues(np.array([-math.atan2(camera[1], camera[0]), 0, 0]))[0]
    rays = (placed - (0, camera[1], -camera[0])) @ pitch.T
    return rays[:, :2] / rays[:, 2:] * 930 + SIZE / 2


def draw(*outlines, color=(235, 235, 230)):
    image = np.full((2 * SIZE[1], 2 * SIZE[0], 3), (110, 70, 40), np.uint8)
    for corners in outlines:
        cv2.fillConvexPoly(image, np.round(32 * corners - 8).astype(np.int32), color, shift=4)
    return cv2.resize(image, SIZE, interpolation=cv2.INTER_AREA)


def fit_to_upcard(camera):
    (corners,) = find_outlines(draw(seen(CORNERS, camera)), EVERYWHERE)
    return PlaneFit([Measurement(Kind.FACE, corners), diagonal(camera)], SIZE)


def diagonal(camera, **pose):
    return Measurement(Kind.DIAGONAL, seen(INDICES, camera, **pose))


def locate(fit, pixels):
    points = fit.plane.to_table(pixels)
    return points.mean(axis=0), points[1] - points[0]


@pytest.mark.parametrize("camera", [BOOKS, TRIPOD, OVERHEAD])
def test_one_card_gives_distances_that_mean_the_same_near_and_far(camera):
    plane = fit_to_upcard(camera).plane
    for y in (-200, 100):
        left, right = plane.to_table(seen(np.array([[-100, y], [100, y]]), camera, turn=0))
        assert math.dist(left, right) == pytest.approx(0.2, rel=0.06)


@pytest.mark.parametrize("camera", [BOOKS, TRIPOD, OVERHEAD])
def test_a_card_that_is_raised_and_tilted_is_off_the_plane(camera):
    lying, held = diagonal(camera, at=(90, 60), turn=80), diagonal(camera, at=(90, 60), lift=110, tilt=45)
    lying_error, held_error = fit_to_upcard(camera).errors([lying, held])
    assert lying_error < 3
    assert held_error > 20


def test_only_a_lying_card_shows_its_edges_where_the_plane_puts_them():
    fit, counts = fit_to_upcard(TRIPOD), []
    for pose in ({}, {"lift": 110, "tilt": 45}):
        center, down = locate(fit, seen(INDICES, TRIPOD, (150, 100), **pose))
        counts.append(count_edges(draw(seen(CORNERS, TRIPOD, (150, 100), **pose)), fit, center, down, center))
    assert (counts[0].sides, len(counts[0].square_ends)) == (4, 2)
    assert counts[1].sides < 3
    assert counts[1].square_ends == []


def count_square_ends(poses, thumb=False):
    fit, outlines = fit_to_upcard(TRIPOD), [seen(CORNERS, TRIPOD, *pose) for pose in poses]
    image = draw(*outlines)
    if thumb:
        cv2.circle(image, np.mean(outlines, axis=0)[2:].mean(axis=0).astype(int), 30, (110, 70, 40), -1)
    places = (locate(fit, seen(INDICES, TRIPOD, *pose)) for pose in poses)
    return [len(count_edges(image, fit, center, down, center).square_ends) for center, down in places]


def test_an_uneven_row_has_two_square_ends_although_no_edge_shows_between_its_cards():
    assert count_square_ends([((60, 50), 0), ((84, 42), 0), ((108, 50), 0)])[::2] == [1, 1]


def test_a_fan_that_a_hand_covers_has_no_square_end_even_if_it_is_held_flat():
    assert count_square_ends([((70, 52), -20), ((84, 50), 0), ((98, 52), 20)], thumb=True) == [0, 0, 0]


def test_the_top_card_of_a_row_is_traced_although_one_side_does_not_show():
    fit, top = fit_to_upcard(TRIPOD), seen(CORNERS, TRIPOD, (100, 50), 0)
    row = draw(*(seen(CORNERS, TRIPOD, (100 - step, 50), 0) for step in (44, 22, 0)))
    traced = trace_outline(row, fit.plane, *locate(fit, seen(INDICES, TRIPOD, (100, 50), 0)))
    assert np.linalg.norm(traced[:, None] - top, axis=2).min(axis=1).max() < 2


def test_outlines_that_agree_do_not_replace_a_plane_on_which_a_card_was_read():
    pips = [seen(0.4 * CORNERS, TRIPOD, (x, 100)) for x in (-60, 0, 60)]
    estimator = PlaneEstimator(draw())
    estimator.fit, estimator.is_measured = fit_to_upcard(TRIPOD), True
    estimator.replace_outlines(pips, lambda _: True)
    assert not estimator.update([], draw(*pips), 0.0)


def test_a_card_under_a_thumb_has_no_outline():
    corners = seen(CORNERS, TRIPOD)
    image = cv2.circle(draw(corners), corners[2:].mean(axis=0).astype(int), 14, (200, 150, 120), -1)
    assert find_outlines(image, EVERYWHERE) == []


def test_the_squares_of_a_checked_tablecloth_are_not_outlines():
    square = np.array([[0, 0], [60, 0], [60, 60], [0, 60]])
    checks = [seen(square + 61 * np.array([x, y]), TRIPOD) for x in range(4) for y in range(x % 2, 4, 2)]
    assert len(find_outlines(draw(checks[0]), EVERYWHERE)) == 1
    assert len(find_outlines(draw(*checks), EVERYWHERE)) < len(checks) / 2
