"""Ranks drawn stroke by stroke, as card makers letter them and few fonts do."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from card_vision.geometry import Array
from tools.training.scenes.chance import Chance
from tools.training.scenes.ink import side_by_side, trimmed

Point = tuple[float, ...]
"""(x, y) in a box of 1 by 1. A third number makes it a bend, and scales the bend's radius."""
Stroke = list[Point]

_HEIGHT = 80
_MARGIN = 40
_ALONG = np.linspace(0, 1, 7)[:, None]


@dataclass(frozen=True)
class Pen:
    """One invented style of lettering."""

    width: float
    weight: int
    bend: float
    serif: float

    @classmethod
    def invent(cls, chance: Chance) -> "Pen":
        return cls(
            width=chance.uniform(0.38, 0.7) * _HEIGHT,
            weight=chance.between(6, 17),
            bend=chance.uniform(0.15, 0.42) * _HEIGHT,
            serif=chance.uniform(0.14, 0.36) if chance.happens(0.7) else 0.0,
        )

    def rank(self, rank: str, chance: Chance) -> Array:
        if rank == "10":
            one, zero = self._draw(self._one(chance)), self._draw([_ring(0, chance.uniform(0.65, 1), 0, 1)])
            return side_by_side(one, zero, chance.between(4, 14))
        if rank == "9":
            return self.rank("6", chance)[::-1, ::-1].copy()
        letters = {"A": self._ace, "J": self._jack, "Q": _queen, "K": self._king, "4": self._four}
        digits = {"2": _two, "3": _three, "5": _five, "6": _six, "7": self._seven, "8": _eight}
        continental = {"1": self._french_ace, "B": self._b, "D": self._d, "R": self._r, "V": self._v}
        return self._draw((letters | digits | continental)[rank](chance))

    def _draw(self, strokes: list[Stroke]) -> Array:
        image = Image.new("L", (_HEIGHT + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN))
        draw = ImageDraw.Draw(image)
        for stroke in strokes:
            draw.line(self._curve(stroke), 255, self.weight, joint="curve")
        return trimmed(np.asarray(image))

    def _curve(self, stroke: Stroke) -> list[float]:
        points = np.array([point[:2] for point in stroke], float) * (self.width, _HEIGHT) + _MARGIN
        pieces = []
        for at, (point, here) in enumerate(zip(stroke, points, strict=True)):
            if len(point) == 2:
                pieces.append(here[None])
                continue
            ends = []
            for other in (at - 1, at + 1):
                way = points[other] - here
                room = 1.0 if len(stroke[other]) == 2 else 0.5
                ends.append(way * min(room, self.bend * point[2] / (np.hypot(*way) + 1e-6)))
            pieces.append(here + (1 - _ALONG) ** 2 * ends[0] + _ALONG**2 * ends[1])
        return [float(value) for value in np.concatenate(pieces).ravel()]

    def _serifs(self, *places: Point) -> list[Stroke]:
        return [[(x - self.serif, y), (x + self.serif, y)] for x, y in places if self.serif]

    def _one(self, chance: Chance) -> list[Stroke]:
        if chance.happens(0.7):
            return [[(0, -0.07), (0, 1.07)]]
        feet = self._serifs((0, 1)) if chance.happens(0.5) else []
        return [[(-0.25, chance.uniform(0, 0.2)), (0, 0), (0, 1.05)], *feet]

    def _ace(self, chance: Chance) -> list[Stroke]:
        top, bar = chance.uniform(0, 0.07), chance.uniform(0.6, 0.76)
        inset = 0.5 * (1 - bar)
        legs: Stroke = [(0, 1), (0.5 - top, 0), (0.5 + top, 0), (1, 1)]
        return [legs, [(inset, bar), (1 - inset, bar)], *self._serifs((0, 1), (1, 1))]

    def _jack(self, chance: Chance) -> list[Stroke]:
        stem = chance.uniform(0.65, 0.95)
        hook: Stroke = [(stem, 0), (stem, 1, 1), (0, 1, 1), (0, chance.uniform(0.6, 0.8))]
        cap: Stroke = [(stem - chance.uniform(0.25, 0.5), 0), (stem + chance.uniform(0.1, 0.3), 0)]
        return [hook, cap] if self.serif else [hook]

    def _king(self, chance: Chance) -> list[Stroke]:
        low, fork = chance.uniform(0.5, 0.7), chance.uniform(0.1, 0.45)
        return [
            [(0, 0), (0, 1)],
            [(0.92, 0), (0, low)],
            [(0.92 * fork, low * (1 - fork)), (1, 1)],
            *self._serifs((0, 0), (0, 1), (0.9, 0), (0.97, 1)),
        ]

    def _french_ace(self, chance: Chance) -> list[Stroke]:
        return [
            [(chance.uniform(0, 0.2), chance.uniform(0.08, 0.3)), (0.5, 0), (0.5, 1)],
            *self._serifs((0.5, 1)),
        ]

    def _b(self, chance: Chance) -> list[Stroke]:
        waist = chance.uniform(0.42, 0.5)
        return [[(0, 0), (0, 1)], self._lobe(0, waist, chance.uniform(0.82, 1)), self._lobe(waist, 1, 1)]

    def _d(self, chance: Chance) -> list[Stroke]:
        return [[(0, 0), (0, 1)], self._lobe(0, 1, 1, chance.uniform(1, 1.8))]

    def _r(self, chance: Chance) -> list[Stroke]:
        waist = chance.uniform(0.45, 0.56)
        leg: Stroke = [(chance.uniform(0.3, 0.6), waist), (1, 1)]
        return [[(0, 0), (0, 1)], self._lobe(0, waist, 0.92), leg, *self._serifs((0, 1))]

    def _v(self, chance: Chance) -> list[Stroke]:
        foot = chance.uniform(0, 0.06)
        return [[(0, 0), (0.5 - foot, 1), (0.5 + foot, 1), (1, 0)], *self._serifs((0, 0), (1, 0))]

    def _lobe(self, top: float, bottom: float, right: float, bend: float = 1.0) -> Stroke:
        left_top, left_bottom = (-self.serif if y in (0, 1) else 0 for y in (top, bottom))
        return [(left_top, top), (right, top, bend), (right, bottom, bend), (left_bottom, bottom)]

    def _four(self, chance: Chance) -> list[Stroke]:
        stem, bar = chance.uniform(0.72, 0.85), chance.uniform(0.64, 0.78)
        apex = stem if chance.happens(0.9) else 0.35
        return [[(apex, 0), (0, bar), (1.12, bar)], [(stem, -0.03), (stem, 1)], *self._serifs((stem, 1))]

    def _seven(self, chance: Chance) -> list[Stroke]:
        foot = chance.uniform(0.25, 0.5)
        tick: Stroke = [(0, chance.uniform(0.12, 0.25))] if self.serif else []
        belly: Stroke = [(foot + 0.08, 0.55, 2)] if chance.happens(0.4) else []
        feet = self._serifs((foot, 1)) if chance.happens(0.2) else []
        return [[*tick, (0, 0), (1, 0), *belly, (foot, 1.04)], *feet]


