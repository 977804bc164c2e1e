"""Checks for a card's edges where they would be if it lay on the table."""

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import HELD
from card_vision.video.outlines import paper_channel, sample
from card_vision.video.plane_fit import PlaneFit
from card_vision.video.table_plane import CARD_LENGTH, TablePlane

_NORMALS = np.array([1, 1j, -1, -1j])[:, None, None]  # Of the sides, as complex numbers. The length is real.


def count_edges(image: Array, fit: PlaneFit, center: Array, down: Array, pivot: Array) -> int:
    """Returns how many sides of a card show, at the best of a few small turns about `pivot`.

    `down` is the direction of its long side. All three are on the table.
    """
    plane, offsets = fit.plane, np.arange(-HELD.edge_search, HELD.edge_search, HELD.edge_step)
    turns = np.exp(1j * np.radians(HELD.turns_degrees))[:, None, None, None]
    lines = complex(*pivot) + turns * (complex(*(center - pivot)) + _side_lines(plane, down, offsets))
    is_edge = _contrasts(image, plane, lines) > HELD.min_edge_contrast
    one, opposite = is_edge[:, :2], is_edge[:, 2:]
    errors = np.hypot(HELD.max_span_error, HELD.plane_deviations * fit.shape_errors(center, down))
    tolerances = (errors * (CARD_LENGTH, plane.shape.width))[:, None, None]
    spans_card = np.abs(offsets[:, None] + offsets) <= tolerances
    has_both = (one[..., None] & opposite[..., None, :] & spans_card).any(axis=(2, 3))
    return int(((one | opposite).any(axis=2).sum(axis=1) + has_both.sum(axis=1)).max())


def trace_outline(image: Array, plane: TablePlane, center: Array, down: Array) -> Array | None:
    """Returns the corners, in the frame, of a card that the plane locates only roughly.

    One long side may be missing, as on the top card of a row. It is taken to mirror the other.
    """
    lines = _side_lines(plane, down, np.arange(-HELD.trace_search, HELD.trace_search, HELD.edge_step))
    middles = lines.mean(axis=2, keepdims=True)
    turns = np.exp(1j * np.radians(np.arange(-HELD.trace_degrees, HELD.trace_degrees)))
    lines = (
        (middles + turns[:, None, None, None] * (lines - middles))
        .swapaxes(0, 1)
        .reshape(4, -1, HELD.edge_samples)
    )
    contrasts = _contrasts(image, plane, complex(*center) + lines)
    best = contrasts.max(axis=1)
    is_found = best > max(HELD.min_trace_contrast, HELD.min_trace_share * best.max())
    if not (is_found[0::2].all() and is_found[1::2].any()):
        return None
    # The lines that come close to the best one surround the true edge.
    weights = np.maximum(contrasts - HELD.trace_peak * best[:, None], 1e-9)[..., None]
    ends = (weights * lines[..., [0, -1]]).sum(axis=1) / weights.sum(axis=1)
    ends = np.where(is_found[:, None], ends, -np.roll(ends, 2, axis=0))
    starts, directions = ends[:, 0], ends[:, 1] - ends[:, 0]
    next_directions = np.roll(directions, -1)
    steps = ((np.roll(starts, -1) - starts) / next_directions).imag / (directions / next_directions).imag
    corners = complex(*center) + starts + steps * directions
    return plane.to_frame(np.column_stack([corners.real, corners.imag]))


def _side_lines(plane: TablePlane, down: Array, offsets: Array) -> Array:
    """Returns points along each side, moved out by each offset, as complex numbers from the card's center."""
    reaches = np.array([CARD_LENGTH, plane.shape.width] * 2)[:, None, None] / 2
    along = np.linspace(-HELD.straight_share, HELD.straight_share, HELD.edge_samples) * np.roll(
        reaches, 1, axis=0
    )
    return np.asarray(complex(*down) / np.hypot(*down) * _NORMALS * (reaches + offsets[:, None] + 1j * along))


def _contrasts(image: Array, plane: TablePlane, lines: Array) -> Array:
    """Returns the contrast that most of each line has across it. A line is a row of points on the table."""
    size = np.array(image.shape[1::-1])
    pixels = plane.to_frame(np.stack([lines.real, lines.imag], axis=-1).reshape(-1, HELD.edge_samples, 2))
    low = (pixels.min(axis=(0, 1)) - 3).clip(0, size - 1).astype(int)
    high = (pixels.max(axis=(0, 1)) + 4).clip(low + 1, size).astype(int)
    paper = cv2.GaussianBlur(paper_channel(image[low[1] : high[1], low[0] : high[0]]), (3, 3), 0)
    tangents = pixels[:, -1:] - pixels[:, :1]
    normals = tangents[..., ::-1] * (1, -1) / (np.linalg.norm(tangents, axis=2, keepdims=True) + 1e-9)
    one, other = (sample(paper, pixels - low - 0.5 + side * normals) for side in (1, -1))
    slopes = np.sort((one - other) * ((pixels > 0) & (pixels < size)).all(axis=2))
    weakest = round((1 - HELD.min_edge_share) * HELD.edge_samples)
    return np.asarray(np.maximum(slopes[:, weakest], -slopes[:, -1 - weakest]).reshape(lines.shape[:-1]))
