"""Input and output of the detector, the network that locates corner indices and face-up cards."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.geometry import Array, index_sizes
from card_vision.networks import Network, sigmoid

STRIDE = 8  # Input pixels per output cell.
SCORE, FACE, OFFSET, DIRECTION, LOG_SIZE = 0, 1, slice(2, 4), slice(4, 6), 6
"""The output channels. FACE is whether a cell is on a face-up card."""
BASE_INDEX_PX = 14.0  # The index size at which LOG_SIZE is zero.
LIKELY_SCORE = 0.4
HIGH_SCORE = 0.7  # Nearly every whole index reaches this score, and nearly no false positive does.


@dataclass(frozen=True)
class FaceUpMask:
    """The probability that each cell of a grid is on a face-up card."""

    probabilities: Array
    cell_px: float

    def cells_at(self, points: Array) -> tuple[Array, Array]:
        """Returns the rows and columns under points of the image."""
        height, width = self.probabilities.shape
        cells = (points / self.cell_px).astype(int)
        return cells[..., 1].clip(0, height - 1), cells[..., 0].clip(0, width - 1)

    def probability_at(self, points: Array) -> Array:
        return np.asarray(self.probabilities[self.cells_at(points)])


@dataclass(frozen=True)
class Proposals:
    """Possible indices that have not been classified yet, and one face map for each scale searched."""

    poses: Array
    scores: Array
    face_maps: list[FaceUpMask]

    def face_map_for(self, index_size: float) -> FaceUpMask:
        """Returns the map from the scale at which indices of this size are detected best."""
        best_px = 0.8 * BASE_INDEX_PX
        return min(self.face_maps, key=lambda m: abs(np.log(index_size * STRIDE / m.cell_px / best_px)))


def brighten(image: Array) -> Array:
    brightest = float(np.percentile(image[::8, ::8], 99.5))
    return image if brightest > 200 else cv2.convertScaleAbs(image, alpha=200 / max(brightest, 40))


def pad_to_multiple(image: Array, multiple: int) -> Array:
    height, width = image.shape[:2]
    return cv2.copyMakeBorder(image, 0, -height % multiple, 0, -width % multiple, cv2.BORDER_REPLICATE)


def detector_input(images: Array) -> Array:
    """Stores the channels as separate planes, as `Network.run` needs them, which saves it a copy."""
    planes = images.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    planes -= 128
    planes /= 64
    return planes.transpose(0, 2, 3, 1)


def propose_indices(image: Array, network: Network, min_score: float, max_count: int) -> Proposals:
    """Runs the detector at one scale, on an image whose sides are multiples of twice the stride."""
    maps = network.run(detector_input(image[None]))[0]
    poses, scores = find_peaks(maps, min_score, keep_above=LIKELY_SCORE)
    kept = non_maximum_suppression(poses, scores, 4 * max_count, max_count)
    return Proposals(poses[kept], scores[kept], [FaceUpMask(sigmoid(maps[FACE]), STRIDE)])


def find_peaks(maps: Array, min_score: float, keep_above: float = 1.0) -> tuple[Array, Array]:
    """Returns the poses and scores at local maxima, and at every cell that scores over `keep_above`."""
    scores = sigmoid(maps[SCORE])
    is_maximum = scores == cv2.dilate(scores, np.ones((3, 3), np.uint8))
    rows, columns = np.nonzero((scores >= min_score) & is_maximum | (scores > keep_above))
    cells = maps[:, rows, columns]
    centers = (np.stack([columns, rows]) + 0.5 + cells[OFFSET]) * STRIDE
    directions = cells[DIRECTION] / (np.hypot(*cells[DIRECTION]) + 1e-6)
    vectors = directions * BASE_INDEX_PX * np.exp(cells[LOG_SIZE])
    return np.concatenate([centers, vectors]).T, scores[rows, columns]


def non_maximum_suppression(poses: Array, scores: Array, max_candidates: int, max_kept: int) -> list[int]:
    """Returns the row of the best pose in each cluster of near duplicates, best first."""
    kept: list[int] = []
    for i in np.argsort(-scores)[:max_candidates]:
        offsets = poses[kept] - poses[i]
        distances = np.maximum(np.hypot(*offsets[:, :2].T), index_sizes(offsets))
        if not (distances < 0.4 * index_sizes(poses[kept])).any():
            kept.append(i)
    return kept[:max_kept]
