"""Associates the tracks of corner indices that are on the same card."""

import math
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from card_vision.geometry import Array
from card_vision.video.card_shape import CardShape, are_opposite_corners
from card_vision.video.tracks import Track

MIN_CARD_CONFIDENCE = 0.45
_STRONG_AGREEMENT, _MIN_AGREEMENT = 0.4, 0.01  # The probability that two tracks name the same card.
_MAX_STRONG_DISTANCE, _MAX_WEAK_DISTANCE = 0.5, 0.22
"""Between two tracks' estimates of the card's center, in diagonals, when they agree strongly and weakly."""


class TracksOfOneCard:
    """The tracks on one card."""

    def __init__(self, tracks: list[Track], shape: CardShape) -> None:
        self.tracks = tracks
        self.is_visible = any(track.hidden_at is None for track in tracks)
        self.is_cut_off = any(track.cut_off for track in tracks)
        self.size = float(np.mean([shape.card_size(track.pose) for track in tracks]))
        pairs = [(a, b) for a, b in combinations(tracks, 2) if _span_diagonal(a, b, shape)]
        self.is_whole = any((a.hidden_at is None) == (b.hidden_at is None) for a, b in pairs)
        first = next((track for track in tracks if not track.mirrored), tracks[0])
        self.center = shape.center(first.pose, first.mirrored)
        if pairs:
            self.center = (pairs[0][0].center + pairs[0][1].center) / 2

    @property
    def probabilities(self) -> Array:
        """Corners share a typeface and its errors, so n corners count as sqrt(n) independent ones."""
        weights = np.array([0.3 + 0.7 * track.whole_probability for track in self.tracks])
        logs = weights @ np.log([track.probabilities + 1e-5 for track in self.tracks])
        joint = np.exp(logs / math.sqrt(max(weights.sum(), 1.0)))
        return np.asarray(joint / joint.sum())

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
        return 1 - math.prod(1 - t.confidence * (0.6 + 0.4 * t.whole_probability) for t in self.tracks)


def associate_tracks(tracks: Sequence[Track], shape: CardShape) -> list[TracksOfOneCard]:
    cards: list[list[Track]] = []
    for track in sorted(tracks, key=lambda t: -t.confidence * t.whole_probability * t.probabilities.max()):
        if candidates := [card for card in cards if _fit_one_card(card[0], track, shape)]:
            max(candidates, key=lambda card: card[0].probabilities @ track.probabilities).append(track)
        elif track.confidence > MIN_CARD_CONFIDENCE:
            cards.append([track])
    return [TracksOfOneCard(card, shape) for card in cards]


def _fit_one_card(a: Track, b: Track, shape: CardShape) -> bool:
    agreement, is_inverted = a.probabilities @ b.probabilities, a.pose[2:] @ b.pose[2:] < 0
    # Neighboring cards of one rank look alike, so weak agreement counts only at a card's other end.
    if agreement < (_MIN_AGREEMENT if is_inverted else _STRONG_AGREEMENT):
        return False
    is_strong = agreement > _STRONG_AGREEMENT
    sides = list(product((False, True), repeat=2)) if is_strong else [(a.mirrored, b.mirrored)]
    distance = min(shape.distance(shape.center(a.pose, x), shape.center(b.pose, y)) for x, y in sides)
    max_distance = _MAX_STRONG_DISTANCE if is_strong else _MAX_WEAK_DISTANCE
    return bool(distance < max_distance * shape.card_size(a.pose))


def _span_diagonal(a: Track, b: Track, shape: CardShape) -> bool:
    return are_opposite_corners(a.pose, b.pose) or bool(
        a.pose[2:] @ b.pose[2:] < 0 and shape.distance(a.center, b.center) > 0.93 * shape.diagonal(a.pose)
    )
