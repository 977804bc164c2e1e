"""Finds likely jokers by their corners. Every deck draws its own, so a joker is never named.

The joker detector also fires on any half-covered index, so a corner counts only where none could be.
"""

import copy
import math
from collections.abc import Callable, Sequence

import numpy as np

from card_vision.geometry import Array
from card_vision.networks import Networks
from card_vision.video.config import UNREAD
from card_vision.video.region_reader import read_region
from card_vision.video.table_plane import TablePlane
from card_vision.video.tracks import TemplateMatch, Track


class JokerFinder:
    def __init__(self, networks: Networks) -> None:
        self._networks = copy.copy(networks)
        self._networks.detector = networks.joker_detector
        self._corners: list[Track] = []

    def read(
        self,
        images: Sequence[Array],
        pixels: Array,
        plane: TablePlane,
        index_px: float,
        is_in_region: Callable[[Array], bool],
    ) -> None:
        """Looks around the face-up `pixels` of a region. Known corners are kept while they look the same."""
        self._corners = [
            corner
            for corner in self._corners
            if not is_in_region(corner.center) or corner.match_template(images[-1]) is TemplateMatch.STILL
        ]
        if not len(pixels):
            return
        result = read_region(images, pixels, plane, index_px, is_in_region, self._networks)
        for found in result.detections:
            corner = Track(0, found.pose, plane)
            if (
                found.score > UNREAD.min_joker_score
                and found.face_probability > UNREAD.min_joker_face_probability
                and found.index_probability < UNREAD.max_index_probability
                and abs(math.log(corner.index_size / plane.shape.index_size))
                < math.log(UNREAD.max_joker_size_ratio)
                and _is_clear_of(self._corners, corner)
            ):
                corner.save_template(images[-1])
                self._corners.append(corner)

    def find_corners(self, tracks: Sequence[Track]) -> list[Array]:
        """Returns the pixels of the corners that are not one of these indices."""
        indices = [track for track in tracks if track.is_confident]
        return [corner.center for corner in self._corners if _is_clear_of(indices, corner)]

    def apply_shift(self, camera_shift: Array) -> None:
        for corner in self._corners:
            corner.apply_shift(camera_shift)


def _is_clear_of(tracks: Sequence[Track], corner: Track) -> bool:
    return all(
        np.hypot(*t.offset_to(corner.pose)[:2]) > UNREAD.index_clearance * t.index_size for t in tracks
    )
