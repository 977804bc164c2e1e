"""Renders the flat image of each card in a deck."""

import string
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.data_generation.assets import Assets, render_text
from tools.training.data_generation.decks import Deck
from tools.training.data_generation.ink_masks import resize, stamp
from tools.training.data_generation.patterns import (
    draw_card_back,
    draw_court_figure,
    draw_joker_emblem,
    draw_lace,
    restyle,
)
from tools.training.data_generation.rng import Color

BACK, JOKER = "back", "joker"

_MAKER_NAME_CHARACTERS = string.ascii_uppercase + string.digits
_LETTER_WIDTHS = {"J": (0.6, 1), "1": (0.45, 0.9)} | dict.fromkeys("AQKBDRV", (1, 1.25))
"""The range of each letter's width, relative to a digit's."""
_FOUR = [(x, y) for x in (0, 1) for y in (0.0, 1.0)]
_SIX = [*_FOUR, (0, 0.5), (1, 0.5)]
_EIGHT = [*_FOUR, *((x, y) for x in (0, 1) for y in (1 / 3, 2 / 3))]
_EMBLEM_NEGATIVES = ((0.25, 0.8), (0.5, 1.3))
_PIP_POSITIONS = {
    "2": [(0.5, 0), (0.5, 1)],
    "3": [(0.5, 0), (0.5, 0.5), (0.5, 1)],
    "4": _FOUR,
    "5": [*_FOUR, (0.5, 0.5)],
    "6": _SIX,
    "7": [*_SIX, (0.5, 0.25)],
    "8": [*_SIX, (0.5, 0.25), (0.5, 0.75)],
    "9": [*_EIGHT, (0.5, 0.5)],
    "10": [*_EIGHT, (0.5, 1 / 6), (0.5, 5 / 6)],
}


@dataclass(frozen=True)
class RenderedCard:
    image: Array
    alpha: Array
    indices: list[tuple[Array, Array]]
    """For each index, two grids of points: one centered on the rank and one on the suit."""
    hard_negatives: list[Array]
    """Pairs of points, one above the other, where the card looks like an index but is not."""
    joker_corners: list[tuple[Array, Array]]
    """For a joker, the same grids as `indices`, where any other card has its indices."""


_GLYPH_GRID = np.array([(x, y) for x in np.linspace(-0.42, 0.42, 5) for y in np.linspace(-0.42, 0.42, 5)])


