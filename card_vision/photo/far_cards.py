"""Reads a face-up patch in which no index was found, by stretching it to look as it does from above.

From a low angle, a distant card's indices are too small and flat for the detector.
"""

import math
from dataclasses import replace

import cv2
import numpy as np

from card_vision.classifier import Detection, classify_proposals
from card_vision.detector import Proposals, brighten, propose_indices
from card_vision.geometry import Array, Cropper
from card_vision.networks import Networks
from card_vision.photo.config import FACE_UP, FAR_CARDS, MERGE
from card_vision.photo.face_up_area import FaceUpArea, Patch
from card_vision.photo.merge_detections import DetectedCard, MergedDetections, fit_one_card, merge_detections

_CENTER = np.full(2, FAR_CARDS.side_px / 2)


def add_far_cards(
    image: Array, proposals: Proposals, merged: MergedDetections, networks: Networks
) -> MergedDetections:
    """Adds each such card as doubtful, because it is at the limit of legibility, or else as unread."""
    if not merged.cards:
        return merged
    area = FaceUpArea(proposals.face_map_for(FAR_CARDS.size_ratio * merged.index_size), merged.cards)
    cards, unread = list(merged.cards), list(merged.unread)
    for patch in area.find_patches_without_index():
        named, is_card = _read_patch(image, patch, cards, networks)
        if len(named) == 1 and named[0].card_id not in {card.card_id for card in cards}:
            cards.append(named[0])
        elif is_card:
            unread.append(patch.center)
    return replace(merged, cards=cards, unread=unread)


def _read_patch(
    image: Array, patch: Patch, cards: list[DetectedCard], networks: Networks
) -> tuple[list[DetectedCard], bool]:
    """Returns the cards that are named on the patch, and whether it is a card that is not among `cards`."""
    to_image = _rectifying_transform(patch)
    size, flags = (FAR_CARDS.side_px,) * 2, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = brighten(cv2.warpAffine(image, to_image, size, None, flags, cv2.BORDER_REPLICATE))
    proposals = propose_indices(crop, networks.detector, FAR_CARDS.min_score, FAR_CARDS.max_proposals)
    detections = classify_proposals(Cropper(crop), proposals, networks.classifier)
    detections = [d for d in detections if math.dist(d.center, _CENTER) < FAR_CARDS.max_radius_px]
    named = [
        DetectedCard([_to_image(d, to_image) for d in card.detections], is_suspect=True)
        for card in merge_detections(detections).cards
    ]
    if named:
        new = [card for card in named if not any(_is_same_card(card, other) for other in cards)]
        return new, bool(new)
    face_map = proposals.face_maps[0].probabilities
    third = len(face_map) // 3
    is_face = face_map[third:-third, third:-third].mean() > FACE_UP.sure_face_probability
    # A white chip or a scrap of paper also passes for a card's face, so there must be a second sign.
    is_flat = patch.spreads[1] > FAR_CARDS.min_flat_aspect * patch.spreads[0]
    return [], bool(is_face and (is_flat or any(d.score > FAR_CARDS.min_unread_score for d in detections)))


def _rectifying_transform(patch: Patch) -> Array:
    """Returns the affine transform from an image in which the patch is nearly round, to the photo."""
    minor, major = patch.spreads
    spreads = np.array([min(major, FAR_CARDS.max_aspect * minor), major])
    linear = patch.axes * spreads / FAR_CARDS.spread_px @ patch.axes.T
    return np.column_stack([linear, patch.center - linear @ _CENTER])


def _to_image(detection: Detection, transform: Array) -> Detection:
    pose = np.concatenate([transform @ (*detection.center, 1), transform[:, :2] @ detection.pose[2:]])
    return replace(detection, pose=pose)


def _is_same_card(card: DetectedCard, other: DetectedCard) -> bool:
    """A neighbor can reach into the rectified image, and one card can be split into two patches."""
    return any(
        math.dist(a.center, b.center) < MERGE.duplicate_radius * b.index_size
        or (card.card_id == other.card_id and fit_one_card(a, b))
        for a in card.detections
        for b in other.detections
    )
