"""Whole scenes: small tiles to train on, and photos of fans and tables to score on."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.indices import CARDS, Array
from card_vision.training.scenes import arrangements, camera, patterns
from card_vision.training.scenes.arrangements import Placed
from card_vision.training.scenes.canvas import Canvas
from card_vision.training.scenes.chance import Chance
from card_vision.training.scenes.decks import Deck
from card_vision.training.scenes.faces import BACK, JOKER, Press
from card_vision.training.scenes.materials import Materials

TILE = 256
FACES_STRIDE = 4


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    indices: Array
    decoys: Array
    faces: Array

    def picture(self) -> Array:
        decoded = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert decoded is not None
        return cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB)


@dataclass(frozen=True)
class Setting:
    """Everything in front of the camera."""

    materials: Materials
    deck: Deck
    surface: Array
    cards: list[Placed]
    held: bool = False


def deal(count: int, chance: Chance) -> list[str]:
    return [CARDS[number] for number in chance.choice(len(CARDS), count, replace=False)]


def draw_tiles(count: int, materials: Materials, chance: Chance) -> list[Scene]:
    # A table costs more to draw than a scene, so each serves for many.
    surfaces = [patterns.table(materials, chance) for _ in range(1 + count // 20)]
    return [_tile(materials, chance.pick(surfaces), chance) for _ in range(count)]


def _tile(materials: Materials, surface: Array, chance: Chance) -> Scene:
    deck = Deck.invent(materials, chance)
    layout = deck.layout
    odd = chance.pick((0.0, 0.0, 0.0, 0.15, 0.6))
    names = deal(chance.between(3, 8), chance)
    if chance.happens(0.2):
        # Pictures cause most false alarms, so they come up more often than in a real deal.
        names = [chance.pick("AJQK") + name[-1] for name in names]
    names = [chance.pick((BACK, JOKER)) if chance.happens(odd) else name for name in names]
    arrange = chance.pick([arrangements.fan] * 4 + [arrangements.row] * 2 + [arrangements.column, None, None])
    if arrange:
        cards = arrange(names, layout, chance, chance.pick((0.0, 0.1, 0.4)))
    else:
        cards = arrangements.heap(names, layout, chance, chance.uniform(0.2, 0.9))
    held = arrange is arrangements.fan and chance.happens(0.5)

    # The finder meets every scale in its pyramid, though it need only find the middle ones.
    unit = chance.scale(*chance.pick([(6.5, 16), (11, 30), (16, 34)] * 6 + [(34, 70), (4, 7)]))
    zoom = unit / layout.unit
    aim = chance.pick(cards).corners[0] if chance.happens(0.8) else cards[-1].corners[2]
    middle = np.mean([placed.corners for placed in cards], axis=(0, 1))
    aim = aim + (middle - aim) * min(0.7, 45 / zoom) + chance.normal(0, 30 / zoom, 2)
    if chance.happens(0.16):
        aim = middle + chance.normal(0, chance.pick((0.3, 0.9)), 2)
    tilt = chance.uniform(0.6, 1.12) if chance.happens(0.25) else chance.uniform(0, 0.6)
    view = camera.view(chance, aim, chance.uniform(0, math.tau), tilt, chance.uniform(5, 10))
    homography = camera.framed(view, zoom, np.full(2, TILE / 2))
    canvas = paint(Setting(materials, deck, surface, cards, held), homography, (TILE, TILE), zoom)
    if chance.happens(0.12):
        tip = chance.pick(cards).corners[0] + chance.normal(0, 0.15, 2)
        canvas.finger(tip, chance.uniform(0, math.tau), chance.uniform(0.16, 0.24), 0.9, chance.happens(0.6))
    return _exposed(canvas, unit * math.cos(tilt) ** 0.5, chance.pick((0.3, 0.7, 1.0, 1.0)))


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
    canvas = paint(setting, camera.framed(view, zoom, shift), size, zoom)
    return _exposed(canvas, zoom * setting.deck.layout.unit * math.cos(tilt) ** 0.5, harshness)


def paint(setting: Setting, homography: Array, size: tuple[int, int], zoom: float) -> Canvas:
    chance = setting.deck.chance
    canvas = Canvas(setting.surface, homography, size, chance)
    press = Press(setting.deck, setting.materials, round(min(900, max(90, zoom * 1.3))))
    side = chance.pick((-1, 1))
    if setting.held:
        canvas.finger(np.array([0.1 * side, -0.25]), -0.3 * side, 0.85, 1.8, nail=False)
        for at in range(3):
            canvas.finger(np.array([-0.55 * side, 0.2 * at - 0.35]), -1.1 * side, 0.2, 0.9, nail=False)
    for placed in filter(canvas.shows, setting.cards):
        canvas.lay(placed, press.print(placed.card))
    if setting.held:
        tip = setting.cards[-1].corners[3] * 0.5 + (chance.normal(0.08, 0.06), chance.uniform(-0.4, -0.2))
        canvas.finger(tip, -side * chance.uniform(0.1, 0.7), chance.uniform(0.2, 0.27), 0.95, nail=True)
    return canvas


def _exposed(canvas: Canvas, unit: float, harshness: float) -> Scene:
    faces = cv2.resize(canvas.faces(), None, fx=1 / FACES_STRIDE, fy=1 / FACES_STRIDE)
    jpeg = camera.expose(canvas.picture, unit, canvas.chance, harshness)
    return Scene(jpeg, canvas.indices(), canvas.decoys(), faces)
