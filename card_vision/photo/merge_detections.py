"""Merges the detections of each card's corners, drops false positives, and collects reasons to be unsure."""

import math
from dataclasses import dataclass
from enum import Enum
from itertools import combinations

import numpy as np

from card_vision.classifier import CARDS, Detection
from card_vision.detector import HIGH_SCORE
from card_vision.geometry import Array

_LOW_CONFIDENCE, _MEDIUM_CONFIDENCE, _HIGH_CONFIDENCE = 0.25, 0.5, 0.8
"""Above these, a detection is: a warning if it is legible; a card or else a warning; a sure card."""
_MIN_WHOLE_CARD_PROBABILITY, _MIN_PARTIAL_CARD_PROBABILITY, _SURE_CARD_PROBABILITY = 0.45, 0.85, 0.8
"""Above these: a whole index names a card; a half-hidden index names a card; the name is sure."""
_MIN_WHOLE_ODDS, _MIN_PARTIAL_ODDS = 0.15, 0.02
"""An index may belong to a card whose probability is at least this fraction of its best guess's."""
_MIN_INDEX_PROBABILITY = 0.85  # Above this, a detection is an index even if it names no card.
_MIN_WHOLE_INDEX_PROBABILITY = 0.9
_CERTAIN = 0.97
_DUPLICATE_RADIUS = 0.75  # In index sizes. The detector often finds an index again, askew, this close by.
_SMALL_INDEX_FACTOR = 1.5  # On a deck with tiny indices, corners are this many times more index sizes apart.
_MAX_SIZE_RATIO = 2.4
_ANY_SIZE_QUALITY = 1.9  # Out of about 2. Above this, a detection is kept whatever its size.
MIN_TABLE_CARDS = 12  # This many cards are a whole table, which gives many more false positives than a hand.
_LOOKALIKE_RANKS = {"Q": "10", "3": "8", "5": "6"}  # Each value looks like its key when half covered.


class RetakeHint(Enum):
    """Why a reading is unsure, and what the user can do about it."""

    NO_CARDS = "No cards found. Show the corner of each card, face up, in good light."
    HIDDEN = "One corner is hidden. Spread the cards a little."
    UNREAD = "A card may be missing. Show the corner of every card and watch for glare."
    UNCLEAR = "A card is hard to read. Check it, or take a closer photo in better light."
    JOKERS = "A joker is easy to miss. Check for one."


@dataclass(eq=False)
class DetectedCard:
    detections: list[Detection]  # Best first.
    has_extra_index: bool = False  # It has more indices than this deck prints, so one may be another card's.

    @property
    def card_id(self) -> int:
        return self.detections[0].card_id

    @property
    def whole_detections(self) -> list[Detection]:
        return [d for d in self.detections if d.is_whole]

    @property
    def probabilities(self) -> Array:
        """Corners share a typeface and its errors, so n corners count as sqrt(n) independent ones."""
        voters = [d for d in self.detections if _is_informative(d)] or self.detections
        logs = np.log([d.probabilities + 1e-6 for d in voters])
        joint = np.exp(logs.sum(axis=0) / math.sqrt(len(logs)))
        return np.asarray(joint / joint.sum())

    @property
    def confidence(self) -> float:
        return float(self.probabilities[self.card_id] * max(d.index_probability for d in self.detections))

    @property
    def doubtful(self) -> bool:
        reliable = [d for d in self.detections if _is_reliable(d)]
        sure = [d for d in reliable if d.card_probability > _SURE_CARD_PROBABILITY]
        # If sure indices with one name cannot fit on one card, one of them is misread.
        is_repeated = len(sure) > 1 and not all(any(fit_one_card(a, b) for b in sure) for a in sure)
        is_contradicted = self.has_extra_index or is_repeated or any(d.card_id != self.card_id for d in sure)
        return is_contradicted or not reliable or self.confidence < _SURE_CARD_PROBABILITY

    def can_include(self, detection: Detection) -> bool:
        anchors = (d for d in self.detections if _is_informative(d) or d is self.detections[0])
        return all(fit_one_card(anchor, detection) for anchor in anchors)

    def has_far_corner_at(self, detection: Detection) -> bool:
        """Whether the detection is at this card's other end, where no index has been read."""
        whole = self.whole_detections
        return bool(whole) and all(
            d.is_inverted_from(detection) and fit_one_card(d, detection) for d in whole
        )


@dataclass(frozen=True)
class MergedDetections:
    cards: list[DetectedCard]
    hints: set[RetakeHint]
    illegible: list[Detection]  # One for each card that clearly has an index but could not be named.


