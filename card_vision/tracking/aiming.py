"""Advice on where the camera stands."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from card_vision.indices import Array
from card_vision.tracking.gathering import GatheredCard
from card_vision.tracking.shapes import CardShape
from card_vision.tracking.views import Aim

_DARKEST_CARD, _DARKEST_TABLE = 55, 22
"""The brightest level in a picture that can still be read, with a card in it and with none."""
_SMALLEST_UNIT, _SMALLEST_FACE = 8.5, 90
"""In pixels."""
_FLATTEST, _WIDEST_FACE = 0.48, 1.7
_AT_THE_EDGE = 0.75
_TOO_STILL_FOR_A_HAND = 6.0


def advice(
    picture: Array, cards: Sequence[GatheredCard], shape: CardShape, faces: Array, at: float
) -> Aim | None:
    """`faces` marks the cells with a face-up card on them, read or not."""
    aim = _for_whole_cards(picture, [card for card in cards if not card.is_cut_off], shape, faces)
    cut_off = (card.first_corner for card in cards if card.is_cut_off and card.showing)
    if aim in (None, Aim.NO_CARDS) and any(at - corner.since > _TOO_STILL_FOR_A_HAND for corner in cut_off):
        return Aim.CUT_OFF
    return aim


def _for_whole_cards(
    picture: Array, cards: Sequence[GatheredCard], shape: CardShape, faces: Array
) -> Aim | None:
    brightest = np.percentile(picture[::16, ::16].max(axis=2), 99.8)
    if brightest < (_DARKEST_CARD if cards else _DARKEST_TABLE):
        return Aim.TOO_DARK
    if not cards:
        return Aim.NO_CARDS if shape.measured else _why_unread(faces, len(picture) / len(faces))
    unmeasured = not shape.measured and len({card.chances.argmax() for card in cards}) == 1
    if shape.squash < _FLATTEST or (unmeasured and _why_unread(faces, 1) is Aim.TOO_FLAT):
        return Aim.TOO_FLAT
    if median(corner.unit for card in cards for corner in card.corners) < _SMALLEST_UNIT:
        return Aim.TOO_FAR
    if all(from_edge(card.middle, picture) < _AT_THE_EDGE * card.size for card in cards):
        return Aim.AT_THE_EDGE
    return None


def _why_unread(faces: Array, cell: float) -> Aim:
    """By the size and shape of the largest face that is wholly in the picture."""
    rows, columns = faces.shape
    inside = [
        (area, width, height)
        for left, top, width, height, area in cv2.connectedComponentsWithStats(faces.astype(np.uint8))[2][1:]
        if min(left, top, columns - left - width, rows - top - height) > 1
        and area > max(3, width * height / 2)
    ]
    if not inside:
        return Aim.NO_CARDS
    _, width, height = max(inside)
    if width > _WIDEST_FACE * height:
        return Aim.TOO_FLAT
    return Aim.TOO_FAR if max(width, height) * cell < _SMALLEST_FACE else Aim.NO_CARDS


def from_edge(point: Array, picture: Array) -> float:
    height, width = picture.shape[:2]
    return float(min(point[0], point[1], width - point[0], height - point[1]))
