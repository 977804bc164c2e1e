"""What the room's light and a phone's camera do to a frame."""

import cmath
import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.drawing.patches import Box
from tools.video_generator.labels import IncidentKind
from tools.video_generator.script.view import KNOCK_ROOM, View
from tools.video_generator.script.writing import Script

_SHAKE_SECONDS, _FOCUS_SECONDS = 0.5, 0.9
_CELLS = (64, 36)


class SimulatedCamera:
    def __init__(self, script: Script, roughness: float, random: Random) -> None:
        self._view, self._incidents, self._roughness = script.view, script.film.incidents, roughness
        self._numbers = np.random.default_rng(random.getrandbits(32))
        width, height = script.view.size
        self._knocks = [
            (at, cmath.rect(KNOCK_ROOM * height * 0.6, random.uniform(0, 7)), random.uniform(-0.018, 0.018))
            for at in self._times("knock")
        ]
        self._lamps = [(0.0, 0.1, self._lamp())]
        self._lamps += [(at, random.choice((0.1, 1, 2)), self._lamp()) for at in self._times("light_change")]
        glare = self._glare()
        self._unglared = 1 - glare
        self._haze = cv2.resize((glare * (255, 250, 240)).astype(np.uint8), (width, height))
        self._lit_by = (-1, 0.0)
        self._light, self._lit = np.empty(0, np.uint8), np.empty((height, width, 3), np.uint8)
        grain = roughness * random.uniform(0.8, 2)
        noise = self._numbers.standard_normal((height + 64, width + 64), np.float32)
        # Never below zero, since adding unsigned bytes is several times as fast.
        self._noise = ((noise + 2.5).clip(0, 5) * grain).round().astype(np.uint8)

    def view(self, moment: float) -> View:
        view = self._view
        for at, shift, roll in self._knocks:
            if moment >= at:
                since = moment - at
                swing = 1 + max(0, 1 - since / _SHAKE_SECONDS) * math.cos(since * 28)
                view = replace(
                    view, centre=self._view.centre + shift * swing, roll=self._view.roll + roll * swing
                )
        return view

    def expose(self, frame: Array, changed: list[Box], moment: float) -> Array:
        """The frame as planar YUV 4:2:0."""
        for box in [Box(0, 0, *self._view.size)] if self._relight(moment) else changed:
            lit = self._lit[box.area]
            cv2.multiply(frame[box.area], self._light[box.area], lit, 1 / 200)
            cv2.add(lit, self._haze[box.area], lit)
        planes = cv2.cvtColor(self._lit, cv2.COLOR_RGB2YUV_I420)
        width, height = self._view.size
        luma = planes[:height]
        if (blur := self._blur(moment)) > 1:
            cv2.blur(luma, (blur, blur), luma)
        down, across = self._numbers.integers(64, size=2)
        cv2.add(luma, self._noise[down : down + height, across : across + width], luma)
        return planes

    def _times(self, kind: IncidentKind) -> list[float]:
        return [incident.at for incident in self._incidents if incident.type == kind]

    def _blur(self, moment: float) -> int:
        spells = [(at, _FOCUS_SECONDS) for at in self._times("focus_lost")]
        spells += [(at - 0.1, _SHAKE_SECONDS) for at, _, _ in self._knocks]
        depths = [math.sin(math.pi * (moment - at) / span) for at, span in spells if at < moment < at + span]
        return 1 + 2 * round(5 * max(depths, default=0))

    def _relight(self, moment: float) -> bool:
        number = sum(at <= moment for at, _, _ in self._lamps) - 1
        at, seconds, lamp = self._lamps[number]
        share = min(1.0, (moment - at) / seconds) if number else 1.0
        if self._lit_by == (number, share):
            return False
        self._lit_by = (number, share)
        light = (lamp * share + self._lamps[number - 1][2] * (1 - share)) * self._unglared
        self._light = cv2.resize((light * 200).clip(0, 255).astype(np.uint8), self._view.size)
        return True

    def _lamp(self) -> Array:
        """How much of each colour falls on each part of the frame."""
        numbers, roughness = self._numbers, self._roughness
        warmth = numbers.normal(0.04, 0.09) * roughness
        tint = np.exp([warmth, 0, -1.3 * warmth])
        bumps = cv2.resize(numbers.standard_normal((3, 4)), _CELLS, interpolation=cv2.INTER_CUBIC)
        shade = np.exp(bumps * (0.03 + 0.08 * roughness))
        return np.asarray(
            shade[..., None] * tint / tint.max() * (1 - roughness * numbers.uniform(-0.05, 0.5))
        )

    def _glare(self) -> Array:
        """A lamp's reflection, which washes out whatever lies under it."""
        numbers = self._numbers
        across, down = np.meshgrid(np.linspace(0, 1, _CELLS[0]), np.linspace(0, 1, _CELLS[1]))
        x, y = numbers.uniform(0.2, 0.8, 2)
        away = ((across - x) / numbers.uniform(0.08, 0.18)) ** 2 + (
            (down - y) / numbers.uniform(0.12, 0.3)
        ) ** 2
        return np.asarray(np.exp(-away)[..., None] * self._roughness * numbers.uniform(0.15, 0.55))
