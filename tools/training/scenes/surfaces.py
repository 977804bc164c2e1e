"""The tables and cloths that cards lie on, and what else lies there."""

import string

import cv2
import numpy as np

from card_vision.classifier import SUITS
from card_vision.geometry import Array
from tools.training.scenes.chance import Chance, Colour
from tools.training.scenes.ink import resized, stamp
from tools.training.scenes.materials import Materials, lettered
from tools.training.scenes.patterns import ROBES, lacework
from tools.training.scenes.pips import invent_pip

_TABLES: list[Colour] = [(25, 105, 60), (22, 22, 26), (130, 30, 35), (35, 55, 115), (150, 148, 145)]
_WOODS: list[Colour] = [(70, 42, 25), (135, 85, 42), (205, 172, 125), (165, 115, 70)]
_SIDE = 512
_PALE: list[Colour] = [(232, 208, 170), (238, 225, 200), (228, 195, 105), (215, 205, 195)]


def table(materials: Materials, chance: Chance) -> Array:
    kinds = [_plain, wood, _stone, _pale] * 2 + [
        _carpet,
        _checks,
        _printed_cloth,
        _lace_cloth,
        _flowered_cloth,
    ]
    surface = chance.pick(kinds)(chance)
    if materials.wallpapers and chance.happens(0.17):
        surface = chance.pick(materials.wallpapers)[..., chance.permutation(3)].copy()
    if chance.happens(0.3):
        _inlay(surface, chance.pick([_plain, _pale, _pale, wood])(chance), chance)
    if chance.happens(0.3):
        _clutter(surface, chance)
    if chance.happens(0.2):
        _chips(surface, chance)
    if materials.families and chance.happens(0.25):
        _print_on(surface, materials, chance)
    return surface


def wood(chance: Chance) -> Array:
    size = (_SIDE, _SIDE)
    rings = np.arange(_SIDE) * chance.scale(0.05, 0.8) + chance.clouds(size, 7, 3) * chance.uniform(1, 8)
    grain = np.sin(rings) * 0.5 + chance.clouds(size, 250, 14) * 0.7 + chance.clouds(size, 9, 2) * 0.5
    return _shaded(chance.colour(chance.pick(_WOODS), 14), grain * chance.scale(0.04, 0.3))


def _shaded(colour: Colour, relief: Array) -> Array:
    return np.asarray(
        np.clip((1 + relief[..., None]) * np.array(colour, np.float32), 0, 255).astype(np.uint8)
    )


def _plain(chance: Chance) -> Array:
    colour = chance.colour(chance.pick([*_TABLES, (225, 222, 215), (250, 250, 250)]), 16)
    return _shaded(colour, chance.clouds((_SIDE, _SIDE), 300, 300) * chance.scale(0.003, 0.08))


def _pale(chance: Chance) -> Array:
    """Birch, pine or white laminate: as bright as a card's face, and nearly as blank."""
    size = (_SIDE, _SIDE)
    if chance.happens(0.4):
        level = chance.uniform(195, 255)
        return _shaded(
            chance.colour((level, level, level), 6), chance.clouds(size, 5, 5) * chance.scale(0.002, 0.04)
        )
    grain = chance.clouds(size, 160, 8) * 0.6 + chance.clouds(size, 14, 5) + chance.clouds(size, 40, 30) * 0.3
    return _shaded(chance.colour(chance.pick(_PALE), 12), grain * chance.scale(0.008, 0.06))


def _flowered_cloth(chance: Chance) -> Array:
    cloth = _shaded(chance.colour(spread=90), chance.clouds((_SIDE, _SIDE), 6, 14) * 0.07)
    for _ in range(chance.between(4, 30)):
        heart, reach = chance.uniform(0, _SIDE, 2), chance.scale(10, 70)
        colour = chance.colour(chance.pick([(230, 225, 215), (225, 185, 190), (70, 110, 70), ROBES[0]]), 20)
        for _ in range(chance.between(6, 30)):
            centre = (heart + chance.normal(0, reach / 2, 2)).tolist()
            petal = (centre, (reach * chance.uniform(0.3, 1), reach * 0.4), chance.uniform(0, 180))
            cv2.ellipse(cloth, petal, chance.colour(colour, 14), -1, cv2.LINE_AA)
            cv2.ellipse(cloth, petal, [0.75 * level for level in colour], 1, cv2.LINE_AA)
    return cloth


def _inlay(surface: Array, other: Array, chance: Chance) -> None:
    """A mat on the table, or the table's edge with the floor beyond."""
    left, top = (chance.pick((0, chance.between(0, 300))) for _ in range(2))
    part = np.s_[
        top : min(_SIDE, top + chance.between(150, 600)), left : min(_SIDE, left + chance.between(150, 600))
    ]
    surface[part] = other[part]


