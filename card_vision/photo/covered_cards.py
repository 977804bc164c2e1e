"""The cover detector, the network that finds where a finger, a coin or glare hides a card's index."""

import math
from dataclasses import dataclass

import numpy as np

from card_vision.classifier import JITTERS
from card_vision.detector import SCORE, STRIDE, detector_input
from card_vision.geometry import Array, Cropper, CropWindow, transform_pose
from card_vision.networks import Network, sigmoid
from card_vision.photo.config import HIDDEN
from card_vision.photo.exposed_corners import ExposedCorner

COVER_WINDOW = CropWindow(96, 64, 10.0, 54, 20)
"""Holds the next index on either side in the widest fan, and the edges of the cards below them."""


@dataclass(frozen=True, eq=False)
class CoveredIndex:
    pose: Array  # It has the size and direction of the index that was read beside it.
    probability: float


def find_covered_indices(
    cropper: Cropper, corners: list[ExposedCorner], network: Network
) -> list[CoveredIndex]:
    if not corners:
        return []
    log_odds, poses = _look_beside(cropper, [corner.index.pose for corner in corners], network)
    covered: list[CoveredIndex] = []
    for i in np.argsort(-log_odds):
        index, threshold = corners[i].index, corners[i].choose_threshold(HIDDEN.cover_thresholds)
        radius = HIDDEN.same_cover_spacing * index.index_size
        is_new = all(math.dist(poses[i, :2], other.pose[:2]) > radius for other in covered)
        if is_new and sigmoid(log_odds[i]) > HIDDEN.min_retry_probability:
            jittered, _ = _look_beside(cropper, [transform_pose(index.pose, *j) for j in JITTERS], network)
            if (probability := float(sigmoid(np.mean([log_odds[i], *jittered])))) > threshold:
                covered.append(CoveredIndex(poses[i], probability))
    return covered


def _look_beside(cropper: Cropper, poses: list[Array], network: Network) -> tuple[Array, Array]:
    """Returns, for each pose, the log odds of a covered index near it, and that index's likeliest pose."""
    maps = network.run_batched(cropper.crop(poses, COVER_WINDOW), detector_input)[:, SCORE]
    logits = maps.reshape(len(poses), -1)
    rows, columns = np.unravel_index(logits.argmax(axis=1), maps.shape[1:])
    pixels = (np.column_stack([columns, rows]) + 0.5) * STRIDE
    offsets = (pixels - (COVER_WINDOW.index_x, COVER_WINDOW.index_y)) / COVER_WINDOW.index_size
    found = [transform_pose(pose, 0, 1, *offset) for pose, offset in zip(poses, offsets, strict=True)]
    return np.logaddexp.reduce(logits, axis=1), np.array(found)
