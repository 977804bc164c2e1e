"""Procedural art: court figures, jokers' emblems and card backs."""

from pathlib import Path

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.data_generation.assets import render_text
from tools.training.data_generation.ink_masks import resize
from tools.training.data_generation.rng import Color, Rng

COURT_COLORS: list[Color] = [(205, 35, 40), (235, 195, 45), (35, 65, 150), (25, 25, 30), (245, 245, 245)]


def draw_court_figure(rng: Rng) -> Array:
    """Returns a two-headed figure in a patterned robe."""
    half = np.full((140, 160, 3), 255, np.uint8)
    line = rng.color(rng.pick([(20, 20, 25), (30, 50, 130)]), 15)
    for _ in range(rng.randint(18, 40)):
        center = np.array([rng.uniform(5, 155), rng.triangular(40, 125, 140)])
        corners = (center + rng.normal(0, rng.uniform(8, 28), (4, 2))).astype(np.int32)
        cv2.fillPoly(half, [corners], rng.color(rng.pick(COURT_COLORS), 15), cv2.LINE_AA)
        cv2.polylines(half, [corners], True, line, rng.randint(1, 2), cv2.LINE_AA)
        dot_color, radius = rng.pick(COURT_COLORS), rng.randint(2, 5)
        for x, y in np.linspace(corners[0], corners[1], rng.randint(0, 6)).astype(int).tolist():
            cv2.circle(half, (x, y), radius, dot_color, rng.pick((-1, 1)), cv2.LINE_AA)
    head = rng.randint(75, 100)
    cv2.ellipse(half, (head, 48), (20, 26), 0, 0, 360, (250, 240, 230), -1, cv2.LINE_AA)
    cv2.ellipse(half, (head, 48), (20, 26), 0, 0, 360, line, 1, cv2.LINE_AA)
    for x, y in ((head - 8, 44), (head + 8, 44), (head, 61)):
        cv2.ellipse(half, (x, y), (4, 2), 0, 0, 360, line, 1, cv2.LINE_AA)
    crown = np.array([(-20, 28), (-28, 3), (-10, 15), (0, 1), (10, 15), (28, 3), (20, 28)])
    cv2.fillPoly(half, [crown + np.array([head, 0])], COURT_COLORS[1], cv2.LINE_AA)
    return np.vstack([half, half[::-1, ::-1]])


def draw_lace(rng: Rng, background: Color, foreground: Color, size: tuple[int, int], tile: int) -> Array:
    """Returns mirrored tiles of curls and lines."""
    cell = np.full((tile, tile, 3), background, np.uint8)
    for _ in range(rng.randint(2, 3 + tile // 4)):
        x, y, to_x, to_y = rng.integers(0, tile, 4).tolist()
        weight = rng.randint(1, 1 + tile // 24)
        if rng.chance(0.7):
            axes = (1 + to_x // 3, 1 + to_y // 3)
            cv2.ellipse(cell, (x, y), axes, 45 * x, 0, rng.uniform(150, 500), foreground, weight, cv2.LINE_AA)
        else:
            cv2.line(cell, (x, y), (to_x, to_y), foreground, weight, cv2.LINE_AA)
    return cv2.copyMakeBorder(cell, 0, size[1], 0, size[0], cv2.BORDER_REFLECT)[: size[1], : size[0]].copy()


def draw_joker_emblem(font: Path | None, rng: Rng) -> Array:
    """Returns a mask of what a joker has in place of an index: a star, a monogram, or a J above a star."""
    points = rng.pick((5, 5, 6, 8))
    angles = np.arange(2 * points) * np.pi / points
    radii = np.resize((30, rng.uniform(10, 16)), 2 * points)
    star = np.zeros((64, 64), np.uint8)
    tips = 32 + radii[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    cv2.fillPoly(star, [tips.astype(np.int32)], 255)
    if rng.chance(0.4):
        cv2.circle(star, (32, 32), 29, 255, 4)
    if font is None or rng.chance(0.2):
        return star
    if rng.chance(0.25):
        return np.vstack([resize(render_text(font, "J"), 64, 90), np.zeros((10, 64), np.uint8), star])
    tall, broad = (render_text(font, rng.pick("SSUUJJ$&CGPHMN")) for _ in range(2))
    inset, margin = rng.randint(4, 16), rng.randint(6, 26)
    return np.asarray(
        np.pad(resize(tall, 64 - 2 * inset, 100), ((0, 0), (inset, inset)))
        | np.pad(resize(broad, 64, 100 - 2 * margin), ((margin, margin), (0, 0)))
    )


def draw_card_back(rng: Rng) -> Array:
    background = rng.color(rng.pick([(170, 30, 40), (30, 55, 135), (35, 35, 40), (128, 128, 128)]), 30)
    white = (240, 240, 240)
    if rng.chance(0.25):
        # From a distance, a fine pattern looks like one pale color.
        background = rng.color(rng.pick([(230, 120, 140), (130, 160, 215), (190, 190, 190)]), 30)
        if rng.chance(0.6):
            back = draw_lace(rng, background, white, (250, 350), rng.randint(3, 8))
            rim = rng.pick((0, 6, 12))
            return cv2.copyMakeBorder(back, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=white)
    quarter = draw_lace(rng, background, white, (125, 175), rng.randint(8, 60))
    inset = rng.randint(28, 45)
    quarter[inset:, inset:] = draw_lace(
        rng, background, white, (125 - inset, 175 - inset), rng.randint(4, 40)
    )
    cv2.rectangle(quarter, (inset, inset), (200, 200), white, 2)
    cv2.circle(quarter, (125, 175), rng.randint(5, 50), white, 3, cv2.LINE_AA)
    border = rng.randint(0, 16)
    quarter[:border], quarter[:, :border] = white, white
    return cv2.copyMakeBorder(quarter, 0, 175, 0, 125, cv2.BORDER_REFLECT)


def restyle(image: Array, rng: Rng) -> Array:
    """Returns a court picture warped, cropped and recolored, to pass for another maker's."""
    height, width = image.shape[:2]
    x, y = np.meshgrid(
        np.linspace(-1, 1, width, dtype=np.float32), np.linspace(-1, 1, height, dtype=np.float32)
    )
    x = x * rng.pick((-1, 1)) * rng.uniform(0.75, 1) + rng.smooth_noise((width, height), 5, 7) * 0.05
    y = y * rng.uniform(0.8, 1) + rng.smooth_noise((width, height), 5, 7) * 0.03
    warped = cv2.remap(
        image, (x + 1) * width / 2, (y + 1) * height / 2, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
    )
    inks = np.eye(3) + rng.normal(0, 0.2, (3, 3))
    if rng.chance(0.25):
        inks = inks[rng.permutation(3)]
    if rng.chance(0.3):
        warped = cv2.erode(warped, np.ones((2, 2), np.uint8))
    return 255 - cv2.transform(255 - warped, inks * rng.uniform(0.8, 1.4))
