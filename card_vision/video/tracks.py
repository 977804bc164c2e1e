"""Tracks: each follows one corner index across frames, averaging its detections and checking it is there."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto

import cv2
import numpy as np

from card_vision.classifier import CARDS, Detection
from card_vision.geometry import Array
from card_vision.video.config import TRACKS
from card_vision.video.focus import is_sharper
from card_vision.video.table_plane import TablePlane


class TemplateMatch(Enum):
    STILL = auto()
    DRIFTED = auto()
    CHANGED = auto()


class Track:
    def __init__(self, track_id: int, pose: Array, plane: TablePlane) -> None:
        self.id, self.pose = track_id, pose  # In the frame.
        self.set_plane(plane)
        self.probabilities = np.zeros(len(CARDS))
        self.confidence = self.whole_probability = self.still_since = 0.0
        self.mirrored = False  # It is at the top right of its card, as on a four-index deck.
        self.brought_from: float | None = None
        self.on_table = False  # It fits the table's plane.
        self.opposite: Track | None = None  # The last index that was seen at its card's opposite corner.
        self.hidden_at: float | None = None
        self.blur = 0.0  # Of the frames that its evidence is from.
        self._weight, self._needs_reread, self._late_reads = 0.0, False, 0
        self._template: Array = np.zeros((1, 1), np.uint8)
        self._template_center: Array = pose[:2]

    @property
    def center(self) -> Array:
        return self.pose[:2]

    @property
    def index_size(self) -> float:
        """On the table."""
        return math.hypot(self.table_pose[2], self.table_pose[3])

    @property
    def min_index_px(self) -> float:
        """The pixels that its size spans in the direction that is foreshortened most."""
        return self.index_size / float(np.linalg.norm(self._jacobian, 2))

    @property
    def is_confident(self) -> bool:
        """Whether it is enough to show a card by itself."""
        return self.confidence > TRACKS.min_card_confidence

    @property
    def is_whole(self) -> bool:
        return self.whole_probability > 0.5

    @property
    def has_converged(self) -> bool:
        """Whether another detection would add nothing."""
        is_certain = (
            min(self.confidence, self.whole_probability, self.probabilities.max())
            > TRACKS.converged_probability
        )
        return not self._needs_reread and (is_certain or self._weight >= TRACKS.max_weight)

    @property
    def has_evidence(self) -> bool:
        return self._weight > 0

    def forget_evidence(self) -> None:
        """Makes the next detection replace all earlier ones."""
        self._weight, self._needs_reread = 0.0, True

    def start_late_read(self, now: float) -> bool:
        """Returns whether it is far, in doubt and due for another read, which will then count for more.

        The first reads have few frames to average, and a video codec takes some time to sharpen a new card.
        """
        delays = TRACKS.late_read_seconds[self._late_reads :]
        is_due = bool(delays) and now - self.still_since > delays[0]
        is_legible = self.on_table and self.is_confident and self.is_whole
        is_doubtful = self.probabilities.max() < TRACKS.late_read_probability
        if not (is_due and is_legible and is_doubtful and self.min_index_px < TRACKS.far_index_px):
            return False
        self._weight, self._needs_reread = min(self._weight, TRACKS.late_read_weight), True
        self._late_reads += 1
        return True

    def set_plane(self, plane: TablePlane) -> None:
        self._plane, self._jacobian = plane, plane.jacobian(self.center)
        self.table_pose = plane.pose_to_table(self.pose)

    def offset_to(self, pose: Array) -> Array:
        """Returns the difference from a nearby pose in the frame, as it is on the table."""
        return np.asarray(((pose - self.pose).reshape(2, 2) @ self._jacobian.T).ravel())

    def is_at(self, pose: Array, radius: float = TRACKS.same_distance) -> bool:
        x, y, dx, dy = self.offset_to(pose).tolist()
        return max(math.hypot(x, y), math.hypot(dx, dy)) < radius * self.index_size

    def could_match(self, detection: Detection) -> bool:
        """A whole index must also agree on the card, because it may be a new card in the same position."""
        if not self.is_at(detection.pose, TRACKS.return_distance):
            return False
        agreement = self.probabilities @ detection.probabilities
        if detection.is_whole:
            return bool(
                self.probabilities.argmax() == detection.card_id or agreement > TRACKS.whole_agreement
            )
        return bool(
            agreement > TRACKS.half_hidden_agreement or self.is_at(detection.pose, TRACKS.exact_distance)
        )

    def add(self, detection: Detection, blur: float) -> None:
        if not self.has_evidence:
            self.blur = blur
        elif is_sharper(self.blur, blur):
            return
        weight = detection.confidence * (TRACKS.half_hidden_weight + detection.whole_probability) + 1e-3
        gain = weight / (weight + self._weight)
        self.probabilities = self.probabilities + gain * (detection.probabilities - self.probabilities)
        self.confidence += gain * (detection.confidence - self.confidence)
        self.whole_probability += gain * (detection.whole_probability - self.whole_probability)
        self.pose = self.pose + gain * (detection.pose - self.pose)
        self.table_pose = self._plane.pose_to_table(self.pose)
        self._weight, self._needs_reread = min(self._weight + weight, TRACKS.max_weight), False

    def discount_evidence(self) -> None:
        """Lets the next detection outweigh all that came before."""
        self._weight, self._needs_reread = min(self._weight, TRACKS.discounted_weight), True

    def save_template(self, image: Array) -> None:
        self._template_center, self.hidden_at = self.center.copy(), None
        self._template = _gray_patch(image, self.center, self._reach(TRACKS.template_radius))

    def apply_shift(self, camera_shift: Array) -> None:
        rotation, translation = camera_shift[:, :2], camera_shift[:, 2]
        self.pose = np.concatenate([rotation @ self.center + translation, rotation @ self.pose[2:]])
        self._template_center = rotation @ self._template_center + translation

    def match_template(self, image: Array) -> TemplateMatch:
        radius = self._reach(TRACKS.search_radius)
        area = _gray_patch(image, self._template_center, np.array(self._template.shape[::-1]) // 2 + radius)
        scores = cv2.matchTemplate(area, self._template, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        self._needs_reread |= best < TRACKS.sure_correlation
        if best < TRACKS.min_correlation:
            return TemplateMatch.CHANGED
        drift = math.dist((_subpixel_peak(scores[y], x), _subpixel_peak(scores[:, x], y)), radius)
        is_still = drift < max(TRACKS.max_drift_px, TRACKS.max_drift * math.hypot(*self.pose[2:]))
        return TemplateMatch.STILL if is_still else TemplateMatch.DRIFTED

    def _reach(self, index_sizes: float) -> Array:
        """Returns the pixels across and down the frame that a distance on the table spans here."""
        pixels = index_sizes * self.index_size * np.hypot(*np.linalg.inv(self._jacobian).T)
        return np.asarray(pixels.round().clip(*TRACKS.radius_limits_px), int)


class TrackSet:
    """The active tracks, and recently lost ones whose cards may be uncovered again."""

    def __init__(self, track_ids: Iterator[int], plane: TablePlane) -> None:
        self.active: list[Track] = []
        self._lost: deque[Track] = deque(maxlen=TRACKS.max_lost_tracks)
        self._track_ids, self._plane = track_ids, plane

    def set_plane(self, plane: TablePlane) -> None:
        self._plane = plane
        for track in (*self.active, *self._lost):
            track.set_plane(plane)

    def verify(self, image: Array, now: float, is_near_motion: Callable[[Track], bool]) -> None:
        """Checks that each index is still there."""
        for track in list(self.active):
            if track.on_table and track.hidden_at is None and not is_near_motion(track):
                continue
            match = track.match_template(image)
            is_settled = track.on_table and now - track.still_since >= TRACKS.settle_seconds
            if match is TemplateMatch.STILL:
                track.hidden_at = None
            elif not track.on_table or (match is TemplateMatch.DRIFTED and not is_settled):
                self.remove(track)
            elif track.hidden_at is None:
                track.hidden_at = now

    def forget_softer_than(self, blur: float) -> None:
        for track in (*self.active, *self._lost):
            if is_sharper(blur, track.blur):
                track.forget_evidence()

    def has_converged_at(self, pose: Array) -> bool:
        return any(t.hidden_at is None and t.is_at(pose) and t.has_converged for t in self.active)

    def add_detections(self, detections: Iterable[Detection], image: Array, blur: float) -> list[Track]:
        """Adds each detection to a track. Returns the tracks that are new, or were lost until now."""
        appeared = []
        for detection in sorted(detections, key=lambda d: d.confidence, reverse=True):
            visible = [t for t in self.active if t.hidden_at is None]
            is_weak = detection.confidence < TRACKS.min_new_confidence
            if existing := next((t for t in visible if t.is_at(detection.pose)), None):
                if not _is_different_card(existing, detection):
                    is_renewed = not existing.has_evidence
                    existing.add(detection, blur)
                    if is_renewed:
                        existing.save_template(image)
                    continue
                self.remove(existing)
            elif is_weak or any(_suppresses(t, detection) for t in visible):
                continue
            track = self._reidentify(detection) or Track(next(self._track_ids), detection.pose, self._plane)
            if track not in self.active:
                self.active.append(track)
                appeared.append(track)
            track.add(detection, blur)
            track.save_template(image)
        return appeared

    def remove(self, track: Track) -> None:
        self.active.remove(track)
        if track.on_table:
            track.on_table = False
            self._lost.append(track)

    def apply_shift(self, camera_shift: Array) -> None:
        for track in (*self.active, *self._lost):
            track.apply_shift(camera_shift)

    def _reidentify(self, detection: Detection) -> Track | None:
        hidden = [t for t in self.active if t.hidden_at is not None]
        candidates = [
            t for t in (*hidden, *reversed(self._lost)) if t.is_confident and t.could_match(detection)
        ]
        best = max(candidates, key=lambda t: float(t.probabilities @ detection.probabilities), default=None)
        if best and best in self._lost:
            self._lost.remove(best)
        return best


def _is_different_card(track: Track, detection: Detection) -> bool:
    """On a neat pile an 8 can land exactly on a 3, and still match its template."""
    certainty = min(detection.confidence, detection.whole_probability, detection.card_probability)
    agreement = track.probabilities @ detection.probabilities
    are_certain = min(certainty, track.probabilities.max()) > TRACKS.rival_probability
    return track.has_evidence and bool(are_certain and agreement < TRACKS.rival_agreement)


def _suppresses(track: Track, detection: Detection) -> bool:
    offset = track.offset_to(detection.pose)
    small, large = sorted((track.index_size, math.hypot(*track.table_pose[2:] + offset[2:])))
    distance = math.hypot(*offset[:2])
    overlaps = distance < large * TRACKS.suppress_distances[large >= TRACKS.like_size_ratio * small]
    return overlaps and track.has_evidence and track.confidence > detection.confidence


def _gray_patch(image: Array, center: Array, radius: Array) -> Array:
    patch = cv2.getRectSubPix(image, (2 * radius + 1).tolist(), (float(center[0]), float(center[1])))
    return cv2.blur(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY), (3, 3))


def _subpixel_peak(values: Array, i: int) -> float:
    if not 0 < i < len(values) - 1:
        return i
    before, peak, after = values[i - 1 : i + 2].tolist()
    return float(i + (before - after) / (2 * min(before - 2 * peak + after, -1e-6)))
