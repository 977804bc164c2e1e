"""Procedural backgrounds: tables, cloths and the clutter on them."""

import string

import cv2
import numpy as np

from card_vision.classifier import SUITS
from card_vision.geometry import Array
from tools.training.data_generation.assets import Assets, render_text
from tools.training.data_generation.ink_masks import resize, stamp
from tools.training.data_generation.patterns import COURT_COLORS, draw_lace
from tools.training.data_generation.rng import Color, Rng
from tools.training.data_generation.suit_symbols import generate_pip

_TABLE_COLORS: list[Color] = [(25, 105, 60), (22, 22, 26), (130, 30, 35), (35, 55, 115), (150, 148, 145)]
_WOOD_COLORS: list[Color] = [(70, 42, 25), (135, 85, 42), (205, 172, 125), (165, 115, 70)]
_SIDE_PX = 512
_PALE_COLORS: list[Color] = [(232, 208, 170), (238, 225, 200), (228, 195, 105), (215, 205, 195)]


def random_surface(assets: Assets, rng: Rng) -> Array:
    fabrics = [_carpet, _checks, _printed_cloth, _lace_cloth, _flowered_cloth]
    kinds = [_plain, wood, _stone, _pale] * 2 + fabrics
    surface = rng.pick(kinds)(rng)
    if assets.wallpapers and rng.chance(0.17):
        surface = rng.pick(assets.wallpapers)[..., rng.permutation(3)].copy()
    if rng.chance(0.3):
        _add_inlay(surface, rng.pick([_plain, _pale, _pale, wood])(rng), rng)
    if rng.chance(0.3):
        _add_clutter(surface, rng)
    if rng.chance(0.2):
        _add_chips(surface, rng)
    if assets.font_families and rng.chance(0.25):
        _add_text(surface, assets, rng)
    return surface


def wood(rng: Rng) -> Array:
    size = (_SIDE_PX, _SIDE_PX)
    rings = np.arange(_SIDE_PX) * rng.log_uniform(0.05, 0.8) + rng.smooth_noise(size, 7, 3) * rng.uniform(
        1, 8
    )
    grain = np.sin(rings) * 0.5 + rng.smooth_noise(size, 250, 14) * 0.7 + rng.smooth_noise(size, 9, 2) * 0.5
    return _shade(rng.color(rng.pick(_WOOD_COLORS), 14), grain * rng.log_uniform(0.04, 0.3))


def _shade(color: Color, relief: Array) -> Array:
    return np.asarray(np.clip((1 + relief[..., None]) * np.array(color, np.float32), 0, 255).astype(np.uint8))


def _plain(rng: Rng) -> Array:
    color = rng.color(rng.pick([*_TABLE_COLORS, (225, 222, 215), (250, 250, 250)]), 16)
    return _shade(color, rng.smooth_noise((_SIDE_PX, _SIDE_PX), 300, 300) * rng.log_uniform(0.003, 0.08))


def _pale(rng: Rng) -> Array:
    """Returns birch, pine or white laminate, which is as bright as a card's face and nearly as blank."""
    size = (_SIDE_PX, _SIDE_PX)
    if rng.chance(0.4):
        level = rng.uniform(195, 255)
        return _shade(
            rng.color((level, level, level), 6), rng.smooth_noise(size, 5, 5) * rng.log_uniform(0.002, 0.04)
        )
    grain = (
        rng.smooth_noise(size, 160, 8) * 0.6
        + rng.smooth_noise(size, 14, 5)
        + rng.smooth_noise(size, 40, 30) * 0.3
    )
    return _shade(rng.color(rng.pick(_PALE_COLORS), 12), grain * rng.log_uniform(0.008, 0.06))


def _flowered_cloth(rng: Rng) -> Array:
    cloth = _shade(rng.color(spread=90), rng.smooth_noise((_SIDE_PX, _SIDE_PX), 6, 14) * 0.07)
    for _ in range(rng.randint(4, 30)):
        flower_center, radius = rng.uniform(0, _SIDE_PX, 2), rng.log_uniform(10, 70)
        color = rng.color(rng.pick([(230, 225, 215), (225, 185, 190), (70, 110, 70), COURT_COLORS[0]]), 20)
        for _ in range(rng.randint(6, 30)):
            center = (flower_center + rng.normal(0, radius / 2, 2)).tolist()
            petal = (center, (radius * rng.uniform(0.3, 1), radius * 0.4), rng.uniform(0, 180))
            cv2.ellipse(cloth, petal, rng.color(color, 14), -1, cv2.LINE_AA)
            cv2.ellipse(cloth, petal, [0.75 * level for level in color], 1, cv2.LINE_AA)
    return cloth


def _add_inlay(surface: Array, other: Array, rng: Rng) -> None:
    """Adds a mat, or the table's edge with the floor beyond it."""
    left, top = (rng.pick((0, rng.randint(0, 300))) for _ in range(2))
    part = np.s_[
        top : min(_SIDE_PX, top + rng.randint(150, 600)), left : min(_SIDE_PX, left + rng.randint(150, 600))
    ]
    surface[part] = other[part]


