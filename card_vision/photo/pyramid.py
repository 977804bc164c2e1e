"""Runs the detector on an image pyramid, to find indices of any size."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision import detector
from card_vision.detector import FACE, HIGH_SCORE, LIKELY_SCORE, STRIDE, FaceUpMask, Proposals
from card_vision.geometry import Array, index_sizes
from card_vision.networks import Network, sigmoid

_BASE_SIDE_PX, _MIN_SIDE_PX, _MIN_THUMBNAIL_SIDE_PX = 1280, 100, 36
_MAX_BASE_SCALE, _ZOOM_FACTOR = 1.6, 1.5
_PAD_PX = 2 * STRIDE
_MAX_PIXELS = 1280 * 960  # The detector needs about 110 bytes a pixel, so a larger level is run in bands.
_RECEPTIVE_RADIUS_PX = 5 * _PAD_PX
_MARGIN_PX = 4 * _PAD_PX
_EMPTY_LOGIT = -20.0
_MIN_SCORE = 0.12
_MIN_INDEX_PX, _CLOSE_UP_INDEX_PX, _BEST_INDEX_PX = 9.0, 15.0, 17.0
_MAX_PROPOSALS = 160

_Slices = tuple[slice, slice]  # Rows and columns.


@dataclass(frozen=True)
class _PyramidLevel:
    """The detector's output at one scale. Poses are in the level's own pixels."""

    scale: float
    poses: Array
    scores: Array
    face_map: FaceUpMask

    @property
    def likely_sizes(self) -> Array:
        return index_sizes(self.poses[self.scores > LIKELY_SCORE])


def detect_indices(image: Array, network: Network) -> Proposals:
    scale = min(_MAX_BASE_SCALE, _BASE_SIDE_PX / max(image.shape))
    base = detector.brighten(_resize(image, scale))
    resized = _resize(base, 0.5)
    levels = [_detect_level(resized, scale / 2, network)]
    while max(resized.shape) >= 2 * _MIN_SIDE_PX:
        resized = _resize(resized, 0.5)
        levels.append(_detect_level(resized, levels[-1].scale / 2, network))
    # The base level costs three times as much as all the others, and adds nothing to a close-up.
    if not (_has_index(levels) and (levels[0].likely_sizes > _CLOSE_UP_INDEX_PX).all()):
        levels.insert(0, _detect_level(base, scale, network))
        # Distant cards, as on a whole table, are worth the cost of one more, zoomed-in level.
        if len(sizes := levels[0].likely_sizes) and np.median(sizes) < _BEST_INDEX_PX:
            zoomed = detector.brighten(_resize(image, _ZOOM_FACTOR * scale))
            levels.insert(0, _detect_level(zoomed, _ZOOM_FACTOR * scale, network, _zoom_area(levels[0])))
    # An index that fills the image is too large for the detector until the image is a thumbnail.
    while max(resized.shape) >= 2 * _MIN_THUMBNAIL_SIDE_PX and not _has_index(levels):
        resized = _resize(resized, 0.5)
        levels.append(_detect_level(resized, levels[-1].scale / 2, network))
    return _merge_levels(levels)


def _has_index(levels: list[_PyramidLevel]) -> bool:
    return any((level.scores > HIGH_SCORE).any() for level in levels)


def _zoom_area(level: _PyramidLevel) -> _Slices:
    """Returns the part of the zoomed-in level that holds this level's faces and likely indices."""
    faces = np.argwhere(level.face_map.probabilities > 0.5) * STRIDE
    points = np.concatenate([faces, level.poses[level.scores > LIKELY_SCORE, 1::-1]]) * _ZOOM_FACTOR
    top, left = np.maximum(0, points.min(axis=0) - _MARGIN_PX) // _PAD_PX * _PAD_PX
    bottom, right = (points.max(axis=0) + _MARGIN_PX) // _PAD_PX * _PAD_PX
    return slice(int(top), int(bottom)), slice(int(left), int(right))


def _detect_level(
    image: Array, scale: float, network: Network, area: _Slices = (slice(0, None),) * 2
) -> _PyramidLevel:
    padded = detector.pad_to_multiple(image, _PAD_PX)
    part = _run_in_bands(padded[area], network)
    rows, columns = padded.shape[0] // STRIDE, padded.shape[1] // STRIDE
    maps = np.full((len(part), rows, columns), _EMPTY_LOGIT, part.dtype)
    maps[:, area[0].start // STRIDE :, area[1].start // STRIDE :][:, : part.shape[1], : part.shape[2]] = part
    # In a tight fan, two indices can fall in neighboring cells, and only one of those is a local maximum.
    poses, scores = detector.find_peaks(maps, _MIN_SCORE, keep_above=LIKELY_SCORE)
    return _PyramidLevel(scale, poses, scores, FaceUpMask(sigmoid(maps[FACE]), STRIDE / scale))


def _run_in_bands(image: Array, network: Network) -> Array:
    height, width = image.shape[:2]
    rows = height
    if height * width > _MAX_PIXELS:
        rows = _MAX_PIXELS // width // _PAD_PX * _PAD_PX - 2 * _RECEPTIVE_RADIUS_PX
    bands = []
    for top in range(0, height, rows):
        start = max(0, top - _RECEPTIVE_RADIUS_PX)
        maps = network.run(detector.detector_input(image[None, start : top + rows + _RECEPTIVE_RADIUS_PX]))[0]
        bands.append(maps[:, (top - start) // STRIDE :][:, : rows // STRIDE])
    return np.concatenate(bands, axis=1)


def _merge_levels(levels: list[_PyramidLevel]) -> Proposals:
    """Neighboring levels detect the same index, so this keeps the best proposal for each."""
    poses = np.concatenate([level.poses / level.scale for level in levels])
    scores = np.concatenate([level.scores for level in levels])
    sizes = np.concatenate([index_sizes(level.poses) for level in levels])
    # The detector misjudges the size of a small index. A larger level, if there is one, has it too.
    usable = np.flatnonzero((sizes > _MIN_INDEX_PX) | (np.arange(len(sizes)) < len(levels[0].poses)))
    quality = (scores - 0.3 * np.log2(sizes / _BEST_INDEX_PX) ** 2)[usable]
    poses, scores = poses[usable], scores[usable]
    kept = detector.non_maximum_suppression(poses, quality, 6 * _MAX_PROPOSALS, _MAX_PROPOSALS)
    return Proposals(poses[kept], scores[kept], [level.face_map for level in levels])


def _resize(image: Array, scale: float) -> Array:
    if scale < 0.5:
        return _resize(_resize(image, 0.5), 2 * scale)
    return cv2.resize(image, (max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))))
