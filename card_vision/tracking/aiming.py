"""Advice on where the camera stands."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from card_vision.indices import Array
from card_vision.tracking.gathering import GatheredCard
from card_vision.tracking.shapes import CardShape
from card_vision.tracking.views import Aim

_DARKEST_CARD, _DARKEST_TABLE = 55, 22
"""The brightest level in a picture that can still be read, with a card in it and with none."""
_SMALLEST_UNIT = 8.5
_FLATTEST = 0.42


def advice(picture: Array, cards: Sequence[GatheredCard], shape: CardShape, unread_face: bool) -> Aim | None:
    brightest = np.percentile(picture[::16, ::16].max(axis=2), 99.8)
    if brightest < (_DARKEST_CARD if cards else _DARKEST_TABLE):
        return Aim.TOO_DARK
    if not cards:
        return Aim.TOO_FAR if unread_face else Aim.NO_CARDS
    if shape.measured and shape.squash < _FLATTEST:
        return Aim.TOO_FLAT
    if median(corner.unit for card in cards for corner in card.corners) < _SMALLEST_UNIT:
        return Aim.TOO_FAR
    if all(is_at_edge(card.middle, card.size, picture) for card in cards):
        return Aim.AT_THE_EDGE
    return None


def is_at_edge(middle: Array, size: float, picture: Array, within: float = 0.55) -> bool:
    height, width = picture.shape[:2]
    return bool(min(middle[0], middle[1], width - middle[0], height - middle[1]) < within * size)
