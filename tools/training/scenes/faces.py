"""Prints one card of a deck."""

import string
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.scenes.chance import Colour
from tools.training.scenes.decks import Deck
from tools.training.scenes.ink import resized, stamp
from tools.training.scenes.materials import Materials, lettered
from tools.training.scenes.patterns import card_back, court_figure, emblem, lacework, restyled

BACK, JOKER = "back", "joker"

_PRINT = string.ascii_uppercase + string.digits
_STRETCHES = {"J": (0.6, 1), "1": (0.45, 0.9)} | dict.fromkeys("AQKBDRV", (1, 1.25))
"""How much wider than a digit each letter is."""
_FOUR = [(x, y) for x in (0, 1) for y in (0.0, 1.0)]
_SIX = [*_FOUR, (0, 0.5), (1, 0.5)]
_EIGHT = [*_FOUR, *((x, y) for x in (0, 1) for y in (1 / 3, 2 / 3))]
_EMBLEM_DECOYS = ((0.25, 0.8), (0.5, 1.3))
_PIP_PLACES = {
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
class Face:
    picture: Array
    outline: Array
    indices: list[tuple[Array, Array]]
    """For each index, points spread over the rank and over the suit, each centred on it."""
    decoys: list[Array]
    """Pairs of points, one above the other, that look like an index and are none."""


_SPREAD = np.array([(x, y) for x in np.linspace(-0.42, 0.42, 5) for y in np.linspace(-0.42, 0.42, 5)])


class Press:
    """Prints the cards of one deck, so many pixels high."""

    def __init__(self, deck: Deck, materials: Materials, height: int) -> None:
        self.deck, self.materials, self.chance, self.layout = deck, materials, deck.chance, deck.layout
        self.height, self.width = height, round(height * deck.layout.width)
        self.frame = (round(self.layout.frame_x * height), round(self.layout.frame_y * height))
        self.framed = self.chance.happens(0.75)
        self.frame_ink = self.chance.pick([(30, 30, 35), (40, 70, 150), deck.inks["S"]])
        self.outline = self._outline(round(height * self.chance.uniform(0.025, 0.055)))
        self.edge = self.chance.uniform(0.55, 0.97)
        self.blank = np.empty((height, self.width, 3), np.uint8)
        self.blank[:] = np.full((self.width, 3), deck.paper, np.uint8)
        self.back: Array | None = None
        self._printed: dict[str, Face] = {}
        if self.chance.happens(0.4 if deck.letters else 0.06):
            self._rule_the_margin()

    def print(self, card: str) -> Face:
        if card not in self._printed:
            self._printed[card] = self._face(card)
        return self._printed[card]

    def _rule_the_margin(self) -> None:
        """A line just inside the edge, broken at the indices. It looks much like a second card's edge."""
        layout, height = self.layout, self.height
        x, y = (round(height * self.chance.uniform(0.02, 0.055)) for _ in range(2))
        lined = self.blank.copy()
        ink = self.chance.pick([self.frame_ink, (150, 150, 150), (180, 150, 70)])
        cv2.rectangle(lined, (x, y), (self.width - 1 - x, height - 1 - y), ink, max(1, height // 250))
        low, side = round((layout.suit_y + layout.suit_height * 0.7) * height), self.frame[0]
        self.blank[low:-low], self.blank[:, side:-side] = lined[low:-low], lined[:, side:-side]

    def _face(self, card: str) -> Face:
        paper = self.blank.copy()
        indices: list[tuple[Array, Array]] = []
        if card == BACK:
            paper, decoys = self._back(), []
        elif card == JOKER:
            decoys = self._joker(paper)
        else:
            rank, suit = card[:-1], card[-1]
            decoys = self._middle(paper, rank, suit)
            indices = self._indices(paper, rank, suit)
        if self.deck.wear:
            paper = self._worn(paper)
        for rim in (paper[0], paper[-1], paper[:, 0], paper[:, -1]):
            rim[:] = rim * self.edge
        return Face(paper, self.outline, indices, decoys)

    def _outline(self, radius: int) -> Array:
        outline = np.full((self.height, self.width), 255, np.uint8)
        away = radius - 0.5 - np.arange(radius)
        corner = np.clip(radius + 0.5 - np.hypot(away[None], away[:, None]), 0, 1) * 255
        for view in (outline, outline[::-1], outline[:, ::-1], outline[::-1, ::-1]):
            view[:radius, :radius] = corner
        return outline

    def _both_ends(self, paper: Array, mask: Array, x: float, y: float, ink: Colour) -> None:
        stamp(paper, mask, x, y, ink)
        stamp(paper, mask[::-1, ::-1], self.width - x, self.height - y, ink)

    def _indices(self, paper: Array, rank: str, suit: str) -> list[tuple[Array, Array]]:
        layout, height = self.layout, self.height
        stretch = _STRETCHES.get(self.deck.letters.get(rank, rank), (0.95, 1.05))
        width = layout.ten_width if rank == "10" else layout.rank_width * self.chance.uniform(*stretch)
        letter = resized(self.deck.rank(rank), width * height, layout.rank_height * height)
        pip = resized(self.deck.pip(suit), layout.suit_width * height, layout.suit_height * height)
        columns = [layout.index_x * height]
        if layout.four_corners:
            columns.append(self.width - columns[0])
        indices = []
        for x in columns:
            spreads = []
            for mask, y in ((letter, layout.rank_y * height), (pip, layout.suit_y * height)):
                self._both_ends(paper, mask, x, y, self.deck.inks[suit])
                spreads.append(_SPREAD * mask.shape[::-1] + (x, y))
            far = np.array([self.width, height])
            indices += [(spreads[0], spreads[1]), (far - spreads[0], far - spreads[1])]
        return indices

    def _middle(self, paper: Array, rank: str, suit: str) -> list[Array]:
        if rank in "JQK":
            return self._court(paper, rank, suit)
        if self.layout.jumbo and self.framed:
            self._print_frame(paper)
        if rank == "A":
            self._ace(paper, suit)
            return []
        left, top = self.frame
        height = self.layout.pip_height * self.height
        width = min(height * self.layout.pip_aspect, (self.width - 2 * left) / 2.4)
        pip = resized(self.deck.pip(suit), width, height)
        first = np.array([left + width / 2, top + height / 2])
        places = first + np.array(_PIP_PLACES[rank]) * ((self.width, self.height) - 2 * first)
        for x, y in places:
            stamp(paper, pip if y < self.height * 0.51 else pip[::-1], x, y, self.deck.inks[suit])
        return [np.array([place - (0, height), place]) for place in places[:2]]

    def _print_frame(self, paper: Array) -> None:
        left, top = self.frame
        corner = (self.width - 1 - left, self.height - 1 - top)
        cv2.rectangle(paper, self.frame, corner, self.frame_ink, max(1, self.height // 250))

    def _picture(self, paper: Array, picture: Array) -> None:
        left, top = self.frame
        inside = paper[top:-top, left:-left]
        inside[:] = cv2.multiply(inside, resized(picture, inside.shape[1], inside.shape[0]), scale=1 / 255)

    def _court(self, paper: Array, rank: str, suit: str) -> list[Array]:
        chance, art = self.chance, self.deck.art
        picture = art.courts[rank + suit] if art else court_figure(chance)
        self._picture(paper, restyled(picture, chance) if chance.happens(0.6) else picture)
        if self.framed:
            self._print_frame(paper)
        height = self.layout.pip_height * self.height * chance.uniform(0.7, 1)
        x, y = self.frame[0] + height * 0.52, self.frame[1] + height * 0.62
        if not art or chance.happens(0.3):
            pip = resized(self.deck.pip(suit), height * self.layout.pip_aspect, height)
            self._both_ends(paper, cv2.resize(pip, None, fx=1.2, fy=1.2), x, y, self.deck.paper)
            self._both_ends(paper, pip, x, y, self.deck.inks[suit])
        return [np.array([(x, y - height), (x, y)]), np.array([(x, y + height), (x, y)])]

    def _ace(self, paper: Array, suit: str) -> None:
        chance, ink = self.chance, self.deck.inks[suit]
        ornate = chance.happens(0.8 if suit == "S" else 0.1)
        height = self.height * (chance.uniform(0.28, 0.48) if ornate else self.layout.pip_height)
        pip = resized(self.deck.pip(suit), height * self.layout.pip_aspect, height)
        if ornate:
            size = (pip.shape[1], pip.shape[0])
            pip = pip & lacework(chance, (255, 255, 255), (0, 0, 0), size, 2 + size[0] // 2)[..., 0]
            if self.materials.families:
                self._makers_name(paper, ink)
        stamp(paper, pip, self.width / 2, self.height / 2, ink)

    def _makers_name(self, paper: Array, ink: Colour) -> None:
        chance = self.chance
        for y in (0.13, 0.2, 0.77, 0.83, 0.89):
            if chance.happens(0.5):
                font, height = self.materials.any_font(chance), chance.scale(0.018, 0.06)
                letters = [
                    lettered(font, chance.pick(_PRINT)) for _ in range(chance.between(3, int(0.45 / height)))
                ]
                words = np.hstack([np.pad(resized(letter, 18, 24), 2) for letter in letters])
                words = resized(words, self.height * height * 0.75 * len(letters), self.height * height)
                stamp(paper, words, self.width / 2, self.height * y, ink)

    def _joker(self, paper: Array) -> list[Array]:
        chance, art, height = self.chance, self.deck.art, self.height
        x = self.layout.index_x * height
        step = min(0.11, self.layout.rank_height * chance.uniform(0.55, 1.1)) * height
        tops = self.layout.rank_y * height + step * np.arange(5)
        if art and art.jokers and chance.happens(0.25):
            paper[:] = resized(chance.pick(art.jokers), self.width, height)
        else:
            self._picture(paper, chance.pick(list(art.courts.values())) if art else court_figure(chance))
            ink = self.deck.inks[chance.pick("SH")]
            font = self.materials.any_font(chance) if self.materials.families else None
            if font and chance.happens(0.4):
                for letter, y in zip("JOKER", tops, strict=True):
                    mask = resized(lettered(font, letter), step * chance.uniform(0.55, 0.8), step * 0.85)
                    self._both_ends(paper, mask, x, y, ink)
            else:
                tall = self.layout.rank_height * height * chance.uniform(0.9, 1.9)
                wide = min(tall, self.layout.rank_width * height * chance.uniform(1, 1.5))
                top = (self.layout.rank_y - self.layout.rank_height / 2) * height
                self._both_ends(paper, resized(emblem(font, chance), wide, tall), x, top + tall / 2, ink)
                return [np.array([(x, top + tall * a), (x, top + tall * b)]) for a, b in _EMBLEM_DECOYS]
        return [np.array([(x, tops[at]), (x, tops[at + 1])]) for at in (0, 0, 2)]

    def _back(self) -> Array:
        if self.back is None:
            art = self.deck.art
            picture = art.back if art and self.chance.happens(0.4) else card_back(self.chance)
            self.back = resized(picture, self.width, self.height)
        return self.back.copy()

    def _worn(self, paper: Array) -> Array:
        """Rubbed ink, grime and creases."""
        chance, size = self.chance, (self.width, self.height)
        rubbed = np.clip(chance.clouds(size, 50, 70) * 0.3 * self.deck.wear, 0, 0.75)
        paper = cv2.blendLinear(self.blank, paper, rubbed, 1 - rubbed)
        grime = cv2.convertScaleAbs(chance.clouds(size, 6, 8), alpha=16 * self.deck.wear)
        paper = cv2.subtract(paper, cv2.merge([grime // 2, grime, grime]))
        for _ in range(chance.between(0, 3)):
            start, end = chance.integers(0, size, (2, 2)).tolist()
            cv2.line(paper, start, end, chance.colour((205, 200, 190), 15), 1, cv2.LINE_AA)
        return paper
