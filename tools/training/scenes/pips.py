"""Invented suit shapes."""

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.scenes.chance import Chance
from tools.training.scenes.ink import trimmed

_SIZE = 112
_ALONG = np.linspace(0, 1, 14)[:, None]


def invent_pip(suit: str, chance: Chance) -> Array:
    # Only the right half is drawn, in a box of 1 by 1 whose middle is x = 0.
    half = np.zeros((_SIZE, _SIZE // 2 + 8), np.uint8)
    if suit == "D":
        pinch = chance.uniform(-0.01, 0.07)
        side = _bezier((0, 0), (0.17 - pinch, 0.17 + pinch), (0.33 - pinch, 0.33 + pinch), (0.5, 0.5))
        _fill(half, np.concatenate([side, side[::-1] * (1, -1) + (0, 1)]))
    elif suit == "H":
        _fill(half, _heart(chance))
    elif suit == "S":
        _fill(half, (_heart(chance) * (1, -1) + (0, 1)) * (1, chance.uniform(0.74, 0.88)))
        _fill(half, _stem(chance))
    else:
        radius = chance.uniform(0.19, 0.255)
        low, neck = chance.uniform(0.52, 0.62), chance.uniform(0.03, 0.12)
        for x, y in ((0, radius), (0.5 - radius, low)):
            cv2.circle(half, (round(x * _SIZE), round(y * _SIZE)), round(radius * _SIZE), 255, -1)
        _fill(half, np.array([(0, 0.3), (neck, 0.3), (neck, low - neck), (0.3, low), (0, low + neck / 2)]))
        _fill(half, _stem(chance))
    return trimmed(np.hstack([half[:, ::-1], half]))


def _heart(chance: Chance) -> Array:
    cleft, widest = chance.uniform(0.13, 0.3), chance.uniform(0.24, 0.34)
    lobe = _bezier((0, cleft), (0.05, -0.08), (0.5, -0.08), (0.5, widest))
    curve = (chance.uniform(0.06, 0.24), chance.uniform(0.68, 0.8))
    return np.concatenate([lobe, _bezier((0.5, widest), (0.5, widest + 0.22), curve, (0, 1))])


def _stem(chance: Chance) -> Array:
    thin, foot = chance.uniform(0.01, 0.05), chance.uniform(0.09, 0.26)
    flare = _bezier((thin, 0.5), (thin, 0.8), (chance.uniform(thin, foot * 0.7), 0.93), (foot, 1))
    return np.concatenate([[(0, 0.5)], flare, [(0, 1)]])


def _bezier(*points: tuple[float, float]) -> Array:
    t = _ALONG
    return np.asarray(np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ points)


def _fill(mask: Array, outline: Array) -> None:
    cv2.fillPoly(mask, [np.round(outline * _SIZE).astype(np.int32)], 255)
