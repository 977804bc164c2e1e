"""Lays cards and fingers on a table, and keeps track of what still shows."""

import cv2
import numpy as np

from card_vision.classifier import CARDS
from card_vision.geometry import Array
from tools.training.scenes.arrangements import Placed, turning
from tools.training.scenes.camera import project
from tools.training.scenes.chance import Chance, Colour
from tools.training.scenes.faces import BACK, Face

_SKINS: list[Colour] = [(235, 190, 165), (215, 160, 130), (180, 125, 90), (125, 82, 58), (82, 55, 42)]

CARD, RANK_SHOWN, SUIT_SHOWN, LAYER = 4, 5, 6, 7
"""The columns of an index's label, after its pose. Layers count from 1, for the card laid first."""


class Canvas:
    def __init__(self, surface: Array, homography: Array, size: tuple[int, int], chance: Chance) -> None:
        self.homography, self.size, self.chance = homography, size, chance
        to_table = np.eye(3)
        to_table[:2, :2] = turning(chance.uniform(0, 7)) * chance.scale(0.003, 0.016)
        to_table[:2, 2] = chance.uniform(-4, 0, 2)
        self.picture = cv2.warpPerspective(
            surface, homography @ to_table, size, borderMode=cv2.BORDER_REFLECT
        )
        self._owner = np.zeros(size[::-1], np.uint8)
        self._laid: list[tuple[str, Face, Array]] = []
        self._shadow = chance.uniform(0.05, 0.6)
        self._shadow_reach = chance.scale(0.003, 0.025)
        self._shadow_way = chance.normal(0, 0.8, 2)
        self._shadow_blur = chance.pick((1.0, 1.0, 1.0, 0.3))
        self._thickness = chance.uniform(0.001, 0.004) * chance.normal(0, 1, 2) * chance.happens(0.4)
        self._skin = chance.colour(chance.pick(_SKINS), 5)

    def shows(self, placed: Placed) -> bool:
        corners = project(self.homography, placed.corners)
        return bool((corners.max(axis=0) > 0).all() and (corners.min(axis=0) < self.size).all())

    def lay(self, placed: Placed, face: Face) -> None:
        # Cards are never quite flat.
        corners = placed.corners + self.chance.normal(0, 0.003, (4, 2))
        picture = cv2.convertScaleAbs(face.picture, alpha=self.chance.uniform(0.9, 1.03))
        layer = len(self._laid) + 1
        if self._thickness.any():
            # The cut edge of the card shows on one side, and is not a second card.
            cut = np.full_like(picture, self.chance.between(120, 250))
            self._paste(cut, face.outline, corners + self._thickness, layer)
        homography = self._paste(picture, face.outline, corners, layer, shadow=not self._thickness.any())
        self._laid.append((placed.card, face, homography))

    def print_boxes(self, cards: list[Placed]) -> None:
        chance = self.chance
        colour = chance.colour(
            chance.pick([(235, 235, 235), (235, 235, 235), (220, 190, 80), (30, 30, 30)]), 15
        )
        room, weight = chance.uniform(1.04, 1.2), chance.uniform(0.005, 0.02)
        for placed in cards:
            middle = placed.corners.mean(axis=0)
            box = middle + chance.normal(0, 0.012, 2) + (placed.corners - middle) * room
            # Cutting the corners short rounds them enough at this size.
            ends = np.stack([np.roll(box, 1, axis=0), np.roll(box, -1, axis=0)], axis=1)
            seen = project(self.homography, box[:, None] * 0.96 + ends * 0.04)
            width = max(1, round(weight * float(np.ptp(seen, axis=0).max())))
            cv2.polylines(self.picture, [(seen * 16).astype(np.int32)], True, colour, width, cv2.LINE_AA, 4)

    def finger(self, tip: Array, angle: float, width: float, length: float, nail: bool) -> None:
        """A finger that runs from its tip along the angle, where zero is straight down."""
        x, y = np.meshgrid(np.linspace(-1, 1, 48), np.linspace(0, 2 * length / width, 160))
        inside = 1 - np.hypot(x, np.minimum(y - 1, 0))
        creases = self.chance.clouds((48, 160), 3, 40) * 0.025
        levels = (0.6 + 0.42 * np.sqrt(inside.clip(0)) + creases)[..., None] * self._skin
        if nail:
            colour = (
                self.chance.colour((225, 180, 170), 15) if self.chance.happens(0.8) else self.chance.colour()
            )
            levels[np.hypot(x / 0.62, (y - 0.95) / 0.75) < 1] = colour
        picture, outline = (part.clip(0, 255).astype(np.uint8) for part in (levels, inside * 255 * 20))
        box = np.array([(-width / 2, 0), (width / 2, 0), (width / 2, length), (-width / 2, length)])
        self._paste(picture, outline, box @ turning(angle).T + tip, 0)

    def arm(self, tip: Array, angle: float) -> None:
        """A hand that reaches in over the table, in a sleeve."""
        down, across = turning(angle)[:, 1], turning(angle)[:, 0]
        for at in np.linspace(-0.3, 0.3, 4):
            self.finger(tip + at * across + abs(at) * down * 0.6, angle + at * 0.4, 0.2, 1.1, nail=True)
        self.finger(tip + 0.7 * down, angle, 0.9, 4, nail=False)
        folds = 1 + self.chance.clouds((32, 96), 5, 12)[..., None] * 0.08
        cloth = (folds * self.chance.pick([self.chance.colour(), (235, 235, 235)])).clip(0, 255)
        box = np.array([(-0.5, 1.8), (0.5, 1.8), (0.6, 6), (-0.6, 6)])
        self._paste(cloth.astype(np.uint8), np.full((96, 32), 255, np.uint8), box @ turning(angle).T + tip, 0)

    def _paste(
        self, picture: Array, outline: Array, corners: Array, owner: int, shadow: bool = True
    ) -> Array:
        height, width = picture.shape[:2]
        seen = project(self.homography, corners)
        source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        homography = cv2.getPerspectiveTransform(source, seen.astype(np.float32))
        reach = max(0.7, self._shadow_reach * float(np.hypot(*(seen[3] - seen[0]))))
        left, top = np.maximum(seen.min(axis=0) - 3 * reach, 0).astype(int)
        right, bottom = np.minimum(seen.max(axis=0) + 3 * reach, self.size).astype(int)
        if right <= left or bottom <= top:
            return homography
        # OpenCV counts from the centres of pixels, and poses from their corners.
        warp = _shift(-left - 0.5, -top - 0.5) @ homography @ _shift(0.5, 0.5)
        size = (right - left, bottom - top)
        warped = cv2.warpPerspective(picture, warp, size, borderMode=cv2.BORDER_REPLICATE)
        cover = cv2.warpPerspective(outline, warp, size)
        cast = cv2.warpAffine(cover, _shift(*self._shadow_way * reach)[:2], size)
        cast = cv2.blur(cast, (2 * round(reach * self._shadow_blur) + 1,) * 2)
        light = cv2.convertScaleAbs(cast, alpha=-self._shadow * shadow, beta=255)
        region = self.picture[top:bottom, left:right]
        shaded = cv2.multiply(region, cv2.merge([light] * 3), scale=1 / 255)
        weight = cover * np.float32(1 / 255)
        region[:] = cv2.blendLinear(warped, shaded, weight, 1 - weight)
        self._owner[top:bottom, left:right][cover > 127] = owner
        return homography

    def indices(self) -> Array:
        """A row for each index: its pose, its card's number, how much of it shows, and its layer."""
        rows = []
        for owner, (card, face, homography) in enumerate(self._laid, 1):
            for index in face.indices:
                rank, suit = (project(homography, points) for points in index)
                pose = _pose(rank.mean(axis=0), suit.mean(axis=0))
                rows.append(
                    [*pose, CARDS.index(card), self.shown(rank, owner), self.shown(suit, owner), owner]
                )
        return np.array(rows, np.float32).reshape(-1, 8)

    def decoys(self) -> Array:
        pairs = [project(homography, pair) for _, face, homography in self._laid for pair in face.decoys]
        return np.array([_pose(*pair) for pair in pairs], np.float32).reshape(-1, 4)

    def faces(self) -> Array:
        """A mask of the face-up cards."""
        face_up = np.array([0] + [255 * (card != BACK) for card, _, _ in self._laid], np.uint8)
        return np.asarray(face_up[self._owner])

    def shown(self, points: Array, owner: int) -> float:
        """The share of these points at which the card of this layer shows."""
        x, y = points[((points >= 0) & (points < self.size)).all(axis=1)].astype(int).T
        return float(np.count_nonzero(self._owner[y, x] == owner) / len(points))


def _pose(rank: Array, suit: Array) -> list[float]:
    return [*(rank + suit) / 2, *(suit - rank)]


def _shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)
