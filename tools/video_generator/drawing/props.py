"""Draws what is no card: arms, the hand round a fan, a plate and a mug. Lengths are in card heights."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.drawing.cutouts import Cutout, cut_out

Colour = tuple[int, int, int]
Bone = tuple[complex, complex, float]
"""Two ends and a thickness."""

SKINS: list[Colour] = [(235, 190, 165), (215, 160, 130), (180, 125, 90), (125, 82, 58), (82, 55, 42)]
_SCALE = 64
_HAND: list[Bone] = [
    (-0.30 - 0.12j, -0.27 + 0.7j, 0.2),
    (-0.07 - 0.24j, -0.06 + 0.7j, 0.21),
    (0.16 - 0.14j, 0.14 + 0.7j, 0.2),
    (0.42 + 0.12j, 0.33 + 0.8j, 0.17),
    (-0.68 + 0.55j, -0.3 + 1.25j, 0.24),
    (0.9j, 1.2j, 0.88),
    (1.3j, 3j, 0.64),
    (2.6j, 13j, 0.78),
]
_PALM: list[Bone] = [(-0.1j, 0.3j, 0.95), (0.4j, 1.6j, 0.66)]
_THUMB: list[Bone] = [(0.05 - 0.4j, 0.25 + 0.15j, 0.24), (0.25 + 0.15j, 0.1 + 0.5j, 0.4)]


def arm(skin: Colour, size: float, random: Random) -> Cutout:
    """Anchored under the fingers, and long enough to leave any frame."""
    origin, shape = 1 + 0.5j, (13 * _SCALE, 2 * _SCALE)
    picture, outline = _flesh(_HAND, skin, origin, shape)
    cuff = origin + random.uniform(2.4, 5) * 1j
    sleeve, cover = _flesh([(cuff, origin + 13j, 1.0)], _any_colour(random), 0j, shape)
    folds = np.array([random.uniform(0.8, 1.1) for _ in range(40)], np.float32)
    sleeve = (sleeve * cv2.resize(folds[:, None], shape[::-1])[..., None]).clip(0, 255).astype(np.uint8)
    picture[cover > 127] = sleeve[cover > 127]
    return _cutout(picture, np.maximum(outline, cover), origin, 14)._replace(scale=_SCALE / size)


def grip(skin: Colour) -> tuple[Cutout, Cutout]:
    """The palm behind a fan, and the thumb in front of it."""
    origin, shape = 0.7 + 0.7j, (3 * _SCALE, round(1.4 * _SCALE))
    palm, thumb = (_cutout(*_flesh(bones, skin, origin, shape), origin, 4) for bones in (_PALM, _THUMB))
    return palm, thumb


def plate(random: Random) -> Cutout:
    """As white as a card, with a coloured rim and biscuits."""
    rings = [
        (0.8, (238, 236, 230)),
        (0.74, _any_colour(random)),
        (0.7, (238, 236, 230)),
        (0.52, (222, 220, 214)),
    ]
    picture, outline = _rings(rings)
    for _ in range(random.randint(2, 5)):
        spot = _pixel(complex(random.uniform(0.5, 1.1), random.uniform(0.5, 1.1)))
        colour = random.choice([(196, 150, 88), (92, 56, 36), (200, 40, 45)])
        cv2.circle(picture, spot, random.randint(4, 12), colour, -1, cv2.LINE_AA)
    return _cutout(picture, outline, 0.8 + 0.8j, 6)


def mug(random: Random) -> Cutout:
    colour = _any_colour(random)
    picture, outline = _rings([(0.45, colour), (0.4, (232, 228, 220)), (0.34, (70, 42, 24))])
    for sheet, ink in ((picture, colour), (outline, (255,))):
        cv2.line(sheet, _pixel(1.24 + 0.8j), _pixel(1.38 + 0.8j), ink, 8, cv2.LINE_AA)
    return _cutout(picture, outline, 0.8 + 0.8j, 10)


def _rings(rings: Sequence[tuple[float, Colour]]) -> tuple[Array, Array]:
    side, centre = round(1.65 * _SCALE), _pixel(0.8 + 0.8j)
    picture, outline = np.full((side, side, 3), rings[0][1], np.uint8), np.zeros((side, side), np.uint8)
    cv2.circle(outline, centre, round(rings[0][0] * _SCALE), (255,), -1, cv2.LINE_AA)
    for radius, colour in rings[1:]:
        cv2.circle(picture, centre, round(radius * _SCALE), colour, -1, cv2.LINE_AA)
    return picture, outline


def _flesh(
    bones: Sequence[Bone], colour: Colour, origin: complex, shape: tuple[int, int]
) -> tuple[Array, Array]:
    outline = np.zeros(shape, np.uint8)
    for start, end, thickness in bones:
        ends = _pixel(origin + start), _pixel(origin + end)
        cv2.line(outline, *ends, (255,), round(thickness * _SCALE), cv2.LINE_AA)
    depth = cv2.distanceTransform((outline > 200).astype(np.uint8), cv2.DIST_L2, 3)
    roundness = 0.62 + 0.4 * np.sqrt(np.minimum(depth / 14, 1))
    return (roundness[..., None] * colour).clip(0, 255).astype(np.uint8), outline


def _cutout(picture: Array, outline: Array, origin: complex, shadow: int) -> Cutout:
    return Cutout(cut_out(picture, outline, shadow, 0.5), origin * _SCALE + shadow * (1 + 1j), _SCALE)


def _pixel(point: complex) -> tuple[int, int]:
    return round(point.real * _SCALE), round(point.imag * _SCALE)


def _any_colour(random: Random) -> Colour:
    return random.randint(25, 225), random.randint(25, 225), random.randint(25, 225)
