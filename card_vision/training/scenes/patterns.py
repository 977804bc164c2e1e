"""Invented pictures: court figures, card backs and the tables that cards lie on."""

import string

import cv2
import numpy as np

from card_vision.indices import SUITS, Array
from card_vision.training.scenes.chance import Chance, Colour
from card_vision.training.scenes.ink import resized, stamp
from card_vision.training.scenes.materials import Materials, lettered
from card_vision.training.scenes.pips import invent_pip

_ROBES: list[Colour] = [(205, 35, 40), (235, 195, 45), (35, 65, 150), (25, 25, 30), (245, 245, 245)]
_TABLES: list[Colour] = [(25, 105, 60), (22, 22, 26), (130, 30, 35), (35, 55, 115), (150, 148, 145)]
_WOODS: list[Colour] = [(70, 42, 25), (135, 85, 42), (205, 172, 125), (165, 115, 70)]
_SIDE = 512


def court_figure(chance: Chance) -> Array:
    """A two-headed figure in a busy robe."""
    half = np.full((140, 160, 3), 255, np.uint8)
    line = chance.colour(chance.pick([(20, 20, 25), (30, 50, 130)]), 15)
    for _ in range(chance.between(18, 40)):
        centre = np.array([chance.uniform(5, 155), chance.triangular(40, 125, 140)])
        corners = (centre + chance.normal(0, chance.uniform(8, 28), (4, 2))).astype(np.int32)
        cv2.fillPoly(half, [corners], chance.colour(chance.pick(_ROBES), 15), cv2.LINE_AA)
        cv2.polylines(half, [corners], True, line, chance.between(1, 2), cv2.LINE_AA)
        trim, radius = chance.pick(_ROBES), chance.between(2, 5)
        for x, y in np.linspace(corners[0], corners[1], chance.between(0, 6)).astype(int).tolist():
            cv2.circle(half, (x, y), radius, trim, chance.pick((-1, 1)), cv2.LINE_AA)
    head = chance.between(75, 100)
    cv2.ellipse(half, (head, 48), (20, 26), 0, 0, 360, (250, 240, 230), -1, cv2.LINE_AA)
    cv2.ellipse(half, (head, 48), (20, 26), 0, 0, 360, line, 1, cv2.LINE_AA)
    for x, y in ((head - 8, 44), (head + 8, 44), (head, 61)):
        cv2.ellipse(half, (x, y), (4, 2), 0, 0, 360, line, 1, cv2.LINE_AA)
    crown = np.array([(-20, 28), (-28, 3), (-10, 15), (0, 1), (10, 15), (28, 3), (20, 28)])
    cv2.fillPoly(half, [crown + np.array([head, 0])], _ROBES[1], cv2.LINE_AA)
    return np.vstack([half, half[::-1, ::-1]])


def lacework(chance: Chance, ground: Colour, thread: Colour, size: tuple[int, int], tile: int) -> Array:
    """Mirrored tiles of curls and lines."""
    cell = np.full((tile, tile, 3), ground, np.uint8)
    for _ in range(chance.between(2, 3 + tile // 4)):
        x, y, to_x, to_y = chance.integers(0, tile, 4).tolist()
        weight = chance.between(1, 1 + tile // 24)
        if chance.happens(0.7):
            axes = (1 + to_x // 3, 1 + to_y // 3)
            cv2.ellipse(cell, (x, y), axes, 45 * x, 0, chance.uniform(150, 500), thread, weight, cv2.LINE_AA)
        else:
            cv2.line(cell, (x, y), (to_x, to_y), thread, weight, cv2.LINE_AA)
    return cv2.copyMakeBorder(cell, 0, size[1], 0, size[0], cv2.BORDER_REFLECT)[: size[1], : size[0]].copy()


def card_back(chance: Chance) -> Array:
    ground = chance.colour(chance.pick([(170, 30, 40), (30, 55, 135), (35, 35, 40), (128, 128, 128)]), 30)
    white = (240, 240, 240)
    quarter = lacework(chance, ground, white, (125, 175), chance.between(8, 60))
    inset = chance.between(28, 45)
    quarter[inset:, inset:] = lacework(
        chance, ground, white, (125 - inset, 175 - inset), chance.between(4, 40)
    )
    cv2.rectangle(quarter, (inset, inset), (200, 200), white, 2)
    cv2.circle(quarter, (125, 175), chance.between(5, 50), white, 3, cv2.LINE_AA)
    border = chance.between(0, 16)
    quarter[:border], quarter[:, :border] = white, white
    return cv2.copyMakeBorder(quarter, 0, 175, 0, 125, cv2.BORDER_REFLECT)


def table(materials: Materials, chance: Chance) -> Array:
    kind = chance.pick(
        (_plain, _plain, wood, wood, _stone, _stone, _carpet, _checks, _printed_cloth, _lace_cloth)
    )
    surface = kind(chance)
    if materials.wallpapers and chance.happens(0.2):
        surface = chance.pick(materials.wallpapers)[..., chance.permutation(3)].copy()
    if chance.happens(0.3):
        _clutter(surface, chance)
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


def restyled(picture: Array, chance: Chance) -> Array:
    """Another maker's version of a court picture: bent, cropped and printed in other inks."""
    height, width = picture.shape[:2]
    x, y = np.meshgrid(
        np.linspace(-1, 1, width, dtype=np.float32), np.linspace(-1, 1, height, dtype=np.float32)
    )
    x = x * chance.pick((-1, 1)) * chance.uniform(0.75, 1) + chance.clouds((width, height), 5, 7) * 0.05
    y = y * chance.uniform(0.8, 1) + chance.clouds((width, height), 5, 7) * 0.03
    bent = cv2.remap(
        picture, (x + 1) * width / 2, (y + 1) * height / 2, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
    )
    inks = np.eye(3) + chance.normal(0, 0.2, (3, 3))
    if chance.happens(0.25):
        inks = inks[chance.permutation(3)]
    if chance.happens(0.3):
        bent = cv2.erode(bent, np.ones((2, 2), np.uint8))
    return 255 - cv2.transform(255 - bent, inks * chance.uniform(0.8, 1.4))


def _checks(chance: Chance) -> Array:
    bands = [np.full((chance.between(3, 45), 3), chance.colour()) for _ in range(chance.between(1, 4))]
    threads = np.resize(np.vstack([*bands, np.full((chance.between(3, 40), 3), 235)]), (_SIDE, 3))
    weft = chance.pick((0.0, 0.5, 0.5))
    return np.asarray((threads[:, None] * weft + threads[None] * (1 - weft)).astype(np.uint8))


def _printed_cloth(chance: Chance) -> Array:
    cloth = _plain(chance)
    shapes = [invent_pip(suit, chance) for suit in SUITS]
    colours = [chance.colour(), chance.colour(), chance.pick(_ROBES)]
    for _ in range(chance.between(40, 300)):
        shape, side = np.rot90(chance.pick(shapes), chance.between(0, 3)).copy(), chance.scale(6, 60)
        x, y = chance.uniform(0, _SIDE, 2)
        stamp(cloth, resized(shape, side * chance.uniform(0.4, 1.3), side), x, y, chance.pick(colours))
    return cloth


def _lace_cloth(chance: Chance) -> Array:
    ground, thread = chance.colour(), chance.colour(chance.pick(_ROBES), 30)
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
