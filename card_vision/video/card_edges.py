"""Checks for a card's edges where they would be if it lay on the table."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import HELD
from card_vision.video.outlines import paper_channel, sample
from card_vision.video.plane_fit import PlaneFit
from card_vision.video.table_plane import CARD_LENGTH, TablePlane

_NORMALS = np.array([1, 1j, -1, -1j])[:, None, None]  # Of the sides, as complex numbers. The length is real.


class Edges(NamedTuple):
    sides: int  # Of the card's four, however faint.
    square_ends: list[complex]
    """The outward direction of each long side that shows with square corners, a card's length apart.

    A row has one at each end, even where glare hides the edges between its cards. A fan has at most
    one, on its top card.
    """


def count_edges(image: Array, fit: PlaneFit, center: Array, down: Array, pivot: Array) -> Edges:
    """Counts the edges of a card that show, at the best of a few small turns about `pivot`.

    `down` is the direction of its long side. All three are on the table.
    """
    plane, offsets = fit.plane, np.arange(-HELD.edge_search, HELD.edge_search, HELD.edge_step)
    turns = np.exp(1j * np.radians(HELD.turns_degrees))[:, None, None, None]
    lines = complex(*pivot) + turns * (complex(*(center - pivot)) + _side_lines(plane, down, offsets))
    slopes = _slopes(image, plane, lines)  # By turn, side, offset and sample.
    errors = np.hypot(HELD.max_span_error, HELD.plane_deviations * fit.shape_errors(center, down))
    tolerances = (errors * (CARD_LENGTH, plane.shape.width))[:, None, None]
    span_errors = np.abs(offsets[:, None] + offsets)  # By the offsets of two opposite sides.
    sides = _count_sides(slopes, span_errors <= tolerances)
    ends = _find_square_ends(slopes, span_errors <= HELD.max_end_error * CARD_LENGTH)
    return Edges(sides, [complex(*down) * 1j**side for side in ends])


def trace_outline(image: Array, plane: TablePlane, center: Array, down: Array) -> Array | None:
    """Returns the corners, in the frame, of a card that the plane locates only roughly.

    One long side may be missing, as on the top card of a row. It is taken to mirror the other.
    """
    lines = _side_lines(plane, down, np.arange(-HELD.trace_search, HELD.trace_search, HELD.edge_step))
    middles = lines.mean(axis=2, keepdims=True)
    turns = np.exp(1j * np.radians(np.arange(-HELD.trace_degrees, HELD.trace_degrees)))
    turned = middles + turns[:, None, None, None] * (lines - middles)
    lines = turned.swapaxes(0, 1).reshape(4, -1, HELD.edge_samples)
    contrasts = _contrasts(_slopes(image, plane, complex(*center) + lines))
    best = contrasts.max(axis=1)
    is_found = best > max(HELD.min_table_contrast, HELD.min_trace_share * best.max())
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


def _count_sides(slopes: Array, spans_card: Array) -> int:
    is_edge = _contrasts(slopes) > HELD.min_edge_contrast
    one, opposite = is_edge[:, :2], is_edge[:, 2:]
    has_both = (one[..., None] & opposite[..., None, :] & spans_card).any(axis=(2, 3))
    return int(((one | opposite).any(axis=2).sum(axis=1) + has_both.sum(axis=1)).max())


def _find_square_ends(slopes: Array, spans_length: Array) -> Iterator[int]:
    is_rim = slopes > HELD.min_table_contrast
    for side in (1, 3):
        has_side = (is_rim[:, side].mean(axis=2) >= HELD.min_edge_share).any(axis=1)
        # Samples run around the card, so a side starts where the one before it stops.
        before = is_rim[:, side - 1, :, -HELD.corner_samples :].all(axis=2)
        after = is_rim[:, side - 3, :, : HELD.corner_samples].all(axis=2)
        if (has_side & (before & (after @ spans_length)).any(axis=1)).any():
            yield side


def _side_lines(plane: TablePlane, down: Array, offsets: Array) -> Array:
    """Returns points along each side, moved out by each offset, as complex numbers from the card's center."""
    reaches = np.array([CARD_LENGTH, plane.shape.width] * 2)[:, None, None] / 2
    shares = np.linspace(-HELD.straight_share, HELD.straight_share, HELD.edge_samples)
    along = shares * np.roll(reaches, 1, axis=0)
    return np.asarray(complex(*down) / np.hypot(*down) * _NORMALS * (reaches + offsets[:, None] + 1j * along))


def _slopes(image: Array, plane: TablePlane, lines: Array) -> Array:
    """Returns how much lighter the card's side of a line is, at each of its points on the table."""
    size = np.array(image.shape[1::-1])
    pixels = plane.to_frame(np.stack([lines.real, lines.imag], axis=-1).reshape(-1, HELD.edge_samples, 2))
    low = (pixels.min(axis=(0, 1)) - 3).clip(0, size - 1).astype(int)
    high = (pixels.max(axis=(0, 1)) + 4).clip(low + 1, size).astype(int)
    paper = cv2.GaussianBlur(paper_channel(image[low[1] : high[1], low[0] : high[0]]), (3, 3), 0)
    tangents = pixels[:, -1:] - pixels[:, :1]
    normals = tangents[..., ::-1] * (1, -1) / (np.linalg.norm(tangents, axis=2, keepdims=True) + 1e-9)
    outside, inside = (sample(paper, pixels - low - 0.5 + side * normals) for side in (1, -1))
    is_in_frame = ((pixels > 0) & (pixels < size)).all(axis=2)
    return np.asarray(((inside - outside) * is_in_frame).reshape(lines.shape))


def _contrasts(slopes: Array) -> Array:
    """Returns the contrast that most of each line has across it, whichever side is the lighter."""
    ordered, weakest = np.sort(slopes), round((1 - HELD.min_edge_share) * HELD.edge_samples)
    return np.asarray(np.maximum(ordered[..., weakest], -ordered[..., -1 - weakest]))
