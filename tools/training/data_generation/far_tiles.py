"""Generates tiles as the tracker sees far cards: shrunk and squashed by a low camera, and compressed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.rectified_region import RectifiedRegion
from tools.training.data_generation import arrangements, augmentation, surfaces
from tools.training.data_generation.arrangements import PlacedCard
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import Canvas
from tools.training.data_generation.card_renderer import BACK, JOKER, CardRenderer
from tools.training.data_generation.decks import CardLayout, Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import (
    SceneSetup,
    compose_scene,
    create_card_renderer,
    deal_cards,
    decode_image,
    rearrange,
)

INDEX_PX = 15.0  # In a rectified tile.
_SQUASHED_INDEX_PX = (3.6, 10.0)  # In the frame, from near to far.
_MAX_FORESHORTENING = 3.6  # At the far side of the table, from a camera 16° above it.
_MARGIN_PX, _MAX_SIDE_PX = 14, 352
_CARDS_PER_DECK, _TILES_PER_DECK = 9, 4
_FRAMES_PER_TILE = 4  # Drawing a tile costs more than filming it.


@dataclass(frozen=True)
class FarTile:
    """One group of cards, as several cameras see it. The labels are as `Canvas` gives them."""

    frames: list[bytes]
    size: Array  # Of the rectified tile, which the labels are in.
    indices: Array
    hard_negatives: Array

    def rectify(self, frame: bytes) -> RectifiedRegion:
        image = decode_image(frame)
        return RectifiedRegion([image], np.diag([*self.size / image.shape[1::-1], 1]), self.size)


def generate_far_tiles(count: int, assets: Assets, rng: Rng) -> list[FarTile]:
    backgrounds = [surfaces.random_surface(assets, rng) for _ in range(1 + count // 60)]
    return [
        FarTile(
            [_film_from_afar(canvas.image, rng) for _ in range(_FRAMES_PER_TILE)],
            np.array(canvas.size),
            canvas.index_labels(),
            canvas.hard_negatives(),
        )
        for canvas in islice(_compose_tiles(assets, backgrounds, rng), count)
    ]


def _compose_tiles(assets: Assets, backgrounds: list[Array], rng: Rng) -> Iterator[Canvas]:
    while True:
        deck = replace(Deck.generate(assets, rng), thinning_px=rng.pick((0, 0, 0, 2, 3, 5)))
        if rng.chance(0.7):  # Tonk is mostly played with English letters.
            deck = replace(deck, letters={})
        renderer = create_card_renderer(deck, assets, INDEX_PX / deck.layout.index_size)
        names = [rng.pick((BACK, JOKER)) if rng.chance(0.04) else n for n in deal_cards(_CARDS_PER_DECK, rng)]
        for setup in rearrange(assets, deck, names, backgrounds, _arrange, _TILES_PER_DECK):
            yield _compose_tile(setup, renderer, rng)


def _arrange(names: list[str], layout: CardLayout, rng: Rng) -> tuple[list[PlacedCard], bool]:
    names = names[: rng.randint(1, 6)]
    if rng.chance(0.16):
        return arrangements.pile(names, layout, rng, 0.15), False
    if rng.chance(0.12):
        return arrangements.heap(names, layout, rng, rng.uniform(0.08, 0.4)), False
    arrange = rng.pick([arrangements.row] * 8 + [arrangements.fan] * 3 + [arrangements.column])
    cards = arrange(names, layout, rng, rng.pick((0.0, 0.0, 0.2)))
    return cards, arrange is arrangements.fan and rng.chance(0.4)


def _compose_tile(setup: SceneSetup, renderer: CardRenderer, rng: Rng) -> Canvas:
    """The tilt is what rectifying leaves: much for held cards, or before the table's plane is known."""
    corners = np.concatenate([placed.corners for placed in setup.cards])
    tilt = rng.uniform(0, 0.9 if setup.held or rng.chance(0.1) else 0.3)
    view = augmentation.view_homography(rng, corners.mean(axis=0), rng.uniform(0, math.tau), tilt, 8)
    zoom = INDEX_PX / setup.deck.layout.index_size
    outline = augmentation.project(view, corners) * zoom
    size = np.minimum(np.ceil((np.ptp(outline, axis=0) + 2 * _MARGIN_PX) / 16) * 16, _MAX_SIDE_PX)
    shift = (size - outline.min(axis=0) - outline.max(axis=0)) / 2
    homography = augmentation.zoom_and_shift(view, zoom, shift)
    canvas = compose_scene(setup, homography, (int(size[0]), int(size[1])), renderer)
    tip = rng.pick(list(corners)) + rng.normal(0, 0.2, 2)
    if rng.chance(0.06):
        canvas.draw_finger(tip, rng.uniform(0, math.tau), rng.uniform(0.16, 0.24), 0.9, rng.chance(0.6))
    elif rng.chance(0.05):
        canvas.draw_arm(tip, rng.uniform(0, math.tau))
    return canvas


def _film_from_afar(image: Array, rng: Rng) -> bytes:
    """Returns the compressed frame."""
    down = rng.log_uniform(*_SQUASHED_INDEX_PX) / INDEX_PX
    across = min(1.0, down * rng.uniform(1, _MAX_FORESHORTENING))
    # A lens blurs light and not gray levels, so white paper washes out thin ink. A resizer blurs gray levels.
    gamma = rng.pick((1.0, 1.6, 2.2))
    light = cv2.LUT(image, np.linspace(0, 1, 256, dtype=np.float32) ** gamma)
    size = round(across * image.shape[1]), round(down * image.shape[0])
    light = cv2.resize(light, size, interpolation=cv2.INTER_AREA)
    light = cv2.pow(cv2.GaussianBlur(light, (0, 0), rng.uniform(0.2, 0.75)), 2.2 / gamma)
    warmth, glare = rng.normal(0.03, 0.13), rng.pick((0.0, 0.03, 0.1, 0.3)) * rng.random()
    gain = np.exp([warmth, 0, -1.3 * warmth]) * rng.log_uniform(0.4, 1.7)
    light = cv2.transform(light, np.column_stack([np.diag(gain), gain * glare]))
    levels: Array = 255 * cv2.pow(
        light / np.sqrt(np.sqrt(1 + cv2.pow(light, 4))), 1 / 2.2
    )  # Highlights roll off.
    levels += rng.standard_normal((*levels.shape[:2], 1), np.float32) * np.float32(rng.log_uniform(0.5, 4))
    if rng.chance(0.25):
        amount = rng.uniform(0.3, 1.0)
        levels = cv2.addWeighted(levels, 1 + amount, cv2.GaussianBlur(levels, (0, 0), 1), -amount, 0)
    # A live camera sends JPEG. Lossy WebP is a video codec's key frame, which smears detail and color.
    extension, quality = rng.pick([(".webp", cv2.IMWRITE_WEBP_QUALITY), (".jpg", cv2.IMWRITE_JPEG_QUALITY)])
    pixels = levels.clip(0, 255).astype(np.uint8)[..., ::-1]
    return cv2.imencode(extension, pixels, [quality, rng.randint(40, 92)])[1].tobytes()