def _add_chips(surface: Array, rng: Rng) -> None:
    radius = rng.randint(14, 45)
    for _ in range(rng.randint(1, 4)):
        stack_center = rng.uniform(0, _SIDE_PX, 2)
        for _ in range(rng.randint(1, 6)):
            center = (stack_center + rng.normal(0, radius, 2)).astype(int).tolist()
            body = rng.color(rng.pick([*COURT_COLORS, COURT_COLORS[-1], (30, 120, 70)]), 15)
            marks = COURT_COLORS[2] if min(body) > 200 else COURT_COLORS[-1]
            cv2.circle(surface, center, radius + 1, (60, 60, 60), -1, cv2.LINE_AA)
            cv2.circle(surface, center, radius, body, -1, cv2.LINE_AA)
            cv2.circle(surface, center, radius * 6 // 10, marks, 1, cv2.LINE_AA)
            for start in np.arange(0, 360, 60) + rng.uniform(0, 60):
                rim = (radius * 85 // 100,) * 2
                cv2.ellipse(surface, center, rim, 0, start, start + 14, marks, radius // 5, cv2.LINE_AA)


def _carpet(rng: Rng) -> Array:
    tufts, patches = rng.randint(50, 300), rng.randint(6, 40)
    relief = rng.smooth_noise((_SIDE_PX, _SIDE_PX), tufts, tufts) + 0.5 * rng.smooth_noise(
        (_SIDE_PX, _SIDE_PX), patches, patches
    )
    return _shade(rng.color(rng.pick(_TABLE_COLORS + _WOOD_COLORS), 40), relief * rng.uniform(0.1, 0.4))


def _stone(rng: Rng) -> Array:
    """Returns granite, cork or concrete: fractal noise with flecks."""
    size, roughness = (_SIDE_PX, _SIDE_PX), rng.uniform(0, 0.7)
    layers = [
        rng.smooth_noise(size, bumps, bumps) * (bumps / 300) ** -roughness for bumps in (8, 25, 70, 160, 300)
    ]
    relief = np.sum(layers, axis=0)
    color = rng.color(rng.pick([*_WOOD_COLORS, (150, 148, 145), (215, 210, 200)]), 20)
    stone = _shade(color, relief / relief.std() * rng.log_uniform(0.04, 0.3))
    for _ in range(rng.randint(1, 3)):
        bumps = rng.randint(40, 250)
        flecks = rng.smooth_noise(size, bumps, rng.randint(bumps // 2, bumps)) - rng.uniform(0.6, 2.2)
        stamp(stone, cv2.convertScaleAbs(flecks.clip(0), alpha=400), 256, 256, rng.color(color, 30))
        color = rng.pick([(30, 25, 22), (90, 50, 35), (225, 220, 210)])
    return stone


def _checks(rng: Rng) -> Array:
    bands = [np.full((rng.randint(3, 45), 3), rng.color()) for _ in range(rng.randint(1, 4))]
    threads = np.resize(np.vstack([*bands, np.full((rng.randint(3, 40), 3), 235)]), (_SIDE_PX, 3))
    weft = rng.pick((0.0, 0.5, 0.5))
    return np.asarray((threads[:, None] * weft + threads[None] * (1 - weft)).astype(np.uint8))


def _printed_cloth(rng: Rng) -> Array:
    cloth = _plain(rng)
    shapes = [generate_pip(suit, rng) for suit in SUITS]
    colors = [rng.color(), rng.color(), rng.pick(COURT_COLORS)]
    for _ in range(rng.randint(40, 300)):
        shape, side = np.rot90(rng.pick(shapes), rng.randint(0, 3)).copy(), rng.log_uniform(6, 60)
        x, y = rng.uniform(0, _SIDE_PX, 2)
        stamp(cloth, resize(shape, side * rng.uniform(0.4, 1.3), side), x, y, rng.pick(colors))
    return cloth


def _lace_cloth(rng: Rng) -> Array:
    background, foreground = rng.color(), rng.color(rng.pick(COURT_COLORS), 30)
    if rng.chance(0.5):
        background = rng.color((235, 235, 230), 15)
    return draw_lace(rng, background, foreground, (_SIDE_PX, _SIDE_PX), rng.randint(12, 110))


def _add_clutter(surface: Array, rng: Rng) -> None:
    """Adds shapes that stand in for papers, plates, cables and coins."""
    for _ in range(rng.randint(2, 14)):
        color = rng.color(rng.pick([(240, 240, 235), (20, 20, 20), rng.color()]), 12)
        box = (
            rng.uniform(0, _SIDE_PX, 2).tolist(),
            (rng.log_uniform(8, 220), rng.log_uniform(8, 220)),
            99 * color[0],
        )
        if rng.chance(0.5):
            cv2.ellipse(surface, box, color, rng.pick((-1, 2, 5)), cv2.LINE_AA)
        else:
            cv2.fillPoly(surface, [cv2.boxPoints(box).astype(np.int32)], color, cv2.LINE_AA)


def _add_text(surface: Array, assets: Assets, rng: Rng) -> None:
    """Adds blocks of text that stand in for score pads, newspapers, boxes and keyboards."""
    for _ in range(rng.randint(1, 4)):
        font, height = assets.pick_font(rng), rng.log_uniform(7, 45)
        left, top = rng.integers(0, _SIDE_PX - 100, 2)
        block = surface[top : top + rng.randint(60, 260), left : left + rng.randint(60, 260)]
        ink = rng.pick([(20, 20, 20), (20, 20, 20), (190, 30, 30), rng.color()])
        if rng.chance(0.7):
            block[:], ink = ((235, 235, 230), ink) if rng.chance(0.7) else (ink, (235, 235, 230))
        pitch = height * rng.uniform(0.75, 1.8)
        for y in np.arange(height, block.shape[0], height * rng.uniform(1.2, 2)):
            for x in np.arange(height, block.shape[1], pitch):
                letter = render_text(font, rng.pick(string.ascii_letters + 3 * string.digits + "AJQK&%*"))
                stamp(block, resize(letter, *np.multiply(letter.shape[::-1], height / 72)), x, y, ink)
