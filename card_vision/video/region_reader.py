"""Runs the detector and classifier on one region of a frame. The tracker uses the networks nowhere else."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision import detector
from card_vision.classifier import Detection, classify_proposals
from card_vision.detector import FACE, LIKELY_SCORE, STRIDE, FaceUpMask, Proposals
from card_vision.geometry import Array, Cropper
from card_vision.networks import Networks, sigmoid

_BEST_INDEX_PX = 15.0
_MARGIN_PX = 32  # The context around a region, in the detector's input pixels.
_MIN_SCORE = 0.15
_MAX_PROPOSALS = 80
_MAX_PIXELS = 1600 * 900


@dataclass(frozen=True)
class RegionResult:
    detections: list[Detection]
    face_map: FaceUpMask
    origin: Array  # Of the face map, in the frame.

    def face_probability_at(self, points: Array) -> Array:
        return self.face_map.probability_at(points - self.origin)


def read_region(
    image: Array,
    box: tuple[int, ...],
    index_size: float,
    is_wanted: Callable[[Array], bool],
    networks: Networks,
) -> RegionResult:
    """Detects indices of about this size in a box (left, top, right, bottom). Classifies the wanted poses."""
    margin = round(_MARGIN_PX * index_size / _BEST_INDEX_PX)
    left, top = max(box[0] - margin, 0), max(box[1] - margin, 0)
    region = detector.brighten(image[top : box[3] + margin, left : box[2] + margin])
    scale = min(_BEST_INDEX_PX / index_size, (_MAX_PIXELS / region.shape[0] / region.shape[1]) ** 0.5)
    size = max(1, round(region.shape[1] * scale)), max(1, round(region.shape[0] * scale))
    resized = cv2.resize(region, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)
    padded = detector.pad_to_multiple(resized, 4 * STRIDE)
    maps = networks.detector.run(detector.detector_input(padded[None]))[0]
    poses, scores = detector.find_peaks(maps, _MIN_SCORE, keep_above=LIKELY_SCORE)
    poses, offset = poses / scale, np.array([left, top, 0, 0])
    distinct = detector.non_maximum_suppression(poses, scores, 4 * _MAX_PROPOSALS, _MAX_PROPOSALS)
    kept = [i for i in distinct if is_wanted(poses[i] + offset)]
    face_map = FaceUpMask(sigmoid(maps[FACE]), STRIDE / scale)
    proposals = Proposals(poses[kept], scores[kept], [face_map])
    detections = classify_proposals(Cropper(region), proposals, networks.classifier)
    for detection in detections:
        detection.pose[:] += offset
    return RegionResult(detections, face_map, offset[:2])
