"""Turns the outlines and indices in view into measurements of cards, from which a plane can be fitted."""

import math
from collections.abc import Sequence

import numpy as np

from card_vision.geometry import Array
from card_vision.video.association import find_opposite_indices
from card_vision.video.config import PLANE
from card_vision.video.outlines import contains
from card_vision.video.plane_fit import Kind, Measurement
from card_vision.video.tracks import Track

MeasuredCard = tuple[Measurement, ...]  # An outline, a diagonal, or a face and its diagonal.


def measure_cards(outlines: Sequence[Array], tracks: Sequence[Track]) -> list[MeasuredCard]:
    pairs = [Measurement.of_indices(a.pose, b.pose) for a, b in find_opposite_indices(tracks)]
    faces = [(Measurement(Kind.FACE, c), pair) for c in outlines for pair in pairs if is_face(c, pair)]
    # A thick stock's silhouette includes its side, so the design on its top card is the better outline.
    others = [
        Measurement(Kind.OUTLINE, corners)
        for corners in outlines
        if not any(contains(face.points, corners.mean(axis=0)) for face, _ in faces)
        and not any(_encloses(corners, other) for other in outlines)
        and _could_be_one_card(corners, tracks)
    ]
    others += [pair for pair in pairs if not any(pair in face for face in faces)]
    return [*faces, *((each,) for each in others)]


def is_face(corners: Array, diagonal: Measurement) -> bool:
    """Whether the indices are inside the outline and centered in it, as they are not in a row of cards."""
    if not all(contains(corners, point) for point in diagonal.points):
        return False
    a, b, c, d = corners
    sides = np.column_stack([b - a + c - d, d - a + c - b]) / 2
    offset = np.linalg.solve(sides, diagonal.center - corners.mean(axis=0))
    return bool(np.abs(offset).max() < PLANE.max_face_offset)


def is_among(measurement: Measurement, others: Sequence[Measurement]) -> bool:
    """Whether one of the others is of a card in the same place."""
    return _least_difference(measurement, others) < PLANE.same_place


def adds_nothing(card: MeasuredCard, others: Sequence[Measurement]) -> bool:
    return all(_least_difference(each, others) < PLANE.same_reading for each in card)


def _least_difference(measurement: Measurement, others: Sequence[Measurement]) -> float:
    points = np.reshape([other.points for other in others if other.kind is measurement.kind], (-1, 4, 1, 2))
    differences = np.abs(points - measurement.points).max(axis=3).min(axis=2).max(axis=1)
    return float(differences.min(initial=np.inf) / np.ptp(measurement.points, axis=0).max())


def _encloses(outer: Array, inner: Array) -> bool:
    return outer is not inner and all(contains(outer, corner) for corner in inner)


def _could_be_one_card(corners: Array, tracks: Sequence[Track]) -> bool:
    """Whether an outline is neither a row of cards nor a pip."""
    indices = [track for track in tracks if track.is_confident]
    nearest = min(indices, key=lambda track: math.dist(track.center, corners[0]), default=None)
    if nearest and np.ptp(corners, axis=0).max() < PLANE.min_outline_size * math.hypot(*nearest.pose[2:]):
        return False
    return len({track.probabilities.argmax() for track in indices if contains(corners, track.center)}) < 2
