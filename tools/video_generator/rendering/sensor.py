"""What a real camera does to a perfect image: shake, blur, exposure and noise."""

import math
from random import Random

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.camera import PLACEMENTS
from tools.video_generator.geometry import smoothstep
from tools.video_generator.script.video_script import Script

_LENS_BLUR_PX = 0.65
_SHAKE_DEGREES = 0.1
_NOISE_MARGIN_PX = 64
_TARGET_BRIGHTNESS = 118


class Sensor:
    def __init__(self, script: Script, random: Random, noise: float) -> None:
        """`noise` is a standard deviation in gray levels."""
        self._script, self._random = script, random
        self._camera = script.camera_at(0)
        width, height = self._camera.size
        # Each frame takes a different window of one noise image, which is faster than making new noise.
        shape = height + _NOISE_MARGIN_PX, width + _NOISE_MARGIN_PX
        gray = (
            np.random.default_rng(random.getrandbits(32)).normal(128, noise, shape).round().astype(np.uint8)
        )
        self._noise = cv2.cvtColor(gray, cv2.COLOR_GRAY2RGB)
        self._defocus_px = random.uniform(3, 7) * max(width, height) / 1920
        self._dimming = random.uniform(0.15, 0.35)
        self._gain: float | None = None

    def capture(self, image: Array, at: float) -> Array:
        """Returns the video's frame for time `at`. Frames must come in order, since the exposure lags."""
        height, width = image.shape[:2]
        if abs(shake := self._shake_px(at)) > 0.1:
            shift = np.array([(1, 0, 0), (0, 1, shake)])
            image = cv2.warpAffine(image, shift, (width, height), borderMode=cv2.BORDER_REPLICATE)
        sigma = self._blur_px(at)
        image = cv2.GaussianBlur(image, (2 * int(2.5 * sigma) + 1,) * 2, sigma)
        left, top = (self._random.randrange(_NOISE_MARGIN_PX) for _ in range(2))
        noise = self._noise[top : top + height, left : left + width]
        image = cv2.addWeighted(image, self._exposure(image, at), noise, 1, -128)
        if "mirrored" in self._script.label.scenarios:
            image = cv2.flip(image, 1)
        side, above = self._script.border
        return cv2.copyMakeBorder(image, above, above, side, side, cv2.BORDER_CONSTANT) if side else image

    def _shake_px(self, at: float) -> float:
        script = self._script
        if not PLACEMENTS[script.label.placement].stands_on_table:
            return 0
        ages = (script.start + at - landing for landing in script.table.landings)
        swing = sum(math.exp(-5 * age) * math.sin(40 * age) for age in ages if 0 < age < 1)
        return swing * math.radians(_SHAKE_DEGREES) * self._camera.focal_length

    def _blur_px(self, at: float) -> float:
        """Lost focus sets in over two seconds, hunts, and snaps back in one."""
        for incident in self._script.label.incidents:
            if incident.type == "focus_lost" and incident.until and incident.at < at < incident.until:
                amount = smoothstep(at, incident.at, incident.at + 2)
                amount -= smoothstep(at, incident.until - 1, incident.until)
                return math.hypot(_LENS_BLUR_PX, self._defocus_px * amount * (0.8 + 0.2 * math.sin(0.7 * at)))
        return _LENS_BLUR_PX

    def _exposure(self, image: Array, at: float) -> float:
        changes = (each.at for each in self._script.label.incidents if each.type == "light_change")
        light = 1 - self._dimming * sum(smoothstep(at, change, change + 0.4) for change in changes)
        wanted = min(1.08, max(0.95, _TARGET_BRIGHTNESS / float(image[::24, ::24].mean()))) / light**0.6
        self._gain = wanted if self._gain is None else self._gain + 0.25 * (wanted - self._gain)
        return float(light * self._gain)