def _ring(left: float, right: float, top: float, bottom: float) -> Stroke:
    start = ((left + right) / 2, top)
    return [start, (right, top, 1), (right, bottom, 1), (left, bottom, 1), (left, top, 1), start]


def _two(chance: Chance) -> list[Stroke]:
    head: Stroke = [(0, chance.uniform(0.18, 0.33)), (0, 0, 1), (1, 0, 1), (1, chance.uniform(0.35, 0.52), 1)]
    neck: Stroke = [(0, chance.uniform(0.6, 0.85), 1)] if chance.happens(0.6) else []
    tick: Stroke = [(1, chance.uniform(0.76, 0.88))] if chance.happens(0.5) else []
    return [[*head, *neck, (0, 1), (1, 1), *tick]]


def _bowl(top: float, chance: Chance) -> Stroke:
    return [(1, top, 1), (1, 1, 1), (0, 1, 1), (0, chance.uniform(0.72, 0.88))]


def _three(chance: Chance) -> list[Stroke]:
    waist: Point = (chance.uniform(0.25, 0.45), chance.uniform(0.36, 0.48))
    tick: Stroke = [(0.03, chance.uniform(0.12, 0.22))] if chance.happens(0.5) else []
    flat: Stroke = [*tick, (0.03, 0), (0.95, 0), waist]
    curved: Stroke = [(0.03, 0.22), (0.03, 0, 1), (0.95, 0, 1), (0.95, waist[1], 1), waist]
    return [flat if chance.happens(0.65) else curved, [waist, *_bowl(waist[1], chance)]]


def _five(chance: Chance) -> list[Stroke]:
    waist = chance.uniform(0.3, 0.42)
    stem: Stroke = [(0.95, 0), (chance.uniform(0, 0.15), 0), (0, waist + chance.uniform(0.03, 0.14))]
    return [stem, [stem[-1], (0.25, waist, 1), *_bowl(waist, chance)]]


def _six(chance: Chance) -> list[Stroke]:
    waist = chance.uniform(0.34, 0.48)
    necks: list[Stroke] = [
        [(0.96, chance.uniform(0.1, 0.22)), (0.96, 0, 1), (0, 0, 1)],
        [(chance.uniform(0.65, 0.9), 0), (0, 0, chance.uniform(1, 2.5))],
        [(chance.uniform(0.6, 0.8), -0.02), (0, chance.uniform(0.2, 0.5), 2)],
    ]
    return [[*chance.pick(necks), (0, (1 + waist) / 2)], _ring(0, 1, waist, 1)]


def _eight(chance: Chance) -> list[Stroke]:
    waist, inset = chance.uniform(0.4, 0.5), chance.uniform(0, 0.1)
    return [_ring(inset, 1 - inset, 0, waist), _ring(0, 1, waist, 1)]


def _queen(chance: Chance) -> list[Stroke]:
    low, start = chance.uniform(0.85, 1), chance.uniform(0.58, 0.76)
    tails: list[Stroke] = [
        [(chance.uniform(0.35, 0.6), start), (chance.uniform(1, 1.25), chance.uniform(0.98, 1.12))],
        [(chance.uniform(-0.25, 0.1), start), (0.5, start - 0.05, 1), (0.85, 1.05, 1), (1.25, 1)],
        [(-0.2, start + 0.05), (0.4, start, 1), (1.25, low)],
        [(0.5, low - 0.12), (0.55, low + 0.16, 1), (1.1, low + 0.16)],
    ]
    return [_ring(0, 1, 0, low), chance.pick(tails)]
