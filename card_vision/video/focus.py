"""Measures how blurred the cards are, so that a frame that is out of focus is not trusted.

Blur is the standard deviation, in pixels, of the Gaussian that would soften a perfect edge as much.
"""

import math
from collections import deque
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import PICTURE


class FocusMonitor:
    """Judges by the cards, because autofocus that has left them is often sharp on somebody's arm."""

    def __init__(self) -> None:
        self.blur = 0.0  # Of the cards, when they were last in view. Zero until then.
        self.is_changing = False  # The focus differs from the previous frame's.
        self.has_improved = False  # The table is sharper than it was, so it is worth reading again.
        self.index_size = 0.0  # In pixels. Zero until an index has been seen.
        self._best_blur, self._worst_blur = math.inf, 0.0
        self._recent: deque[float] = deque(maxlen=PICTURE.trend_frames)
        self._blind_since: float | None = None
        self._outage = (0.0, 0.0)  # When the cards were last too blurred to read, and when that ended.

    @property
    def is_blind(self) -> bool:
        """Whether an index would be misread."""
        return self._blind_since is not None

    def is_lost(self, now: float) -> bool:
        return self._blind_since is not None and now - self._blind_since >= PICTURE.blurry_seconds

    def is_catching_up(self, now: float) -> bool:
        """Whether the table is still being read again after a lasting blur, so that cards may be missing."""
        start, end = self._outage
        return end - start >= PICTURE.blurry_seconds and now - end < PICTURE.catch_up_seconds

    def arrival_time(self, changed_at: float, still_since: float) -> float:
        """Returns when a card that was just read came. If the image was blurred, arms have passed since."""
        start, end = self._outage
        return (
            changed_at
            if start < changed_at < end and still_since < end + PICTURE.catch_up_seconds
            else still_since
        )

    def update(self, image: Array, card_cells: Array, index_sizes: Sequence[float], now: float) -> None:
        """`index_sizes` are in pixels, of the indices in view. They set how much blur is too much."""
        if index_sizes:
            self.index_size = median(index_sizes)
        was_blind, previous = self.is_blind, self.blur
        on_cards = measure_blur(image, card_cells, PICTURE.edge_percentile)
        self.blur = on_cards or previous
        blur = on_cards or measure_blur(image, np.ones_like(card_cells), percentile=0) or 0.0
        is_recovering = was_blind and is_sharper(self.blur, previous)
        if not is_recovering and blur < self._max_blur(image):
            if self._blind_since is not None:
                self._outage, self._blind_since = (self._blind_since, now), None
        elif not was_blind:
            self._blind_since = now
        sharp, soft = sorted((self.blur, previous))
        self.is_changing = (
            self.index_size > 0 and soft > PICTURE.min_blind_blur_px and is_sharper(sharp, soft)
        )
        self.has_improved = was_blind and not self.is_blind
        if self.is_blind:
            self._recent.clear()
            self._worst_blur = 0.0
        elif on_cards and self.index_size:
            self._follow_trend(on_cards, has_indices=bool(index_sizes))

    def _follow_trend(self, blur: float, *, has_indices: bool) -> None:
        """With no index in view, the blur is of fans and hands, which are a little soft when they move."""
        self._recent.append(blur)
        level = median(self._recent)
        was_soft = has_indices or self._worst_blur > PICTURE.min_blind_blur_px
        self.has_improved |= was_soft and is_sharper(level, self._worst_blur)
        self._best_blur = min(self._best_blur, level)
        self._worst_blur = level if self.has_improved else max(self._worst_blur, level)

    def _max_blur(self, image: Array) -> float:
        """A camera that is always soft is read while it can be. One that has been sharp is waited for."""
        index_size = self.index_size or PICTURE.guessed_index * max(image.shape)
        lost = max(PICTURE.lost_ratio * self._best_blur, PICTURE.harmless_blur * index_size)
        limit = max(PICTURE.min_blind_blur_px, min(lost, PICTURE.unreadable_blur * index_size))
        return limit / PICTURE.refocus_ratio if self.is_blind else limit


def is_sharper(blur: float, other: float) -> bool:
    sharp, soft = (math.hypot(each, PICTURE.pixel_blur_px) for each in (blur, other))
    return blur > 0 and sharp * PICTURE.refocus_ratio < soft


def measure_blur(image: Array, cells: Array, percentile: float, step: int = 1) -> float | None:
    """Returns the blur of the strongest edges in these cells of the image, or None if they have too few.

    Smoothing flattens a sharp edge's slope much more than a soft one's, whatever its contrast.
    """
    patches = _find_edges(image, cells, min(step * PICTURE.patch_px, *image.shape[:2]))
    if len(patches) < PICTURE.min_edges:
        return None
    size = PICTURE.patch_px, PICTURE.patch_px * len(patches)
    strip = cv2.resize(np.vstack(patches), size, interpolation=cv2.INTER_AREA)
    strip = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine, coarse = PICTURE.probe_sigmas_px
    ratios = _steepest_slopes(strip, fine) / _steepest_slopes(strip, coarse)
    ratio = float(np.percentile(ratios, 100 - percentile))
    variance = (coarse**2 - fine**2) / max(ratio**2 - 1, 0.02) - fine**2
    blur = step * math.sqrt(max(variance, 0.1))
    can_halve = 4 * step * PICTURE.patch_px < min(image.shape[:2])
    needs_halving = can_halve and blur > step * PICTURE.max_measurable_px
    return measure_blur(image, cells, percentile, 2 * step) if needs_halving else blur


def _find_edges(image: Array, cells: Array, side: int) -> list[Array]:
    """Returns a square patch around each of the cells with the most contrast."""
    if not cells.any():
        return []
    small = cv2.resize(image, (2 * cells.shape[1], 2 * len(cells)), interpolation=cv2.INTER_NEAREST)
    contrast = cv2.morphologyEx(small[..., 1], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[1::2, 1::2]
    candidates = np.argwhere(cells & (contrast >= PICTURE.min_edge_contrast))
    strongest = candidates[np.argsort(contrast[tuple(candidates.T)])[-PICTURE.max_edges :]]
    corners = (strongest + 0.5) * image.shape[:2] / cells.shape - side / 2
    corners = corners.astype(int).clip(0, np.subtract(image.shape[:2], side))
    return [image[top : top + side, left : left + side] for top, left in corners]


def _steepest_slopes(strip: Array, sigma: float) -> Array:
    """Takes patches stacked in a column, and leaves out their margins, where they touch."""
    smooth, margin = cv2.GaussianBlur(strip, (0, 0), sigma), math.ceil(3 * PICTURE.probe_sigmas_px[1])
    slopes = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
    inner = slopes.reshape(-1, PICTURE.patch_px, PICTURE.patch_px)[:, margin:-margin, margin:-margin]
    return np.asarray(inner.max(axis=(1, 2)) + 1e-3)
