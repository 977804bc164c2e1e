"""The view of the table, and what light and a phone's camera do to it."""

import math

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.scenes.arrangements import turning
from tools.training.scenes.chance import Chance


def view(chance: Chance, at: Array, spin: float, tilt: float, distance: float) -> Array:
    """The homography of a camera that looks at `at`, which lands on the origin at about its own scale."""
    to_middle = np.eye(3)
    lean = chance.normal(0, 0.4)
    to_middle[:2, :2] = turning(spin - lean)
    to_middle[:2, 2] = -turning(spin - lean) @ at
    tilted = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
    roll = np.eye(3)
    roll[:2, :2] = turning(lean * 0.5)
    return np.asarray(roll @ tilted @ to_middle)


def framed(homography: Array, zoom: float, shift: Array) -> Array:
    return np.asarray(np.array([[zoom, 0, shift[0]], [0, zoom, shift[1]], [0, 0, 1]]) @ homography)


def project(homography: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(points, float).reshape(-1, 1, 2), homography).reshape(-1, 2)


def expose(picture: Array, unit: float, chance: Chance, harshness: float, filmed: bool = False) -> bytes:
    """The JPEG that a camera makes of the picture. Blur keeps in step with the index's size, `unit`."""
    levels = _lit(picture.astype(np.float32), chance, harshness)
    levels = _blurred(levels, unit, chance, harshness)
    size = (picture.shape[1], picture.shape[0])
    grain = chance.scale(0.6, 1 + 8 * harshness) * (0.4 + float(levels[::8, ::8].mean()) / 250)
    coarse = chance.pick((1, 1, 2, 3))
    noise = chance.random((size[1] // coarse, size[0] // coarse, 3), np.float32) - np.float32(0.5)
    levels = cv2.scaleAdd(cv2.resize(noise, size), 3.5 * grain, levels)
    if chance.happens(0.35):
        amount = chance.uniform(0.3, 1.4)
        soft = cv2.GaussianBlur(levels, (0, 0), chance.uniform(0.8, 2))
        levels = cv2.addWeighted(levels, 1 + amount, soft, -amount, 0)
    curve = (255 * np.linspace(0, 1, 256) ** chance.scale(0.75, 1.4)).round().astype(np.uint8)
    exposed = cv2.LUT(cv2.convertScaleAbs(np.maximum(levels, 0)), curve)
    quality = round(chance.uniform(92 - 55 * harshness, 95))
    if filmed:
        exposed, quality = _filmed(exposed, unit, chance), chance.between(28, 70)
    return cv2.imencode(".jpg", exposed[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _filmed(picture: Array, unit: float, chance: Chance) -> Array:
    """A video frame has less detail than its size promises, and its colour has less still."""
    size = (picture.shape[1], picture.shape[0])
    shrink = min(1.0, chance.uniform(7, 12) / unit)
    small = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    light, *colours = cv2.split(cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb))
    smeared = cv2.merge([light, *(cv2.GaussianBlur(colour, (0, 0), 0.9) for colour in colours)])
    return cv2.resize(cv2.cvtColor(smeared, cv2.COLOR_YCrCb2RGB), size, interpolation=cv2.INTER_CUBIC)


def _lit(levels: Array, chance: Chance, harshness: float) -> Array:
    size, cells = (levels.shape[1], levels.shape[0]), (96, 96)
    warmth, green = chance.normal(0.03, 0.15) * harshness, chance.normal(0, 0.04) * harshness
    tint = np.exp([warmth, green, -1.3 * warmth])
    dim = chance.happens(0.17 * harshness)
    gain = chance.uniform(0.25, 0.6) if dim else chance.uniform(0.9 - 0.3 * harshness, 1 + 0.25 * harshness)
    shade = np.exp(chance.clouds(cells, 3, 3) * chance.uniform(0.02, 0.22) * harshness)
    light = shade[..., None] * (gain * tint / tint.max() ** 0.7)
    if chance.happens(0.3 * harshness):
        shadow = np.clip(chance.clouds(cells, 3, 3) * chance.scale(2, 30), 0, 1) * chance.uniform(0.15, 0.6)
        light = light * (1 - shadow[..., None] * (1, 0.97, chance.uniform(0.7, 1)))
    if chance.happens(0.3 * harshness):
        spot = np.clip(
            chance.clouds(cells, 4, 4) * chance.uniform(0.3, 0.8) + chance.uniform(-0.2, 0.4), 0, 1
        )
        glare: Array = cv2.resize(spot * np.float32(chance.uniform(0.3, 0.75)), size)
        # A linen finish breaks glare into specks.
        glare *= 1 + chance.clouds(size, size[0] // 2, size[1] // 2) * np.float32(chance.uniform(0, 0.15))
        levels = levels + (np.float32(275) - levels) * cv2.merge([glare] * 3)
    levels = cv2.multiply(levels, cv2.resize(light.astype(np.float32), size))
    saturation = chance.uniform(1 - 0.4 * harshness, 1.2)
    return cv2.transform(levels, np.eye(3) * saturation + (1 - saturation) / 3)


def _blurred(levels: Array, unit: float, chance: Chance, harshness: float) -> Array:
    if chance.happens(0.15 * harshness):
        reach = unit * chance.uniform(0.04, 0.11)
        side = 2 * math.ceil(reach) + 1
        streak = np.zeros((side, side), np.uint8)
        ends = (side // 2 + np.outer((1, -1), turning(chance.uniform(0, math.pi))[0]) * reach) * 16
        start, end = ends.astype(int).tolist()
        cv2.line(streak, start, end, 255, 1, cv2.LINE_AA, 4)
        return cv2.filter2D(levels, -1, streak / streak.sum())
    sigma = unit * chance.scale(0.012, 0.02 + 0.065 * harshness)
    return cv2.GaussianBlur(levels, (0, 0), sigma) if sigma > 0.3 else levels