def merge_detections(detections: list[Detection]) -> MergedDetections:
    cards: dict[int, DetectedCard] = {}
    hints = set()
    illegible: list[Detection] = []
    for detection in _filter_candidates(detections):
        if owner := _find_owner(detection, list(cards.values())):
            owner.detections.append(detection)
        elif _is_duplicate(detection, list(cards.values())):
            continue
        elif _is_far_corner(detection, list(cards.values())):
            if _names_card(detection):
                hints.add(RetakeHint.HIDDEN)
        elif _names_card(detection) and _is_likely_fragment(detection):
            hints.add(RetakeHint.UNREAD)
        elif _names_card(detection):
            cards.setdefault(detection.card_id, DetectedCard([])).detections.append(detection)
        elif _may_be_unread_card(detection, len(cards)):
            hints.add(RetakeHint.UNREAD if detection.is_whole else RetakeHint.HIDDEN)
            is_new = not any(fit_one_card(detection, other) for other in illegible)
            if is_new and detection.confidence > _HIGH_CONFIDENCE:
                illegible.append(detection)
    return _cross_check(list(cards.values()), hints, illegible)


def _cross_check(
    named: list[DetectedCard], hints: set[RetakeHint], illegible: list[Detection]
) -> MergedDetections:
    cards = [card for card in named if not any(_is_lookalike_of(card, other) for other in named)]
    if len(cards) < len(named):
        hints.add(RetakeHint.HIDDEN)
    for card in _cards_with_extra_index(cards):
        card.has_extra_index = True
    if any(card.doubtful for card in cards):
        hints.add(RetakeHint.UNCLEAR)
    return MergedDetections(cards, hints, illegible)


def fit_one_card(a: Detection, b: Detection) -> bool:
    """Whether two indices are positioned like two corners of one card, allowing for a steep camera angle."""
    down, other_down = a.pose[2:] / a.index_size, b.pose[2:] / b.index_size
    offset = (b.center - a.center) / ((a.index_size + b.index_size) / 2)
    if down @ other_down < -0.75:
        is_same_card = a.card_id == b.card_id and min(a.card_probability, b.card_probability) > _CERTAIN
        factor = _SMALL_INDEX_FACTOR if is_same_card else 1
        return bool(1.5 < offset @ down < 14 * factor and np.hypot(*offset) < 20 * factor)
    side_by_side = down @ other_down > 0.95 and abs(offset @ down) < 0.7 * np.hypot(*offset)
    return bool(side_by_side and 2 < np.hypot(*offset) < 14)


def _cards_with_extra_index(cards: list[DetectedCard]) -> list[DetectedCard]:
    """Two equal indices side by side are one card in a four-index deck, and two cards in any other deck."""
    paired = [
        c for c in cards if any(_are_side_by_side(*pair) for pair in combinations(c.whole_detections, 2))
    ]
    diagonal = [c for c in cards if len(c.whole_detections) == 2 and _are_diagonal(*c.whole_detections)]
    return paired if len(diagonal) >= len(paired) else []


def _are_side_by_side(a: Detection, b: Detection) -> bool:
    return _is_reliable(a) and _is_reliable(b) and not a.is_inverted_from(b) and fit_one_card(a, b)


def _are_diagonal(a: Detection, b: Detection) -> bool:
    (x, y), (dx, dy) = b.center - a.center, a.pose[2:]
    return a.is_inverted_from(b) and bool(abs(x * dy - y * dx) > 2 * a.index_size**2)


def _is_informative(detection: Detection) -> bool:
    return detection.is_whole and detection.card_probability > 0.5


def _is_reliable(detection: Detection) -> bool:
    is_certain = min(detection.index_probability, detection.card_probability) > _CERTAIN
    min_confidence = _MEDIUM_CONFIDENCE if is_certain else _HIGH_CONFIDENCE
    return _is_informative(detection) and detection.confidence > min_confidence


def _is_duplicate(detection: Detection, cards: list[DetectedCard]) -> bool:
    """A half-hidden index is dismissed less readily, because a card that has slipped lies just as close."""
    others = (d for card in cards for d in card.detections)
    nearby = [d for d in others if math.dist(detection.center, d.center) < _DUPLICATE_RADIUS * d.index_size]
    is_unnamed = detection.card_probability < _MIN_WHOLE_CARD_PROBABILITY
    if detection.is_whole and (is_unnamed or any(d.card_id == detection.card_id for d in nearby)):
        return bool(nearby)
    is_named = detection.is_whole and detection.card_probability > _SURE_CARD_PROBABILITY
    is_legible = is_named and detection.confidence > _MEDIUM_CONFIDENCE
    return bool(nearby) and detection.index_probability < _MIN_INDEX_PROBABILITY and not is_legible


