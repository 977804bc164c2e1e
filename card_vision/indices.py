"""A corner index, and how the nets look at one. The reader and its training share all of this.

A pose is a row (x, y, dx, dy): the point midway between the rank's centre and the suit's, and the
vector from the first to the second. That vector's length, the "unit", is the index's size.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")
CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)

NO_INDEX, HALF_HIDDEN, WHOLE = range(3)

STRIDE = 8
HEAT, FACE, OFFSET, DIRECTION, LOG_UNIT = 0, 1, slice(2, 4), slice(4, 6), 6
"""The finder's channels. FACE is whether a cell lies on a face-up card."""
MIDDLE_UNIT = 14.0

NO_CARD, ONE_CARD, PILE = range(3)
"""What the counter sees behind an index. Its last two outputs are how far off, across and down, in units."""


class Window(NamedTuple):
    """The upright view of an index that a net takes. All are in the view's pixels."""

    width: int
    height: int
    unit: float
    index_x: float
    index_y: float


INDEX_WINDOW = Window(48, 64, 20.0, 24, 32)
CORNER_WINDOW = Window(64, 96, 15.0, 34, 38)
"""Takes in the card's corner and its edge below, and any other card's edge that peeps out beside them."""


def units(poses: Array) -> Array:
    return np.asarray(np.hypot(poses[..., 2], poses[..., 3]))


def finder_input(pictures: Array) -> Array:
    levels = pictures.astype(np.float32)
    levels -= 128
    levels /= 64
    return levels


def peaks(maps: Array, least_heat: float, shoulder: float = 1.0) -> tuple[Array, Array]:
    """The poses and heats at the local maxima of the finder's heat, and wherever it is over `shoulder`."""
    heat = sigmoid(maps[HEAT])
    highest = heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))
    rows, columns = np.nonzero((heat >= least_heat) & highest | (heat > shoulder))
    cells = maps[:, rows, columns]
    centres = (np.stack([columns, rows]) + 0.5 + cells[OFFSET]) * STRIDE
    directions = cells[DIRECTION] / (np.hypot(*cells[DIRECTION]) + 1e-6)
    vectors = directions * MIDDLE_UNIT * np.exp(cells[LOG_UNIT])
    return np.concatenate([centres, vectors]).T, heat[rows, columns]


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def jittered(pose: Array, turn: float, zoom: float, across: float, down: float) -> Array:
    """The pose turned by radians, zoomed, and moved by units along its own axes."""
    x, y, dx, dy = pose[:4]
    cos, sin = zoom * np.cos(turn), zoom * np.sin(turn)
    return np.array(
        [x + across * dy + down * dx, y - across * dx + down * dy, dx * cos - dy * sin, dx * sin + dy * cos]
    )


def upright_crop(picture: Array, pose: Array, window: Window) -> Array:
    dx, dy = pose[2:4] / window.unit
    axes = np.array([[dy, dx], [-dx, dy]])
    origin = pose[:2] - 0.5 - axes @ (window.index_x - 0.5, window.index_y - 0.5)
    return cv2.warpAffine(
        picture,
        np.column_stack([axes, origin]),
        (window.width, window.height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def crop_input(crops: Array) -> Array:
    """Each crop by its own mean and spread, taken over all channels at once so that red stays red."""
    levels = crops.astype(np.float32).reshape(len(crops), -1)
    levels -= levels.mean(axis=1, keepdims=True)
    levels /= np.sqrt(np.einsum("ij,ij->i", levels, levels) / levels.shape[1])[:, None] + 2
    return levels.reshape(crops.shape)


def corner_input(crops: Array) -> Array:
    """With fine lines added to the green, so that a white edge on white stands out nearly as ink does."""
    levels = crop_input(crops)
    for crop, level in zip(crops, levels, strict=True):
        grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.float32) + 8
        ratio = cv2.GaussianBlur(grey, (3, 5), 0.6, sigmaY=1.0) / cv2.GaussianBlur(grey, (7, 7), 1.6)
        level[..., 1] += 1.5 * np.tanh((ratio - 1) / 0.025)
    return levels
