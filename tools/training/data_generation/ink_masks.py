"""Crops, resizes and draws ink masks, which are 255 where there is ink."""

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.training.data_generation.rng import Color


def trim(mask: Array) -> Array:
    x, y, width, height = cv2.boundingRect((mask > 64).astype(np.uint8))
    return mask[y : y + height, x : x + width]


def resize(image: Array, width: float, height: float) -> Array:
    size = max(1, round(width)), max(1, round(height))
    # Halving is several times faster than area resampling by any other factor.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return cv2.resize(image, size)


def thicken(mask: Array, pixels: int) -> Array:
    if pixels == 0:
        return mask
    padded = cv2.copyMakeBorder(mask, pixels, pixels, pixels, pixels, cv2.BORDER_CONSTANT)
    return trim(cv2.dilate(padded, np.ones((pixels + 1, pixels + 1), np.uint8)))


def thin(mask: Array, pixels: int) -> Array:
    """Narrows every stroke, unless little of the glyph would be left."""
    eroded = cv2.erode(mask, np.ones((pixels + 1, pixels + 1), np.uint8), borderValue=0)
    return trim(eroded) if eroded.mean() > 0.45 * mask.mean() else mask


def join_horizontally(left: Array, right: Array, gap: int) -> Array:
    height = right.shape[0]
    return np.hstack([resize(left, left.shape[1], height), np.zeros((height, gap), np.uint8), right])


def stamp(paper: Array, mask: Array, x: float, y: float, color: Color) -> None:
    """Draws the mask in `color`, centered at (x, y) and clipped to the paper."""
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    region = paper[max(top, 0) : max(top + mask.shape[0], 0), max(left, 0) : max(left + mask.shape[1], 0)]
    if region.size:
        clipped = mask[max(-top, 0) :, max(-left, 0) :][: region.shape[0], : region.shape[1]]
        coverage = clipped * np.float32(1 / 255)
        ink = np.full((1, region.shape[1], 3), color, np.uint8).repeat(region.shape[0], axis=0)
        region[:] = cv2.blendLinear(ink, region, coverage, 1 - coverage)
