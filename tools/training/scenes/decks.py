"""An invented deck: its lettering, inks and layout. Lengths are in card heights."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from card_vision.classifier import SUITS
from card_vision.geometry import Array
from tools.training.scenes.card_art import Art
from tools.training.scenes.chance import Chance, Colour
from tools.training.scenes.ink import side_by_side, thickened
from tools.training.scenes.materials import Materials, lettered
from tools.training.scenes.pips import invent_pip
from tools.training.scenes.strokes import Pen

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
GERMAN = {"Q": "D", "J": "B"}
FRENCH = {"K": "R", "Q": "D", "J": "V", "A": "1"}


@dataclass(frozen=True)
class Layout:
    width: float
    rank_width: float
    rank_height: float
    ten_width: float
    suit_width: float
    suit_height: float
    index_x: float
    rank_y: float
    suit_y: float
    four_corners: bool
    pip_height: float
    pip_aspect: float
    frame_x: float
    frame_y: float
    """Pips and pictures lie inside the frame, whether or not its line is printed."""
    jumbo: bool

    @property
    def unit(self) -> float:
        return self.suit_y - self.rank_y

    @classmethod
    def invent(cls, chance: Chance) -> "Layout":
        jumbo = chance.happens(0.15)
        rank_height = chance.uniform(0.14, 0.21) if jumbo else chance.triangular(0.055, 0.105, 0.135)
        rank_width = min(0.135, rank_height * chance.triangular(0.4, 0.56, 0.95))
        suit_height = rank_height * chance.triangular(0.48, 0.7, 0.85 if jumbo else 1.15)
        suit_width = min(suit_height * chance.uniform(0.7, 1.02), rank_width * 1.35)
        ten_width = rank_width * chance.uniform(1, 1.45)
        column = max(suit_width, (rank_width + ten_width) / 2)
        index_x = chance.uniform(0.012, 0.05) + column / 2
        rank_y = chance.uniform(0.025, 0.065) + rank_height / 2
        return cls(
            width=chance.uniform(0.62, 0.73),
            rank_width=rank_width,
            rank_height=rank_height,
            ten_width=ten_width,
            suit_width=suit_width,
            suit_height=suit_height,
            index_x=index_x,
            rank_y=rank_y,
            suit_y=rank_y
            + (rank_height + suit_height) / 2
            + rank_height * chance.triangular(0.03, 0.14, 0.42),
            four_corners=chance.happens(0.25),
            pip_height=chance.uniform(0.09, 0.13) if jumbo else chance.uniform(0.14, 0.21),
            pip_aspect=chance.uniform(0.76, 1),
            frame_x=index_x + column / 2 + chance.triangular(0, 0.008, 0.04),
            frame_y=chance.uniform(0.12, 0.22) if jumbo else chance.uniform(0.05, 0.13),
            jumbo=jumbo,
        )


@dataclass
class Deck:
    chance: Chance
    layout: Layout
    paper: Colour
    inks: dict[str, Colour]
    lettering: Pen | Path | Art
    suit_shapes: Path | Art | None
    art: Art | None
    wear: float
    letters: dict[str, str]
    """The ranks that this deck prints with another letter than the English one."""
    _pips: dict[str, Array] = field(default_factory=dict)
    _ranks: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def invent(cls, materials: Materials, chance: Chance) -> "Deck":
        def supplied(share: float) -> bool:
            return bool(materials.art) and (not materials.invents or chance.happens(share))

        lettering: Pen | Path | Art = Pen.invent(chance)
        if supplied(0.62):
            lettering = chance.pick(materials.art) if chance.happens(0.3) else materials.any_font(chance)
        shapes: Path | Art | None = None
        if supplied(0.6):
            shapes = chance.pick(materials.art) if chance.happens(0.65) else chance.pick(materials.suit_fonts)
        letters = chance.pick([GERMAN, FRENCH]) if chance.happens(0.24) else {}
        layout = Layout.invent(chance)
        if letters and chance.happens(0.6):
            layout = replace(layout, four_corners=True)
        if letters and isinstance(lettering, Art):
            lettering = materials.any_font(chance)
        return cls(
            chance=chance,
            layout=layout,
            letters=letters,
            paper=chance.colour((238, 228, 200) if chance.happens(0.15) else (242, 242, 240), 7),
            inks=_inks(chance),
            lettering=lettering,
            suit_shapes=shapes,
            art=chance.pick(materials.art) if supplied(0.8) else None,
            wear=chance.uniform(0.2, 1) if chance.happens(0.2) else 0.0,
        )

    def pip(self, suit: str) -> Array:
        if suit not in self._pips:
            if isinstance(self.suit_shapes, Art):
                self._pips[suit] = self.suit_shapes.pips[suit]
            elif self.suit_shapes:
                self._pips[suit] = lettered(self.suit_shapes, _SYMBOLS[suit])
            else:
                self._pips[suit] = invent_pip(suit, self.chance)
        return self._pips[suit]

    def rank(self, rank: str) -> Array:
        if rank not in self._ranks:
            self._ranks[rank] = self._letter(self.letters.get(rank, rank))
        return self._ranks[rank]

    def _letter(self, rank: str) -> Array:
        chance, lettering = self.chance, self.lettering
        if isinstance(lettering, Pen):
            return lettering.rank(rank, chance)
        if isinstance(lettering, Art):
            if rank not in lettering.ranks:
                return Pen.invent(chance).rank(rank, chance)
            return thickened(lettering.ranks[rank], chance.pick((0, 0, 1, 2)))
        if rank == "10":
            zero = lettered(lettering, chance.pick("0O"))
            bar = np.full((1, chance.between(9, 15)), 255, np.uint8)
            mask = side_by_side(chance.pick([bar, lettered(lettering, "1")]), zero, chance.between(5, 14))
        else:
            mask = lettered(lettering, rank)
        light = mask.mean() < 105
        return thickened(mask, chance.between(0, 6) if light else 0)


def _inks(chance: Chance) -> dict[str, Colour]:
    dark = chance.uniform(8, 50)
    black = chance.colour((dark, dark, dark + 4), 9)
    red = chance.colour(chance.pick([(205, 30, 38), (225, 45, 40), (165, 25, 38), (225, 60, 70)]), 20)
    if chance.happens(0.08):
        green = chance.colour((25, 125, 60), 25)
        diamonds = chance.colour(chance.pick([(30, 75, 185), (30, 75, 185), (235, 135, 25)]), 22)
        return {"C": green, "D": diamonds, "H": red, "S": black}
    return {"C": black, "D": red, "H": red, "S": black}
