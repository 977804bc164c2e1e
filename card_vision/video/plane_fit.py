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
from card_vision.video.config import PLANE
from card_vision.video.table_plane import CARD_LENGTH, CardShape, TablePlane, pose_endpoints

_DECK = CardShape()
_DECK_MEANS = (
    math.log(_DECK.width),
    math.log(_DECK.diagonal),
    _DECK.diagonal_angle,
    math.log(_DECK.index_size),
)
_CAMERA = PLANE.pitch, PLANE.roll, PLANE.log_height, PLANE.log_focal_length
_PRIOR_MEANS, _PRIOR_SPREADS = np.array([*_CAMERA, *zip(_DECK_MEANS, PLANE.deck_spreads, strict=True)]).T
_PITCH, _ROLL, _HEIGHT, _FOCAL_LENGTH, _WIDTH, _DIAGONAL, _ANGLE, _INDEX_SIZE = range(8)  # The parameters.
_STEP = 1e-3  # For numerical derivatives, in standard deviations.


class Kind(IntEnum):
    FACE = 0  # The outline of a card whose opposite indices were read.
    OUTLINE = 1  # Any other outline, such as the top of the stock.
    DIAGONAL = 2  # The rank and suit of each of a card's opposite indices.


@dataclass(frozen=True, eq=False)
class Measurement:
    kind: Kind
    points: Array  # Four, in the frame's pixels.
    is_traced: bool = False  # It is an outline of which one side may have been inferred.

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
        starts = [] if start is None else [start]
        if start is None or len(measurements) <= PLANE.max_ambiguous:
            starts += self._search()
        self.cost, parameters, deviations = min(map(self._descend, starts), key=lambda found: found[0])
        self.parameters = parameters
        self._variants = np.vstack([parameters, parameters + _STEP * deviations])
        self._variant_homographies = _homographies(self._variants, self._size)
        width, diagonal, _, index_size = np.exp(parameters[_WIDTH:]).tolist()
        shape = CardShape(width, diagonal, float(parameters[_ANGLE]), index_size)
        self.plane = TablePlane(self._variant_homographies[0], shape)

    def count(self, kind: Kind) -> int:
        return sum(each.kind is kind for each in self.measurements)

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
        errors = np.log(np.abs(ends[:, 1] - ends[:, 0]) + 1e-9) - self._variants[:, _INDEX_SIZE]
        return float(errors[0] / math.hypot(PLANE.index_size_error, *(errors[1:] - errors[0]) / _STEP))

    def shape_errors(self, center: Array, down: Array) -> Array:
        """Returns the relative standard deviations of the length and width of a card there on the table."""
        arms = np.array([down, -down, down[::-1] * (1, -1), down[::-1] * (-1, 1)]) / np.hypot(*down)
        ends = _to_table(
            self._variant_homographies, self.plane.to_frame(center + arms * CARD_LENGTH / 2)[None]
        )
        sizes = np.log(np.abs(ends[:, 0, 0::2] - ends[:, 0, 1::2]) + 1e-9)
        sizes[:, 1] -= self._variants[:, _WIDTH]
        return np.asarray(np.linalg.norm(sizes[1:] - sizes[0], axis=0) / _STEP)

    def _search(self) -> list[Array]:
        """Returns the best of a grid of pitches and rolls, and a high and a low camera, to descend from.

        A card seen from above is much like one tilted the other way, or turned and seen from the side.
        """
        angles = np.radians([*PLANE.usual_angles, *product(range(-10, 85, 5), range(-60, 61, 15))])
        grid = np.tile(_PRIOR_MEANS, (len(angles), 1))
        grid[:, [_PITCH, _ROLL]] = angles
        first = min(self.measurements, key=lambda each: each.kind)
        points = _to_table(_homographies(grid, self._size), first.points[None])[:, 0]
        diagonal = _DECK.diagonal if first.kind is Kind.DIAGONAL else math.hypot(CARD_LENGTH, _DECK.width)
        grid[:, _HEIGHT] += np.log(diagonal / (np.abs(points[:, :2] - points[:, 2:]).mean(axis=1) + 1e-9))
        return [
            *grid[: len(PLANE.usual_angles)],
            grid[(self._all_residuals(grid) ** 2).sum(axis=1).argmin()],
        ]

    def _descend(self, parameters: Array) -> tuple[float, Array, Array]:
        """Returns the cost, the parameters and a square root of their covariance, by Gauss-Newton steps."""
        nudges = np.vstack([np.zeros_like(parameters), np.diag(_STEP * _PRIOR_SPREADS)])
        for _ in range(PLANE.iterations):
            residuals = self._all_residuals(parameters + nudges)
            orthogonal, triangular = np.linalg.qr((residuals[1:] - residuals[0]).T / _STEP)
            deviations = np.linalg.inv(triangular).T * _PRIOR_SPREADS
            step = -residuals[0] @ orthogonal @ deviations
            trials = parameters + np.outer(PLANE.step_lengths, step)
            costs = (self._all_residuals(trials) ** 2).sum(axis=1)
            parameters = trials[costs.argmin()]
            if (residuals[0] ** 2).sum() - costs.min() < PLANE.min_gain:
                break
        return float(costs.min()), parameters, deviations

    def _all_residuals(self, parameters: Array) -> Array:
        measured = self._residuals(parameters, self.measurements).reshape(len(parameters), -1)
        diagonal, index_size = np.exp(parameters[:, _DIAGONAL]), np.exp(parameters[:, _INDEX_SIZE])
        mean, spread = PLANE.diagonal_at_no_index
        inset = (diagonal + PLANE.diagonal_loss * index_size - mean) / spread
        return np.column_stack([measured, inset, (parameters - _PRIOR_MEANS) / _PRIOR_SPREADS])

    def _residuals(self, parameters: Array, measurements: Sequence[Measurement]) -> Array:
        """Returns five residuals, in standard deviations, for each set of parameters and each measurement."""
        pixels, kinds = np.array([m.points for m in measurements]), np.array([m.kind for m in measurements])
        points, is_pair = _to_table(_homographies(parameters, self._size), pixels), kinds == Kind.DIAGONAL
        residuals, deck = np.zeros((*points.shape[:2], 5)), parameters.T[_WIDTH:, :, None]
        residuals[:, is_pair, :3] = _diagonal_residuals(points[:, is_pair], *deck[1:])
        outlines = [each for each in measurements if each.kind is not Kind.DIAGONAL]
        residuals[:, ~is_pair] = _outline_residuals(points[:, ~is_pair], outlines, deck[0])
        return residuals


