"""One lamp over the table: its light, its glare and its shadows. Brightness is gamma-encoded."""

from collections.abc import Iterable
from random import Random

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.camera import Camera
from tools.video_generator.geometry import TABLE_RADIUS, normalize

_GAMMA = 2.2
_AMBIENT = 0.36
"""The room's light, as a share of the lamp's."""
_SHININESS = 140
_SHADOW_MAP_PX = 256
_SHADOW_PX_PER_MM = _SHADOW_MAP_PX / (2 * TABLE_RADIUS)
_SUBPIXEL_BITS = 4


class Lamp:
    def __init__(self, random: Random) -> None:
        self.position = np.array(
            [random.uniform(-350, 350), random.uniform(-350, 350), random.uniform(950, 1500)]
        )
        self.color = np.array(random.choice([(1, 0.98, 0.95), (1, 0.94, 0.84), (0.97, 0.98, 1)]), np.float32)
        self._softness = random.uniform(1, 3)
        center = (_SHADOW_MAP_PX // 2,) * 2
        self._table_mask = cv2.circle(
            np.zeros((_SHADOW_MAP_PX,) * 2, np.uint8), center, center[0] - 1, 255, -1
        )

    def illuminate(self, texture: Array, points: Array, normal: Array, lens: Array, gloss: float) -> Array:
        """Lights a flat RGB texture. `points` is a coarse grid of its positions in the room."""
        to_lamp = normalize(self.position - points)
        strength = np.minimum(1.5, (self.position[2] / np.linalg.norm(self.position - points, axis=-1)) ** 2)
        diffuse = (_AMBIENT + strength * np.maximum(to_lamp @ normal, 0)) / (1 + _AMBIENT)
        specular = np.maximum(normalize(to_lamp + normalize(lens - points)) @ normal, 0) ** _SHININESS
        glare = (gloss * strength * specular)[..., None] ** (1 / _GAMMA)
        gain = np.minimum(diffuse[..., None] ** (1 / _GAMMA), 1) * (1 - glare)
        size = texture.shape[1::-1]
        gain, glare = (
            cv2.resize((255 * self.color * each).round().astype(np.uint8), size) for each in (gain, glare)
        )
        return cv2.add(cv2.multiply(texture, gain, scale=1 / 255), glare)

    def cast_shadows(self, capsules: Array, outlines: Iterable[Array], camera: Camera) -> Array:
        """Returns the camera's view of how much light reaches the table, from 255 down."""
        shadows = np.zeros_like(self._table_mask)
        ends = self._to_shadow_map(capsules.reshape(-1, 2, 4)[..., :3]).tolist()
        heights = (capsules[:, 2] + capsules[:, 6]) / 2
        widths = (capsules[:, 3] + capsules[:, 7]) * self.position[2] / (self.position[2] - heights)
        for (start, end), width in zip(
            ends, (widths * _SHADOW_PX_PER_MM).round().astype(int).tolist(), strict=True
        ):
            cv2.line(shadows, start, end, 255, width, shift=_SUBPIXEL_BITS)
        for outline in outlines:
            cv2.fillConvexPoly(shadows, self._to_shadow_map(outline), 255, shift=_SUBPIXEL_BITS)
        shadows = cv2.min(cv2.GaussianBlur(shadows, (0, 0), self._softness), self._table_mask)
        step = 1 / _SHADOW_PX_PER_MM
        to_table = np.array([(step, 0, -TABLE_RADIUS), (0, step, -TABLE_RADIUS), (0, 0, 1)])
        seen = cv2.warpPerspective(shadows, camera.homography() @ to_table, camera.size)
        darkening = 1 - (_AMBIENT / (1 + _AMBIENT)) ** (1 / _GAMMA)
        return cv2.convertScaleAbs(seen, alpha=-darkening, beta=255)

    def _to_shadow_map(self, points: Array) -> Array:
        rays = points - self.position
        on_table = self.position[:2] - rays[..., :2] * self.position[2] / rays[..., 2:]
        return np.asarray((on_table + TABLE_RADIUS) * _SHADOW_PX_PER_MM * 2**_SUBPIXEL_BITS, np.int32)
