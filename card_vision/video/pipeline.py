"""The video pipeline: stabilize, detect changes and arms, read changed regions, and associate tracks."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from card_vision.geometry import Array
from card_vision.networks import Networks
from card_vision.video.arm_detector import ArmDetector
from card_vision.video.arm_history import ArmHistory
from card_vision.video.association import MIN_CARD_CONFIDENCE, TracksOfOneCard, associate_tracks
from card_vision.video.camera_hints import choose_hint, distance_to_edge
from card_vision.video.card_shape import CardShape, are_opposite_corners
from card_vision.video.change_detector import ChangeDetector, ChangedRegion
from card_vision.video.downscaled_frames import Cell, cells_around, dilate, shift_cells
from card_vision.video.held_cards import HeldCardFilter
from card_vision.video.region_reader import RegionResult, read_region
from card_vision.video.snapshot import TableSnapshot
from card_vision.video.stabilizer import Stabilizer
from card_vision.video.table_coordinates import TableCoordinates
from card_vision.video.tracks import Track, TrackSet

_DEFAULT_INDEX_FRACTION = 0.01  # Of the frame's long side. Used until a card has been read.
_READ_SCALES, _SEARCH_SCALES = (1.0, 0.75, 1.25), (1.0, 0.55, 2.0)
"""Each read of a region expects another index size. The range is wider while no card is on the table."""
_MAX_ARM_STILL_SECONDS, _MAX_HIDDEN_SECONDS, _SAME_MOVE_SECONDS = 2.0, 8.0, 0.5


class VideoPipeline:
    """Holds all tracking state. The tracker starts a new one when the frame size changes."""

    def __init__(self, image: Array, now: float, networks: Networks, track_ids: Iterator[int]) -> None:
        self._networks, self._stabilizer = networks, Stabilizer()
        self._tracks, self._shape, self._table = TrackSet(track_ids), CardShape(), TableCoordinates(image)
        self._index_sizes: deque[float] = deque(maxlen=30)
        self.frame = self._stabilizer.stabilize(image, now)
        self._changes = ChangeDetector(self.frame.thumbnail, now)
        self._arms, self._arm_history = ArmDetector(self.frame.thumbnail), ArmHistory()
        self._arm_cells = self._arms.covered
        self._held = HeldCardFilter(self._arm_cells.shape)
        self._face_cells, self._play_area = np.zeros_like(self._arm_cells), np.zeros_like(self._arm_cells)

    def add_frame(self, image: Array, now: float) -> None:
        self.frame = frame = self._stabilizer.stabilize(image, now)
        if frame.camera_shift is not None:
            self._apply_shift(frame.camera_shift)
        near_motion = dilate(self._changes.update(frame.thumbnail, now), 1) | (frame.camera_shift is not None)
        drifted = self._tracks.verify(frame.image, now, lambda track: near_motion[self._cell(track.center)])
        self._held.record_sway([self._cell(track.center) for track in drifted], now)

    def advance(self, now: float) -> TableSnapshot:
        """Reads whatever is due in the latest frame, and returns the state of the table."""
        view, center = self._table.view, self._table.center
        self._arms.update(self.frame.thumbnail, now - self._changes.moved_at, view, center, now)
        arms = self._arm_history.record(self._arms.arms, view, center, now)
        # Foreground that stays perfectly still is not an arm: the light or the camera has moved.
        self._arm_cells = self._arms.covered & (self._changes.moved_at > now - _MAX_ARM_STILL_SECONDS)
        for track in list(self._tracks.active):
            if track.hidden_at is not None and now - track.hidden_at > _MAX_HIDDEN_SECONDS:
                self._tracks.remove(track)
            elif track.hidden_at is not None and not self._arm_cells[cell := self._cell(track.center)]:
                self._changes.request_read(cell, now)
        # Skip fans and arms, except arms in the play area, where a card may be picked up again at once.
        skipped = self._arm_cells & ~self._play_area | self._held.update_fans(self._changes.moved_at, now)
        for region in self._changes.regions_to_read(now, skipped):
            self._read_region(region, now)
        self._held.update_faces(self._face_cells)
        for track in self._tracks.active:
            if not track.on_table:
                self._confirm_if_still(track, now)
        cards = associate_tracks([track for track in self._tracks.active if track.on_table], self._shape)
        hint = choose_hint(self.frame.image, cards, self._shape, self._face_cells, now)
        tracked = tuple(self._table.to_tracked_card(card, self._has_pending_neighbor(card)) for card in cards)
        center, foreshortening = self._table.center, self._shape.foreshortening
        is_settling, view = not self.is_idle(now), self._table.view
        return TableSnapshot(now, tracked, arms, center, foreshortening, hint, is_settling, view)

    @property
    def held_cells(self) -> Array:
        """The cells in which players hold cards, face up or not."""
        return np.asarray(self._held.fan_cells | dilate(self._arms.often_covered, 2))

    def is_idle(self, now: float) -> bool:
        """Whether no read is pending, and every card is on the table and visible."""
        tracks = (t for t in self._tracks.active if t.confidence > MIN_CARD_CONFIDENCE and not t.cut_off)
        is_settled = all(track.on_table and track.hidden_at is None for track in tracks)
        return is_settled and not self._changes.has_pending_reads(now, self.held_cells)

    def _apply_shift(self, camera_shift: Array) -> None:
        thumbnail = self.frame.thumbnail
        self._tracks.apply_shift(camera_shift)
        self._table.apply_shift(camera_shift)
        thumbnail_shift = camera_shift * (1, 1, thumbnail.shape[1] / self.frame.image.shape[1])
        self._changes.apply_shift(thumbnail_shift, thumbnail)
        self._arms.apply_shift(thumbnail_shift, thumbnail)
        self._held.apply_shift(thumbnail_shift)
        self._face_cells = shift_cells(self._face_cells, thumbnail_shift)
        self._play_area = shift_cells(self._play_area, thumbnail_shift)

    def _read_region(self, region: ChangedRegion, now: float) -> None:
        self._face_cells[region.cells] = False
        if (ink := region.cells & self.frame.ink_cells).any():
            self._detect(region.cells & dilate(ink, 3), self._expected_index_size(region.read_count))
        uncovered = region.cells & ~self._arm_cells
        for track in list(self._tracks.active):
            if track.hidden_at is not None and uncovered[self._cell(track.center)]:
                self._tracks.remove(track)
        self._changes.mark_read(region, self._face_cells if self._index_sizes else uncovered & ink, now)

    def _detect(self, cells: Array, index_size: float) -> None:
        image = self.frame.image
        cell_px = np.array(image.shape[1::-1]) / cells.shape[::-1]
        points = np.argwhere(cells)[:, ::-1] * cell_px
        box = (*points.min(axis=0).astype(int), *(points.max(axis=0) + cell_px).astype(int))

        def is_wanted(pose: Array) -> bool:
            return cells[self._cell(pose)] and not self._tracks.has_converged_at(pose)

        result = read_region(image, box, index_size, is_wanted, self._networks)
        for track in self._tracks.add_detections(result.detections, image):
            self._initialize_track(track, result)
        self._face_cells[cells] = result.face_probability_at(points + cell_px / 2) > 0.6

    def _expected_index_size(self, read_count: int) -> float:
        is_searching = not self._index_sizes or not any(track.on_table for track in self._tracks.active)
        typical = np.median(self._index_sizes or _DEFAULT_INDEX_FRACTION * max(self.frame.image.shape))
        return float(typical * (_SEARCH_SCALES if is_searching else _READ_SCALES)[read_count % 3])

    def _initialize_track(self, track: Track, result: RegionResult) -> None:
        centers = [self._shape.center(track.pose, mirrored) for mirrored in (False, True)]
        face_if_normal, face_if_mirrored = result.face_probability_at(np.array(centers))
        track.mirrored = bool(face_if_mirrored > 0.7 and face_if_normal < 0.3)
        track.still_since = self._changes.still_since(self._cell(track.center))
        position, table = self._table.to_table(centers[track.mirrored]), self._table
        track.brought_from = self._arm_history.find_bearing(
            position, track.still_since, table.view, table.center
        )

    def _confirm_if_still(self, track: Track, now: float) -> None:
        cell, center = self._cell(track.center), self._shape.center(track.pose, track.mirrored)
        distance = distance_to_edge(center, self.frame.image) / self._shape.card_size(track.pose)
        on_arm = bool(self._arm_cells[cell])
        track.cut_off = self._held.is_cut_off(cell, now, distance)
        if now - track.still_since >= self._held.min_still_seconds(cell, now, distance, on_arm=on_arm):
            track.on_table = True
            self._calibrate(track)

    def _calibrate(self, track: Track) -> None:
        if track.confidence < MIN_CARD_CONFIDENCE or track.whole_probability < 0.5 or track.cut_off:
            return
        self._index_sizes.append(track.index_size)
        self._play_area[cells_around(self._cell(track.center), 3)] = True
        for other in self._tracks.active:
            is_same_card = other.on_table and other.probabilities @ track.probabilities > 0.8
            if is_same_card and are_opposite_corners(track.pose, other.pose):
                self._shape.calibrate(track.pose, other.pose)

    def _has_pending_neighbor(self, card: TracksOfOneCard) -> bool:
        return any(
            (not track.cut_off or abs(track.still_since - card.oldest_track.still_since) < _SAME_MOVE_SECONDS)
            and self._shape.distance(track.center, card.center) < card.size
            for track in self._tracks.active
            if not track.on_table and track.confidence > MIN_CARD_CONFIDENCE
        )

    def _cell(self, point: Array) -> Cell:
        """Returns the cell under a point of the frame, or the nearest cell."""
        (rows, columns), (height, width) = self._face_cells.shape, self.frame.image.shape[:2]
        row, column = int(point[1] * rows / height), int(point[0] * columns / width)
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
