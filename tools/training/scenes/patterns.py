"""Invented pictures: court figures, jokers' emblems and card backs."""

from pathlib import Path

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.scenes.chance import Chance, Colour
from tools.training.scenes.ink import resized
from tools.training.scenes.materials import lettered

ROBES: list[Colour] = [(205, 35, 40), (235, 195, 45), (35, 65, 150), (25, 25, 30), (245, 245, 245)]


def court_figure(chance: Chance) -> Array:
    """A two-headed figure in a busy robe."""
    half = np.full((140, 160, 3), 255, np.uint8)
    line = chance.colour(chance.pick([(20, 20, 25), (30, 50, 130)]), 15)
    for _ in range(chance.between(18, 40)):
        centre = np.array([chance.uniform(5, 155), chance.triangular(40, 125, 140)])
        corners = (centre + chance.normal(0, chance.uniform(8, 28), (4, 2))).astype(np.int32)
        cv2.fillPoly(half, [corners], chance.colour(chance.pick(ROBES), 15), cv2.LINE_AA)
        cv2.polylines(half, [corners], True, line, chance.between(1, 2), cv2.LINE_AA)
        trim, radius = chance.pick(ROBES), chance.between(2, 5)
        for x, y in np.linspace(corners[0], corners[1], chance.between(0, 6)).astype(int).tolist():
            cv2.circle(half, (x, y), radius, trim, chance.pick((-1, 1)), cv2.LINE_AA)
    head = chance.between(75, 100)
    cv2.ellipse(half, (head, 48), (20, 26), 0, 0, 360, (250, 240, 230), -1, cv2.LINE_AA)
    cv2.ellipse(half, (head, 48), (20, 26), 0, 0, 360, line, 1, cv2.LINE_AA)
    for x, y in ((head - 8, 44), (head + 8, 44), (head, 61)):
        cv2.ellipse(half, (x, y), (4, 2), 0, 0, 360, line, 1, cv2.LINE_AA)
    crown = np.array([(-20, 28), (-28, 3), (-10, 15), (0, 1), (10, 15), (28, 3), (20, 28)])
    cv2.fillPoly(half, [crown + np.array([head, 0])], ROBES[1], cv2.LINE_AA)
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


def emblem(font: Path | None, chance: Chance) -> Array:
    """What a joker has in place of an index: a star, a maker's monogram, or a letter above a star."""
    points = chance.pick((5, 5, 6, 8))
    angles = np.arange(2 * points) * np.pi / points
    radii = np.resize((30, chance.uniform(10, 16)), 2 * points)
    star = np.zeros((64, 64), np.uint8)
    tips = 32 + radii[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    cv2.fillPoly(star, [tips.astype(np.int32)], 255)
    if chance.happens(0.4):
        cv2.circle(star, (32, 32), 29, 255, 4)
    if font is None or chance.happens(0.2):
        return star
    if chance.happens(0.25):
        return np.vstack([resized(lettered(font, "J"), 64, 90), np.zeros((10, 64), np.uint8), star])
    tall, broad = (lettered(font, chance.pick("SSUUJJ$&CGPHMN")) for _ in range(2))
    inset, margin = chance.between(4, 16), chance.between(6, 26)
    return np.asarray(
        np.pad(resized(tall, 64 - 2 * inset, 100), ((0, 0), (inset, inset)))
        | np.pad(resized(broad, 64, 100 - 2 * margin), ((margin, margin), (0, 0)))
    )


def card_back(chance: Chance) -> Array:
    ground = chance.colour(chance.pick([(170, 30, 40), (30, 55, 135), (35, 35, 40), (128, 128, 128)]), 30)
    white = (240, 240, 240)
    if chance.happens(0.25):
        # From afar a fine pattern is one pale colour.
        ground = chance.colour(chance.pick([(230, 120, 140), (130, 160, 215), (190, 190, 190)]), 30)
        if chance.happens(0.6):
            back = lacework(chance, ground, white, (250, 350), chance.between(3, 8))
            rim = chance.pick((0, 6, 12))
            return cv2.copyMakeBorder(back, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=white)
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