class CardRenderer:
    """Renders and caches the cards of one deck, `height` pixels tall."""

    def __init__(self, deck: Deck, assets: Assets, height: int) -> None:
        self.deck, self.assets, self.rng, self.layout = deck, assets, deck.rng, deck.layout
        self.height, self.width = height, round(height * deck.layout.width)
        self.frame = (round(self.layout.frame_x * height), round(self.layout.frame_y * height))
        self.has_frame = self.rng.chance(0.75)
        self.frame_ink = self.rng.pick([(30, 30, 35), (40, 70, 150), deck.inks["S"]])
        self.alpha = self._rounded_mask(round(height * self.rng.uniform(0.025, 0.055)))
        self.edge_brightness = self.rng.uniform(0.55, 0.97)
        self.blank = np.empty((height, self.width, 3), np.uint8)
        self.blank[:] = np.full((self.width, 3), deck.paper, np.uint8)
        self.back: Array | None = None
        self._cache: dict[str, RenderedCard] = {}
        if self.rng.chance(0.4 if deck.letters else 0.06):
            self._draw_margin_line()

    def render(self, card: str) -> RenderedCard:
        if card not in self._cache:
            self._cache[card] = self._render(card)
        return self._cache[card]

    def _draw_margin_line(self) -> None:
        """Draws a line just inside the edge, broken at the indices. It resembles a second card's edge."""
        layout, height = self.layout, self.height
        x, y = (round(height * self.rng.uniform(0.02, 0.055)) for _ in range(2))
        lined = self.blank.copy()
        ink = self.rng.pick([self.frame_ink, (150, 150, 150), (180, 150, 70)])
        cv2.rectangle(lined, (x, y), (self.width - 1 - x, height - 1 - y), ink, max(1, height // 250))
        low, side = round((layout.suit_y + layout.suit_height * 0.7) * height), self.frame[0]
        self.blank[low:-low], self.blank[:, side:-side] = lined[low:-low], lined[:, side:-side]

    def _render(self, card: str) -> RenderedCard:
        paper = self.blank.copy()
        indices: list[tuple[Array, Array]] = []
        if card == BACK:
            paper, hard_negatives = self._render_back(), []
        elif card == JOKER:
            hard_negatives = self._draw_joker(paper)
        else:
            rank, suit = card[:-1], card[-1]
            hard_negatives = self._draw_center(paper, rank, suit)
            indices = self._draw_indices(paper, rank, suit)
        if self.deck.wear:
            paper = self._apply_wear(paper)
        for rim in (paper[0], paper[-1], paper[:, 0], paper[:, -1]):
            rim[:] = rim * self.edge_brightness
        joker_corners = self._index_places() if card == JOKER else []
        return RenderedCard(paper, self.alpha, indices, hard_negatives, joker_corners)

    def _index_places(self) -> list[tuple[Array, Array]]:
        layout, far = self.layout, np.array([self.width, self.height])
        rank = _GLYPH_GRID * (layout.rank_width, layout.rank_height) + (layout.index_x, layout.rank_y)
        suit = _GLYPH_GRID * (layout.suit_width, layout.suit_height) + (layout.index_x, layout.suit_y)
        rank, suit = rank * self.height, suit * self.height
        return [(rank, suit), (far - rank, far - suit)]

    def _rounded_mask(self, radius: int) -> Array:
        alpha = np.full((self.height, self.width), 255, np.uint8)
        offsets = radius - 0.5 - np.arange(radius)
        corner = np.clip(radius + 0.5 - np.hypot(offsets[None], offsets[:, None]), 0, 1) * 255
        for view in (alpha, alpha[::-1], alpha[:, ::-1], alpha[::-1, ::-1]):
            view[:radius, :radius] = corner
        return alpha

    def _stamp_both_ends(self, paper: Array, mask: Array, x: float, y: float, ink: Color) -> None:
        stamp(paper, mask, x, y, ink)
        stamp(paper, mask[::-1, ::-1], self.width - x, self.height - y, ink)

    def _draw_indices(self, paper: Array, rank: str, suit: str) -> list[tuple[Array, Array]]:
        layout, height = self.layout, self.height
        stretch = _LETTER_WIDTHS.get(self.deck.letters.get(rank, rank), (0.95, 1.05))
        width = layout.ten_width if rank == "10" else layout.rank_width * self.rng.uniform(*stretch)
        letter = resize(self.deck.rank_mask(rank), width * height, layout.rank_height * height)
        pip = resize(self.deck.pip_mask(suit), layout.suit_width * height, layout.suit_height * height)
        columns = [layout.index_x * height]
        if layout.four_corners:
            columns.append(self.width - columns[0])
        indices = []
        for x in columns:
            grids = []
            for mask, y in ((letter, layout.rank_y * height), (pip, layout.suit_y * height)):
                self._stamp_both_ends(paper, mask, x, y, self.deck.inks[suit])
                grids.append(_GLYPH_GRID * mask.shape[::-1] + (x, y))
            far = np.array([self.width, height])
            indices += [(grids[0], grids[1]), (far - grids[0], far - grids[1])]
        return indices

    def _draw_center(self, paper: Array, rank: str, suit: str) -> list[Array]:
        """Draws the pips or the picture, and returns the hard negatives among them."""
        if rank in "JQK":
            return self._draw_court(paper, rank, suit)
        if self.layout.jumbo and self.has_frame:
            self._draw_frame(paper)
        if rank == "A":
            self._draw_ace(paper, suit)
            return []
        left, top = self.frame
        height = self.layout.pip_height * self.height
        width = min(height * self.layout.pip_aspect, (self.width - 2 * left) / 2.4)
        pip = resize(self.deck.pip_mask(suit), width, height)
        first = np.array([left + width / 2, top + height / 2])
        positions = first + np.array(_PIP_POSITIONS[rank]) * ((self.width, self.height) - 2 * first)
        for x, y in positions:
            stamp(paper, pip if y < self.height * 0.51 else pip[::-1], x, y, self.deck.inks[suit])
        return [np.array([position - (0, height), position]) for position in positions[:2]]

    def _draw_frame(self, paper: Array) -> None:
        left, top = self.frame
        corner = (self.width - 1 - left, self.height - 1 - top)
        cv2.rectangle(paper, self.frame, corner, self.frame_ink, max(1, self.height // 250))

    def _draw_picture(self, paper: Array, image: Array) -> None:
        left, top = self.frame
        inside = paper[top:-top, left:-left]
        inside[:] = cv2.multiply(inside, resize(image, inside.shape[1], inside.shape[0]), scale=1 / 255)

    def _draw_court(self, paper: Array, rank: str, suit: str) -> list[Array]:
        rng, art = self.rng, self.deck.art
        image = art.courts[rank + suit] if art else draw_court_figure(rng)
        self._draw_picture(paper, restyle(image, rng) if rng.chance(0.6) else image)
        if self.has_frame:
            self._draw_frame(paper)
        height = self.layout.pip_height * self.height * rng.uniform(0.7, 1)
        x, y = self.frame[0] + height * 0.52, self.frame[1] + height * 0.62
        if not art or rng.chance(0.3):
            pip = resize(self.deck.pip_mask(suit), height * self.layout.pip_aspect, height)
            self._stamp_both_ends(paper, cv2.resize(pip, None, fx=1.2, fy=1.2), x, y, self.deck.paper)
            self._stamp_both_ends(paper, pip, x, y, self.deck.inks[suit])
        return [np.array([(x, y - height), (x, y)]), np.array([(x, y + height), (x, y)])]

    def _draw_ace(self, paper: Array, suit: str) -> None:
        rng, ink = self.rng, self.deck.inks[suit]
        ornate = rng.chance(0.8 if suit == "S" else 0.1)
        height = self.height * (rng.uniform(0.28, 0.48) if ornate else self.layout.pip_height)
        pip = resize(self.deck.pip_mask(suit), height * self.layout.pip_aspect, height)
        if ornate:
            size = (pip.shape[1], pip.shape[0])
            pip = pip & draw_lace(rng, (255, 255, 255), (0, 0, 0), size, 2 + size[0] // 2)[..., 0]
            if self.assets.font_families:
                self._draw_maker_name(paper, ink)
        stamp(paper, pip, self.width / 2, self.height / 2, ink)

    def _draw_maker_name(self, paper: Array, ink: Color) -> None:
        rng = self.rng
        for y in (0.13, 0.2, 0.77, 0.83, 0.89):
            if rng.chance(0.5):
                font, height = self.assets.pick_font(rng), rng.log_uniform(0.018, 0.06)
                length = rng.randint(3, int(0.45 / height))
                letters = [render_text(font, rng.pick(_MAKER_NAME_CHARACTERS)) for _ in range(length)]
                words = np.hstack([np.pad(resize(letter, 18, 24), 2) for letter in letters])
                words = resize(words, self.height * height * 0.75 * len(letters), self.height * height)
                stamp(paper, words, self.width / 2, self.height * y, ink)

    def _draw_joker(self, paper: Array) -> list[Array]:
        rng, art, height = self.rng, self.deck.art, self.height
        x = self.layout.index_x * height
        step = min(0.11, self.layout.rank_height * rng.uniform(0.55, 1.1)) * height
        tops = self.layout.rank_y * height + step * np.arange(5)
        if art and art.jokers and rng.chance(0.25):
            paper[:] = resize(rng.pick(art.jokers), self.width, height)
        else:
            self._draw_picture(paper, rng.pick(list(art.courts.values())) if art else draw_court_figure(rng))
            ink = self.deck.inks[rng.pick("SH")]
            font = self.assets.pick_font(rng) if self.assets.font_families else None
            if font and rng.chance(0.4):
                for letter, y in zip("JOKER", tops, strict=True):
                    mask = resize(render_text(font, letter), step * rng.uniform(0.55, 0.8), step * 0.85)
                    self._stamp_both_ends(paper, mask, x, y, ink)
            else:
                tall = self.layout.rank_height * height * rng.uniform(0.9, 1.9)
                wide = min(tall, self.layout.rank_width * height * rng.uniform(1, 1.5))
                top = (self.layout.rank_y - self.layout.rank_height / 2) * height
                emblem = resize(draw_joker_emblem(font, rng), wide, tall)
                self._stamp_both_ends(paper, emblem, x, top + tall / 2, ink)
                return [np.array([(x, top + tall * a), (x, top + tall * b)]) for a, b in _EMBLEM_NEGATIVES]
        return [np.array([(x, tops[i]), (x, tops[i + 1])]) for i in (0, 0, 2)]

    def _render_back(self) -> Array:
        if self.back is None:
            art = self.deck.art
            image = art.back if art and self.rng.chance(0.4) else draw_card_back(self.rng)
            self.back = resize(image, self.width, self.height)
        return self.back.copy()

    def _apply_wear(self, paper: Array) -> Array:
        """Adds rubbed ink, grime and creases."""
        rng, size = self.rng, (self.width, self.height)
        rubbed = np.clip(rng.smooth_noise(size, 50, 70) * 0.3 * self.deck.wear, 0, 0.75)
        paper = cv2.blendLinear(self.blank, paper, rubbed, 1 - rubbed)
        grime = cv2.convertScaleAbs(rng.smooth_noise(size, 6, 8), alpha=16 * self.deck.wear)
        paper = cv2.subtract(paper, cv2.merge([grime // 2, grime, grime]))
        for _ in range(rng.randint(0, 3)):
            start, end = rng.integers(0, size, (2, 2)).tolist()
            cv2.line(paper, start, end, rng.color((205, 200, 190), 15), 1, cv2.LINE_AA)
        return paper
