"""Merges the detections of each card's corners, drops false positives, and collects reasons to be unsure."""

import math
from dataclasses import dataclass
from enum import Enum
from itertools import combinations

import numpy as np

from card_vision.classifier import CARDS, Detection, combine_corners
from card_vision.detector import HIGH_SCORE
from card_vision.geometry import Array, alignment, offset_from
from card_vision.photo.config import CARD_SHAPE, MERGE

_LOOKALIKE_RANKS = {"Q": "10", "3": "8", "5": "6"}  # Each value looks like its key when half covered.


class RetakeHint(Enum):
    """Why a reading is unsure, and what the user can do about it."""

    NO_CARDS = "No cards found. Show the corner of each card, face up, in good light."
    HIDDEN = "One corner is hidden. Spread the cards a little."
    COVERED = "Something covers a corner. Move it, and take the photo again."
    UNREAD = "A card may be missing. Show the corner of every card and watch for glare."
    UNCLEAR = "A card is hard to read. Check it, or take a closer photo in better light."
    JOKERS = "A joker is easy to miss. Check for one."


@dataclass(eq=False)
class DetectedCard:
    detections: list[Detection]  # Best first.
    is_suspect: bool = False  # However clear its indices are: it has too many, or was hard to find at all.

    @property
    def card_id(self) -> int:
        return self.detections[0].card_id

    @property
    def whole_detections(self) -> list[Detection]:
        return [d for d in self.detections if d.is_whole]

    @property
    def probabilities(self) -> Array:
        voters = [d for d in self.detections if _is_informative(d)] or self.detections
        return combine_corners([d.probabilities for d in voters])

    @property
    def confidence(self) -> float:
        return float(self.probabilities[self.card_id] * max(d.index_probability for d in self.detections))

    @property
    def doubtful(self) -> bool:
        reliable = [d for d in self.detections if _is_reliable(d)]
        sure = [d for d in reliable if d.card_probability > MERGE.sure_card_probability]
        # If sure indices with one name cannot fit on one card, one of them is misread.
        is_repeated = len(sure) > 1 and not all(any(fit_one_card(a, b) for b in sure) for a in sure)
        is_contradicted = self.is_suspect or is_repeated or any(d.card_id != self.card_id for d in sure)
        return is_contradicted or not reliable or self.confidence < MERGE.sure_card_probability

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
    warnings: set[RetakeHint]  # From detections that are not cards.
    unread: list[Array]  # The position of each card that clearly has an index but could not be named.
    detections: list[Detection]  # All of them, merged or not.

    @property
    def index_size(self) -> float:
        return float(np.median([card.detections[0].index_size for card in self.cards]))

    @property
    def hints(self) -> set[RetakeHint]:
        return self.warnings | {RetakeHint.UNCLEAR for card in self.cards if card.doubtful}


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
            if is_new and detection.confidence > MERGE.high_confidence:
                illegible.append(detection)
    named = list(cards.values())
    kept = [card for card in named if not any(_is_lookalike_of(card, other) for other in named)]
    if len(kept) < len(named):
        hints.add(RetakeHint.HIDDEN)
    for card in _cards_with_extra_index(kept):
        card.is_suspect = True
    return MergedDetections(kept, hints, [detection.center for detection in illegible], detections)


def fit_one_card(a: Detection, b: Detection) -> bool:
    """Whether two indices are positioned like two corners of one card, allowing for a steep camera angle."""
    across, down = offset_from(a.pose, b.center) * a.index_size / ((a.index_size + b.index_size) / 2)
    distance, cosine, shape = math.hypot(across, down), alignment(a.pose, b.pose), CARD_SHAPE
    if cosine < shape.max_opposite_alignment:
        is_same_card = a.card_id == b.card_id and min(a.card_probability, b.card_probability) > MERGE.certain
        factor = shape.small_index_factor if is_same_card else 1
        return bool(
            shape.min_length < down < shape.max_length * factor and distance < shape.max_diagonal * factor
        )
    side_by_side = cosine > shape.min_side_alignment and abs(down) < shape.max_side_slope * distance
    return bool(side_by_side and shape.min_width < distance < shape.max_length)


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
    return a.is_inverted_from(b) and bool(abs(offset_from(a.pose, b.center)[0]) > CARD_SHAPE.min_width)


def _is_informative(detection: Detection) -> bool:
    return detection.is_whole and detection.card_probability > 0.5


