"""Combines every sign of a card that shows but was not read into one position for each such card."""

import math
from dataclasses import dataclass, replace

from card_vision.classifier import Detection
from card_vision.geometry import Array, Cropper, index_sizes
from card_vision.networks import Networks
from card_vision.photo.config import HIDDEN, MERGE
from card_vision.photo.covered_cards import CoveredIndex, find_covered_indices
from card_vision.photo.exposed_corners import find_exposed_corners
from card_vision.photo.face_up_area import FaceUpArea
from card_vision.photo.hidden_cards import HiddenCard, find_hidden_cards
from card_vision.photo.jokers import LikelyJoker
from card_vision.photo.merge_detections import DetectedCard, MergedDetections, RetakeHint


@dataclass(frozen=True)
class UnreadCards:
    positions: list[Array]
    hints: set[RetakeHint]  # Also for a card that is suspected, but not clearly enough to be counted.


def find_unread_cards(
    image: Array,
    cropper: Cropper,
    merged: MergedDetections,
    jokers: list[LikelyJoker],
    area: FaceUpArea,
    networks: Networks,
) -> UnreadCards:
    cards = merged.cards
    corners = find_exposed_corners(cards, area.diagonal_px)
    hidden = _exclude_piles(find_hidden_cards(cropper, corners, cards, networks.counter), cards, area)
    covered = find_covered_indices(cropper, corners, networks.cover_detector)
    candidates = [(h.position, h.probability, h.behind.detections[0].index_size) for h in hidden]
    candidates += [
        (index.pose[:2], index.probability, HIDDEN.same_cover_spacing * float(index_sizes(index.pose)))
        for index in covered
        if not _may_be_read(index, cards)
    ]
    positions = list(merged.unread)
    for position, probability, radius in candidates:
        if probability > HIDDEN.min_counted_probability and _is_apart(position, positions, radius):
            positions.append(position)
    positions = [p for p in positions if not any(joker.has_corner_at(p) for joker in jokers)]
    positions += [joker.position for joker in jokers]
    positions += [p for p in area.find_unread_patches(image) if _is_apart(p, positions, area.diagonal_px)]
    strays = [detection for detection in merged.detections if _is_stray_index(detection, merged, area)]
    signs = {RetakeHint.HIDDEN: hidden, RetakeHint.COVERED: covered, RetakeHint.UNREAD: strays}
    return UnreadCards(positions, {hint for hint, found in signs.items() if found})


def _is_apart(position: Array, others: list[Array], radius: float) -> bool:
    return all(math.dist(position, other) > radius for other in others)


def _exclude_piles(hidden: list[HiddenCard], cards: list[DetectedCard], area: FaceUpArea) -> list[HiddenCard]:
    """Only a pile's top card is meant to show. A table always has one pile, however few of its edges show."""
    under_singles = [card for card in hidden if area.lies_alone(card.behind) and len(cards) > 1]
    piles = [card for card in under_singles if card.is_pile]
    if under_singles and not piles and len(cards) > HIDDEN.max_cards_without_pile:
        piles = [max(under_singles, key=lambda card: card.probability)]
    return [card for card in hidden if card not in piles]


def _is_stray_index(detection: Detection, merged: MergedDetections, area: FaceUpArea) -> bool:
    """From a low angle, the classifier knows a whole index that is too skewed for the detector to trust."""
    return (
        detection.is_whole
        and detection.index_probability > MERGE.min_whole_index_probability
        and detection.face_probability > 0.5
        and 1 / MERGE.max_size_ratio < detection.index_size / merged.index_size < MERGE.max_size_ratio
        and not area.is_on_read_card(detection.center)
    )


def _may_be_read(covered: CoveredIndex, cards: list[DetectedCard]) -> bool:
    """Whether the index may have been read under its cover, or belong to a card read at its other end."""
    read = [d for card in cards for d in card.detections]
    radius = HIDDEN.same_cover_radius * float(index_sizes(covered.pose))
    if not _is_apart(covered.pose[:2], [d.center for d in read], radius):
        return True
    return any(card.has_far_corner_at(replace(read[0], pose=covered.pose)) for card in cards)