def guess_plane(size: Array, pitch_degrees: float, height: float) -> TablePlane:
    """Returns the plane that a usual, level camera sees in a frame of this size, from a height in meters."""
    parameters = _PRIOR_MEANS.copy()
    parameters[[_PITCH, _HEIGHT]] = math.radians(pitch_degrees), math.log(height)
    return TablePlane(_homographies(parameters[None], size)[0])


def _homographies(parameters: Array, size: Array) -> Array:
    pitch, roll, log_height, log_focal_length = parameters[:, :_WIDTH].T
    sin_pitch, cos_pitch, sin_roll, cos_roll = np.sin(pitch), np.cos(pitch), np.sin(roll), np.cos(roll)
    right = np.stack([cos_roll, -sin_roll * sin_pitch, -sin_roll * cos_pitch], axis=1)
    near = np.stack([0 * pitch, cos_pitch, -sin_pitch], axis=1)
    down = np.stack([sin_roll, cos_roll * sin_pitch, cos_roll * cos_pitch], axis=1)
    height = np.exp(log_height)[:, None]
    matrices = np.stack([height * right, height * near, down], axis=1)
    matrices[..., :2] /= np.exp(log_focal_length)[:, None, None] * size.max()
    matrices[..., 2] -= matrices[..., :2] @ size / 2
    return matrices


def _to_table(homographies: Array, pixels: Array) -> Array:
    """Returns complex numbers, for each homography and each row of pixels."""
    mapped = pixels @ homographies[:, None, :, :2].swapaxes(2, 3) + homographies[:, None, None, :, 2]
    return np.asarray((mapped[..., 0] + 1j * mapped[..., 1]) / np.maximum(mapped[..., 2], 1e-3))


def _outline_residuals(corners: Array, outlines: Sequence[Measurement], log_width: Array) -> Array:
    """On the plane, an outline is a rectangle of a card's size and proportions."""
    a, b, c, d = np.moveaxis(corners, 2, 0)
    one, other = (b - a + c - d) / 2 + 1e-9, (d - a + c - b) / 2 + 1e-9
    taper, ratio = (a - b + c - d) / CARD_LENGTH, one / other
    pixels = np.reshape([each.points for each in outlines], (-1, 4, 2))
    is_unnamed, is_traced = np.reshape([(m.kind is Kind.OUTLINE, m.is_traced) for m in outlines], (-1, 2)).T
    sides_px = np.linalg.norm(pixels - np.roll(pixels, 1, axis=1), axis=2).min(axis=1)
    error = np.hypot(PLANE.outline_error, 2 * PLANE.corner_error_px / sides_px)
    taper /= np.hypot(error, is_traced * PLANE.traced_taper_error)
    aspect = np.abs(np.log(np.abs(ratio))) - (math.log(CARD_LENGTH) - log_width)
    scale = np.log(np.maximum(np.abs(one), np.abs(other)) / CARD_LENGTH)
    back_scale, back_scale_error = PLANE.back_scale
    return np.stack(
        [
            taper.real,
            taper.imag,
            ratio.real / np.abs(ratio) / error,
            aspect / np.hypot(error, is_unnamed * PLANE.back_aspect_error),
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
            (np.log(np.abs(diagonal)) - log_diagonal) / PLANE.diagonal_error,
            (np.abs(np.angle(diagonal / down)) - angle) / PLANE.diagonal_angle_error,
            (np.log(np.abs(down)) - log_index_size) / PLANE.index_size_error,
        ],
        axis=2,
    )
