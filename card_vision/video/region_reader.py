"""Runs the networks on one region of the table, rectified to look as it does from above.

The tracker uses them nowhere else.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from card_vision import detector
from card_vision.classifier import Detection, classify_proposals
from card_vision.detector import STRIDE, FaceUpMask, Proposals
from card_vision.geometry import Array, index_sizes
from card_vision.mirror import mirror_evidence
from card_vision.networks import Network, Networks
from card_vision.video.card_body import needs_body, weigh_body
from card_vision.video.config import TRACKS
from card_vision.video.rectified_region import RectifiedRegion, scaling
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
    homography = scaling(scale, -scale * low) @ plane.homography
    region = RectifiedRegion(
        images, homography, np.ceil(extent * scale / _ALIGNMENT).astype(int) * _ALIGNMENT
    )
    found = detector.propose_indices(
        region.image(), networks.detector, TRACKS.min_score, TRACKS.max_proposals
    )
    to_frame, detections, mirror_tests = np.linalg.inv(homography), [], []
    kept = [row for row, pose in enumerate(found.poses) if is_wanted(project_pose(to_frame, pose))]
    for classifier, rows in _choose_classifiers(kept, found.poses, to_frame, networks).items():
        proposals = Proposals(found.poses[rows], found.scores[rows], found.face_maps)
        for index in classify_proposals(region, proposals, classifier):
            mirror_tests.append(partial(mirror_evidence, region, [index], classifier))
            is_weighed = classifier is networks.far_classifier and needs_body(index)
            card = weigh_body(index, images[-1], homography, networks.body_reader) if is_weighed else index
            detections.append(replace(card, pose=project_pose(to_frame, card.pose)))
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
