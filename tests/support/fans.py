"""Generated photos of a fan in which some cards have slipped behind the next one."""

import numpy as np

from tools.training.data_generation import surfaces
from tools.training.data_generation.arrangements import PlacedCard
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.card_renderer import JOKER
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import SceneSetup, render_scene
from tools.training.sample_photos import create_plain_deck

CARD_OUTLINE = np.array([(0, 0), (0.71, 0), (0.71, 1), (0, 1)])
HAND = ["9C", "4D", "KH", "2S", "7H"]


def render_photo(cards):
    setup = SceneSetup(Assets(), create_plain_deck(Rng(3)), surfaces.wood(Rng(2)), cards)
    return render_scene(setup, (1400, 1050), spin=0, tilt=0.2, harshness=0.2).jpeg


def make_fan(slipped=(), visible_width=0.055):
    """Each slipped card shows a strip that is `visible_width` card heights wide."""
    angles = np.cumsum([0] + [visible_width if card in slipped else 0.22 for card in HAND[:-1]]) - 0.4
    return [
        PlacedCard(card, CARD_OUTLINE - (0.2, 1.1)).transformed(angle, np.zeros(2))
        for card, angle in zip(HAND, angles, strict=True)
    ]


def joker_photo(hand):
    """A photo of a fan such as "9C JK 4D"."""
    cards = [JOKER if card == "JK" else card for card in hand.split()]
    outline = CARD_OUTLINE - (0.2, 1.1)
    return render_photo(
        [PlacedCard(card, outline).transformed(0.22 * i - 0.4, np.zeros(2)) for i, card in enumerate(cards)]
    )