def _chips(surface: Array, chance: Chance) -> None:
    radius = chance.between(14, 45)
    for _ in range(chance.between(1, 4)):
        heap = chance.uniform(0, _SIDE, 2)
        for _ in range(chance.between(1, 6)):
            centre = (heap + chance.normal(0, radius, 2)).astype(int).tolist()
            body = chance.colour(chance.pick([*ROBES, ROBES[-1], (30, 120, 70)]), 15)
            marks = ROBES[2] if min(body) > 200 else ROBES[-1]
            cv2.circle(surface, centre, radius + 1, (60, 60, 60), -1, cv2.LINE_AA)
            cv2.circle(surface, centre, radius, body, -1, cv2.LINE_AA)
            cv2.circle(surface, centre, radius * 6 // 10, marks, 1, cv2.LINE_AA)
            for start in np.arange(0, 360, 60) + chance.uniform(0, 60):
                rim = (radius * 85 // 100,) * 2
                cv2.ellipse(surface, centre, rim, 0, start, start + 14, marks, radius // 5, cv2.LINE_AA)


def _carpet(chance: Chance) -> Array:
    tufts, patches = chance.between(50, 300), chance.between(6, 40)
    relief = chance.clouds((_SIDE, _SIDE), tufts, tufts) + 0.5 * chance.clouds(
        (_SIDE, _SIDE), patches, patches
    )
    return _shaded(chance.colour(chance.pick(_TABLES + _WOODS), 40), relief * chance.uniform(0.1, 0.4))


def _stone(chance: Chance) -> Array:
    """Granite, cork or concrete: rough at every scale, and flecked."""
    size, roughness = (_SIDE, _SIDE), chance.uniform(0, 0.7)
    layers = [
        chance.clouds(size, bumps, bumps) * (bumps / 300) ** -roughness for bumps in (8, 25, 70, 160, 300)
    ]
    relief = np.sum(layers, axis=0)
    colour = chance.colour(chance.pick([*_WOODS, (150, 148, 145), (215, 210, 200)]), 20)
    stone = _shaded(colour, relief / relief.std() * chance.scale(0.04, 0.3))
    for _ in range(chance.between(1, 3)):
        bumps = chance.between(40, 250)
        flecks = chance.clouds(size, bumps, chance.between(bumps // 2, bumps)) - chance.uniform(0.6, 2.2)
        stamp(stone, cv2.convertScaleAbs(flecks.clip(0), alpha=400), 256, 256, chance.colour(colour, 30))
        colour = chance.pick([(30, 25, 22), (90, 50, 35), (225, 220, 210)])
    return stone


def _checks(chance: Chance) -> Array:
    bands = [np.full((chance.between(3, 45), 3), chance.colour()) for _ in range(chance.between(1, 4))]
    threads = np.resize(np.vstack([*bands, np.full((chance.between(3, 40), 3), 235)]), (_SIDE, 3))
    weft = chance.pick((0.0, 0.5, 0.5))
    return np.asarray((threads[:, None] * weft + threads[None] * (1 - weft)).astype(np.uint8))


def _printed_cloth(chance: Chance) -> Array:
    cloth = _plain(chance)
    shapes = [invent_pip(suit, chance) for suit in SUITS]
    colours = [chance.colour(), chance.colour(), chance.pick(ROBES)]
    for _ in range(chance.between(40, 300)):
        shape, side = np.rot90(chance.pick(shapes), chance.between(0, 3)).copy(), chance.scale(6, 60)
        x, y = chance.uniform(0, _SIDE, 2)
        stamp(cloth, resized(shape, side * chance.uniform(0.4, 1.3), side), x, y, chance.pick(colours))
    return cloth


def _lace_cloth(chance: Chance) -> Array:
    ground, thread = chance.colour(), chance.colour(chance.pick(ROBES), 30)
    if chance.happens(0.5):
        ground = chance.colour((235, 235, 230), 15)
    return lacework(chance, ground, thread, (_SIDE, _SIDE), chance.between(12, 110))


def _clutter(surface: Array, chance: Chance) -> None:
    """Papers, plates, cables and coins."""
    for _ in range(chance.between(2, 14)):
        colour = chance.colour(chance.pick([(240, 240, 235), (20, 20, 20), chance.colour()]), 12)
        box = (
            chance.uniform(0, _SIDE, 2).tolist(),
            (chance.scale(8, 220), chance.scale(8, 220)),
            99 * colour[0],
        )
        if chance.happens(0.5):
            cv2.ellipse(surface, box, colour, chance.pick((-1, 2, 5)), cv2.LINE_AA)
        else:
            cv2.fillPoly(surface, [cv2.boxPoints(box).astype(np.int32)], colour, cv2.LINE_AA)


def _print_on(surface: Array, materials: Materials, chance: Chance) -> None:
    """Blocks of print or keys: score pads, newspapers, boxes and keyboards."""
    for _ in range(chance.between(1, 4)):
        font, height = materials.any_font(chance), chance.scale(7, 45)
        left, top = chance.integers(0, _SIDE - 100, 2)
        block = surface[top : top + chance.between(60, 260), left : left + chance.between(60, 260)]
        ink = chance.pick([(20, 20, 20), (20, 20, 20), (190, 30, 30), chance.colour()])
        if chance.happens(0.7):
            block[:], ink = ((235, 235, 230), ink) if chance.happens(0.7) else (ink, (235, 235, 230))
        pitch = height * chance.uniform(0.75, 1.8)
        for y in np.arange(height, block.shape[0], height * chance.uniform(1.2, 2)):
            for x in np.arange(height, block.shape[1], pitch):
                letter = lettered(font, chance.pick(string.ascii_letters + 3 * string.digits + "AJQK&%*"))
                stamp(block, resized(letter, *np.multiply(letter.shape[::-1], height / 72)), x, y, ink)
