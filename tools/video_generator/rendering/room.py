"""What never moves: the table top with its coins and plates, the floor and the wall."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.camera import Camera
from tools.video_generator.geometry import TABLE_RADIUS, Z
from tools.video_generator.rendering.lamp import Lamp
from tools.video_generator.script.player import Player

_TOP_PX = 4 * TABLE_RADIUS
_TOP_TO_TABLE = np.array([(0.5, 0, -TABLE_RADIUS), (0, 0.5, -TABLE_RADIUS), (0, 0, 1)])
_FLOOR_Z, _WALL_Y = -750, 2200


class Room:
    def __init__(self, surface: Array, players: Sequence[Player], lamp: Lamp, random: Random) -> None:
        self._lamp, self._gloss = lamp, random.uniform(0.02, 0.25)
        self._floor, self._wall = (
            np.array([random.uniform(darkest, darkest + 45) for _ in range(3)]) for darkest in (60, 110)
        )
        tile = np.rot90(surface, random.randrange(2))
        tiled = cv2.copyMakeBorder(tile, 0, tile.shape[0], 0, tile.shape[1], cv2.BORDER_REFLECT)
        self._top = cv2.resize(tiled, (_TOP_PX, _TOP_PX), interpolation=cv2.INTER_CUBIC)
        for player in players:
            if random.random() < 0.2:
                self._draw_disk(player.axes @ (250, -340, 0), 62, (236, 234, 228))
            for _ in range(random.randrange(4)):
                spot = random.uniform(-190, -130), -random.uniform(290, 340), 0
                self._draw_disk(player.axes @ spot, 12, (190, 190, 184))

    def render(self, camera: Camera) -> Array:
        across = np.linspace(-TABLE_RADIUS, TABLE_RADIUS, 128)
        points = np.dstack([*np.meshgrid(across, across), np.zeros((128, 128))])
        lit = self._lamp.illuminate(self._top, points, Z, camera.position, self._gloss)
        mask = cv2.circle(np.zeros(lit.shape[:2], np.uint8), (_TOP_PX // 2,) * 2, _TOP_PX // 2 - 2, 255, -1)
        # Supersampled, because the far side of the table shrinks to a fraction of its texture.
        width, height = camera.size
        fine = Camera(camera.position, camera.target, (2 * width, 2 * height))
        top = cv2.warpPerspective(np.dstack([lit, mask]), fine.homography() @ _TOP_TO_TABLE, fine.size)
        top = cv2.resize(top, camera.size, interpolation=cv2.INTER_AREA)
        alpha = top[..., 3].astype(np.float32) / 255
        behind = cv2.resize(self._floor_and_wall(camera.shrunk(4)), camera.size)
        return cv2.blendLinear(np.ascontiguousarray(top[..., :3]), behind, alpha, 1 - alpha)

    def _draw_disk(self, center: Array, radius: int, color: tuple[int, int, int]) -> None:
        x, y = (2 * (center[:2] + TABLE_RADIUS)).astype(int).tolist()
        for size, shade in ((2.1, 0.45), (2, 1), (1.5, 0.9)):
            cv2.circle(self._top, (x, y), round(size * radius), [shade * c for c in color], -1, cv2.LINE_AA)

    def _floor_and_wall(self, camera: Camera) -> Array:
        rays, lens = _pixel_rays(camera), camera.position
        to_floor = (_FLOOR_Z - lens[2]) / np.minimum(rays[..., 2:], -1e-6)
        to_wall = (_WALL_Y - lens[1]) / np.maximum(rays[..., 1:2], 1e-6)
        x, y, z = np.dsplit(lens + rays * np.minimum(to_floor, to_wall), 3)
        pattern = 1 - 0.3 * (np.sin(x / 260) * np.sin(y / 310 + z / 200) > 0.5)
        return np.asarray(np.where(to_floor < to_wall, self._floor, self._wall) * pattern, np.uint8)


def table_depth(camera: Camera) -> Array:
    """Returns each pixel's depth on the table top, or infinity where the pixel is off the table."""
    rays, lens = _pixel_rays(camera), camera.position
    depth = -lens[2] / np.minimum(rays[..., 2], -1e-6)
    on_table = np.linalg.norm(lens[:2] + rays[..., :2] * depth[..., None], axis=2) < TABLE_RADIUS
    return np.where(on_table, depth, np.inf).astype(np.float32)


def _pixel_rays(camera: Camera) -> Array:
    """Returns each pixel's direction in the room, scaled to a depth of 1."""
    x, y = np.meshgrid(*map(np.arange, camera.size))
    return np.asarray(
        np.dstack([x, y, np.ones_like(x)]) @ np.linalg.inv(camera.intrinsics).T @ camera.extrinsics[:3, :3]
    )