def _is_reliable(detection: Detection) -> bool:
    is_certain = min(detection.index_probability, detection.card_probability) > MERGE.certain
    min_confidence = MERGE.medium_confidence if is_certain else MERGE.high_confidence
    return _is_informative(detection) and detection.confidence > min_confidence


def _is_duplicate(detection: Detection, cards: list[DetectedCard]) -> bool:
    """A half-hidden index is dismissed less readily, because a card that has slipped lies just as close."""
    others = (d for card in cards for d in card.detections)
    nearby = [
        d for d in others if math.dist(detection.center, d.center) < MERGE.duplicate_radius * d.index_size
    ]
    is_unnamed = detection.card_probability < MERGE.min_whole_card_probability
    if detection.is_whole and (is_unnamed or any(d.card_id == detection.card_id for d in nearby)):
        return bool(nearby)
    is_named = detection.is_whole and detection.card_probability > MERGE.sure_card_probability
    is_legible = is_named and detection.confidence > MERGE.medium_confidence
    return bool(nearby) and detection.index_probability < MERGE.min_index_probability and not is_legible


def _is_far_corner(detection: Detection, cards: list[DetectedCard]) -> bool:
    """The far end of a fan shows fragments of cards already read, which can look like other cards."""
    if detection.whole_probability > MERGE.certain and detection.card_probability > MERGE.certain:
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
    if (
        detection.is_whole
        and detection.card_probability > MERGE.certain
        and _has_high_detector_scores(detection)
    ):
        return detection.index_probability > MERGE.low_confidence
    threshold = MERGE.min_whole_card_probability if detection.is_whole else MERGE.min_partial_card_probability
    return detection.confidence > MERGE.medium_confidence and detection.card_probability > threshold


def _is_likely_fragment(detection: Detection) -> bool:
    """An index that is neither clearly whole nor clearly named is usually a fragment of another card."""
    whole_index = detection.index_probability * detection.whole_probability
    return (
        detection.card_probability < MERGE.sure_card_probability
        and whole_index < MERGE.min_whole_index_probability
    )


def _may_be_unread_card(detection: Detection, card_count: int) -> bool:
    if card_count >= MERGE.min_table_cards and not detection.is_whole and detection.score < HIGH_SCORE:
        return False
    if detection.is_whole and detection.card_probability > MERGE.min_partial_card_probability:
        return detection.index_probability > MERGE.low_confidence
    is_index = detection.index_probability > MERGE.min_index_probability
    return is_index and detection.confidence > MERGE.medium_confidence and detection.face_probability > 0.5


def _quality(detection: Detection) -> float:
    legibility = detection.confidence * detection.card_probability
    return legibility * (1 + detection.whole_probability) + 0.01 * detection.score


def _filter_candidates(detections: list[Detection]) -> list[Detection]:
    """Sorts best first. Drops weak detections, those that overlap a better one, and outliers in size."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=_quality, reverse=True):
        is_plausible = detection.confidence > MERGE.low_confidence or _has_high_detector_scores(detection)
        if is_plausible and not any(_overlap(detection, other) for other in kept):
            kept.append(detection)
    if not kept:
        return []
    typical = np.median(
        [d.index_size for d in kept if _quality(d) >= MERGE.typical_quality * _quality(kept[0])]
    )
    low, high = 1 / MERGE.max_size_ratio, MERGE.max_size_ratio
    return [d for d in kept if low < d.index_size / typical < high or _quality(d) > MERGE.any_size_quality]


def _overlap(a: Detection, b: Detection) -> bool:
    """Two indices never share a rank symbol. Only indices of similar size can be close, as in a fan."""
    small, large = sorted((a.index_size, b.index_size))
    if math.dist(a.center - a.pose[2:] / 2, b.center - b.pose[2:] / 2) < MERGE.same_rank_radius * large:
        return True
    spacing = MERGE.same_size_spacing if large < MERGE.same_size_ratio * small else MERGE.other_size_spacing
    return math.dist(a.center, b.center) < spacing * large


def _find_owner(detection: Detection, cards: list[DetectedCard]) -> DetectedCard | None:
    """Returns the card, among those already read, that the detection is most likely another corner of."""
    # A whole index must support the card. A half-hidden one only must not contradict it.
    min_odds = MERGE.min_whole_odds if _is_informative(detection) else MERGE.min_partial_odds
    threshold = detection.card_probability * min_odds
    owners = [c for c in cards if detection.probabilities[c.card_id] > threshold and c.can_include(detection)]
    return max(owners, key=lambda card: float(detection.probabilities[card.card_id]), default=None)
