"""Draws cards in perspective, each with one homography."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.camera import Camera
from tools.video_generator.geometry import CARD_HEIGHT, rectangle, transform
from tools.video_generator.rendering.artwork import BACK, Artwork
from tools.video_generator.rendering.lamp import Lamp

_GLOSS = 0.22
_NEAR_MM = 40


class Sprite(NamedTuple):
    """A card as the camera sees it. Its area has even bounds, to line up with a half-size depth buffer."""

    area: tuple[slice, slice]
    color: Array
    alpha: Array

    def draw(self, frame: Array, visible: Array | None = None) -> None:
        alpha = self.alpha if visible is None else self.alpha * visible
        frame[self.area] = cv2.blendLinear(self.color, frame[self.area], alpha, 1 - alpha)


class CardPainter:
    def __init__(self, artwork: Artwork, lamp: Lamp) -> None:
        self._artwork, self._lamp = artwork, lamp
        self.corners = rectangle(artwork.shape.width, CARD_HEIGHT)
        top_left, top_right, bottom_right, bottom_left = self.corners * 0.75
        self._grid = np.linspace(
            np.linspace(top_left, top_right, 4), np.linspace(bottom_left, bottom_right, 4), 4
        )
        self._texture = cache(self._make_texture)

    def sprite(self, name: str, pose: Array, camera: Camera, supersampling: int = 1) -> Sprite | None:
        """Returns the side of the card that faces the camera, or None if it is out of view."""
        corners = transform(pose, self.corners)
        if transform(camera.extrinsics, corners)[:, 2].min() < _NEAR_MM:
            return None
        outline = camera.project(corners)
        left, top = np.clip((outline.min(0) - 1) // 2 * 2, 0, camera.size).astype(int).tolist()
        right, bottom = np.clip((outline.max(0) + 4) // 2 * 2, 0, camera.size).astype(int).tolist()
        if left >= right or top >= bottom:
            return None
        normal = pose[:3, 2]
        face_shows = normal @ (camera.position - pose[:3, 3]) > 0
        width, height = (_texture_length(supersampling * math.dist(outline[0], outline[n])) for n in (1, 3))
        image, mask = self._texture(name if face_shows else BACK, width, height)
        points = transform(pose, self._grid)
        lit = self._lamp.illuminate(image, points, normal if face_shows else -normal, camera.position, _GLOSS)
        source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
        target = ((outline - (left, top) + 0.5) * supersampling - 0.5).astype(np.float32)
        homography, size = cv2.getPerspectiveTransform(source, target), (right - left, bottom - top)
        fine = size[0] * supersampling, size[1] * supersampling
        color = cv2.warpPerspective(lit, homography, fine, borderMode=cv2.BORDER_REPLICATE)
        alpha = cv2.warpPerspective(mask, homography, fine)
        color, alpha = (cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in (color, alpha))
        return Sprite(np.s_[top:bottom, left:right], color, alpha)

    def _make_texture(self, name: str, width: int, height: int) -> tuple[Array, Array]:
        """Shrinks each side on its own, so that a foreshortened card neither shimmers nor blurs."""
        image, mask = self._artwork.card(name)
        image = image.copy()
        inner = cv2.erode(mask, np.ones((5, 5), np.uint8), borderValue=0) > mask.max() / 2
        image[~inner] = image[~inner] * self._artwork.rim_brightness
        alpha: Array = mask.astype(np.float32) / float(mask.max())
        image, alpha = (
            cv2.resize(each, (width, height), interpolation=cv2.INTER_AREA) for each in (image, alpha)
        )
        return image, alpha


def _texture_length(pixels: float) -> int:
    """Rounds up in steps of a quarter, so that few sizes are cached."""
    return round(1.25 ** math.ceil(math.log(min(max(pixels, 8), 400), 1.25)))
