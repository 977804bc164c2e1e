"""Composites cards and fingers onto a table surface, and tracks occlusion for the labels."""

import math

import cv2
import numpy as np

from card_vision.classifier import CARDS
from card_vision.geometry import Array
from tools.training.data_generation.arrangements import PlacedCard, rotation_matrix
from tools.training.data_generation.augmentation import project
from tools.training.data_generation.card_renderer import BACK, RenderedCard
from tools.training.data_generation.rng import Color, Rng

_SKIN_TONES: list[Color] = [(235, 190, 165), (215, 160, 130), (180, 125, 90), (125, 82, 58), (82, 55, 42)]

CARD, RANK_VISIBLE, SUIT_VISIBLE, LAYER = 4, 5, 6, 7
"""The columns of an index's label, after its pose. The first card drawn is layer 1."""


def is_legible(labels: Array) -> Array:
    """Returns whether each index shows three quarters of both its rank and its suit."""
    return np.asarray(np.minimum(labels[:, RANK_VISIBLE], labels[:, SUIT_VISIBLE]) > 0.75)


class Canvas:
    def __init__(self, surface: Array, homography: Array, size: tuple[int, int], rng: Rng) -> None:
        self.homography, self.size, self.rng = homography, size, rng
        to_table = np.eye(3)
        to_table[:2, :2] = rotation_matrix(rng.uniform(0, 7)) * rng.log_uniform(0.003, 0.016)
        to_table[:2, 2] = rng.uniform(-4, 0, 2)
        self.image = cv2.warpPerspective(surface, homography @ to_table, size, borderMode=cv2.BORDER_REFLECT)
        self._layer_map = np.zeros(size[::-1], np.uint8)
        self._cards: list[tuple[str, RenderedCard, Array]] = []
        self._shadow = rng.uniform(0.05, 0.6)
        self._shadow_length = rng.log_uniform(0.003, 0.025)
        self._shadow_direction = rng.normal(0, 0.8, 2)
        self._shadow_blur = rng.pick((1.0, 1.0, 1.0, 0.3))
        self._thickness = rng.uniform(0.001, 0.004) * rng.normal(0, 1, 2) * rng.chance(0.4)
        self._skin = rng.color(rng.pick(_SKIN_TONES), 5)

    def is_in_frame(self, placed: PlacedCard) -> bool:
        corners = project(self.homography, placed.corners)
        return bool((corners.max(axis=0) > 0).all() and (corners.min(axis=0) < self.size).all())

    def draw_card(self, placed: PlacedCard, rendered: RenderedCard) -> None:
        # Cards are never quite flat.
        corners = placed.corners + self.rng.normal(0, 0.003, (4, 2))
        image = cv2.convertScaleAbs(rendered.image, alpha=self.rng.uniform(0.9, 1.03))
        layer = len(self._cards) + 1
        if self._thickness.any():
            # The card's thickness shows on one side, and must not be counted as a second card.
            cut = np.full_like(image, self.rng.randint(120, 250))
            self._paste(cut, rendered.alpha, corners + self._thickness, layer)
        homography = self._paste(image, rendered.alpha, corners, layer, shadow=not self._thickness.any())
        self._cards.append((placed.card, rendered, homography))

    def draw_card_boxes(self, cards: list[PlacedCard]) -> None:
        rng = self.rng
        color = rng.color(rng.pick([(235, 235, 235), (235, 235, 235), (220, 190, 80), (30, 30, 30)]), 15)
        scale, weight = rng.uniform(1.04, 1.2), rng.uniform(0.005, 0.02)
        for placed in cards:
            center = placed.corners.mean(axis=0)
            box = center + rng.normal(0, 0.012, 2) + (placed.corners - center) * scale
            # At this size, chamfered corners look rounded.
            ends = np.stack([np.roll(box, 1, axis=0), np.roll(box, -1, axis=0)], axis=1)
            projected = project(self.homography, box[:, None] * 0.96 + ends * 0.04)
            width = max(1, round(weight * float(np.ptp(projected, axis=0).max())))
            cv2.polylines(self.image, [(projected * 16).astype(np.int32)], True, color, width, cv2.LINE_AA, 4)

    def draw_finger(self, tip: Array, angle: float, width: float, length: float, nail: bool) -> None:
        """Draws a finger that extends from `tip` along `angle`, where zero is straight down."""
        x, y = np.meshgrid(np.linspace(-1, 1, 48), np.linspace(0, 2 * length / width, 160))
        inside = 1 - np.hypot(x, np.minimum(y - 1, 0))
        creases = self.rng.smooth_noise((48, 160), 3, 40) * 0.025
        pixels = (0.6 + 0.42 * np.sqrt(inside.clip(0)) + creases)[..., None] * self._skin
        if nail:
            color = self.rng.color((225, 180, 170), 15) if self.rng.chance(0.8) else self.rng.color()
            pixels[np.hypot(x / 0.62, (y - 0.95) / 0.75) < 1] = color
        image, alpha = (part.clip(0, 255).astype(np.uint8) for part in (pixels, inside * 255 * 20))
        box = np.array([(-width / 2, 0), (width / 2, 0), (width / 2, length), (-width / 2, length)])
        self._paste(image, alpha, box @ rotation_matrix(angle).T + tip, 0)

    def draw_finger_on(self, pose: Array) -> None:
        """Lays a finger on an index, most often from beyond the card's top edge."""
        rng, (center, (dx, dy)) = self.rng, self._on_table(pose)
        turn = rng.normal(math.pi, 0.5) if rng.chance(0.65) else rng.uniform(0, math.tau)
        angle = math.atan2(-dx, dy) + turn
        tip = center - rng.uniform(0.6, 1.8) * math.hypot(dx, dy) * rotation_matrix(angle)[:, 1]
        self.draw_finger(tip + rng.normal(0, 0.015, 2), angle, rng.uniform(0.11, 0.24), 0.9, rng.chance(0.5))

    def draw_blot_on(self, pose: Array, is_glare: bool) -> None:
        """Hides an index under a spot of glare, or else under a small thing such as a coin."""
        rng, (center, down) = self.rng, self._on_table(pose)
        inside = 1 - np.hypot(*np.mgrid[-1:1:48j, -1:1:48j])
        color = (255, 255, 255) if is_glare else rng.color()
        pixels = (1 + rng.smooth_noise((48, 48), 6, 6)[..., None] * (0 if is_glare else 0.08)) * color
        alpha = inside * 255 * (3 if is_glare else 20)
        radii = np.array([rng.uniform(0.6, 1.3), rng.uniform(1, 1.6)]) * (1.3 if is_glare else 1)
        box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * radii @ np.array([(down[1], -down[0]), down])
        image, alpha = (part.clip(0, 255).astype(np.uint8) for part in (pixels, alpha))
        self._paste(image, alpha, box + center, 0, shadow=not is_glare)

    def _on_table(self, pose: Array) -> tuple[Array, Array]:
        """Returns the center of a pose, and its vector from rank to suit, in the table's coordinates."""
        center, end = project(np.linalg.inv(self.homography), np.array([pose[:2], pose[:2] + pose[2:4]]))
        return center, end - center

    def draw_arm(self, tip: Array, angle: float) -> None:
        """Draws a hand and sleeve that reach in over the table."""
        down, across = rotation_matrix(angle)[:, 1], rotation_matrix(angle)[:, 0]
        for offset in np.linspace(-0.3, 0.3, 4):
            self.draw_finger(
                tip + offset * across + abs(offset) * down * 0.6, angle + offset * 0.4, 0.2, 1.1, nail=True
            )
        self.draw_finger(tip + 0.7 * down, angle, 0.9, 4, nail=False)
        folds = 1 + self.rng.smooth_noise((32, 96), 5, 12)[..., None] * 0.08
        cloth = (folds * self.rng.pick([self.rng.color(), (235, 235, 235)])).clip(0, 255)
        box = np.array([(-0.5, 1.8), (0.5, 1.8), (0.6, 6), (-0.6, 6)])
        opaque = np.full((96, 32), 255, np.uint8)
        self._paste(cloth.astype(np.uint8), opaque, box @ rotation_matrix(angle).T + tip, 0)

    def _paste(self, image: Array, alpha: Array, corners: Array, layer: int, shadow: bool = True) -> Array:
        """Draws the image and its shadow at `corners`. Returns the homography from it to the canvas."""
        height, width = image.shape[:2]
        projected = project(self.homography, corners)
        source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        homography = cv2.getPerspectiveTransform(source, projected.astype(np.float32))
        shadow_px = max(0.7, self._shadow_length * float(np.hypot(*(projected[3] - projected[0]))))
        left, top = np.maximum(projected.min(axis=0) - 3 * shadow_px, 0).astype(int)
        right, bottom = np.minimum(projected.max(axis=0) + 3 * shadow_px, self.size).astype(int)
        if right <= left or bottom <= top:
            return homography
        # OpenCV's origin is the center of a pixel, and a pose's origin is its corner.
        warp = _translation(-left - 0.5, -top - 0.5) @ homography @ _translation(0.5, 0.5)
        size = (right - left, bottom - top)
        warped = cv2.warpPerspective(image, warp, size, borderMode=cv2.BORDER_REPLICATE)
        coverage = cv2.warpPerspective(alpha, warp, size)
        cast = cv2.warpAffine(coverage, _translation(*self._shadow_direction * shadow_px)[:2], size)
        cast = cv2.blur(cast, (2 * round(shadow_px * self._shadow_blur) + 1,) * 2)
        light = cv2.convertScaleAbs(cast, alpha=-self._shadow if shadow else 0, beta=255)
        region = self.image[top:bottom, left:right]
        shaded = cv2.multiply(region, cv2.merge([light] * 3), scale=1 / 255)
        weight = coverage * np.float32(1 / 255)
        region[:] = cv2.blendLinear(warped, shaded, weight, 1 - weight)
        self._layer_map[top:bottom, left:right][coverage > 127] = layer
        return homography

    def index_labels(self) -> Array:
        """Returns a row for each index: pose, card number, visible fractions of rank and suit, and layer."""
        rows = [
            self._label(index, CARDS.index(card), layer, homography)
            for layer, (card, rendered, homography) in enumerate(self._cards, 1)
            for index in rendered.indices
        ]
        return np.array(rows, np.float32).reshape(-1, 8)

    def joker_labels(self) -> Array:
        """Returns the same rows for each joker's corners. Their card number is one past the last card's."""
        rows = [
            self._label(corner, len(CARDS), layer, homography)
            for layer, (_, rendered, homography) in enumerate(self._cards, 1)
            for corner in rendered.joker_corners
        ]
        return np.array(rows, np.float32).reshape(-1, 8)

    def _label(self, index: tuple[Array, Array], number: int, layer: int, homography: Array) -> list[float]:
        rank, suit = (project(homography, points) for points in index)
        visible = [self.visible_fraction(points, layer) for points in (rank, suit)]
        return [*_pose(rank.mean(axis=0), suit.mean(axis=0)), number, *visible, layer]

    def hard_negatives(self) -> Array:
        """Returns the poses of marks that look like an index but are not."""
        pairs = [project(warp, pair) for _, card, warp in self._cards for pair in card.hard_negatives]
        return np.array([_pose(*pair) for pair in pairs], np.float32).reshape(-1, 4)

    def face_mask(self) -> Array:
        """Returns a mask of the face-up cards."""
        face_up = np.array([0] + [255 * (card != BACK) for card, _, _ in self._cards], np.uint8)
        return np.asarray(face_up[self._layer_map])

    def visible_fraction(self, points: Array, layer: int) -> float:
        """Returns the fraction of `points` at which the card in `layer` is on top."""
        x, y = points[((points >= 0) & (points < self.size)).all(axis=1)].astype(int).T
        return float(np.count_nonzero(self._layer_map[y, x] == layer) / len(points))


def _pose(rank: Array, suit: Array) -> list[float]:
    return [*(rank + suit) / 2, *(suit - rank)]


def _translation(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)
