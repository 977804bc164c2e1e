"""Table coordinates, pinned so that a card keeps its place as the plane improves or the camera shifts."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from card_vision.classifier import CARDS
from card_vision.geometry import Array
from card_vision.video.association import TracksOfOneCard
from card_vision.video.config import TRACKS
from card_vision.video.snapshot import CARD_SIZE, Point, TableView, TrackedCard, bearing
from card_vision.video.table_plane import TablePlane, project


class TableCoordinates:
    def __init__(self, image: Array, plane: TablePlane) -> None:
        self._size = np.array(image.shape[1::-1])
        self._axis = self._size / 2 + np.array([[0, 0], [1, 0]])  # The origin's pixel, and one to its right.
        self._arrivals: deque[Array] = deque(maxlen=TRACKS.max_arrivals)
        self._whole_ids: set[int] = set()
        self._is_pinned = False
        self.center_px: Array = self._axis[0]
        self.set_plane(plane, is_measured=False)

    def set_plane(self, plane: TablePlane, *, is_measured: bool) -> None:
        self._plane = plane
        origin, right = plane.to_table(self._axis)
        cos, sin = (right - origin) / (math.dist(right, origin) + 1e-12) if self._is_pinned else (1, 0)
        turn = np.array([[cos, sin], [-sin, cos]])
        self._pin = np.vstack([np.column_stack([turn, -turn @ origin]), (0, 0, 1)])
        self.center = self.to_table(self.center_px)
        matrix = np.diag([*1 / self._size, 1]) @ np.linalg.inv(self._pin @ plane.homography)
        a, b, c = (tuple(row) for row in (matrix / abs(matrix[2] @ (*self.center, 1))).round(6).tolist())
        longest, shortest = np.linalg.svd(plane.jacobian(self.center_px), compute_uv=False)
        elevation = round(math.degrees(math.asin(shortest / longest)), 1)
        min_scale = round(float(TRACKS.min_index_px / plane.shape.index_size / self._size[1]), 3)
        self.view = TableView((a, b, c), is_measured, elevation, min_scale)

    def apply_shift(self, camera_shift: Array) -> None:
        """Takes effect with the next plane."""
        shift = np.vstack([camera_shift, (0, 0, 1)])
        self._axis, self.center_px = project(shift, self._axis), project(shift, self.center_px)
        self._arrivals = deque((project(shift, pixel) for pixel in self._arrivals), TRACKS.max_arrivals)

    def locate_pile(self, cards: Sequence[TracksOfOneCard]) -> None:
        """Moves the center to the medoid of the places where whole cards arrive. The first is the origin."""
        whole = [card for card in cards if card.is_whole]
        arrived = [card for card in whole if self._whole_ids.isdisjoint(track.id for track in card.tracks)]
        if not arrived:
            return
        self._whole_ids = {track.id for card in whole for track in card.tracks}
        self._arrivals.extend(self._plane.to_frame(card.center) for card in arrived)
        points = self._plane.to_table(np.array([*self._arrivals, self._size / 2]))
        medoid = int(np.linalg.norm(points[:-1, None] - points, axis=2).sum(axis=1).argmin())
        self.center_px = self._arrivals[medoid]
        if not self._is_pinned:
            self._axis, self._is_pinned = self._plane.to_frame(points[medoid] + [[0, 0], [0.01, 0]]), True
        self.set_plane(self._plane, is_measured=self.view.is_measured)

    def to_table(self, pixel: Array) -> Point:
        return self._pinned(self._plane.to_table(pixel))

    def to_tracked_card(self, card: TracksOfOneCard, has_pending_neighbor: bool) -> TrackedCard:
        probabilities, oldest = card.probabilities, card.oldest_track
        best = np.argsort(-probabilities)[: TRACKS.max_candidates]
        candidates = [i for i in best if probabilities[i] > TRACKS.min_probability]
        bearings = (track.brought_from for track in (oldest, *card.tracks))
        return TrackedCard(
            track_ids=frozenset(track.id for track in card.agreeing_tracks),
            probabilities=tuple((CARDS[i], round(float(probabilities[i]), 3)) for i in candidates),
            confidence=round(card.confidence, 2),
            position=self._pinned(card.center),
            size=CARD_SIZE,
            still_since=round(float(oldest.still_since), 3),
            whole=card.is_whole,
            hidden=not card.is_visible,
            brought_from=next((angle for angle in bearings if angle is not None), None),
            has_pending_neighbor=has_pending_neighbor,
            heading=round(bearing(tuple(self._pin[:2, :2] @ card.down), (0, 0))) % 180,
        )

    def _pinned(self, point: Array) -> Point:
        x, y = project(self._pin, point).round(4).tolist()
        return x, y
