"""Finds card outlines: quadrilaterals with four straight, uninterrupted edges, face up or face down."""

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import PLANE


def paper_channel(image: Array) -> Array:
    """Returns the darkest of each pixel's channels. Paper is light in all three, unlike felt, wood or ink."""
    red, green, blue = cv2.split(image)
    return np.asarray(cv2.min(cv2.min(red, green), blue))


def find_outlines(image: Array, pixels: Array) -> list[Array]:
    """Returns the corners of each outline around these pixels, clockwise."""
    long_side = max(image.shape)
    left, top = (pixels.min(axis=0) - PLANE.outline_margin * long_side).clip(0).astype(int)
    right, bottom = (pixels.max(axis=0) + PLANE.outline_margin * long_side).astype(int)
    paper = paper_channel(image[top:bottom, left:right])
    scale = min(1.0, PLANE.search_side_px / long_side)
    small = cv2.blur(cv2.resize(paper, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), (2, 2))
    darkest, lightest, _, _ = cv2.minMaxLoc(small)
    found: list[Array] = []
    for level in PLANE.outline_levels:
        mask = cv2.threshold(small, darkest + level * (lightest - darkest), 1, cv2.THRESH_BINARY)[1]
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            rough = _to_quadrilateral(contour, long_side * scale)
            if rough is None or (corners := _fit_edges(paper, rough / scale)) is None:
                continue
            if _stands_alone(paper, corners) and not any(_is_same(corners, other) for other in found):
                found.append(corners)
    return [corners + np.array([left, top]) + 0.5 for corners in found]


def contains(corners: Array, point: Array) -> bool:
    return cv2.pointPolygonTest(corners.astype(np.float32), (float(point[0]), float(point[1])), False) >= 0


def sample(gray: Array, points: Array) -> Array:
    """Interpolates an image at a two-dimensional grid of points."""
    flat = cv2.remap(gray, points.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return np.asarray(flat, np.float32)


def _to_quadrilateral(contour: Array, long_side: float) -> Array | None:
    if len(contour) < 4 or (area := cv2.contourArea(contour)) < (PLANE.min_side * long_side) ** 2:
        return None
    hull = cv2.convexHull(contour)
    if area < PLANE.min_fill * cv2.contourArea(hull):
        return None
    tolerance = PLANE.corner_tolerance * cv2.arcLength(hull, True)
    corners = cv2.approxPolyDP(hull, tolerance, True)[:, 0].astype(float)
    sides = np.hypot(*(corners - np.roll(corners, 1, axis=0)).T) / long_side
    is_card_sized = PLANE.min_side < min(sides) and max(sides) < PLANE.max_side
    return corners if len(corners) == 4 and is_card_sized else None


def _is_same(a: Array, b: Array) -> bool:
    return bool(np.linalg.norm(a[:, None] - b, axis=2).min(axis=1).max() < PLANE.edge_search_px)


def _fit_edges(paper: Array, corners: Array) -> Array | None:
    """Moves each side to the steepest edge beside it. Returns None unless all four are straight."""
    offsets, lines = np.arange(-PLANE.edge_search_px - 1, PLANE.edge_search_px + 2), []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        along = (end - start) / np.hypot(*(end - start))
        outward = np.array([along[1], -along[0]])
        inset = PLANE.corner_share * (end - start)
        points = np.linspace(start + inset, end - inset, PLANE.edge_samples)
        grid = points[:, None] + offsets[:, None] * outward
        profiles = sum(sample(paper, grid + shift * along) for shift in (-1.5, 0, 1.5)) / 3
        slopes = np.asarray(profiles)[:, 2:] - np.asarray(profiles)[:, :-2]
        slopes *= np.sign(slopes[:, 2:-2].sum())
        rows, peaks = np.arange(len(points)), slopes[:, 1:-1].argmax(axis=1) + 1
        before, peak, after = (slopes[rows, peaks + step] for step in (-1, 0, 1))
        fractions = ((before - after) / (2 * np.minimum(before - 2 * peak + after, -1e-3))).clip(-1, 1)
        edge = points + (peaks + fractions - PLANE.edge_search_px)[:, None] * outward
        dx, dy, x, y = cv2.fitLine(edge.astype(np.float32), cv2.DIST_HUBER, 0, 0.01, 0.01).ravel()
        errors = np.sort(np.abs((edge - (x, y)) @ (dy, -dx)))
        if errors[-2] > PLANE.max_edge_error_px or np.sort(peak)[1] < PLANE.min_edge_contrast:
            return None
        lines.append((dy, -dx, dx * y - dy * x))
    crossings = np.cross(np.roll(lines, 1, axis=0), lines)
    return np.asarray(crossings[:, :2] / crossings[:, 2:])


def _stands_alone(paper: Array, corners: Array) -> bool:
    """Whether what lies beyond each corner continues along the sides, unlike a checked tablecloth."""
    center = corners.mean(axis=0)
    ring = np.stack([corners, (corners + np.roll(corners, 1, axis=0)) / 2]) - center
    outside, inside = (sample(paper, center + scale * ring) for scale in PLANE.ring_scales)
    contrast = abs(np.median(outside[1] - inside[1]))
    return bool(np.median(np.abs(outside[0] - outside[1])) < PLANE.max_ring_change * contrast)
