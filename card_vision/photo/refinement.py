"""Runs both networks again on each unclear detection: upright, at their best size, with enhanced contrast.

On the whole photo, the detector may misjudge an index's size or take a pip for its suit.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from card_vision.classifier import NO_INDEX, WHOLE, Detection, classifier_input, classify_poses
from card_vision.detector import FACE, HIGH_SCORE, LIKELY_SCORE, STRIDE, detector_input, find_peaks
from card_vision.geometry import Array, Cropper, CropWindow, index_sizes, transform_pose
from card_vision.networks import Network, Networks, sigmoid, softmax
from card_vision.photo.config import REFINEMENT

_WINDOWS = (CropWindow(96, 96, 17.0, 48, 48), CropWindow(96, 96, 22.0, 48, 48))


class _Peak(NamedTuple):
    pose: Array
    score: float
    face_probability: float


def refine_detections(cropper: Cropper, detections: list[Detection], networks: Networks) -> list[Detection]:
    clear = [d for d in detections if _is_legible(d) and d.score > HIGH_SCORE and d.face_probability > 0.5]
    return [
        _refine(cropper, d, clear, networks) if d not in clear and _may_be_whole(d) else d for d in detections
    ]


def _is_legible(detection: Detection) -> bool:
    whole_index = detection.index_probability * detection.whole_probability
    return min(whole_index, detection.card_probability) > REFINEMENT.certain


def _may_be_whole(detection: Detection) -> bool:
    index, whole = detection.index_probability, detection.whole_probability
    is_half_hidden = index * (1 - whole) > REFINEMENT.likely
    return not is_half_hidden and (detection.score > LIKELY_SCORE or index * whole > 0.5)


def _refine(cropper: Cropper, detection: Detection, clear: list[Detection], networks: Networks) -> Detection:
    peaks = [p for w in _WINDOWS for p in _detect_nearby(cropper, detection.pose, w, networks.detector)]
    unclaimed = [
        p for p in peaks if not any(_is_within(REFINEMENT.claimed_radius, p.pose, d.pose) for d in clear)
    ]
    unclaimed.sort(key=lambda peak: -peak.score)
    if _is_legible(detection):
        same = [
            peak for peak in unclaimed if _is_within(REFINEMENT.same_index_radius, peak.pose, detection.pose)
        ]
        return _take_best_scores(detection, same)
    if unclaimed and (
        better := _reclassify(cropper, detection, unclaimed[: REFINEMENT.max_peaks], networks.classifier)
    ):
        return better
    best_score = max((peak.score for peak in peaks), default=REFINEMENT.low_score)
    return replace(detection, score=min(detection.score, best_score))


def _reclassify(
    cropper: Cropper, original: Detection, nearby: list[_Peak], network: Network
) -> Detection | None:
    """Returns the index that the peaks agree on, or None if no nearby peak shows a whole one."""
    peaks = [_Peak(original.pose, original.score, original.face_probability), *nearby]
    poses = np.array([peak.pose for peak in peaks])
    outputs = classify_poses(cropper, list(poses), network)
    whole = outputs[:, WHOLE]
    quality = (
        (whole > REFINEMENT.likely) * whole * outputs[:, 3:].max(axis=1) * [peak.score for peak in peaks]
    )
    if not quality[1:].any():
        return None
    was_whole = original.index_probability * original.whole_probability > REFINEMENT.likely
    pose = original.pose if was_whole else poses[1 + quality[1:].argmax()]
    same = [i for i, other in enumerate(poses) if _is_within(REFINEMENT.same_index_radius, other, pose)]
    weights = whole[same] * np.where(same, 1, REFINEMENT.original_weight)
    weights /= weights.sum()
    enhancements = (_sharpen, _white_balance)
    cards = [classify_poses(cropper, list(poses[same]), network, enhance)[:, 3:] for enhance in enhancements]
    visibility = weights @ outputs[same, :3]
    index_probability = float(1 - visibility[NO_INDEX])
    return replace(
        _take_best_scores(original, [peaks[i] for i in same]),
        pose=pose,
        index_probability=index_probability,
        whole_probability=float(visibility[WHOLE] / index_probability),
        probabilities=softmax(weights[None] @ np.log(np.array(cards) + 1e-9).mean(axis=0))[0],
    )


def _take_best_scores(detection: Detection, peaks: list[_Peak]) -> Detection:
    return replace(
        detection,
        score=max([detection.score, *(peak.score for peak in peaks)]),
        face_probability=max([detection.face_probability, *(peak.face_probability for peak in peaks)]),
    )


def _is_within(radius: float, pose: Array, other: Array) -> bool:
    return math.dist(pose[:2], other[:2]) < radius * float(index_sizes(other))


def _detect_nearby(cropper: Cropper, pose: Array, window: CropWindow, network: Network) -> list[_Peak]:
    """Runs the detector on an upright crop around the pose. Returns poses in the photo's coordinates."""
    maps = network.run(detector_input(_stretch_contrast(cropper.crop([pose], window), 97, None)))[0]
    peaks, size = [], window.index_size
    for (x, y, dx, dy), score in zip(*find_peaks(maps, REFINEMENT.min_score, LIKELY_SCORE), strict=True):
        across, down = (x - window.index_x) / size, (y - window.index_y) / size
        if math.hypot(across, down) < REFINEMENT.search_radius:
            in_photo = transform_pose(pose, math.atan2(-dx, dy), math.hypot(dx, dy) / size, across, down)
            face_probability = sigmoid(maps[FACE, int(y // STRIDE), int(x // STRIDE)])
            peaks.append(_Peak(in_photo, float(score), float(face_probability)))
    return peaks


def _stretch_contrast(crops: Array, white_percentile: int, axis: tuple[int, ...] | None) -> Array:
    low, high = np.percentile(crops, (2, white_percentile), axis=axis, keepdims=True)
    return np.asarray(np.clip(20 + (crops - low) * 200 / (high - low + 8), 0, 255))


def _white_balance(crops: Array) -> Array:
    """Stretches each color channel separately, because warm glare turns black ink red."""
    return classifier_input(_stretch_contrast(crops, 85, (1, 2)))


def _sharpen(crops: Array) -> Array:
    """Applies an unsharp mask, because a blurred club looks like a spade."""
    sharp = [cv2.addWeighted(crop, 3, cv2.GaussianBlur(crop, (0, 0), 2), -2, 0) for crop in crops]
    return classifier_input(np.stack(sharp))
