"""Draws the room, the players and the cards as a perfect camera would see them.

It is fast because the table and the cards that lie on it are redrawn only when one of them moves, and
because bodies and shadows, which have no fine detail, are drawn at half size.
"""

from random import Random

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.camera import Camera
from tools.video_generator.geometry import transform
from tools.video_generator.rendering.artwork import Artwork
from tools.video_generator.rendering.capsules import CapsuleLayer, Material, render_capsules
from tools.video_generator.rendering.cards import CardPainter, Sprite
from tools.video_generator.rendering.lamp import Lamp
from tools.video_generator.rendering.room import Room, table_depth
from tools.video_generator.script.body import PARTS, pose_body
from tools.video_generator.script.table import Table

_SKINS = ((72, 46, 35), (104, 66, 48), (140, 92, 66), (180, 128, 94), (214, 163, 129), (240, 194, 167))
_HAIRS = ((30, 26, 24), (70, 48, 30), (170, 168, 165))

_PosedCard = tuple[str, Array]


class Scene:
    def __init__(self, table: Table, artwork: Artwork, random: Random) -> None:
        self._table, self._lamp = table, Lamp(random)
        self._room = Room(artwork.surface, table.players, self._lamp, random)
        self._painter = CardPainter(artwork, self._lamp)
        self._materials = [material for _ in table.players for material in _dress(random)]
        self._materials += [Material(_random_color(random, 30, 220))] * len(table.layout.bottles)
        self._camera: Camera | None = None
        self._sprites: dict[tuple[str, bytes], Sprite | None] = {}
        self._empty_room = self._background = self._table_depth = np.empty(0)

    def render(self, at: float, camera: Camera) -> Array:
        """Returns the RGB image at the table's time `at`."""
        lying: list[_PosedCard] = []
        lifted: list[_PosedCard] = []
        for card in self._table.cards:
            if card.exists_from <= at < card.exists_until:
                (lying if card.trajectory.is_resting(at) else lifted).append(
                    (card.name, card.trajectory.pose(at))
                )
        self._update_background(lying, camera)
        bodies = [
            pose_body(player, player.right_hand.pose(at)[:3, 3], player.fan_pose(at), player.lean_degrees(at))
            for player in self._table.players
        ]
        capsules, half = np.vstack([*bodies, self._table.layout.bottles]), camera.shrunk(2)
        layer = render_capsules(capsules, self._materials, half, self._table_depth, self._lamp.position)
        outlines = (transform(pose, self._painter.corners) for _, pose in lifted)
        light = cv2.resize(self._lamp.cast_shadows(capsules, outlines, camera.shrunk(4)), half.size)
        light, color = (
            cv2.resize(cv2.GaussianBlur(each, (3, 3), 0.6), camera.size)
            for each in (cv2.subtract(light, layer.mask), layer.color)
        )
        frame = cv2.multiply(self._background, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 255)
        cv2.add(frame, color, frame)
        for name, pose in _back_to_front(lifted, camera):
            if sprite := self._painter.sprite(name, pose, camera):
                sprite.draw(frame, _in_front_of(layer, sprite, half.homography(pose)))
        return frame

    def _update_background(self, lying: list[_PosedCard], camera: Camera) -> None:
        poses = {(name, pose.tobytes()): pose for name, pose in sorted(lying, key=lambda card: card[1][2, 3])}
        if camera is not self._camera:
            self._camera, self._sprites = camera, {}
            self._empty_room, self._table_depth = self._room.render(camera), table_depth(camera.shrunk(2))
            self._background = self._empty_room
        if poses.keys() == self._sprites.keys():
            return
        self._sprites = {
            key: self._sprites.get(key) or self._painter.sprite(key[0], pose, camera, supersampling=2)
            for key, pose in poses.items()
        }
        self._background = self._empty_room.copy()
        for sprite in filter(None, self._sprites.values()):
            sprite.draw(self._background)


def _back_to_front(cards: list[_PosedCard], camera: Camera) -> list[_PosedCard]:
    """Sorts groups of parallel cards, such as fans, by distance, and each group by its cards' planes."""
    if not cards:
        return cards
    poses = np.array([pose for _, pose in cards])
    normals, offsets = poses[:, :3, 2], poses[:, :3, 3] - camera.position
    together = (normals @ normals.T > 0.98) & (np.linalg.norm(offsets - offsets[:, None], axis=2) < 150)
    group_distance = (together * np.linalg.norm(offsets, axis=1)).max(1)
    plane_distance = np.abs((normals[together.argmax(1)] * offsets).sum(1))
    return [cards[index] for index in np.lexsort((-plane_distance, -group_distance))]


def _in_front_of(layer: CapsuleLayer, sprite: Sprite, homography: Array) -> Array:
    """Returns how much of each of the sprite's pixels no capsule hides. `homography` is the card's."""
    rows, columns = (slice(span.start // 2, span.stop // 2) for span in sprite.area)
    per_x, per_y, constant = np.linalg.pinv(homography)[2]
    inverse_depth = np.r_[columns] * per_x + (np.r_[rows] * per_y + constant)[:, None]
    visible = (layer.mask[rows, columns] == 0) | (inverse_depth > 1 / layer.depth[rows, columns])
    return np.asarray(cv2.resize(visible.astype(np.float32), sprite.alpha.shape[::-1]))


def _dress(random: Random) -> list[Material]:
    skin = Material(random.choice(_SKINS))
    colors = _random_color(random, 25, 230), _random_color(random, 25, 80), (240, 240, 235)
    shirt = Material(random.choice(colors), random.choice((0, 0, 0.22)))
    parts = {"skin": skin, "shirt": shirt, "forearm": random.choice((skin, skin, shirt))}
    parts["hair"] = Material(random.choice(_HAIRS))
    return [parts[part] for part in PARTS]


def _random_color(random: Random, darkest: float, lightest: float) -> tuple[float, ...]:
    return tuple(random.uniform(darkest, lightest) for _ in range(3))
