"""Associates the tracks of corner indices that are on the same card."""

import cmath
import math
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from card_vision.classifier import combine_corners
from card_vision.geometry import Array, alignment
from card_vision.video.config import TRACKS
from card_vision.video.table_plane import CARD_LENGTH, CardShape
from card_vision.video.tracks import Track


class TracksOfOneCard:
    """The tracks on one card. Its center and direction are on the table."""

    def __init__(self, tracks: list[Track], shape: CardShape) -> None:
        self.tracks = tracks
        self.is_visible = any(track.hidden_at is None for track in tracks)
        pairs = [(a, b) for a, b in combinations(tracks, 2) if _span_diagonal(a, b, shape)]
        self.is_whole = any((a.hidden_at is None) == (b.hidden_at is None) for a, b in pairs)
        first = next((track for track in tracks if not track.mirrored), tracks[0])
        self.center, self.down = shape.center(first.table_pose, first.mirrored), first.table_pose[2:]
        self.pivot = first.table_pose[:2]  # The point whose place is known best.
        if pairs:
            a, b = (track.table_pose for track in pairs[0])
            self.center, self.down = (a[:2] + b[:2]) / 2, (a[2:] - b[2:]) / 2
            self.pivot = self.center

    @property
    def probabilities(self) -> Array:
        weights = np.interp(
            [track.whole_probability for track in self.tracks], (0, 1), (TRACKS.half_hidden_name_weight, 1)
        )
        return combine_corners([track.probabilities for track in self.tracks], weights)

    @property
    def agreeing_tracks(self) -> list[Track]:
        """Leaves out tracks that name another card, which may be the visible part of a card beneath."""
        card_id = self.probabilities.argmax()
        return [track for track in self.tracks if track.probabilities.argmax() == card_id] or self.tracks[:1]

    @property
    def oldest_track(self) -> Track:
        """The track that has been visible the longest."""
        return min(self.agreeing_tracks, key=lambda track: (track.hidden_at is not None, track.still_since))

    @property
    def confidence(self) -> float:
        shares = np.interp(
            [t.whole_probability for t in self.tracks], (0, 1), (TRACKS.half_hidden_confidence, 1)
        )
        return float(1 - np.prod(1 - shares * [track.confidence for track in self.tracks]))


def associate_tracks(tracks: Sequence[Track], shape: CardShape) -> list[TracksOfOneCard]:
    cards: list[list[Track]] = []
    for track in sorted(tracks, key=lambda t: -t.confidence * t.whole_probability * t.probabilities.max()):
        if candidates := [card for card in cards if _fit_one_card(card[0], track, shape)]:
            max(candidates, key=lambda card: card[0].probabilities @ track.probabilities).append(track)
        elif track.is_confident:
            cards.append([track])
    return [TracksOfOneCard(card, shape) for card in cards]


def find_opposite_indices(tracks: Sequence[Track]) -> list[tuple[Track, Track]]:
    """Returns, for each card that shows them, two diagonally opposite indices."""
    by_card: dict[int, list[Track]] = {}
    for track in tracks:
        if track.is_confident and track.is_whole:
            by_card.setdefault(int(track.probabilities.argmax()), []).append(track)
    pairs = ((pair for pair in combinations(same, 2) if _are_opposite(*pair)) for same in by_card.values())
    return [pair for candidates in pairs if (pair := next(candidates, None))]


def _are_opposite(a: Track, b: Track) -> bool:
    """Whether two indices could be at opposite corners of a card of any deck, even if it is tilted."""
    if alignment(a.table_pose, b.table_pose) > -TRACKS.min_opposition:
        return False
    offset = b.table_pose - a.table_pose
    diagonal = complex(*offset[:2]) / complex(*-offset[2:] / 2)
    angle = abs(math.degrees(cmath.phase(diagonal)))
    return (
        abs(diagonal) < TRACKS.max_diagonal
        and TRACKS.diagonal_degrees[0] < angle < TRACKS.diagonal_degrees[1]
    )


def _fit_one_card(a: Track, b: Track, shape: CardShape) -> bool:
    agreement, is_inverted = a.probabilities @ b.probabilities, a.pose[2:] @ b.pose[2:] < 0
    # Neighboring cards of one rank look alike, so weak agreement counts only at a card's other end.
    if agreement < (TRACKS.min_agreement if is_inverted else TRACKS.strong_agreement):
        return False
    is_strong = agreement > TRACKS.strong_agreement
    sides = list(product((False, True), repeat=2)) if is_strong else [(a.mirrored, b.mirrored)]
    distance = min(math.dist(shape.center(a.table_pose, x), shape.center(b.table_pose, y)) for x, y in sides)
    # Two indices that point the same way, a spread's step apart, are two cards even if they read alike.
    return distance < CARD_LENGTH * (
        TRACKS.max_center_distance if is_strong and is_inverted else TRACKS.max_close_distance
    )


def _span_diagonal(a: Track, b: Track, shape: CardShape) -> bool:
    distance = math.dist(a.table_pose[:2], b.table_pose[:2])
    return bool(a.pose[2:] @ b.pose[2:] < 0 and distance > TRACKS.min_diagonal * shape.diagonal)
