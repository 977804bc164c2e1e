"""Fits the camera's pose and the deck's shape to measured cards, by nonlinear least squares with priors.

The fit keeps its covariance, so a card far from those that were measured is allowed a larger error.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import product

import numpy as np

from card_vision.geometry import Array
from card_vision.video.table_plane import CARD_LENGTH, CardShape, TablePlane, pose_endpoints


@dataclass(frozen=True)
class PlaneFitConfig:
    """Priors are (mean, standard deviation). Errors are standard deviations, relative unless they say."""

    pitch: tuple[float, float] = (0.7, 0.6)  # Radians from straight down: overhead to on a few books.
    roll: tuple[float, float] = (0.0, 0.25)  # Radians. A propped phone is nearly level.
    log_height: tuple[float, float] = (math.log(0.45), 0.7)  # Meters.
    log_focal_length: tuple[float, float] = (math.log(0.75), 0.35)  # Long sides: 67°, as on most phones.
    deck_spreads: tuple[float, ...] = (0.06, 0.12, 0.1, 0.35)  # Of `CardShape`'s fields, among decks.
    corner_error_px: float = 0.5  # Of an outline's corners.
    outline_error: float = 0.012  # From a bent card and the lens's distortion.
    back_scale: tuple[float, float] = (0.95, 0.08)  # An outline with no name may be the design on a back.
    back_aspect_error: float = 0.05
    diagonal_error: float = 0.022  # Includes the height of the discard pile.
    diagonal_angle_error: float = 0.06  # Radians, from the detector's error in an index's direction.
    index_size_error: float = 0.06  # The detector's, with the differences among ranks.
    iterations: int = 6


CONFIG = PlaneFitConfig()
_DECK = CardShape()
_DECK_MEANS = (
    math.log(_DECK.width),
    math.log(_DECK.diagonal),
    _DECK.diagonal_angle,
    math.log(_DECK.index_size),
)
_CAMERA = CONFIG.pitch, CONFIG.roll, CONFIG.log_height, CONFIG.log_focal_length
_PRIOR_MEANS, _PRIOR_SPREADS = np.array([*_CAMERA, *zip(_DECK_MEANS, CONFIG.deck_spreads, strict=True)]).T
_HEIGHT = 2  # Its place among the parameters.
_STEP = 1e-3  # For numerical derivatives, in standard deviations.


class Kind(IntEnum):
    FACE = 0  # The outline of a card whose opposite indices were read.
    OUTLINE = 1  # Any other outline, such as the top of the stock.
    DIAGONAL = 2  # The rank and suit of each of a card's opposite indices.


@dataclass(frozen=True, eq=False)
class Measurement:
    kind: Kind
    points: Array  # Four, in the frame's pixels.

    @classmethod
    def of_indices(cls, pose: Array, opposite: Array) -> "Measurement":
        return cls(Kind.DIAGONAL, np.vstack([pose_endpoints(pose), pose_endpoints(opposite)]))

    @property
    def center(self) -> Array:
        return np.asarray(self.points.mean(axis=0))


class PlaneFit:
    def __init__(self, measurements: Sequence[Measurement], size: Array, start: Array | None = None) -> None:
        """`size` is the frame's width and height. With no `start` for the parameters, it finds one."""
        self.measurements, self._size = list(measurements), size
        self.center: Array = np.median([each.center for each in measurements], axis=0)  # In the frame.
        parameters = self._search() if start is None else start
        steps = np.vstack([np.zeros_like(parameters), np.diag(_STEP * _PRIOR_SPREADS)])
        for _ in range(CONFIG.iterations):
            residuals = self._all_residuals(parameters + steps)
            jacobian = (residuals[1:] - residuals[0]) / _STEP
            covariance = np.linalg.inv(jacobian @ jacobian.T)
            step = -covariance @ jacobian @ residuals[0] * _PRIOR_SPREADS
            trials = parameters + np.outer([1, 0.5, 0.2, 0.05, 0], step)
            costs = (self._all_residuals(trials) ** 2).sum(axis=1)
            parameters, self.cost = trials[costs.argmin()], float(costs.min())
            if costs[-1] - self.cost < 0.01:
                break
        self.parameters = parameters
        deviations = np.linalg.cholesky(covariance).T * _PRIOR_SPREADS
        self._variants = np.vstack([parameters, parameters + _STEP * deviations])
        self._variant_homographies = self._homographies(self._variants)
        width, diagonal, _, index_size = np.exp(parameters[4:]).tolist()
        shape = CardShape(width, diagonal, float(parameters[6]), index_size)
        self.plane = TablePlane(self._variant_homographies[0], shape)

    def has(self, kind: Kind) -> bool:
        return any(each.kind is kind for each in self.measurements)

    def errors(self, measurements: Sequence[Measurement]) -> Array:
        """Returns each measurement's squared Mahalanobis distance from a card that lies on the plane."""
        residuals = self._residuals(self._variants, measurements)
        slopes = ((residuals[1:] - residuals[0]) / _STEP).transpose(1, 2, 0)
        covariances = np.eye(residuals.shape[2]) + slopes @ slopes.transpose(0, 2, 1)
        return np.asarray(
            (residuals[0] * np.linalg.solve(covariances, residuals[0, ..., None])[..., 0]).sum(1)
        )

    def size_error(self, pose: Array) -> float:
        """Returns how much larger an index is than one lying on the plane, in standard deviations."""
        ends = _to_table(self._variant_homographies, pose_endpoints(pose)[None])[:, 0]
        errors = np.log(np.abs(ends[:, 1] - ends[:, 0]) + 1e-9) - self._variants[:, -1]
        return float(errors[0] / math.hypot(CONFIG.index_size_error, *(errors[1:] - errors[0]) / _STEP))

    def _search(self) -> Array:
        """Tries a grid of pitches and rolls, each at the height that suits the first measurement."""
        angles = np.radians(list(product(range(-10, 85, 5), range(-60, 61, 15))))
        grid = np.tile(_PRIOR_MEANS, (len(angles), 1))
        grid[:, :2] = angles
        first = self.measurements[0]
        points = _to_table(self._homographies(grid), first.points[None])[:, 0]
        diagonal = _DECK.diagonal if first.kind is Kind.DIAGONAL else math.hypot(CARD_LENGTH, _DECK.width)
        grid[:, _HEIGHT] += np.log(diagonal / (np.abs(points[:, :2] - points[:, 2:]).mean(axis=1) + 1e-9))
        return np.asarray(grid[(self._all_residuals(grid) ** 2).sum(axis=1).argmin()])

    def _homographies(self, parameters: Array) -> Array:
        pitch, roll, log_height, log_focal_length = parameters[:, :4].T
        sin_pitch, cos_pitch, sin_roll, cos_roll = np.sin(pitch), np.cos(pitch), np.sin(roll), np.cos(roll)
        right = np.stack([cos_roll, -sin_roll * sin_pitch, -sin_roll * cos_pitch], axis=1)
        near = np.stack([0 * pitch, cos_pitch, -sin_pitch], axis=1)
        down = np.stack([sin_roll, cos_roll * sin_pitch, cos_roll * cos_pitch], axis=1)
        height = np.exp(log_height)[:, None]
        matrices = np.stack([height * right, height * near, down], axis=1)
        matrices[..., :2] /= np.exp(log_focal_length)[:, None, None] * self._size.max()
        matrices[..., 2] -= matrices[..., :2] @ self._size / 2
        return matrices

    def _all_residuals(self, parameters: Array) -> Array:
        measured = self._residuals(parameters, self.measurements).reshape(len(parameters), -1)
        return np.hstack([measured, (parameters - _PRIOR_MEANS) / _PRIOR_SPREADS])

    def _residuals(self, parameters: Array, measurements: Sequence[Measurement]) -> Array:
        """Returns five residuals, in standard deviations, for each set of parameters and each measurement."""
        pixels, kinds = np.array([m.points for m in measurements]), np.array([m.kind for m in measurements])
        points, is_pair = _to_table(self._homographies(parameters), pixels), kinds == Kind.DIAGONAL
        residuals, deck = np.zeros((*points.shape[:2], 5)), parameters.T[4:, :, None]
        residuals[:, is_pair, :3] = _diagonal_residuals(points[:, is_pair], *deck[1:])
        outlines = points[:, ~is_pair], pixels[~is_pair], kinds[~is_pair] == Kind.OUTLINE
        residuals[:, ~is_pair] = _outline_residuals(*outlines, deck[0])
        return residuals


