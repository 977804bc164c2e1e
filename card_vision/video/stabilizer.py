"""Video stabilization by optical flow: removes camera shake, and measures a larger camera shift."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import MOTION
from card_vision.video.downscaled_frames import find_ink_cells, make_thumbnail


@dataclass(frozen=True)
class StabilizedFrame:
    source: Array  # As it came. Stabilizing softens it a little.
    image: Array
    thumbnail: Array
    camera_shift: Array | None = None  # The affine transform from old pixels to new, if the camera moved.

    @cached_property
    def ink_cells(self) -> Array:
        return find_ink_cells(self.thumbnail)


class Stabilizer:
    def __init__(self) -> None:
        self._keyframe: Array | None = None
        self._points: Array | None = None
        self._keyframe_at = 0.0

    def stabilize(self, image: Array, now: float) -> StabilizedFrame:
        thumbnail = make_thumbnail(image)
        texture = _normalize_lighting(thumbnail)
        shift = self._estimate_shift(texture)
        displacement = 0.0 if shift is None else _max_displacement(shift, thumbnail)
        needs_keyframe = self._keyframe is None or now - self._keyframe_at > MOTION.keyframe_seconds
        if displacement > MOTION.max_shake_px or needs_keyframe:
            self._keyframe, self._keyframe_at = texture, now
            self._points = cv2.goodFeaturesToTrack(
                texture, MOTION.max_flow_points, MOTION.min_flow_quality, MOTION.flow_spacing_px
            )
        if shift is None or displacement < MOTION.min_shake_px:
            return StabilizedFrame(image, image, thumbnail)
        shift[:, 2] *= image.shape[1] / thumbnail.shape[1]
        if displacement > MOTION.max_shake_px or needs_keyframe:
            return StabilizedFrame(image, image, thumbnail, shift)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        stabilized = cv2.warpAffine(image, shift, image.shape[1::-1], None, flags, cv2.BORDER_REPLICATE)
        return StabilizedFrame(image, stabilized, make_thumbnail(stabilized))

    def _estimate_shift(self, texture: Array) -> Array | None:
        if self._keyframe is None or self._points is None or len(self._points) < MOTION.min_flow_points:
            return None
        points, status, _ = cv2.calcOpticalFlowPyrLK(
            self._keyframe, texture, self._points, self._points.copy(), winSize=(15, 15), maxLevel=3
        )
        before, after = self._points[status > 0], points[status > 0]
        unmoved = int((np.hypot(*(after - before).T) < MOTION.min_shake_px).sum())
        if len(before) < MOTION.min_flow_points or unmoved > MOTION.max_unmoved_share * len(before):
            return None
        shift, is_inlier = cv2.estimateAffinePartial2D(
            before, after, ransacReprojThreshold=MOTION.max_flow_error_px
        )
        if shift is None:
            return None
        inliers = before[is_inlier.ravel() > 0]
        min_inliers = max(MOTION.min_flow_points, MOTION.min_agreeing_share * len(before), 2 * unmoved)
        min_spread = MOTION.min_flow_spread * max(texture.shape)
        is_global = len(inliers) >= min_inliers and np.hypot(*inliers.std(axis=0)) > min_spread
        return shift if is_global and _improves_alignment(self._keyframe, shift, texture) else None


def _normalize_lighting(thumbnail: Array) -> Array:
    """Divides each pixel by its local mean, which cancels a change of lighting."""
    gray = cv2.cvtColor(thumbnail, cv2.COLOR_RGB2GRAY)
    return cv2.divide(gray, cv2.blur(gray, (25, 25)), scale=128)


def _improves_alignment(keyframe: Array, shift: Array, texture: Array) -> bool:
    """Rejects false motion: when the light changes, tracked points slide along wood grain."""
    shifted = cv2.warpAffine(keyframe, shift, texture.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    after, before = (np.count_nonzero(cv2.absdiff(old, texture) > 4) for old in (shifted, keyframe))
    return bool(after < MOTION.max_misaligned_ratio * before)


def _max_displacement(shift: Array, thumbnail: Array) -> float:
    points = np.array([[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]]) * thumbnail.shape[1::-1]
    return float(np.hypot(*(points @ shift[:, :2].T + shift[:, 2] - points).T).max())
