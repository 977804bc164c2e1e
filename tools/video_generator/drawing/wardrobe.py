"""The cutout for each look in one film, drawn when it is first needed."""

from random import Random

import cv2
import numpy as np

from tools.video_generator.drawing import props
from tools.video_generator.drawing.artwork import Artwork
from tools.video_generator.drawing.cutouts import Cutout, cut_out, paste
from tools.video_generator.script.timeline import BACK, CHILD, Look

_FAN_SCALE = 200
_FAN_NEARNESS = 1.15
"""A fan is held above the table, and so looks larger."""


class Wardrobe:
    def __init__(self, artwork: Artwork, players: int, random: Random) -> None:
        self._artwork, self._random = artwork, random
        self._skins = {player: random.choice(props.SKINS) for player in (CHILD, *range(players))}
        self._shadow = random.uniform(0.35, 0.7)
        self._drawn: dict[Look, Cutout] = {}

    def __getitem__(self, look: Look) -> Cutout:
        if look not in self._drawn:
            self._drawn[look] = self._draw(look)
        return self._drawn[look]

    def _draw(self, look: Look) -> Cutout:
        match look.kind:
            case "card":
                return self._card(look.cards[0])
            case "stock":
                return self._stock()
            case "fan":
                return self._fan(look)
            case "arm":
                size = 0.68 if look.player == CHILD else self._random.uniform(0.95, 1.15)
                return props.arm(self._skins[look.player], size, self._random)
            case "plate":
                return props.plate(self._random)
            case "mug":
                return props.mug(self._random)

    def _card(self, card: str) -> Cutout:
        picture, outline = self._artwork.card(card)
        # Softened, since a far card is shrunk by half and would sparkle.
        pixels = cut_out(cv2.GaussianBlur(picture, (0, 0), 0.6), outline, 6, self._shadow)
        return Cutout(pixels, complex(pixels.shape[1], pixels.shape[0]) / 2, picture.shape[0])

    def _stock(self) -> Cutout:
        back = self[Look("card", (BACK,))]
        side = round(back.scale * 1.25)
        sheet, centre = np.zeros((side, side, 4), np.uint8), complex(side, side) / 2
        for depth in (3, 2, 1, 0):
            paste(
                sheet, back, centre + depth * (1 + 3j), self._random.uniform(-0.02, 0.02) * depth, back.scale
            )
        return Cutout(sheet, centre, back.scale)

    def _fan(self, look: Look) -> Cutout:
        sheet = np.zeros((round(2.2 * _FAN_SCALE), round(2.4 * _FAN_SCALE), 4), np.uint8)
        pivot = (1.2 + 1.15j) * _FAN_SCALE
        palm, thumb = props.grip(self._skins[look.player])
        paste(sheet, palm, pivot, 0, _FAN_SCALE)
        step = self._artwork.index_width * 1.55
        for number, card in enumerate(look.cards):
            cutout = self[Look("card", (card,))]
            held = cutout._replace(anchor=cutout.anchor + (-0.12 + 0.48j) * cutout.scale)
            paste(sheet, held, pivot, (number - len(look.cards) / 2) * step, _FAN_SCALE)
        paste(sheet, thumb, pivot, 0, _FAN_SCALE)
        return Cutout(sheet, pivot, _FAN_SCALE / _FAN_NEARNESS)
