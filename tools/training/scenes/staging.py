"""Sets cards before the camera, and takes the picture with its labels."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.classifier import CARDS
from card_vision.geometry import Array
from tools.training.scenes import camera
from tools.training.scenes.arrangements import Placed
from tools.training.scenes.canvas import Canvas
from tools.training.scenes.chance import Chance
from tools.training.scenes.decks import Deck
from tools.training.scenes.faces import Press
from tools.training.scenes.materials import Materials

FACES_STRIDE = 4


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    indices: Array
    decoys: Array
    faces: Array
    unit: float
    """About how large an index is here, or would be."""

    def picture(self) -> Array:
        return decoded(self.jpeg)


@dataclass(frozen=True)
class Setting:
    """Everything in front of the camera."""

    materials: Materials
    deck: Deck
    surface: Array
    cards: list[Placed]
    held: bool = False
    boxed: bool = False
    """Whether the table has a box printed for each card, as a poker mat has."""


def decoded(jpeg: bytes) -> Array:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)


def deal(count: int, chance: Chance) -> list[str]:
    return [CARDS[number] for number in chance.choice(len(CARDS), count, replace=False)]


def photograph(setting: Setting, size: tuple[int, int], spin: float, tilt: float, harshness: float) -> Scene:
    """A photo with every card in the frame."""
    chance = setting.deck.chance
    corners = np.concatenate([placed.corners for placed in setting.cards])
    distance = float(np.ptp(corners, axis=0).max()) * chance.uniform(1.2, 2)
    view = camera.view(chance, corners.mean(axis=0), spin, tilt, distance)
    seen = camera.project(view, corners)
    extent = np.ptp(seen, axis=0)
    zoom = float(min(size / extent)) * chance.uniform(0.5 if len(setting.cards) < 8 else 0.85, 0.95)
    shift = (size - extent * zoom) * chance.uniform(0.2, 0.8, 2) - seen.min(axis=0) * zoom
    canvas = paint(
        setting, camera.framed(view, zoom, shift), size, press_for(setting.deck, setting.materials, zoom)
    )
    return exposed(canvas, zoom * setting.deck.layout.unit * math.cos(tilt) ** 0.5, harshness)


def press_for(deck: Deck, materials: Materials, zoom: float) -> Press:
    return Press(deck, materials, round(min(900, max(90, zoom * 1.3))))


def paint(setting: Setting, homography: Array, size: tuple[int, int], press: Press) -> Canvas:
    chance = setting.deck.chance
    canvas = Canvas(setting.surface, homography, size, chance)
    side = chance.pick((-1, 1))
    if setting.held:
        canvas.finger(np.array([0.1 * side, -0.25]), -0.3 * side, 0.85, 1.8, nail=False)
        for at in range(3):
            canvas.finger(np.array([-0.55 * side, 0.2 * at - 0.35]), -1.1 * side, 0.2, 0.9, nail=False)
    if setting.boxed:
        canvas.print_boxes(list(filter(canvas.shows, setting.cards)))
    for placed in filter(canvas.shows, setting.cards):
        canvas.lay(placed, press.print(placed.card))
    if setting.held:
        tip = setting.cards[-1].corners[3] * 0.5 + (chance.normal(0.08, 0.06), chance.uniform(-0.4, -0.2))
        canvas.finger(tip, -side * chance.uniform(0.1, 0.7), chance.uniform(0.2, 0.27), 0.95, nail=True)
    return canvas


def exposed(canvas: Canvas, unit: float, harshness: float, filmed: bool = False) -> Scene:
    faces = cv2.resize(canvas.faces(), None, fx=1 / FACES_STRIDE, fy=1 / FACES_STRIDE)
    jpeg = camera.expose(canvas.picture, unit, canvas.chance, harshness, filmed)
    return Scene(jpeg, canvas.indices(), canvas.decoys(), faces, unit)
