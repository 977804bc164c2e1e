"""A region of the table, warped to look as it does from above."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from card_vision import detector
from card_vision.geometry import Array, Cropper, CropWindow
from card_vision.video.table_plane import project


class RectifiedRegion(Cropper):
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
        self._homography = homography @ scaling(step, low)

    def image(self) -> Array:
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
        matrix = scaling(1, -half) @ transform @ self._homography @ scaling(1, half)
        return cv2.warpPerspective(self._source, matrix, size, None, interpolation, cv2.BORDER_REPLICATE)


def scaling(scale: float, offset: Array) -> Array:
    return np.array([[scale, 0, offset[0]], [0, scale, offset[1]], [0, 0, 1]])
