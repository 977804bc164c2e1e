"""A procedural font that draws ranks stroke by stroke, in the card makers' styles that few fonts have."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from card_vision.geometry import Array
from tools.training.data_generation.ink_masks import join_horizontally, trim
from tools.training.data_generation.rng import Rng

Point = tuple[float, ...]
"""(x, y) in a unit box. A third number makes the point a rounded corner, and scales its radius."""
Stroke = list[Point]

_HEIGHT_PX = 80
_MARGIN_PX = 40
_CURVE_STEPS = np.linspace(0, 1, 7)[:, None]


@dataclass(frozen=True)
class StrokeFont:
    """One style of lettering. Each glyph method returns strokes with random variations."""

    width: float
    weight: int
    bend: float
    serif: float

    @classmethod
    def generate(cls, rng: Rng) -> "StrokeFont":
        return cls(
            width=rng.uniform(0.38, 0.7) * _HEIGHT_PX,
            weight=rng.randint(6, 17),
            bend=rng.uniform(0.15, 0.42) * _HEIGHT_PX,
            serif=rng.uniform(0.14, 0.36) if rng.chance(0.7) else 0.0,
        )

    def render_rank(self, rank: str, rng: Rng) -> Array:
        if rank == "10":
            one, zero = self._draw(self._one(rng)), self._draw([_ring(0, rng.uniform(0.65, 1), 0, 1)])
            return join_horizontally(one, zero, rng.randint(4, 14))
        if rank == "9":
            return self.render_rank("6", rng)[::-1, ::-1].copy()
        letters = {"A": self._ace, "J": self._jack, "Q": _queen, "K": self._king, "4": self._four}
        digits = {"2": _two, "3": _three, "5": _five, "6": _six, "7": self._seven, "8": _eight}
        continental = {"1": self._french_ace, "B": self._b, "D": self._d, "R": self._r, "V": self._v}
        return self._draw((letters | digits | continental)[rank](rng))

    def _draw(self, strokes: list[Stroke]) -> Array:
        image = Image.new("L", (_HEIGHT_PX + 2 * _MARGIN_PX, _HEIGHT_PX + 2 * _MARGIN_PX))
        draw = ImageDraw.Draw(image)
        for stroke in strokes:
            draw.line(self._curve(stroke), 255, self.weight, joint="curve")
        return trim(np.asarray(image))

    def _curve(self, stroke: Stroke) -> list[float]:
        points = np.array([point[:2] for point in stroke], float) * (self.width, _HEIGHT_PX) + _MARGIN_PX
        pieces = []
        for i, (point, here) in enumerate(zip(stroke, points, strict=True)):
            if len(point) == 2:
                pieces.append(here[None])
                continue
            ends = []
            for other in (i - 1, i + 1):
                direction = points[other] - here
                max_fraction = 1.0 if len(stroke[other]) == 2 else 0.5
                ends.append(
                    direction * min(max_fraction, self.bend * point[2] / (np.hypot(*direction) + 1e-6))
                )
            pieces.append(here + (1 - _CURVE_STEPS) ** 2 * ends[0] + _CURVE_STEPS**2 * ends[1])
        return [float(value) for value in np.concatenate(pieces).ravel()]

    def _serifs(self, *places: Point) -> list[Stroke]:
        return [[(x - self.serif, y), (x + self.serif, y)] for x, y in places if self.serif]

    def _one(self, rng: Rng) -> list[Stroke]:
        if rng.chance(0.7):
            return [[(0, -0.07), (0, 1.07)]]
        feet = self._serifs((0, 1)) if rng.chance(0.5) else []
        return [[(-0.25, rng.uniform(0, 0.2)), (0, 0), (0, 1.05)], *feet]

    def _ace(self, rng: Rng) -> list[Stroke]:
        top, bar = rng.uniform(0, 0.07), rng.uniform(0.6, 0.76)
        inset = 0.5 * (1 - bar)
        legs: Stroke = [(0, 1), (0.5 - top, 0), (0.5 + top, 0), (1, 1)]
        return [legs, [(inset, bar), (1 - inset, bar)], *self._serifs((0, 1), (1, 1))]

    def _jack(self, rng: Rng) -> list[Stroke]:
        stem = rng.uniform(0.65, 0.95)
        hook: Stroke = [(stem, 0), (stem, 1, 1), (0, 1, 1), (0, rng.uniform(0.6, 0.8))]
        cap: Stroke = [(stem - rng.uniform(0.25, 0.5), 0), (stem + rng.uniform(0.1, 0.3), 0)]
        return [hook, cap] if self.serif else [hook]

    def _king(self, rng: Rng) -> list[Stroke]:
        low, fork = rng.uniform(0.5, 0.7), rng.uniform(0.1, 0.45)
        return [
            [(0, 0), (0, 1)],
            [(0.92, 0), (0, low)],
            [(0.92 * fork, low * (1 - fork)), (1, 1)],
            *self._serifs((0, 0), (0, 1), (0.9, 0), (0.97, 1)),
        ]

    def _french_ace(self, rng: Rng) -> list[Stroke]:
        return [
            [(rng.uniform(0, 0.2), rng.uniform(0.08, 0.3)), (0.5, 0), (0.5, 1)],
            *self._serifs((0.5, 1)),
        ]

    def _b(self, rng: Rng) -> list[Stroke]:
        waist = rng.uniform(0.42, 0.5)
        return [[(0, 0), (0, 1)], self._lobe(0, waist, rng.uniform(0.82, 1)), self._lobe(waist, 1, 1)]

    def _d(self, rng: Rng) -> list[Stroke]:
        return [[(0, 0), (0, 1)], self._lobe(0, 1, 1, rng.uniform(1, 1.8))]

    def _r(self, rng: Rng) -> list[Stroke]:
        waist = rng.uniform(0.45, 0.56)
        leg: Stroke = [(rng.uniform(0.3, 0.6), waist), (1, 1)]
        return [[(0, 0), (0, 1)], self._lobe(0, waist, 0.92), leg, *self._serifs((0, 1))]

    def _v(self, rng: Rng) -> list[Stroke]:
        foot = rng.uniform(0, 0.06)
        return [[(0, 0), (0.5 - foot, 1), (0.5 + foot, 1), (1, 0)], *self._serifs((0, 0), (1, 0))]

    def _lobe(self, top: float, bottom: float, right: float, bend: float = 1.0) -> Stroke:
        left_top, left_bottom = (-self.serif if y in (0, 1) else 0 for y in (top, bottom))
        return [(left_top, top), (right, top, bend), (right, bottom, bend), (left_bottom, bottom)]

    def _four(self, rng: Rng) -> list[Stroke]:
        stem, bar = rng.uniform(0.72, 0.85), rng.uniform(0.64, 0.78)
        apex = stem if rng.chance(0.9) else 0.35
        return [[(apex, 0), (0, bar), (1.12, bar)], [(stem, -0.03), (stem, 1)], *self._serifs((stem, 1))]

    def _seven(self, rng: Rng) -> list[Stroke]:
        foot = rng.uniform(0.25, 0.5)
        tick: Stroke = [(0, rng.uniform(0.12, 0.25))] if self.serif else []
        belly: Stroke = [(foot + 0.08, 0.55, 2)] if rng.chance(0.4) else []
        feet = self._serifs((foot, 1)) if rng.chance(0.2) else []
        return [[*tick, (0, 0), (1, 0), *belly, (foot, 1.04)], *feet]


def _ring(left: float, right: float, top: float, bottom: float) -> Stroke:
    start = ((left + right) / 2, top)
    return [start, (right, top, 1), (right, bottom, 1), (left, bottom, 1), (left, top, 1), start]


def _two(rng: Rng) -> list[Stroke]:
    head: Stroke = [(0, rng.uniform(0.18, 0.33)), (0, 0, 1), (1, 0, 1), (1, rng.uniform(0.35, 0.52), 1)]
    neck: Stroke = [(0, rng.uniform(0.6, 0.85), 1)] if rng.chance(0.6) else []
    tick: Stroke = [(1, rng.uniform(0.76, 0.88))] if rng.chance(0.5) else []
    return [[*head, *neck, (0, 1), (1, 1), *tick]]


def _bowl(top: float, rng: Rng) -> Stroke:
    return [(1, top, 1), (1, 1, 1), (0, 1, 1), (0, rng.uniform(0.72, 0.88))]


def _three(rng: Rng) -> list[Stroke]:
    waist: Point = (rng.uniform(0.25, 0.45), rng.uniform(0.36, 0.48))
    tick: Stroke = [(0.03, rng.uniform(0.12, 0.22))] if rng.chance(0.5) else []
    flat: Stroke = [*tick, (0.03, 0), (0.95, 0), waist]
    curved: Stroke = [(0.03, 0.22), (0.03, 0, 1), (0.95, 0, 1), (0.95, waist[1], 1), waist]
    return [flat if rng.chance(0.65) else curved, [waist, *_bowl(waist[1], rng)]]


def _five(rng: Rng) -> list[Stroke]:
    waist = rng.uniform(0.3, 0.42)
    stem: Stroke = [(0.95, 0), (rng.uniform(0, 0.15), 0), (0, waist + rng.uniform(0.03, 0.14))]
    return [stem, [stem[-1], (0.25, waist, 1), *_bowl(waist, rng)]]


def _six(rng: Rng) -> list[Stroke]:
    waist = rng.uniform(0.34, 0.48)
    necks: list[Stroke] = [
        [(0.96, rng.uniform(0.1, 0.22)), (0.96, 0, 1), (0, 0, 1)],
        [(rng.uniform(0.65, 0.9), 0), (0, 0, rng.uniform(1, 2.5))],
        [(rng.uniform(0.6, 0.8), -0.02), (0, rng.uniform(0.2, 0.5), 2)],
    ]
    return [[*rng.pick(necks), (0, (1 + waist) / 2)], _ring(0, 1, waist, 1)]


def _eight(rng: Rng) -> list[Stroke]:
    waist, inset = rng.uniform(0.4, 0.5), rng.uniform(0, 0.1)
    return [_ring(inset, 1 - inset, 0, waist), _ring(0, 1, waist, 1)]


def _queen(rng: Rng) -> list[Stroke]:
    low, start = rng.uniform(0.85, 1), rng.uniform(0.58, 0.76)
    tails: list[Stroke] = [
        [(rng.uniform(0.35, 0.6), start), (rng.uniform(1, 1.25), rng.uniform(0.98, 1.12))],
        [(rng.uniform(-0.25, 0.1), start), (0.5, start - 0.05, 1), (0.85, 1.05, 1), (1.25, 1)],
        [(-0.2, start + 0.05), (0.4, start, 1), (1.25, low)],
        [(0.5, low - 0.12), (0.55, low + 0.16, 1), (1.1, low + 0.16)],
    ]
    return [_ring(0, 1, 0, low), rng.pick(tails)]
