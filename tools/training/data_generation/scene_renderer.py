"""Renders arranged cards into a JPEG with its labels."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.classifier import CARDS
from card_vision.geometry import Array
from tools.training.data_generation import augmentation
from tools.training.data_generation.arrangements import PlacedCard
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import Canvas, is_legible
from tools.training.data_generation.card_renderer import CardRenderer
from tools.training.data_generation.decks import CardLayout, Deck
from tools.training.data_generation.rng import Rng

FACE_MASK_STRIDE = 4

Arranger = Callable[[list[str], CardLayout, Rng], tuple[list[PlacedCard], bool]]
"""Returns the placed cards, and whether a hand holds them."""


@dataclass(frozen=True)
class Scene:
    """A rendered image and its labels. `Canvas` describes the arrays."""

    jpeg: bytes
    indices: Array
    hard_negatives: Array
    face_mask: Array
    index_size: float
    """The approximate size of an index in pixels, even if none is in view."""
    joker_corners: Array

    def image(self) -> Array:
        return decode_image(self.jpeg)


@dataclass(frozen=True)
class SceneSetup:
    """Everything in front of the camera."""

    assets: Assets
    deck: Deck
    surface: Array
    cards: list[PlacedCard]
    held: bool = False
    has_card_boxes: bool = False
    """Whether a box is printed on the table for each card, as on a poker mat."""
    covered: bool = False
    """Whether a finger lies on one index."""


def decode_image(encoded: bytes) -> Array:
    image = cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_COLOR)
    assert image is not None
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)


def deal_cards(count: int, rng: Rng) -> list[str]:
    return [CARDS[number] for number in rng.choice(len(CARDS), count, replace=False)]


def rearrange(
    assets: Assets, deck: Deck, names: list[str], backgrounds: list[Array], arrange: Arranger, count: int
) -> Iterator[SceneSetup]:
    """Lays out the same few cards in `count` ways, because rendering a card is the slowest step."""
    rng = deck.rng
    for _ in range(count):
        cards, held = arrange(rng.permutation(names).tolist(), deck.layout, rng)
        yield SceneSetup(assets, deck, rng.pick(backgrounds), cards, held)


def render_scene(
    setup: SceneSetup, size: tuple[int, int], spin: float, tilt: float, harshness: float
) -> Scene:
    """Renders a photo with every card in the frame. `spin` and `tilt` are in radians."""
    rng = setup.deck.rng
    corners = np.concatenate([placed.corners for placed in setup.cards])
    distance = float(np.ptp(corners, axis=0).max()) * rng.uniform(1.2, 2)
    view = augmentation.view_homography(rng, corners.mean(axis=0), spin, tilt, distance)
    projected = augmentation.project(view, corners)
    extent = np.ptp(projected, axis=0)
    zoom = float(min(size / extent)) * rng.uniform(0.5 if len(setup.cards) < 8 else 0.85, 0.95)
    shift = (size - extent * zoom) * rng.uniform(0.2, 0.8, 2) - projected.min(axis=0) * zoom
    renderer = create_card_renderer(setup.deck, setup.assets, zoom)
    canvas = compose_scene(setup, augmentation.zoom_and_shift(view, zoom, shift), size, renderer)
    return capture(canvas, zoom * setup.deck.layout.index_size * math.cos(tilt) ** 0.5, harshness)


def create_card_renderer(deck: Deck, assets: Assets, zoom: float) -> CardRenderer:
    return CardRenderer(deck, assets, round(min(900, max(90, zoom * 1.3))))


def compose_scene(
    setup: SceneSetup, homography: Array, size: tuple[int, int], renderer: CardRenderer
) -> Canvas:
    """Draws the surface, the cards and any hand that holds them."""
    rng = setup.deck.rng
    canvas = Canvas(setup.surface, homography, size, rng)
    side = rng.pick((-1, 1))
    if setup.held:
        canvas.draw_finger(np.array([0.1 * side, -0.25]), -0.3 * side, 0.85, 1.8, nail=False)
        for i in range(3):
            canvas.draw_finger(np.array([-0.55 * side, 0.2 * i - 0.35]), -1.1 * side, 0.2, 0.9, nail=False)
    if setup.has_card_boxes:
        canvas.draw_card_boxes(list(filter(canvas.is_in_frame, setup.cards)))
    for placed in filter(canvas.is_in_frame, setup.cards):
        canvas.draw_card(placed, renderer.render(placed.card))
    if setup.held:
        tip = setup.cards[-1].corners[3] * 0.5 + (rng.normal(0.08, 0.06), rng.uniform(-0.4, -0.2))
        canvas.draw_finger(tip, -side * rng.uniform(0.1, 0.7), rng.uniform(0.2, 0.27), 0.95, nail=True)
    if setup.covered:
        indices = canvas.index_labels()
        canvas.draw_finger_on(rng.pick(list(indices[is_legible(indices)])))
    return canvas


def capture(canvas: Canvas, index_size: float, harshness: float, as_video: bool = False) -> Scene:
    """Applies the camera's effects to the canvas, and returns the result with its labels."""
    face_mask = cv2.resize(canvas.face_mask(), None, fx=1 / FACE_MASK_STRIDE, fy=1 / FACE_MASK_STRIDE)
    jpeg = augmentation.simulate_camera(canvas.image, index_size, canvas.rng, harshness, as_video)
    return Scene(
        jpeg, canvas.index_labels(), canvas.hard_negatives(), face_mask, index_size, canvas.joker_labels()
    )
