"""Procedural suit symbols (pips)."""

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.data_generation.ink_masks import trim
from tools.training.data_generation.rng import Rng

_SIZE_PX = 112
_CURVE_STEPS = np.linspace(0, 1, 14)[:, None]


def generate_pip(suit: str, rng: Rng) -> Array:
    # Draw the right half and mirror it. Coordinates are in a unit box centered on x = 0.
    half = np.zeros((_SIZE_PX, _SIZE_PX // 2 + 8), np.uint8)
    if suit == "D":
        pinch = rng.uniform(-0.01, 0.07)
        side = _bezier((0, 0), (0.17 - pinch, 0.17 + pinch), (0.33 - pinch, 0.33 + pinch), (0.5, 0.5))
        _fill(half, np.concatenate([side, side[::-1] * (1, -1) + (0, 1)]))
    elif suit == "H":
        _fill(half, _heart(rng))
    elif suit == "S":
        _fill(half, (_heart(rng) * (1, -1) + (0, 1)) * (1, rng.uniform(0.74, 0.88)))
        _fill(half, _stem(rng))
    else:
        radius = rng.uniform(0.19, 0.255)
        low, neck = rng.uniform(0.52, 0.62), rng.uniform(0.03, 0.12)
        for x, y in ((0, radius), (0.5 - radius, low)):
            cv2.circle(half, (round(x * _SIZE_PX), round(y * _SIZE_PX)), round(radius * _SIZE_PX), 255, -1)
        _fill(half, np.array([(0, 0.3), (neck, 0.3), (neck, low - neck), (0.3, low), (0, low + neck / 2)]))
        _fill(half, _stem(rng))
    return trim(np.hstack([half[:, ::-1], half]))


def _heart(rng: Rng) -> Array:
    cleft, widest = rng.uniform(0.13, 0.3), rng.uniform(0.24, 0.34)
    lobe = _bezier((0, cleft), (0.05, -0.08), (0.5, -0.08), (0.5, widest))
    curve = (rng.uniform(0.06, 0.24), rng.uniform(0.68, 0.8))
    return np.concatenate([lobe, _bezier((0.5, widest), (0.5, widest + 0.22), curve, (0, 1))])


def _stem(rng: Rng) -> Array:
    thin, foot = rng.uniform(0.01, 0.05), rng.uniform(0.09, 0.26)
    flare = _bezier((thin, 0.5), (thin, 0.8), (rng.uniform(thin, foot * 0.7), 0.93), (foot, 1))
    return np.concatenate([[(0, 0.5)], flare, [(0, 1)]])


def _bezier(*points: tuple[float, float]) -> Array:
    t = _CURVE_STEPS
    return np.asarray(np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ points)


def _fill(mask: Array, alpha: Array) -> None:
    cv2.fillPoly(mask, [np.round(alpha * _SIZE_PX).astype(np.int32)], 255)
