"""Runs the detector and classifier on one region of the table, rectified to look as it does from above.

The tracker uses the networks nowhere else.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from card_vision import detector
from card_vision.classifier import Detection, classify_proposals
from card_vision.detector import STRIDE, FaceUpMask, Proposals
from card_vision.geometry import Array, Cropper, CropWindow, index_sizes
from card_vision.mirror import mirror_evidence
from card_vision.networks import Network, Networks
from card_vision.video.config import TRACKS
from card_vision.video.table_plane import TablePlane, jacobian, project, project_pose

_ALIGNMENT = 4 * STRIDE  # The detector's input is a multiple of this.


@dataclass(frozen=True)
class RegionResult:
    detections: list[Detection]  # With poses in the frame.
    face_map: FaceUpMask
    homography: Array  # From the frame to the face map's image.
    mirror_tests: Sequence[Callable[[], float]]  # For each detection, the log odds of a mirrored frame.

    def face_probability_at(self, pixels: Array) -> Array:
        return self.face_map.probability_at(project(self.homography, pixels))


def read_region(
    images: Sequence[Array],
    pixels: Array,
    plane: TablePlane,
    index_px: float,
    is_wanted: Callable[[Array], bool],
    networks: Networks,
) -> RegionResult:
    """Detects the indices around these pixels, and classifies the wanted poses.

    `images` are frames in which the region is the same, which are averaged to remove noise. The detector sees
    it scaled so that an index on the plane is `index_px` long.
    """
    points, margin = plane.to_table(pixels), TRACKS.region_margin * plane.shape.index_size
    low, extent = points.min(axis=0) - margin, np.ptp(points, axis=0) + 2 * margin
    scale = min(index_px / plane.shape.index_size, (TRACKS.max_pixels / extent.prod()) ** 0.5)
    homography = _scaling(scale, -scale * low) @ plane.homography
    region = _Region(images, homography, np.ceil(extent * scale / _ALIGNMENT).astype(int) * _ALIGNMENT)
    found = detector.propose_indices(
        region.rectify(), networks.detector, TRACKS.min_score, TRACKS.max_proposals
    )
    to_frame, classified = np.linalg.inv(homography), []
    kept = [row for row, pose in enumerate(found.poses) if is_wanted(project_pose(to_frame, pose))]
    for classifier, rows in _choose_classifiers(kept, found.poses, to_frame, networks).items():
        proposals = Proposals(found.poses[rows], found.scores[rows], found.face_maps)
        classified += [(each, classifier) for each in classify_proposals(region, proposals, classifier)]
    detections = [replace(each, pose=project_pose(to_frame, each.pose)) for each, _ in classified]
    mirror_tests = [partial(mirror_evidence, region, [each], classifier) for each, classifier in classified]
    return RegionResult(detections, found.face_maps[0], homography, mirror_tests)


def _choose_classifiers(
    rows: list[int], poses: Array, to_frame: Array, networks: Networks
) -> dict[Network, list[int]]:
    """Gives the far classifier the poses that span few pixels of the frame, from near to far."""
    chosen: dict[Network, list[int]] = {}
    for row in rows:
        pixels = index_sizes(poses[row]) * np.linalg.norm(jacobian(to_frame, poses[row, :2]), -2)
        chosen.setdefault(
            networks.far_classifier if pixels < TRACKS.far_index_px else networks.classifier, []
        ).append(row)
    return chosen


class _Region(Cropper):
    """Poses are in the rectified region, but each crop is interpolated only once, from the frame."""

    def __init__(self, images: Sequence[Array], homography: Array, size: Array) -> None:
        corners = project(np.linalg.inv(homography), size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]))
        frame_size = np.array(images[0].shape[1::-1])
        low = (corners.min(axis=0) - 2).clip(0, frame_size - 2).astype(int)
        high = (corners.max(axis=0) + 3).clip(low + 2, frame_size).astype(int)
        source, *others = (image[low[1] : high[1], low[0] : high[0]] for image in images)
        for count, other in enumerate(others, 2):
            source = cv2.addWeighted(source, 1 - 1 / count, other, 1 / count, 0)
        step = 1
        while source[..., 0].size > 5 * size.prod() and min(source.shape[:2]) > 2:  # Or the warp would alias.
            source, step = cv2.resize(source, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * step
        self._source, self._size = detector.brighten(source), size.tolist()
        self._homography = homography @ _scaling(step, low)

    def rectify(self) -> Array:
        return self._warp(np.eye(3), self._size, cv2.INTER_LINEAR)

    def crop(self, poses: Iterable[Array], window: CropWindow) -> Array:
        crops = []
        for pose in poses:
            dx, dy = pose[2:] / window.index_size
            axes = np.array([[dy, dx], [-dx, dy]])
            origin = pose[:2] - axes @ (window.index_x, window.index_y)
            to_window = np.linalg.inv(np.vstack([np.column_stack([axes, origin]), (0, 0, 1)]))
            crops.append(self._warp(to_window, (window.width, window.height), cv2.INTER_CUBIC))
        return np.stack(crops)

    def _warp(self, transform: Array, size: Sequence[int], interpolation: int) -> Array:
        # OpenCV puts a pixel's center at whole coordinates, and the rest of this package at halves.
        half = np.full(2, 0.5)
        matrix = _scaling(1, -half) @ transform @ self._homography @ _scaling(1, half)
        return cv2.warpPerspective(self._source, matrix, size, None, interpolation, cv2.BORDER_REPLICATE)


def _scaling(scale: float, offset: Array) -> Array:
    return np.array([[scale, 0, offset[0]], [0, scale, offset[1]], [0, 0, 1]])