def _is_far_corner(detection: Detection, cards: list[DetectedCard]) -> bool:
    """The far end of a fan shows fragments of cards already read, which can look like other cards."""
    if detection.whole_probability > _CERTAIN and detection.card_probability > _CERTAIN:
        return False
    owners = [card for card in cards if card.has_far_corner_at(detection)]
    if not detection.is_whole:
        return bool(owners) and not _names_card(detection)
    return len(owners) > 1 and any(CARDS[card.card_id][-1] == CARDS[detection.card_id][-1] for card in owners)


def _is_lookalike_of(card: DetectedCard, other: DetectedCard) -> bool:
    """Whether every detection of a card could be the other card's half-covered far corner."""
    rank, suit = CARDS[card.card_id][:-1], CARDS[card.card_id][-1]
    looks_alike = _LOOKALIKE_RANKS.get(rank, "") + suit == CARDS[other.card_id]
    return looks_alike and all(map(other.has_far_corner_at, card.detections))


def _has_high_detector_scores(detection: Detection) -> bool:
    return min(detection.score, detection.face_probability) > HIGH_SCORE


def _names_card(detection: Detection) -> bool:
    if detection.is_whole and detection.card_probability > _CERTAIN and _has_high_detector_scores(detection):
        return detection.index_probability > _LOW_CONFIDENCE
    threshold = _MIN_WHOLE_CARD_PROBABILITY if detection.is_whole else _MIN_PARTIAL_CARD_PROBABILITY
    return detection.confidence > _MEDIUM_CONFIDENCE and detection.card_probability > threshold


def _is_likely_fragment(detection: Detection) -> bool:
    """An index that is neither clearly whole nor clearly named is usually a fragment of another card."""
    whole_index = detection.index_probability * detection.whole_probability
    return detection.card_probability < _SURE_CARD_PROBABILITY and whole_index < _MIN_WHOLE_INDEX_PROBABILITY


def _may_be_unread_card(detection: Detection, card_count: int) -> bool:
    if card_count >= MIN_TABLE_CARDS and not detection.is_whole and detection.score < HIGH_SCORE:
        return False
    if detection.is_whole and detection.card_probability > _MIN_PARTIAL_CARD_PROBABILITY:
        return detection.index_probability > _LOW_CONFIDENCE
    is_index = detection.index_probability > _MIN_INDEX_PROBABILITY
    return is_index and detection.confidence > _MEDIUM_CONFIDENCE and detection.face_probability > 0.5


def _quality(detection: Detection) -> float:
    legibility = detection.confidence * detection.card_probability
    return legibility * (1 + detection.whole_probability) + 0.01 * detection.score


def _filter_candidates(detections: list[Detection]) -> list[Detection]:
    """Sorts best first. Drops weak detections, those that overlap a better one, and outliers in size."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=_quality, reverse=True):
        is_plausible = detection.confidence > _LOW_CONFIDENCE or _has_high_detector_scores(detection)
        if is_plausible and not any(_overlap(detection, other) for other in kept):
            kept.append(detection)
    if not kept:
        return []
    typical = np.median([d.index_size for d in kept if _quality(d) >= 0.8 * _quality(kept[0])])
    low, high = 1 / _MAX_SIZE_RATIO, _MAX_SIZE_RATIO
    return [d for d in kept if low < d.index_size / typical < high or _quality(d) > _ANY_SIZE_QUALITY]


def _overlap(a: Detection, b: Detection) -> bool:
    """Two indices never share a rank symbol. Only indices of similar size can be close, as in a fan."""
    small, large = sorted((a.index_size, b.index_size))
    if np.hypot(*(a.center - a.pose[2:] / 2) - (b.center - b.pose[2:] / 2)) < 0.25 * large:
        return True
    return bool(np.hypot(*a.center - b.center) < large * (0.35 if large < 1.3 * small else 0.8))


def _find_owner(detection: Detection, cards: list[DetectedCard]) -> DetectedCard | None:
    """Returns the card, among those already read, that the detection is most likely another corner of."""
    # A whole index must support the card. A half-hidden one only must not contradict it.
    min_odds = _MIN_WHOLE_ODDS if _is_informative(detection) else _MIN_PARTIAL_ODDS
    threshold = detection.card_probability * min_odds
    owners = [c for c in cards if detection.probabilities[c.card_id] > threshold and c.can_include(detection)]
    return max(owners, key=lambda card: float(detection.probabilities[card.card_id]), default=None)
