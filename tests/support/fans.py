"""Drawn photos of a fan in which cards may have slipped."""

import numpy as np

from card_vision.training.samples import plain_deck
from card_vision.training.scenes import surfaces
from card_vision.training.scenes.arrangements import Placed
from card_vision.training.scenes.chance import Chance
from card_vision.training.scenes.materials import Materials
from card_vision.training.scenes.staging import Setting, photograph

CARD = np.array([(0, 0), (0.71, 0), (0.71, 1), (0, 1)])
HAND = ["9C", "4D", "KH", "2S", "7H"]


def photo_of(cards):
    setting = Setting(Materials(), plain_deck(Chance(3)), surfaces.wood(Chance(2)), cards)
    return photograph(setting, (1400, 1050), spin=0, tilt=0.2, harshness=0.2).jpeg


def fan(slipped=(), showing=0.055):
    """Each card that has slipped shows a strip of so many card heights."""
    angles = np.cumsum([0] + [showing if card in slipped else 0.22 for card in HAND[:-1]]) - 0.4
    return [
        Placed(card, CARD - (0.2, 1.1)).moved(at, np.zeros(2)) for card, at in zip(HAND, angles, strict=True)
    ]
