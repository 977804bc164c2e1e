"""Random deck designs: lettering, inks and layout. Lengths are in card heights."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from card_vision.classifier import SUITS
from card_vision.geometry import Array
from tools.training.data_generation.assets import Assets, render_text
from tools.training.data_generation.card_art import CardArt
from tools.training.data_generation.ink_masks import join_horizontally, thicken, thin
from tools.training.data_generation.rng import Color, Rng
from tools.training.data_generation.stroke_font import StrokeFont
from tools.training.data_generation.suit_symbols import generate_pip

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
GERMAN = {"Q": "D", "J": "B"}
FRENCH = {"K": "R", "Q": "D", "J": "V", "A": "1"}


@dataclass(frozen=True)
class CardLayout:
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
    """Pips and pictures lie inside the frame, whether or not its outline is printed."""
    jumbo: bool

    @property
    def index_size(self) -> float:
        return self.suit_y - self.rank_y

    @classmethod
    def generate(cls, rng: Rng) -> "CardLayout":
        jumbo = rng.chance(0.15)
        rank_height = rng.uniform(0.14, 0.21) if jumbo else rng.triangular(0.055, 0.105, 0.135)
        rank_width = min(0.135, rank_height * rng.triangular(0.4, 0.56, 0.95))
        suit_height = rank_height * rng.triangular(0.48, 0.7, 0.85 if jumbo else 1.15)
        suit_width = min(suit_height * rng.uniform(0.7, 1.02), rank_width * 1.35)
        ten_width = rank_width * rng.uniform(1, 1.45)
        column = max(suit_width, (rank_width + ten_width) / 2)
        index_x = rng.uniform(0.012, 0.05) + column / 2
        rank_y = rng.uniform(0.025, 0.065) + rank_height / 2
        return cls(
            width=rng.uniform(0.62, 0.73),
            rank_width=rank_width,
            rank_height=rank_height,
            ten_width=ten_width,
            suit_width=suit_width,
            suit_height=suit_height,
            index_x=index_x,
            rank_y=rank_y,
            suit_y=rank_y + (rank_height + suit_height) / 2 + rank_height * rng.triangular(0.03, 0.14, 0.42),
            four_corners=rng.chance(0.25),
            pip_height=rng.uniform(0.09, 0.13) if jumbo else rng.uniform(0.14, 0.21),
            pip_aspect=rng.uniform(0.76, 1),
            frame_x=index_x + column / 2 + rng.triangular(0, 0.008, 0.04),
            frame_y=rng.uniform(0.12, 0.22) if jumbo else rng.uniform(0.05, 0.13),
            jumbo=jumbo,
        )


@dataclass
class Deck:
    rng: Rng
    layout: CardLayout
    paper: Color
    inks: dict[str, Color]
    lettering: StrokeFont | Path | CardArt
    suit_shapes: Path | CardArt | None
    art: CardArt | None
    wear: float
    letters: dict[str, str]
    """Maps a rank to its printed letter, where that differs from the English one."""
    thinning_px: int = 0
    """Taken off the strokes of the ranks, whose masks are about 80 px tall."""
    _pips: dict[str, Array] = field(default_factory=dict)
    _ranks: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def generate(cls, assets: Assets, rng: Rng) -> "Deck":
        def use_asset(probability: float) -> bool:
            return bool(assets.art) and (not assets.mix_procedural or rng.chance(probability))

        lettering: StrokeFont | Path | CardArt = StrokeFont.generate(rng)
        if use_asset(0.62):
            lettering = rng.pick(assets.art) if rng.chance(0.3) else assets.pick_font(rng)
        shapes: Path | CardArt | None = None
        if use_asset(0.6):
            shapes = rng.pick(assets.art) if rng.chance(0.65) else rng.pick(assets.suit_fonts)
        letters = rng.pick([GERMAN, FRENCH]) if rng.chance(0.24) else {}
        layout = CardLayout.generate(rng)
        if letters and rng.chance(0.6):
            layout = replace(layout, four_corners=True)
        if letters and isinstance(lettering, CardArt):
            lettering = assets.pick_font(rng)
        return cls(
            rng=rng,
            layout=layout,
            letters=letters,
            paper=rng.color((238, 228, 200) if rng.chance(0.15) else (242, 242, 240), 7),
            inks=_pick_inks(rng),
            lettering=lettering,
            suit_shapes=shapes,
            art=rng.pick(assets.art) if use_asset(0.8) else None,
            wear=rng.uniform(0.2, 1) if rng.chance(0.2) else 0.0,
        )

    def pip_mask(self, suit: str) -> Array:
        if suit not in self._pips:
            if isinstance(self.suit_shapes, CardArt):
                self._pips[suit] = self.suit_shapes.pips[suit]
            elif self.suit_shapes:
                self._pips[suit] = render_text(self.suit_shapes, _SYMBOLS[suit])
            else:
                self._pips[suit] = generate_pip(suit, self.rng)
        return self._pips[suit]

    def rank_mask(self, rank: str) -> Array:
        if rank not in self._ranks:
            mask = self._render_rank(self.letters.get(rank, rank))
            self._ranks[rank] = thin(mask, self.thinning_px) if self.thinning_px else mask
        return self._ranks[rank]

    def _render_rank(self, rank: str) -> Array:
        rng, lettering = self.rng, self.lettering
        if isinstance(lettering, StrokeFont):
            return lettering.render_rank(rank, rng)
        if isinstance(lettering, CardArt):
            if rank not in lettering.ranks:
                return StrokeFont.generate(rng).render_rank(rank, rng)
            return thicken(lettering.ranks[rank], rng.pick((0, 0, 1, 2)))
        if rank == "10":
            zero = render_text(lettering, rng.pick("0O"))
            bar = np.full((1, rng.randint(9, 15)), 255, np.uint8)
            mask = join_horizontally(rng.pick([bar, render_text(lettering, "1")]), zero, rng.randint(5, 14))
        else:
            mask = render_text(lettering, rank)
        is_thin = mask.mean() < 105
        return thicken(mask, rng.randint(0, 6) if is_thin else 0)


def _pick_inks(rng: Rng) -> dict[str, Color]:
    dark = rng.uniform(8, 50)
    black = rng.color((dark, dark, dark + 4), 9)
    red = rng.color(rng.pick([(205, 30, 38), (225, 45, 40), (165, 25, 38), (225, 60, 70)]), 20)
    if rng.chance(0.08):
        green = rng.color((25, 125, 60), 25)
        diamonds = rng.color(rng.pick([(30, 75, 185), (30, 75, 185), (235, 135, 25)]), 22)
        return {"C": green, "D": diamonds, "H": red, "S": black}
    return {"C": black, "D": red, "H": red, "S": black}
