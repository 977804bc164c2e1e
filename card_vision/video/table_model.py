"""What is known of the table: its plane, the tracks, and which of them lie on it."""

import math
from collections.abc import Iterator

import numpy as np

from card_vision.geometry import Array
from card_vision.video.arm_history import ArmHistory
from card_vision.video.association import TracksOfOneCard, associate_tracks
from card_vision.video.config import PICTURE, PLANE
from card_vision.video.focus import is_sharper
from card_vision.video.held_cards import HeldCardFilter
from card_vision.video.plane_estimator import PlaneEstimator
from card_vision.video.plane_fit import guess_plane
from card_vision.video.snapshot import TrackedCard
from card_vision.video.table_coordinates import TableCoordinates
from card_vision.video.table_plane import CARD_LENGTH, TablePlane
from card_vision.video.tracks import Track, TrackSet


class TableModel:
    def __init__(self, image: Array, track_ids: Iterator[int], arm_history: ArmHistory) -> None:
        self._size = np.array(image.shape[1::-1])
        self._guesses = [guess_plane(self._size, *guess) for guess in PLANE.guesses]
        self.plane = self._read_plane = self._guesses[0]  # The whole table was last read on the second.
        self.estimator, self.held = PlaneEstimator(image), HeldCardFilter()
        self.tracks, self.coordinates = TrackSet(track_ids, self.plane), TableCoordinates(image, self.plane)
        self._arm_history, self._arms_view = arm_history, self.coordinates.view
        self._least_blur = math.inf  # Of the cards that have lain on this plane.

    @property
    def lying(self) -> list[Track]:
        return [track for track in self.tracks.active if track.on_table]

    @property
    def pending(self) -> list[Track]:
        """The indices that were read, but have not been found to lie on the table."""
        return [track for track in self.tracks.active if track.is_confident and not track.on_table]

    def choose_plane(self, read_count: int, pixels: Array) -> tuple[TablePlane, Array]:
        """Returns the plane on which to read a region, and which of the pixels are within reach on it.

        Until the deck is known, the fit may be of something else, so every second read does without it.
        """
        fit = self.estimator.fit
        if fit and (self.estimator.knows_deck or read_count % 2 == 0):
            plane, center = fit.plane, fit.center
        else:
            plane, center = self._guesses[0 if fit else read_count % len(self._guesses)], self._size / 2
        distances = np.linalg.norm(plane.to_table(pixels) - plane.to_table(center), axis=1)
        return plane, distances < PLANE.table_radius

    def apply_shift(self, camera_shift: Array) -> None:
        for part in (self.tracks, self.coordinates, self.estimator, self.held):
            part.apply_shift(camera_shift)
        self._set_plane()

    def forget_softer_than(self, blur: float, image: Array) -> None:
        """Forgets the plane too if it may be that of misread indices: no card has lain on it in focus."""
        self.tracks.forget_softer_than(blur)
        if not self.lying and is_sharper(max(blur, PICTURE.min_blind_blur_px), self._least_blur):
            self.estimator, self._least_blur = PlaneEstimator(image), math.inf
            self._set_plane()

    def update(self, image: Array, now: float, *, has_read: bool) -> bool:
        """Fits the plane, and judges the tracks on it. Returns whether the table needs reading again."""
        estimator, before = self.estimator, (self.estimator.fit, self.estimator.is_measured)
        if estimator.update(self.tracks.active, image, now):
            self.held, self._least_blur = HeldCardFilter(), math.inf
            for track in self.tracks.active:
                track.on_table = False
        if has_changed := before != (estimator.fit, estimator.is_measured):
            self._set_plane()
        if estimator.fit and estimator.is_measured and (has_changed or has_read):
            self.held.judge(self.tracks.active, estimator.fit, image, now)
        self._least_blur = min([self._least_blur, *(track.blur for track in self.lying)])
        center = self.coordinates.center_px
        if not has_changed or self.plane.distortion(self._read_plane, center) < PLANE.max_distortion:
            return False
        self._read_plane = self.plane
        for track in self.tracks.active:
            track.discount_evidence()
        return True

    def find_arm(self, track: Track) -> float | None:
        """Returns the bearing of the arm that brought a track's card, if that is still remembered."""
        center = self.plane.to_frame(self.plane.shape.center(track.table_pose, track.mirrored))
        table = self.coordinates
        return self._arm_history.find_bearing(
            table.to_table(center), track.still_since, table.view, table.center
        )

    def report(self) -> tuple[TrackedCard, ...]:
        cards, coordinates = associate_tracks(self.lying, self.plane.shape), self.coordinates
        coordinates.locate_pile(cards)
        if coordinates.view != self._arms_view:  # Bearings change with the plane and the pile.
            self._arms_view = coordinates.view
            for track in self.tracks.active:
                found = self.find_arm(track)
                track.brought_from = track.brought_from if found is None else found
        return tuple(coordinates.to_tracked_card(card, self._has_pending_neighbor(card)) for card in cards)

    def _set_plane(self) -> None:
        self.plane = self.estimator.fit.plane if self.estimator.fit else self._guesses[0]
        self.tracks.set_plane(self.plane)
        self.coordinates.set_plane(self.plane, is_measured=self.estimator.is_measured)

    def _has_pending_neighbor(self, card: TracksOfOneCard) -> bool:
        return any(math.dist(track.table_pose[:2], card.center) < CARD_LENGTH for track in self.pending)