def _to_table(homographies: Array, pixels: Array) -> Array:
    """Returns complex numbers, for each homography and each row of pixels."""
    mapped = pixels @ homographies[:, None, :, :2].swapaxes(2, 3) + homographies[:, None, None, :, 2]
    return np.asarray((mapped[..., 0] + 1j * mapped[..., 1]) / np.maximum(mapped[..., 2], 1e-3))


def _outline_residuals(corners: Array, pixels: Array, is_unnamed: Array, log_width: Array) -> Array:
    """On the plane, an outline is a rectangle of a card's size and proportions."""
    a, b, c, d = np.moveaxis(corners, 2, 0)
    one, other = (b - a + c - d) / 2 + 1e-9, (d - a + c - b) / 2 + 1e-9
    taper, ratio = (a - b + c - d) / CARD_LENGTH, one / other
    sides_px = np.linalg.norm(pixels - np.roll(pixels, 1, axis=1), axis=2).min(axis=1)
    error = np.hypot(CONFIG.outline_error, 2 * CONFIG.corner_error_px / sides_px)
    aspect = np.abs(np.log(np.abs(ratio))) - (math.log(CARD_LENGTH) - log_width)
    scale = np.log(np.maximum(np.abs(one), np.abs(other)) / CARD_LENGTH)
    back_scale, back_scale_error = CONFIG.back_scale
    return np.stack(
        [
            taper.real / error,
            taper.imag / error,
            ratio.real / np.abs(ratio) / error,
            aspect / np.hypot(error, is_unnamed * CONFIG.back_aspect_error),
            (scale - is_unnamed * math.log(back_scale)) / np.hypot(error, is_unnamed * back_scale_error),
        ],
        axis=2,
    )


def _diagonal_residuals(points: Array, log_diagonal: Array, angle: Array, log_index_size: Array) -> Array:
    """On the plane, opposite indices are the deck's distance apart, at its angle, and of its size."""
    rank, suit, other_rank, other_suit = np.moveaxis(points, 2, 0)
    down = (suit - rank - other_suit + other_rank) / 2 + 1e-9
    diagonal = (other_rank + other_suit - rank - suit) / 2 + 1e-9
    return np.stack(
        [
            (np.log(np.abs(diagonal)) - log_diagonal) / CONFIG.diagonal_error,
            (np.abs(np.angle(diagonal / down)) - angle) / CONFIG.diagonal_angle_error,
            (np.log(np.abs(down)) - log_index_size) / CONFIG.index_size_error,
        ],
        axis=2,
    )
