"""The video pipeline: stabilize, detect changes and arms, read changed regions, and judge what lies there."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from card_vision.geometry import Array
from card_vision.networks import Networks
from card_vision.video.arm_detector import ArmDetector
from card_vision.video.arm_history import ArmHistory
from card_vision.video.camera_hints import LightCheck, PlacementCheck
from card_vision.video.card_areas import CardAreas
from card_vision.video.change_detector import ChangeDetector, ChangedRegion
from card_vision.video.config import MOTION, TRACKS
from card_vision.video.downscaled_frames import cells_around, dilate, shift_cells
from card_vision.video.focus import FocusMonitor
from card_vision.video.hints import CameraHint
from card_vision.video.joker_finder import JokerFinder
from card_vision.video.mirror_check import MirrorCheck
from card_vision.video.outlines import find_outlines
from card_vision.video.region_reader import RegionResult, read_region
from card_vision.video.snapshot import TableSnapshot, UnreadPatch
from card_vision.video.stabilizer import Stabilizer
from card_vision.video.table_model import TableModel
from card_vision.video.tracks import Track
from card_vision.video.unread_cards import TableImage, UnreadCardFinder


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
        self._recent_images = deque([(now, self.frame.image)], TRACKS.averaged_frames)
        self._table = TableModel(image, track_ids, arm_history)
        self._tracks, self._areas = self._table.tracks, CardAreas(self.frame, self._table.plane)
        self._changes = ChangeDetector(self.frame.thumbnail, now)
        self._arms, self._arm_history = ArmDetector(self.frame.thumbnail), arm_history
        self._arm_cells = self._arms.covered
        self._light, self._focus, self._placement = LightCheck(now), FocusMonitor(), PlacementCheck()
        self._card_cells: Array | None = None  # Where cards lie, or last lay.
        self.mirror = MirrorCheck()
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
            self._verify_tracks(near_motion, now)

    def advance(self, now: float) -> TableSnapshot:
        """Reads whatever is due in the latest frame, and returns the state of the table."""
        table, still_seconds = self._table.coordinates, now - self._changes.moved_at
        self._arms.update(self.frame.thumbnail, still_seconds, table.view, table.center, now)
        self._arm_cells = self._arms.covered & (still_seconds < TRACKS.max_arm_still_seconds)
        if not (self._is_blind and self._focus.index_size):  # Large cards can be read through much blur.
            self._check_tracks(now)
            self._read_table(now)
        return self._report(now)

    @property
    def shows_motion(self) -> bool:
        """Whether an arm, a body or a held card is in view, and has just moved."""
        return bool(self._arm_cells.any()) and not self._is_blind

    @property
    def held_cells(self) -> Array:
        """The cells in which players hold cards, face up or not."""
        return np.asarray(self._areas.fans | dilate(self._arms.often_covered, 2))

    def is_idle(self, now: float) -> bool:
        """Whether no read is pending, and every card on the table is visible."""
        is_settled = all(track.hidden_at is None for track in self._tracks.active if track.is_confident)
        is_settled &= not self._is_blind and not self._table.estimator.is_waiting
        is_settled &= not self._focus.is_catching_up(now)
        return is_settled and not self._changes.has_pending_reads(now, self.held_cells)

    @property
    def _is_blind(self) -> bool:
        return self._light.is_dark or self._focus.is_blind

    def _apply_shift(self, camera_shift: Array) -> None:
        thumbnail = self.frame.thumbnail
        thumbnail_shift = camera_shift * (1, 1, thumbnail.shape[1] / self.frame.image.shape[1])
        self._recent_images.clear()
        self._table.apply_shift(camera_shift)
        self._changes.apply_shift(thumbnail_shift, thumbnail)
        self._arms.apply_shift(thumbnail_shift, thumbnail)
        self._areas.apply_shift(thumbnail_shift)
        self._unread.apply_shift(thumbnail_shift)
        if self._card_cells is not None:
            self._card_cells = shift_cells(self._card_cells, thumbnail_shift)
        if self._jokers:
            self._jokers.apply_shift(camera_shift)

    def _check_view(self, now: float, index_sizes: Sequence[float] = ()) -> None:
        """Checks the light and the focus. `index_sizes` are of indices that have no tracks yet."""
        areas, lying = self._areas, self._table.lying
        indices = np.zeros_like(areas.faces)
        for track in lying:
            indices[areas.cell(track.center)] = True
        if lying:
            self._card_cells = indices | areas.faces & dilate(indices, MOTION.card_radius_cells)
        # On a bare table, the next card lands where the last lay. Any other face may be a fan out of focus.
        cards = areas.faces if self._card_cells is None else self._card_cells
        cells = dilate(cards, 2) & ~self._arm_cells & ~areas.fans
        self._light.update(self.frame.thumbnail, now)
        self._focus.update(self.frame.source, cells, [t.min_index_px for t in lying] or index_sizes, now)
        if self._focus.is_changing:
            self._recent_images.clear()
            self._changes.ignore_change(self.frame.thumbnail)
        if self._focus.has_improved:
            self._table.forget_softer_than(self._focus.blur, self.frame.image)
            self._changes.read_again(np.ones_like(cards), now)

    def _verify_tracks(self, near_motion: Array, now: float) -> None:
        """A passing shadow ends a track that is not on the table, and leaves no change to prompt a read."""
        cell_of, pending = self._areas.cell, self._table.pending
        self._tracks.verify(self.frame.image, now, lambda track: near_motion[cell_of(track.center)])
        for track in pending:
            if track not in self._tracks.active:
                self._changes.request_read(cell_of(track.center), now)

    def _check_tracks(self, now: float) -> None:
        """Forgets the tracks that have been covered for long, and asks for a read of the others in doubt."""
        for track in list(self._tracks.active):
            is_in_doubt = track.hidden_at is not None or not track.has_evidence or track.start_late_read(now)
            if track.hidden_at is not None and now - track.hidden_at > TRACKS.max_hidden_seconds:
                self._tracks.remove(track)
            elif is_in_doubt and not self._arm_cells[cell := self._areas.cell(track.center)]:
                self._changes.request_read(cell, now)

    def _read_table(self, now: float) -> None:
        table, areas = self._table, self._areas
        visible = [track.center for track in table.lying if track.is_confident and track.hidden_at is None]
        areas.set_plane(table.plane)
        areas.mark(visible, table.held.held_places)
        if regions := self._changes.regions_to_read(now, areas.find_swaying(now - self._changes.moved_at)):
            printed = areas.find_printed(self.frame, visible)
            for region in regions:
                self._read_region(region, region.cells & printed, now)
        if table.update(self.frame.image, now, has_read=bool(regions)):
            self._changes.read_again(dilate(areas.faces, TRACKS.ink_radius_cells), now)

    def _read_region(self, region: ChangedRegion, ink: Array, now: float) -> None:
        areas, estimator = self._areas, self._table.estimator
        areas.faces[region.cells] = False
        if region.read_count == 0:
            self._unread.clear(region.cells)
        outlines: list[Array] = []
        if (cells := region.cells & dilate(ink, TRACKS.ink_radius_cells)).any():
            self._detect(cells, region.read_count, now)
            self._changes.record_misses(cells, areas.faces & cells & ~areas.fans | areas.played, now)
            if not estimator.is_measured or (areas.faces & cells & ~areas.fans).any():
                outlines = find_outlines(self.frame.image, areas.centers[cells])
        estimator.replace_outlines(outlines, lambda pixel: region.cells[areas.cell(pixel)])
        uncovered = region.cells & ~self._arm_cells
        for track in list(self._tracks.active):
            is_disproved = not track.has_evidence and region.read_count > 0
            if (track.hidden_at is not None or is_disproved) and uncovered[areas.cell(track.center)]:
                self._tracks.remove(track)
        self._changes.mark_read(region, areas.faces if estimator.knows_deck else uncovered & ink, now)

    def _detect(self, cells: Array, read_count: int, now: float) -> None:
        """Each read of a region tries another scale."""
        areas, index_px = self._areas, TRACKS.index_px[read_count % len(TRACKS.index_px)]
        plane, is_in_reach = self._table.choose_plane(read_count, areas.centers[cells])
        cells = cells.copy()
        cells[np.nonzero(cells)] = is_in_reach
        if not cells.any():
            return

        def is_in_region(pose: Array) -> bool:
            return bool(cells[areas.cell(pose[:2])])

        def is_wanted(pose: Array) -> bool:
            return is_in_region(pose) and not self._tracks.has_converged_at(pose)

        pixels, moved_at = areas.centers[cells], self._changes.moved_at[cells].max()
        images = [image for at, image in self._recent_images if at >= moved_at] or [self.frame.image]
        result = read_region(images, pixels, plane, index_px, is_wanted, self._networks)
        areas.faces[cells] = result.face_probability_at(pixels) > TRACKS.min_face_probability
        whole = (each for each in result.detections if each.is_whole)
        clear = [each.index_size for each in whole if each.confidence > TRACKS.min_clear_confidence]
        if clear and not self._focus.index_size:
            self._check_view(now, clear)
        if self._is_blind:
            return
        self._unread.record(cells, result, self.frame.image)
        if self._jokers and self._table.estimator.knows_deck:
            faces = areas.centers[cells & areas.faces & ~areas.fans]
            self._jokers.read(images, faces, plane, index_px, is_in_region)
        for track in self._tracks.add_detections(result.detections, self.frame.image, self._focus.blur):
            self._initialize_track(track, result)
        self.mirror.add(result, self._tracks.active)

    def _initialize_track(self, track: Track, result: RegionResult) -> None:
        plane, cell = self._table.plane, self._areas.cell(track.center)
        centers = np.array([plane.shape.center(track.table_pose, mirrored) for mirrored in (False, True)])
        is_face = result.face_probability_at(plane.to_frame(centers)) > TRACKS.min_face_probability
        track.mirrored = is_face.tolist() == [False, True]
        changed_at = self._arms.changed_at[cells_around(cell, 1)].max()
        track.still_since = self._focus.arrival_time(changed_at, self._changes.still_since(cell))
        track.brought_from = self._table.find_arm(track)

    def _report(self, now: float) -> TableSnapshot:
        cards, table = self._table.report(), self._table.coordinates
        snapshot = TableSnapshot(
            timestamp=now,
            cards=cards,
            arms=self._arm_history.record(self._arms.arms, table.view, table.center, now),
            center=table.center,
            is_settling=not self.is_idle(now),
            view=table.view,
            is_blind=self._is_blind or self._focus.is_catching_up(now),
        )
        if self._light.is_dark:
            return replace(snapshot, hints=(CameraHint.TOO_DARK,) * self._light.is_lost(now))
        if self._is_blind:
            return replace(snapshot, hints=(CameraHint.OUT_OF_FOCUS,) * self._focus.is_lost(now))
        snapshot = replace(snapshot, unread=self._find_unread(snapshot))
        still_faces = self._areas.faces & ~self._arms.covered & ~self._areas.fans
        problem = self._placement.find_problem(snapshot, self.frame, still_faces, self._tracks.active)
        return replace(snapshot, hints=(problem,) if problem else ())

    def _find_unread(self, snapshot: TableSnapshot) -> tuple[UnreadPatch, ...]:
        if not snapshot.view.is_measured:
            return ()
        corners = self._jokers.find_corners(self._tracks.active) if self._jokers else []
        table = TableImage(
            image=self.frame.image,
            still_seconds=snapshot.timestamp - self._changes.moved_at,
            changed_at=self._arms.changed_at,
            held_at=self._areas.held_at,
            joker_corners=[self._table.coordinates.to_table(pixel) for pixel in corners],
        )
        return self._unread.update(snapshot, table, self._arm_history)
