"""Runs the detector on an image pyramid, to find indices of any size."""

from dataclasses import dataclass

import cv2
import numpy as np

from card_vision import detector
from card_vision.detector import FACE, HIGH_SCORE, LIKELY_SCORE, STRIDE, FaceUpMask, Proposals
from card_vision.geometry import Array, index_sizes
from card_vision.networks import Network, sigmoid
from card_vision.photo.config import PYRAMID

_PAD_PX = 2 * STRIDE
_RECEPTIVE_RADIUS_PX = 5 * _PAD_PX
_MARGIN_PX = 4 * _PAD_PX
_EMPTY_LOGIT = -20.0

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
    scale = min(PYRAMID.max_base_scale, PYRAMID.base_side_px / max(image.shape))
    base = detector.brighten(_resize(image, scale))
    resized = _resize(base, 0.5)
    levels = [_detect_level(resized, scale / 2, network)]
    while max(resized.shape) >= 2 * PYRAMID.min_side_px and not _are_small_enough(levels):
        resized = _resize(resized, 0.5)
        levels.append(_detect_level(resized, levels[-1].scale / 2, network))
    # The base level costs three times as much as all the others, and adds nothing to a close-up.
    if not (_has_index(levels) and (levels[0].likely_sizes > PYRAMID.close_up_index_px).all()):
        levels.insert(0, _detect_level(base, scale, network))
        # Distant cards, as on a whole table, are worth the cost of one more, zoomed-in level.
        if len(sizes := levels[0].likely_sizes) and np.median(sizes) < PYRAMID.best_index_px:
            zoomed = detector.brighten(_resize(image, PYRAMID.zoom_factor * scale))
            levels.insert(
                0, _detect_level(zoomed, PYRAMID.zoom_factor * scale, network, _zoom_area(levels[0]))
            )
    # An index that fills the image is too large for the detector until the image is a thumbnail.
    while max(resized.shape) >= 2 * PYRAMID.min_thumbnail_side_px and not _has_index(levels):
        resized = _resize(resized, 0.5)
        levels.append(_detect_level(resized, levels[-1].scale / 2, network))
    return _merge_levels(levels)


def _has_index(levels: list[_PyramidLevel]) -> bool:
    return any((level.scores > HIGH_SCORE).any() for level in levels)


def _are_small_enough(levels: list[_PyramidLevel]) -> bool:
    """Whether several clear indices are already so small that a smaller level would add nothing."""
    first, last = levels[0], levels[-1]
    sizes = index_sizes(first.poses[first.scores > HIGH_SCORE]) * last.scale / first.scale
    return len(sizes) >= PYRAMID.min_clear_indices and bool(np.median(sizes) < PYRAMID.close_up_index_px)


def _zoom_area(level: _PyramidLevel) -> _Slices:
    """Returns the part of the zoomed-in level that holds this level's faces and likely indices."""
    faces = np.argwhere(level.face_map.probabilities > 0.5) * STRIDE
    points = np.concatenate([faces, level.poses[level.scores > LIKELY_SCORE, 1::-1]]) * PYRAMID.zoom_factor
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
    poses, scores = detector.find_peaks(maps, PYRAMID.min_score, keep_above=LIKELY_SCORE)
    return _PyramidLevel(scale, poses, scores, FaceUpMask(sigmoid(maps[FACE]), STRIDE / scale))


def _run_in_bands(image: Array, network: Network) -> Array:
    height, width = image.shape[:2]
    rows = height
    if height * width > PYRAMID.max_pixels:
        rows = PYRAMID.max_pixels // width // _PAD_PX * _PAD_PX - 2 * _RECEPTIVE_RADIUS_PX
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
    usable = np.flatnonzero((sizes > PYRAMID.min_index_px) | (np.arange(len(sizes)) < len(levels[0].poses)))
    quality = (scores - PYRAMID.size_penalty * np.log2(sizes / PYRAMID.best_index_px) ** 2)[usable]
    poses, scores = poses[usable], scores[usable]
    kept = detector.non_maximum_suppression(poses, quality, 6 * PYRAMID.max_proposals, PYRAMID.max_proposals)
    return Proposals(poses[kept], scores[kept], [level.face_map for level in levels])


def _resize(image: Array, scale: float) -> Array:
    if scale < 0.5:
        return _resize(_resize(image, 0.5), 2 * scale)
    return cv2.resize(image, (max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))))
