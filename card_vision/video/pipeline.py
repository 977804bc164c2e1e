"""The video pipeline: stabilize, detect changes and arms, read changed regions, and judge what lies there."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from card_vision.geometry import Array
from card_vision.networks import Networks
from card_vision.video.arm_detector import ArmDetector
from card_vision.video.arm_history import ArmHistory
from card_vision.video.association import TracksOfOneCard, associate_tracks
from card_vision.video.camera_hints import PlacementCheck, is_too_dark
from card_vision.video.change_detector import ChangeDetector, ChangedRegion
from card_vision.video.downscaled_frames import Cell, cells_around, dilate, find_paper_colors, shift_cells
from card_vision.video.focus import FocusMonitor
from card_vision.video.held_cards import HeldCardFilter
from card_vision.video.hints import CameraHint
from card_vision.video.joker_finder import JokerFinder
from card_vision.video.mirror_check import MirrorCheck
from card_vision.video.outlines import find_outlines
from card_vision.video.plane_estimator import PlaneEstimator
from card_vision.video.region_reader import RegionResult, read_region
from card_vision.video.snapshot import TableSnapshot, UnreadPatch
from card_vision.video.stabilizer import Stabilizer
from card_vision.video.table_coordinates import TableCoordinates
from card_vision.video.table_plane import CARD_LENGTH, TablePlane
from card_vision.video.tracks import Track, TrackSet
from card_vision.video.unread_cards import TableImage, UnreadCardFinder, is_clearly_held


@dataclass(frozen=True)
class PipelineConfig:
    index_px: tuple[float, ...] = (13.0, 17.0, 11.0)  # An index's size for the detector, at each read.
    guessed_index: float = 0.01  # Of the frame's long side, until the deck has been measured.
    search_px: tuple[float, ...] = (15.0, 27.0, 7.5)  # That guess's size for the detector, at each read.
    max_distortion: float = 0.15  # Of an index, by a change of the plane. Beyond it, all is read again.
    table_radius: float = 0.55  # Meters from the pile, beyond which nothing is read.
    outline_margin: float = 0.06  # Of the frame's long side, around a region, for a card that overlaps it.
    averaged_frames: int = 4  # At most, for one read.
    min_paper_lightness: float = 0.45  # Of the paper of the cards on the table, for a card in shadow.
    min_paper_grayness: float = 0.75  # A color's least channel over its greatest, with that paper as white.
    min_face_probability: float = 0.6
    held_read_seconds: float = 1.0  # How long the place of a held card must be still to be read again.
    max_arm_still_seconds: float = 2.0  # Stiller foreground is a change of light, or of the camera's place.
    max_hidden_seconds: float = 8.0  # Then a covered card is forgotten.


CONFIG = PipelineConfig()


class VideoPipeline:
    """Holds all tracking state. The tracker starts a new one when the frame size changes."""

    def __init__(
        self,
        image: Array,
        now: float,
        networks: Networks,
        track_ids: Iterator[int],
        arm_history: ArmHistory,
        jokers: bool,
    ) -> None:
        self._networks, self._stabilizer = networks, Stabilizer()
        self.frame = self._stabilizer.stabilize(image, now)
        self._recent_images = deque([(now, self.frame.image)], CONFIG.averaged_frames)
        self._plane = self._guessed_plane = TablePlane.facing_camera(CONFIG.guessed_index * max(image.shape))
        self._read_plane = self._plane  # The one on which the whole table was last read.
        self._estimator, self._table = PlaneEstimator(image), TableCoordinates(image, self._plane)
        self._tracks, self._held = TrackSet(track_ids, self._plane), HeldCardFilter()
        self._changes = ChangeDetector(self.frame.thumbnail, now)
        self._arms, self._arm_history = ArmDetector(self.frame.thumbnail, now), arm_history
        self._arm_cells = self._arms.covered
        self._face_cells, self._play_area, self._fan_cells = np.zeros((3, *self._arm_cells.shape), bool)
        self._cell_px = np.array(image.shape[1::-1]) / self._arm_cells.shape[::-1]
        self._cell_centers = (
            np.indices(self._arm_cells.shape)[::-1].transpose(1, 2, 0) + 0.5
        ) * self._cell_px
        self._set_plane()
        self._focus, self._placement = FocusMonitor(), PlacementCheck()
        self.mirror = MirrorCheck(networks.classifier)
        self._unread = UnreadCardFinder(self.frame.thumbnail)
        self._jokers = JokerFinder(networks) if jokers else None
        self._check_view(now)

    def add_frame(self, image: Array, now: float) -> None:
        self.frame = frame = self._stabilizer.stabilize(image, now)
        if frame.camera_shift is not None:
            self._apply_shift(frame.camera_shift)
        self._check_view(now)
        self._recent_images.append((now, frame.image))
        is_all_new = frame.camera_shift is not None or self._focus.has_improved
        near_motion = dilate(self._changes.update(frame.thumbnail, now), 1) | is_all_new
        if not self._is_blind:
            self._tracks.verify(frame.image, now, lambda track: near_motion[self._cell(track.center)])

    def advance(self, now: float) -> TableSnapshot:
        """Reads whatever is due in the latest frame, and returns the state of the table."""
        table = self._table
        self._arms.update(self.frame.thumbnail, now - self._changes.moved_at, table.view, table.center, now)
        self._arm_cells = self._arms.covered & (self._changes.moved_at > now - CONFIG.max_arm_still_seconds)
        if not (self._is_blind and self._focus.index_size):  # Large cards can be read through much blur.
            self._read_table(now)
        return self._report(now)

    def _read_table(self, now: float) -> None:
        for track in list(self._tracks.active):
            is_in_doubt = track.hidden_at is not None or not track.has_evidence
            if track.hidden_at is not None and now - track.hidden_at > CONFIG.max_hidden_seconds:
                self._tracks.remove(track)
            elif is_in_doubt and not self._arm_cells[cell := self._cell(track.center)]:
                self._changes.request_read(cell, now)
        regions = self._changes.regions_to_read(now, self._cells_to_skip(now))
        card_cells = self._find_card_cells() if regions else self._face_cells
        for region in regions:
            self._read_region(region, region.cells & card_cells, now)
        if self._update_plane(now) or regions:
            self._judge_tracks(now)

    def _report(self, now: float) -> TableSnapshot:
        table = self._table
        cards = associate_tracks(
            [track for track in self._tracks.active if track.on_table], self._plane.shape
        )
        table.locate_pile(cards)
        snapshot = TableSnapshot(
            timestamp=now,
            cards=tuple(table.to_tracked_card(card, self._has_pending_neighbor(card)) for card in cards),
            arms=self._arm_history.record(self._arms.arms, table.view, table.center, now),
            center=table.center,
            is_settling=not self.is_idle(now),
            view=table.view,
            is_blind=self._is_blind,
        )
        if self._is_dark:
            return replace(snapshot, hints=(CameraHint.TOO_DARK,))
        if self._is_blind:
            return replace(snapshot, hints=(CameraHint.OUT_OF_FOCUS,) * self._focus.is_lost(now))
        snapshot = replace(snapshot, unread=self._find_unread(snapshot))
        still_faces = self._face_cells & ~self._arms.covered & ~self._fan_cells
        problem = self._placement.find_problem(
            snapshot, self.frame.thumbnail, self.frame.image.shape, still_faces
        )
        return replace(snapshot, hints=(problem,) if problem else ())

    def _find_unread(self, snapshot: TableSnapshot) -> tuple[UnreadPatch, ...]:
        tracks, fit = self._tracks.active, self._estimator.fit
        if not fit or not self._estimator.is_measured:
            return ()
        held = [track.center for track in tracks if is_clearly_held(track, fit)]
        corners = self._jokers.find_corners(tracks) if self._jokers else []
        table = TableImage(
            image=self.frame.image,
            still_seconds=snapshot.timestamp - self._changes.moved_at,
            changed_at=self._arms.changed_at,
            held_indices=[self._table.to_table(pixel) for pixel in held],
            joker_corners=[self._table.to_table(pixel) for pixel in corners],
        )
        return self._unread.update(snapshot, table, self._arm_history)

    @property
    def shows_motion(self) -> bool:
        """Whether an arm, a body or a held card is in view, and has just moved."""
        return bool(self._arm_cells.any())

    @property
    def held_cells(self) -> Array:
        """The cells in which players hold cards, face up or not."""
        return np.asarray(self._fan_cells | dilate(self._arms.often_covered, 2))

    def is_idle(self, now: float) -> bool:
        """Whether no read is pending, and every card on the table is visible."""
        is_settled = all(track.hidden_at is None for track in self._tracks.active if track.is_confident)
        return is_settled and not self._is_blind and not self._changes.has_pending_reads(now, self.held_cells)

    @property
    def _is_blind(self) -> bool:
        return self._is_dark or self._focus.is_blind

    def _check_view(self, now: float, index_sizes: Sequence[float] = ()) -> None:
        """Checks the light and the focus. `index_sizes` are of indices that have no tracks yet."""
        indices = np.zeros_like(self._face_cells)
        lying = [track for track in self._tracks.active if track.on_table]
        for track in lying:
            indices[self._cell(track.center)] = True
        cards = indices | self._face_cells & (dilate(indices, 5) if lying else True)
        cells = dilate(cards, 2) & ~self._arm_cells & ~self._fan_cells
        self._is_dark = is_too_dark(self.frame.thumbnail)
        self._focus.update(
            self.frame.source, cells, [track.min_index_px for track in lying] or index_sizes, now
        )
        if self._focus.is_changing:
            self._recent_images.clear()
            self._changes.ignore_change(self.frame.thumbnail)
        if self._focus.has_improved:
            self._tracks.forget_softer_than(self._focus.blur)
            self._changes.read_again(np.ones_like(cards), now)

    def _apply_shift(self, camera_shift: Array) -> None:
        thumbnail = self.frame.thumbnail
        self._recent_images.clear()
        self._tracks.apply_shift(camera_shift)
        self._table.apply_shift(camera_shift)
        self._estimator.apply_shift(camera_shift)
        self._set_plane()
        thumbnail_shift = camera_shift * (1, 1, thumbnail.shape[1] / self.frame.image.shape[1])
        self._changes.apply_shift(thumbnail_shift, thumbnail)
        self._arms.apply_shift(thumbnail_shift, thumbnail)
        self._held.apply_shift(camera_shift)
        self._unread.apply_shift(thumbnail_shift)
        if self._jokers:
            self._jokers.apply_shift(camera_shift)
        self._face_cells = shift_cells(self._face_cells, thumbnail_shift)
        self._play_area = shift_cells(self._play_area, thumbnail_shift)

    def _cells_to_skip(self, now: float) -> Array:
        """Returns the places of held cards that are moving, except where cards have been played."""
        self._fan_cells = np.zeros_like(self._fan_cells)
        for cell in {self._cell(pixel) for pixel in self._held.held_places(now)}:
            self._fan_cells |= self._cells_within(CARD_LENGTH, self._cell_centers[cell])
        swaying = self._fan_cells & (self._changes.moved_at > now - CONFIG.held_read_seconds)
        return np.asarray(self._fan_cells & dilate(swaying, 5) & ~self._play_area)

    def _find_card_cells(self) -> Array:
        """Returns the cells with ink on paper like that of the cards on the table. Only these are read."""
        lying = [self._cell(t.center) for t in self._tracks.active if t.on_table and t.hidden_at is None]
        if not lying:
            return self.frame.ink_cells
        colors = find_paper_colors(self.frame.thumbnail) + np.float32(1)
        red, green, blue = (colors / np.median([colors[cell] for cell in lying], axis=0)).transpose(2, 0, 1)
        least, greatest = np.minimum(np.minimum(red, green), blue), np.maximum(np.maximum(red, green), blue)
        is_paper = (least > CONFIG.min_paper_lightness) & (least > CONFIG.min_paper_grayness * greatest)
        return np.asarray(self.frame.ink_cells & is_paper)

    def _read_region(self, region: ChangedRegion, ink: Array, now: float) -> None:
        self._face_cells[region.cells] = False
        self._unread.clear(region.cells)
        outlines: list[Array] = []
        if ink.any():
            cells = region.cells & dilate(ink, 3)
            pixels, margin = self._cell_centers[cells], CONFIG.outline_margin * max(self.frame.image.shape)
            box = (
                *(pixels.min(axis=0) - margin).clip(0).astype(int),
                *(pixels.max(axis=0) + margin).astype(int),
            )
            self._detect(cells, region.read_count, now)
            self._changes.record_misses(
                cells, self._face_cells & cells & ~self._fan_cells | self._play_area, now
            )
            if not self._estimator.is_measured or self._face_cells[cells].any():
                outlines = find_outlines(self.frame.image, box)
        self._estimator.replace_outlines(outlines, lambda pixel: region.cells[self._cell(pixel)])
        uncovered = region.cells & ~self._arm_cells
        for track in list(self._tracks.active):
            is_disproved = not track.has_evidence and region.read_count > 0
            if (track.hidden_at is not None or is_disproved) and uncovered[self._cell(track.center)]:
                self._tracks.remove(track)
        self._changes.mark_read(
            region, self._face_cells if self._estimator.is_measured else uncovered & ink, now
        )

    def _detect(self, cells: Array, read_count: int, now: float) -> None:
        """Each read of a region tries another scale. Until the deck is known, some do without the plane."""
        fit, turn = self._estimator.fit, read_count % len(CONFIG.index_px)
        plane, index_px = self._guessed_plane, CONFIG.search_px[turn]
        if fit and (self._estimator.knows_deck or turn != 1):
            plane, index_px = fit.plane, CONFIG.index_px[turn]
            cells = cells & self._cells_within(CONFIG.table_radius, fit.center)
        elif fit:
            index_px = CONFIG.search_px[0]
        if not cells.any():
            return

        def is_wanted(pose: Array) -> bool:
            return cells[self._cell(pose)] and not self._tracks.has_converged_at(pose)

        pixels, moved_at = self._cell_centers[cells], self._changes.moved_at[cells].max()
        images = [image for shown_at, image in self._recent_images if shown_at >= moved_at] or [
            self.frame.image
        ]
        result = read_region(images, pixels, plane, index_px, is_wanted, self._networks)
        self._face_cells[cells] = result.face_probability_at(pixels) > CONFIG.min_face_probability
        if not self._focus.index_size and (
            whole := [each for each in result.detections if each.is_whole and each.confidence > 0.5]
        ):
            self._check_view(now, [each.index_size for each in whole])
        if self._is_blind:
            return
        self._unread.record(cells, result, self.frame.image)
        if self._jokers and self._estimator.knows_deck:
            faces = self._cell_centers[cells & self._face_cells & ~self._fan_cells]
            self._jokers.read(images, faces, plane, index_px, lambda pose: cells[self._cell(pose)])
        self.mirror.add(self.frame.image, result.detections)
        for track in self._tracks.add_detections(result.detections, self.frame.image, self._focus.blur):
            self._initialize_track(track, result)

    def _initialize_track(self, track: Track, result: RegionResult) -> None:
        plane, table = self._plane, self._table
        centers = plane.to_frame(
            np.array([plane.shape.center(track.table_pose, side) for side in (False, True)])
        )
        face_if_normal, face_if_mirrored = result.face_probability_at(centers)
        track.mirrored = bool(face_if_mirrored > 0.7 and face_if_normal < 0.3)
        cell = self._cell(track.center)
        changed_at = self._arms.changed_at[cells_around(cell, 1)].max()
        track.still_since = self._focus.arrival_time(changed_at, self._changes.still_since(cell))
        position = table.to_table(centers[int(track.mirrored)])
        track.brought_from = self._arm_history.find_bearing(
            position, track.still_since, table.view, table.center
        )

    def _update_plane(self, now: float) -> bool:
        """Returns whether it changed."""
        estimator = self._estimator
        before = estimator.fit, estimator.is_measured
        is_replaced = estimator.update(
            [track for track in self._tracks.active if track.hidden_at is None], self.frame.image, now
        )
        if is_replaced:
            for track in self._tracks.active:
                track.on_table = False
            self._held = HeldCardFilter()
        if has_changed := before != (estimator.fit, estimator.is_measured):
            self._set_plane()
        if (
            has_changed
            and self._plane.distortion(self._read_plane, self._table.center_px) > CONFIG.max_distortion
        ):
            self._read_plane = self._plane
            self._changes.read_again(dilate(self._face_cells, 3), now)
            for track in self._tracks.active:
                track.discount_evidence()
        return has_changed

    def _set_plane(self) -> None:
        self._plane = self._estimator.fit.plane if self._estimator.fit else self._guessed_plane
        self._cell_points = self._plane.to_table(self._cell_centers) @ (1, 1j)
        self._tracks.set_plane(self._plane)
        self._table.set_plane(self._plane, is_measured=self._estimator.is_measured)

    def _judge_tracks(self, now: float) -> None:
        if self._estimator.fit and self._estimator.is_measured:
            self._held.judge(self._tracks.active, self._estimator.fit, self.frame.image, now)
        for track in self._tracks.active:
            if track.on_table and track.is_confident:
                self._play_area[cells_around(self._cell(track.center), 3)] = True

    def _has_pending_neighbor(self, card: TracksOfOneCard) -> bool:
        pending = (track for track in self._tracks.active if track.is_confident and not track.on_table)
        return any(math.dist(track.table_pose[:2], card.center) < CARD_LENGTH for track in pending)

    def _cells_within(self, meters: float, pixel: Array) -> Array:
        return np.asarray(np.abs(self._cell_points - complex(*self._plane.to_table(pixel))) < meters)

    def _cell(self, point: Array) -> Cell:
        """Returns the cell under a point of the frame, or the nearest cell."""
        (rows, columns), (height, width) = self._face_cells.shape, self.frame.image.shape[:2]
        row, column = int(point[1] * rows / height), int(point[0] * columns / width)
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
