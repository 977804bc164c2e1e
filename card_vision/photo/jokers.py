"""Finds likely jokers. Every deck draws its own, so one is reported as an unread card and never named."""

import math
from dataclasses import dataclass

import numpy as np

from card_vision.classifier import Detection, classify_proposals
from card_vision.detector import Proposals
from card_vision.geometry import Array, Cropper, alignment, offset_from
from card_vision.networks import Networks
from card_vision.photo.config import HIDDEN, JOKERS
from card_vision.photo.merge_detections import DetectedCard, fit_one_card
from card_vision.photo.pyramid import detect_indices


@dataclass(frozen=True)
class LikelyJoker:
    corners: list[Detection]  # One or both, best first.

    @property
    def position(self) -> Array:
        return self.corners[0].center

    def has_corner_at(self, point: Array) -> bool:
        return any(
            math.dist(point, c.center) < JOKERS.same_corner_radius * c.index_size for c in self.corners
        )


def find_jokers(
    image: Array, cropper: Cropper, cards: list[DetectedCard], networks: Networks
) -> list[LikelyJoker]:
    found = detect_indices(image, networks.joker_detector)
    is_likely = found.scores > JOKERS.min_score
    proposals = Proposals(found.poses[is_likely], found.scores[is_likely], found.face_maps)
    corners = classify_proposals(cropper, proposals, networks.classifier)
    jokers: list[LikelyJoker] = []
    for corner in sorted(corners, key=lambda corner: -corner.score):
        if not _fits_deck(corner, cards) or any(joker.has_corner_at(corner.center) for joker in jokers):
            continue
        if owner := next((joker for joker in jokers if _is_far_corner(corner, joker)), None):
            owner.corners.append(corner)
        else:
            jokers.append(LikelyJoker([corner]))
    return jokers[: JOKERS.max_jokers]


def _fits_deck(corner: Detection, cards: list[DetectedCard]) -> bool:
    """Whether the corner has about the size of the deck's indices, and is not one of them."""
    if not cards:
        return True
    if any(_is_in_corner_of(index, corner) for card in cards for index in card.detections):
        return False
    ratio = corner.index_size / float(np.median([card.detections[0].index_size for card in cards]))
    return 1 / JOKERS.max_size_ratio < ratio < JOKERS.max_size_ratio


def _is_in_corner_of(index: Detection, corner: Detection) -> bool:
    """Most false positives are a read index or the pip below it. The next card in a fan lies beside it."""
    across, down = offset_from(index.pose, corner.center)
    is_beside = (
        abs(across) > JOKERS.min_spacing and alignment(index.pose, corner.pose) > HIDDEN.min_fan_alignment
    )
    return not is_beside and math.hypot(across, down) < JOKERS.read_corner_radius


def _is_far_corner(corner: Detection, joker: LikelyJoker) -> bool:
    first, *others = joker.corners
    return not others and first.is_inverted_from(corner) and fit_one_card(first, corner)
