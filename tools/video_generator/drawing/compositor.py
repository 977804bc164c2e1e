"""Composes each frame from the one before, drawing again only where something changed."""

import cmath
import math
from functools import reduce
from random import Random

import numpy as np

from card_vision.geometry import Array
from tools.video_generator.drawing import patches
from tools.video_generator.drawing.patches import Box, Patch
from tools.video_generator.drawing.wardrobe import Wardrobe
from tools.video_generator.script.timeline import CARRIED, Sprite
from tools.video_generator.script.view import View

_TILT_STEP = 0.012
"""A fan's angle sways in steps of this, so that each is warped only once."""


class Compositor:
    def __init__(self, wardrobe: Wardrobe, surface: Array, roughness: float, random: Random) -> None:
        self._wardrobe, self._surface = wardrobe, surface
        self._grain = cmath.rect(random.uniform(0.01, 0.018), random.uniform(0, math.tau))
        self._softness = 0.5 + roughness * random.uniform(0, 0.5)
        self._shutter = 1 / 100 + roughness * random.uniform(0, 1 / 50)
        self._sways = [(random.uniform(3, 12), random.uniform(0.9, 1.8)) for _ in range(6)]
        self._view: View | None = None
        self._bare = self._still = self._frame = np.empty(0, np.uint8)
        self._lying: dict[Sprite, Patch | None] = {}
        self._fans: dict[Sprite, Patch | None] = {}
        self._covered: list[Box] = []

    def compose(self, sprites: list[Sprite], view: View, moment: float) -> tuple[Array, list[Box]]:
        """The frame, which the next call draws over, and the parts of it that changed."""
        whole = Box(0, 0, *view.size)
        changed = list(self._covered)
        if view != self._view:
            self._view, self._lying, self._fans = view, {}, {}
            self._bare = patches.backdrop(self._surface, self._grain, view)
            self._still, self._frame = self._bare.copy(), self._bare.copy()
            changed = [whole]
        changed += self._settle([sprite for sprite in sprites if sprite.layer < CARRIED], view)
        for box in changed:
            self._frame[box.area] = self._still[box.area]
        self._covered = []
        for sprite in (sprite for sprite in sprites if sprite.layer >= CARRIED):
            patch = self._fan(sprite, view, moment) if sprite.look.kind == "fan" else self._warp(sprite, view)
            if patch and (covered := patch.box.within(whole)):
                patch.lay_on(self._frame, covered)
                self._covered.append(covered)
        return self._frame, patches.merged(changed + self._covered)

    def _settle(self, sprites: list[Sprite], view: View) -> list[Box]:
        before = self._lying
        self._lying = {each: before[each] if each in before else self._warp(each, view) for each in sprites}
        differing = (before | self._lying).items()
        boxes = [
            patch.box for each, patch in differing if patch and (each in before) != (each in self._lying)
        ]
        box = reduce(Box.joined, boxes).within(Box(0, 0, *view.size)) if boxes else None
        if box is None:
            return []
        self._still[box.area] = self._bare[box.area]
        for patch in filter(None, self._lying.values()):
            patch.lay_on(self._still, box)
        return [box]

    def _fan(self, sprite: Sprite, view: View, moment: float) -> Patch | None:
        reach, rate = self._sways[sprite.look.player]
        phase = moment * rate + sprite.look.player
        # The sway swells and ebbs, so that a fan is sometimes nearly as still as a lying card.
        swell = 0.65 + 0.35 * math.sin(phase * 0.23)
        angle = sprite.pose.angle + round(2.4 * swell * math.sin(phase * 0.7)) * _TILT_STEP
        tilted = sprite._replace(pose=sprite.pose._replace(angle=angle))
        if tilted not in self._fans:
            self._fans[tilted] = self._warp(tilted, view)
        patch = self._fans[tilted]
        across, down = (round(reach * swell * wave) for wave in (math.sin(phase), math.cos(phase * 1.37)))
        return patch._replace(box=patch.box.moved(across, down)) if patch else None

    def _warp(self, sprite: Sprite, view: View) -> Patch | None:
        cutout, kind, pose = self._wardrobe[sprite.look], sprite.look.kind, sprite.pose
        corners = (patches.raised if kind in ("arm", "fan") else patches.flat)(cutout, pose, view)
        smear = view.pixel(pose.at + sprite.speed * self._shutter) - view.pixel(pose.at)
        return patches.warp(cutout, corners, view.size, self._softness, smear, 3 if kind == "arm" else 1)
