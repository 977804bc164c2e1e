"""Chooses hints for the user when the camera is badly placed, or has too little light."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.association import find_opposite_indices
from card_vision.video.config import PICTURE
from card_vision.video.hints import CameraHint
from card_vision.video.outlines import paper_channel
from card_vision.video.snapshot import CARD_SIZE, TableSnapshot
from card_vision.video.stabilizer import StabilizedFrame
from card_vision.video.tracks import Track


class LightCheck:
    def __init__(self, now: float) -> None:
        self.is_dark, self._lit_at = False, now

    def update(self, thumbnail: Array, now: float) -> None:
        self.is_dark = bool(cv2.blur(thumbnail[::4, ::4], (2, 2)).max() < PICTURE.min_brightness)
        self._lit_at = self._lit_at if self.is_dark else now

    def is_lost(self, now: float) -> bool:
        return now - self._lit_at >= PICTURE.dark_seconds


class PlacementCheck:
    def __init__(self) -> None:
        self._card_seen_at: float | None = None

    def find_problem(
        self, snapshot: TableSnapshot, frame: StabilizedFrame, face_cells: Array, tracks: Sequence[Track]
    ) -> CameraHint | None:
        """`face_cells` marks the cells that show a face-up card, whether or not it was read."""
        frame_shape = frame.image.shape
        if snapshot.cards:
            self._card_seen_at = snapshot.timestamp
        if self._card_seen_at is None:
            if snapshot.view.is_measured:  # By the stock.
                problem = _check_distance(snapshot, frame_shape)
            else:
                problem = _explain_unread_face(frame.thumbnail, frame_shape, face_cells)
            if not problem and _has_card_at_edge(tracks, frame_shape):
                problem = CameraHint.AT_THE_EDGE
            return problem or (None if snapshot.unread else CameraHint.NO_CARDS)
        if problem := _check_distance(snapshot, frame_shape):
            return problem
        if not all(0 < each < 1 for point in _around_pile(snapshot) for each in point):
            return CameraHint.AT_THE_EDGE
        is_bare = not snapshot.unread and snapshot.timestamp - self._card_seen_at > PICTURE.no_cards_seconds
        return CameraHint.NO_CARDS if is_bare else None


def _has_card_at_edge(tracks: Sequence[Track], frame_shape: tuple[int, ...]) -> bool:
    """Whether a whole card is too near the edge to be told from a held one."""
    for one, other in find_opposite_indices(tracks):
        center = (one.center + other.center) / 2
        if min(*center, *(frame_shape[1::-1] - center)) < math.dist(one.center, other.center):
            return True
    return False


def _around_pile(snapshot: TableSnapshot) -> Array:
    """Returns where in the frame the left, right, far and near ends of the room for the pile are."""
    offsets = PICTURE.min_margin_cards * CARD_SIZE * np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
    return np.array([snapshot.view.to_image((x, y)) for x, y in offsets + snapshot.center])


def _check_distance(snapshot: TableSnapshot, frame_shape: tuple[int, ...]) -> CameraHint | None:
    view, (left, right, _, _) = snapshot.view, _around_pile(snapshot) * frame_shape[1::-1]
    card_px = math.dist(left, right) / (2 * PICTURE.min_margin_cards)
    if card_px > PICTURE.max_card_fraction * max(frame_shape):
        return CameraHint.TOO_CLOSE
    is_readable = view.is_readable_at(snapshot.center) and card_px >= PICTURE.min_card_px
    if view.elevation < (PICTURE.min_elevation if is_readable else PICTURE.low_elevation):
        return CameraHint.TOO_FLAT
    return None if is_readable else CameraHint.TOO_FAR


def _explain_unread_face(
    thumbnail: Array, frame_shape: tuple[int, ...], face_cells: Array
) -> CameraHint | None:
    """Goes by the paper around a face, because the detector sees only scraps of a card that is very near."""
    if not face_cells.any():
        return None
    paper, step = paper_channel(thumbnail), max(frame_shape) / max(thumbnail.shape)
    faces = cv2.resize(face_cells.astype(np.uint8), paper.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
    is_paper = paper > PICTURE.paper_level * np.percentile(paper[faces], 90)
    contours, _ = cv2.findContours(is_paper.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    min_area = PICTURE.min_face_share * faces.sum()
    large = (contour for contour in contours if math.prod(cv2.boundingRect(contour)[2:]) > min_area)
    for contour in sorted(large, key=cv2.contourArea, reverse=True):
        left, top, width, height = cv2.boundingRect(contour)
        _, sides, _ = cv2.minAreaRect(contour)
        is_inside = min(left, top, paper.shape[1] - left - width, len(paper) - top - height) > 0
        area, hull_area = cv2.contourArea(contour), cv2.contourArea(cv2.convexHull(contour))
        if not is_inside or area <= PICTURE.min_paper_fill * hull_area:
            continue
        if cv2.fillPoly(np.zeros_like(paper), [contour], 1)[faces].sum() > min_area:
            if max(sides) > PICTURE.max_card_fraction * max(paper.shape):
                return CameraHint.TOO_CLOSE
            if width > PICTURE.max_aspect_ratio * height:
                return CameraHint.TOO_FLAT
            return CameraHint.TOO_FAR if step * max(sides) < PICTURE.min_card_px else None
    return None
