"""Generates tiles as the tracker sees far cards: shrunk and squashed by a low camera, then rectified."""

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.data_generation import surfaces
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import Scene
from tools.training.data_generation.training_tiles import compose_tile

_INDEX_PX = 15.0  # In a rectified tile.
_SQUASHED_INDEX_PX = (3.4, 10.0)  # In the frame, from near to far.
_MAX_FORESHORTENING = 3.6  # At the far side of the table, from a camera 16° above it.
_VIEWS_PER_TILE = 3  # Drawing a tile costs more than filming it.
_GAMMA = 2.2


def generate_far_tiles(count: int, assets: Assets, rng: Rng) -> list[Scene]:
    backgrounds = [surfaces.random_surface(assets, rng) for _ in range(1 + count // 100)]
    tiles: list[Scene] = []
    while len(tiles) < count:
        canvas = compose_tile(assets, rng.pick(backgrounds), rng, _INDEX_PX, rng.uniform(0, 0.3))
        labels = canvas.index_labels(), canvas.hard_negatives(), np.empty(0), _INDEX_PX, np.empty(0)
        tiles += [Scene(_film_from_afar(canvas.image, rng), *labels) for _ in range(_VIEWS_PER_TILE)]
    return tiles[:count]


def _film_from_afar(image: Array, rng: Rng) -> bytes:
    """Returns the rectified image, encoded with almost no further loss."""
    down = rng.log_uniform(*_SQUASHED_INDEX_PX) / _INDEX_PX
    across = min(1.0, down * rng.uniform(1, _MAX_FORESHORTENING))
    # A lens blurs light and not gray levels, so white paper washes out thin ink.
    light = cv2.LUT(image.astype(np.uint8), np.linspace(0, 1, 256, dtype=np.float32) ** _GAMMA)
    size = round(across * image.shape[1]), round(down * image.shape[0])
    light = cv2.GaussianBlur(
        cv2.resize(light, size, interpolation=cv2.INTER_AREA), (0, 0), rng.uniform(0.2, 0.7)
    )
    warmth, glare = rng.normal(0.03, 0.15), rng.pick((0.0, 0.03, 0.1, 0.3)) * rng.random()
    light = (light + np.float32(glare)) * (
        np.exp([warmth, 0, -1.3 * warmth]) * rng.log_uniform(0.4, 1.7)
    ).astype(np.float32)
    levels = 255 * cv2.pow(light / cv2.pow(1 + cv2.pow(light, 4), 0.25), 1 / _GAMMA)  # Highlights roll off.
    levels += rng.standard_normal(levels.shape, np.float32) * np.float32(rng.log_uniform(0.5, 4))
    if rng.chance(0.25):
        amount = rng.uniform(0.3, 1.0)
        levels = cv2.addWeighted(levels, 1 + amount, cv2.GaussianBlur(levels, (0, 0), 1), -amount, 0)
    # Lossy WebP is a video codec's key frame, with its smearing of fine detail and color.
    extension, quality = rng.pick(
        [(".webp", cv2.IMWRITE_WEBP_QUALITY)] * 2 + [(".jpg", cv2.IMWRITE_JPEG_QUALITY)]
    )
    encoded = cv2.imencode(
        extension, levels.clip(0, 255).astype(np.uint8)[..., ::-1], [quality, rng.randint(45, 92)]
    )[1]
    frame = cv2.imdecode(encoded, cv2.IMREAD_COLOR)
    assert frame is not None
    rectified = cv2.resize(frame, image.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return cv2.imencode(".jpg", rectified, [cv2.IMWRITE_JPEG_QUALITY, 97])[1].tobytes()
