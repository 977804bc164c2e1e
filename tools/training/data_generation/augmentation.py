"""Camera perspective and photometric augmentation: lighting, blur, noise and compression."""

import math

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.data_generation.arrangements import rotation_matrix
from tools.training.data_generation.rng import Rng


def view_homography(rng: Rng, target: Array, spin: float, tilt: float, distance: float) -> Array:
    """Returns the homography of a camera aimed at `target`, which maps to the origin at about scale 1."""
    to_center = np.eye(3)
    lean = rng.normal(0, 0.4)
    to_center[:2, :2] = rotation_matrix(spin - lean)
    to_center[:2, 2] = -rotation_matrix(spin - lean) @ target
    tilted = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
    roll = np.eye(3)
    roll[:2, :2] = rotation_matrix(lean * 0.5)
    return np.asarray(roll @ tilted @ to_center)


def zoom_and_shift(homography: Array, zoom: float, shift: Array) -> Array:
    return np.asarray(np.array([[zoom, 0, shift[0]], [0, zoom, shift[1]], [0, 0, 1]]) @ homography)


def project(homography: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(points, float).reshape(-1, 1, 2), homography).reshape(-1, 2)


def simulate_camera(
    image: Array, index_size: float, rng: Rng, harshness: float, as_video: bool = False
) -> bytes:
    """Returns the image as a phone's JPEG. `harshness` is 0 to 1, and blur scales with `index_size`."""
    pixels = _apply_lighting(image.astype(np.float32), rng, harshness)
    pixels = _apply_blur(pixels, index_size, rng, harshness)
    size = (image.shape[1], image.shape[0])
    noise_level = rng.log_uniform(0.6, 1 + 8 * harshness) * (0.4 + float(pixels[::8, ::8].mean()) / 250)
    coarse = rng.pick((1, 1, 2, 3))
    noise = rng.random((size[1] // coarse, size[0] // coarse, 3), np.float32) - np.float32(0.5)
    pixels = cv2.scaleAdd(cv2.resize(noise, size), 3.5 * noise_level, pixels)
    if rng.chance(0.35):
        amount = rng.uniform(0.3, 1.4)
        soft = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.8, 2))
        pixels = cv2.addWeighted(pixels, 1 + amount, soft, -amount, 0)
    gamma_curve = (255 * np.linspace(0, 1, 256) ** rng.log_uniform(0.75, 1.4)).round().astype(np.uint8)
    output = cv2.LUT(cv2.convertScaleAbs(np.maximum(pixels, 0)), gamma_curve)
    quality = round(rng.uniform(92 - 55 * harshness, 95))
    if as_video:
        output, quality = _degrade_as_video(output, index_size, rng), rng.randint(28, 70)
    return cv2.imencode(".jpg", output[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _degrade_as_video(image: Array, index_size: float, rng: Rng) -> Array:
    """Lowers the effective resolution and blurs the chroma, as video compression does."""
    size = (image.shape[1], image.shape[0])
    shrink = min(1.0, rng.uniform(7, 12) / index_size)
    small = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    light, *colors = cv2.split(cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb))
    smeared = cv2.merge([light, *(cv2.GaussianBlur(color, (0, 0), 0.9) for color in colors)])
    return cv2.resize(cv2.cvtColor(smeared, cv2.COLOR_YCrCb2RGB), size, interpolation=cv2.INTER_CUBIC)


def _apply_lighting(pixels: Array, rng: Rng, harshness: float) -> Array:
    """Applies a color cast, uneven light, shadow, glare and a change of saturation."""
    size, cells = (pixels.shape[1], pixels.shape[0]), (96, 96)
    warmth, green = rng.normal(0.03, 0.15) * harshness, rng.normal(0, 0.04) * harshness
    tint = np.exp([warmth, green, -1.3 * warmth])
    dim = rng.chance(0.17 * harshness)
    gain = rng.uniform(0.25, 0.6) if dim else rng.uniform(0.9 - 0.3 * harshness, 1 + 0.25 * harshness)
    shade = np.exp(rng.smooth_noise(cells, 3, 3) * rng.uniform(0.02, 0.22) * harshness)
    light = shade[..., None] * (gain * tint / tint.max() ** 0.7)
    if rng.chance(0.3 * harshness):
        shadow = np.clip(rng.smooth_noise(cells, 3, 3) * rng.log_uniform(2, 30), 0, 1) * rng.uniform(
            0.15, 0.6
        )
        light = light * (1 - shadow[..., None] * (1, 0.97, rng.uniform(0.7, 1)))
    if rng.chance(0.3 * harshness):
        spot = np.clip(rng.smooth_noise(cells, 4, 4) * rng.uniform(0.3, 0.8) + rng.uniform(-0.2, 0.4), 0, 1)
        glare: Array = cv2.resize(spot * np.float32(rng.uniform(0.3, 0.75)), size)
        # A card's linen finish breaks glare into specks.
        glare *= 1 + rng.smooth_noise(size, size[0] // 2, size[1] // 2) * np.float32(rng.uniform(0, 0.15))
        pixels = pixels + (np.float32(275) - pixels) * cv2.merge([glare] * 3)
    pixels = cv2.multiply(pixels, cv2.resize(light.astype(np.float32), size))
    saturation = rng.uniform(1 - 0.4 * harshness, 1.2)
    return cv2.transform(pixels, np.eye(3) * saturation + (1 - saturation) / 3)


def _apply_blur(pixels: Array, index_size: float, rng: Rng, harshness: float) -> Array:
    """Applies motion blur or defocus."""
    if rng.chance(0.15 * harshness):
        radius = index_size * rng.uniform(0.04, 0.11)
        side = 2 * math.ceil(radius) + 1
        kernel = np.zeros((side, side), np.uint8)
        ends = (side // 2 + np.outer((1, -1), rotation_matrix(rng.uniform(0, math.pi))[0]) * radius) * 16
        start, end = ends.astype(int).tolist()
        cv2.line(kernel, start, end, 255, 1, cv2.LINE_AA, 4)
        return cv2.filter2D(pixels, -1, kernel / kernel.sum())
    sigma = index_size * rng.log_uniform(0.012, 0.02 + 0.065 * harshness)
    return cv2.GaussianBlur(pixels, (0, 0), sigma) if sigma > 0.3 else pixels
