"""The small scenes that the finder and the classifier learn from."""

import math

import numpy as np

from card_vision.geometry import Array
from tools.training.scenes import arrangements, camera, surfaces
from tools.training.scenes.arrangements import Placed
from tools.training.scenes.chance import Chance
from tools.training.scenes.decks import Deck
from tools.training.scenes.faces import BACK, JOKER
from tools.training.scenes.materials import Materials
from tools.training.scenes.staging import Scene, Setting, deal, exposed, paint, press_for

TILE = 256


def draw_tiles(count: int, materials: Materials, chance: Chance) -> list[Scene]:
    # A table costs more to draw than a scene, so each serves for many.
    tables = [surfaces.table(materials, chance) for _ in range(1 + count // 12)]
    return [_tile(materials, chance.pick(tables), chance) for _ in range(count)]


def _tile(materials: Materials, surface: Array, chance: Chance) -> Scene:
    deck = Deck.invent(materials, chance)
    cards, held = _arranged(_names(deck, chance), deck, chance)
    # The finder meets every scale in its pyramid, though it need only find the middle ones.
    unit = chance.scale(*chance.pick([(6.5, 16)] * 8 + [(11, 30)] * 7 + [(16, 34)] * 4 + [(34, 70), (4, 7)]))
    zoom = unit / deck.layout.unit
    aim = chance.pick(cards).corners[0] if chance.happens(0.8) else cards[-1].corners[2]
    middle = np.mean([placed.corners for placed in cards], axis=(0, 1))
    aim = aim + (middle - aim) * min(0.7, 45 / zoom) + chance.normal(0, 30 / zoom, 2)
    if chance.happens(0.2):
        aim = middle + chance.normal(0, chance.pick((0.3, 0.9, 2.0)), 2)
    tilt = chance.uniform(0.6, 1.12) if chance.happens(0.25) else chance.uniform(0, 0.6)
    view = camera.view(chance, aim, chance.uniform(0, math.tau), tilt, chance.uniform(5, 10))
    homography = camera.framed(view, zoom, np.full(2, TILE / 2))
    setting = Setting(materials, deck, surface, cards, held)
    canvas = paint(setting, homography, (TILE, TILE), press_for(deck, materials, zoom))
    tip = chance.pick(cards).corners[0] + chance.normal(0, 0.15, 2)
    if chance.happens(0.1):
        canvas.finger(tip, chance.uniform(0, math.tau), chance.uniform(0.16, 0.24), 0.9, chance.happens(0.6))
    elif chance.happens(0.06):
        canvas.arm(tip + chance.normal(0, 0.5, 2), chance.uniform(0, math.tau))
    harshness = chance.pick((0.3, 0.7, 1.0, 1.0))
    return exposed(canvas, unit * math.cos(tilt) ** 0.5, harshness, filmed=chance.happens(0.12))


def _names(deck: Deck, chance: Chance) -> list[str]:
    names = deal(chance.between(2, 8), chance)
    if deck.letters:
        names = [
            chance.pick(list(deck.letters)) + name[-1] if chance.happens(0.5) else name for name in names
        ]
    elif chance.happens(0.2):
        # Pictures cause most false alarms, so they come up more often than in a real deal.
        names = [chance.pick("AJQK") + name[-1] for name in names]
    odd = chance.pick((0.0, 0.0, 0.0, 0.15, 0.6))
    return [chance.pick((BACK, JOKER)) if chance.happens(odd) else name for name in names]


def _arranged(names: list[str], deck: Deck, chance: Chance) -> tuple[list[Placed], bool]:
    """The cards in their places, and whether a hand holds them."""
    if chance.happens(0.05):
        return arrangements.pile(names, deck.layout, chance), False
    if chance.happens(0.22):
        return arrangements.heap(names, deck.layout, chance, chance.uniform(0.2, 0.9)), False
    arrange = chance.pick([arrangements.fan] * 4 + [arrangements.row] * 2 + [arrangements.column])
    cards = arrange(names, deck.layout, chance, chance.pick((0.0, 0.1, 0.3)))
    return cards, arrange is arrangements.fan and chance.happens(0.5)
