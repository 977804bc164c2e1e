"""Chooses a hint for the user when the camera is badly positioned."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.association import TracksOfOneCard
from card_vision.video.card_shape import CardShape
from card_vision.video.snapshot import CameraHint

_MIN_CARD_BRIGHTNESS, _MIN_TABLE_BRIGHTNESS = 55, 22  # Of the brightest pixels, with and without a card.
_MIN_INDEX_PX, _MIN_FACE_PX = 8.5, 90
_MIN_FORESHORTENING, _MAX_FACE_ASPECT_RATIO = 0.48, 1.7
_MIN_EDGE_DISTANCE_DIAGONALS = 0.75
_MAX_HELD_STILL_SECONDS = 6.0


def choose_hint(
    image: Array, cards: Sequence[TracksOfOneCard], shape: CardShape, face_cells: Array, now: float
) -> CameraHint | None:
    """`face_cells` marks the cells that show a face-up card, whether or not it was read."""
    hint = _check_framing(image, [card for card in cards if not card.is_cut_off], shape, face_cells)
    still_seconds = (now - c.oldest_track.still_since for c in cards if c.is_cut_off and c.is_visible)
    if hint in (None, CameraHint.NO_CARDS) and max(still_seconds, default=0) > _MAX_HELD_STILL_SECONDS:
        return CameraHint.CUT_OFF
    return hint


def distance_to_edge(point: Array, image: Array) -> float:
    height, width = image.shape[:2]
    return float(min(point[0], point[1], width - point[0], height - point[1]))


def _check_framing(
    image: Array, cards: Sequence[TracksOfOneCard], shape: CardShape, faces: Array
) -> CameraHint | None:
    brightest = np.percentile(image[::16, ::16].max(axis=2), 99.8)
    if brightest < (_MIN_CARD_BRIGHTNESS if cards else _MIN_TABLE_BRIGHTNESS):
        return CameraHint.TOO_DARK
    if not cards:
        return CameraHint.NO_CARDS if shape.is_calibrated else _check_faces(faces, len(image) / len(faces))
    tilt_unknown = not shape.is_calibrated and len({card.probabilities.argmax() for card in cards}) == 1
    looks_flat = tilt_unknown and _check_faces(faces, 1) is CameraHint.TOO_FLAT
    if looks_flat or shape.foreshortening < _MIN_FORESHORTENING:
        return CameraHint.TOO_FLAT
    if median(track.index_size for card in cards for track in card.tracks) < _MIN_INDEX_PX:
        return CameraHint.TOO_FAR
    if all(distance_to_edge(card.center, image) < _MIN_EDGE_DISTANCE_DIAGONALS * card.size for card in cards):
        return CameraHint.AT_THE_EDGE
    return None


def _check_faces(faces: Array, cell_px: float) -> CameraHint:
    """Explains unread cards by the size and shape of the largest face that is fully inside the frame."""
    rows, columns = faces.shape
    inside = [
        (area, width, height)
        for left, top, width, height, area in cv2.connectedComponentsWithStats(faces.astype(np.uint8))[2][1:]
        if min(left, top, columns - left - width, rows - top - height) > 1
        and area > max(3, width * height / 2)
    ]
    if not inside:
        return CameraHint.NO_CARDS
    _, width, height = max(inside)
    if width > _MAX_FACE_ASPECT_RATIO * height:
        return CameraHint.TOO_FLAT
    return CameraHint.TOO_FAR if max(width, height) * cell_px < _MIN_FACE_PX else CameraHint.NO_CARDS
