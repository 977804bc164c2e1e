"""Checks for a card's edges where they would be if it lay on the table."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.outlines import paper_channel, sample
from card_vision.video.table_plane import CARD_LENGTH, TablePlane


@dataclass(frozen=True)
class EdgeConfig:
    turns_degrees: tuple[float, ...] = (-6, -4, -2, 0, 2, 4, 6)  # Covers the error in an index's direction.
    search: float = 0.005  # Meters to each side of an expected edge. Covers the error in the card's place.
    step: float = 0.0005  # Meters between the lines that are tried.
    max_size_error: float = 0.025  # Of the distance between opposite edges. Covers the plane's error.
    samples: int = 20  # Along each side, clear of the rounded corners.
    min_share: float = 0.7  # Of a side's length that must show the edge.
    min_contrast: float = 5.0  # Gray levels across two pixels. Two white cards meet at little more.


CONFIG = EdgeConfig()
_NORMALS = np.array([1, 1j, -1, -1j])[:, None, None]  # Of the sides, as complex numbers. The length is real.


def count_edges(image: Array, plane: TablePlane, center: Array, down: Array, pivot: Array) -> int:
    """Returns how many sides of a card show, at the best of a few small turns about `pivot`.

    `down` is the direction of its long side. All three are on the table.
    """
    sizes = np.array([CARD_LENGTH, plane.shape.width])
    reaches, offsets = (
        np.tile(sizes / 2, 2)[:, None, None],
        np.arange(-CONFIG.search, CONFIG.search, CONFIG.step),
    )
    along = np.linspace(-0.85, 0.85, CONFIG.samples) * np.roll(reaches, 1, axis=0)
    lines = complex(*down) / np.hypot(*down) * _NORMALS * (reaches + offsets[:, None] + 1j * along)
    turns = np.exp(1j * np.radians(CONFIG.turns_degrees))[:, None, None, None]
    points = complex(*pivot) + turns * (complex(*(center - pivot)) + lines)
    is_edge = (
        _contrasts(image, plane.to_frame(np.stack([points.real, points.imag], axis=-1))) > CONFIG.min_contrast
    )
    one, opposite = is_edge[:, :2], is_edge[:, 2:]
    spans_card = np.abs(offsets[:, None] + offsets) <= CONFIG.max_size_error * sizes[:, None, None]
    has_both = (one[..., None] & opposite[..., None, :] & spans_card).any(axis=(2, 3))
    return int(((one | opposite).any(axis=2).sum(axis=1) + has_both.sum(axis=1)).max())


def _contrasts(image: Array, lines: Array) -> Array:
    """Returns the contrast that most of each line has across it. A line is a row of pixels."""
    size, pixels = np.array(image.shape[1::-1]), lines.reshape(-1, CONFIG.samples, 2)
    low = (pixels.min(axis=(0, 1)) - 3).clip(0, size - 1).astype(int)
    high = (pixels.max(axis=(0, 1)) + 4).clip(low + 1, size).astype(int)
    paper = cv2.GaussianBlur(paper_channel(image[low[1] : high[1], low[0] : high[0]]), (3, 3), 0)
    tangents = pixels[:, -1:] - pixels[:, :1]
    normals = tangents[..., ::-1] * (1, -1) / (np.linalg.norm(tangents, axis=2, keepdims=True) + 1e-9)
    one, other = (sample(paper, pixels - low - 0.5 + side * normals) for side in (1, -1))
    slopes = np.sort((one - other) * ((pixels > 0) & (pixels < size)).all(axis=2))
    weakest = round((1 - CONFIG.min_share) * CONFIG.samples)
    return np.asarray(np.maximum(slopes[:, weakest], -slopes[:, -1 - weakest]).reshape(lines.shape[:-2]))
