"""The counter, the network that finds the edge of an unread card behind a card that was read."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.classifier import JITTERS, Detection, classifier_input
from card_vision.geometry import Array, Cropper, CropWindow, transform_pose
from card_vision.networks import Network, sigmoid
from card_vision.photo.merge_detections import MIN_TABLE_CARDS, DetectedCard

NO_CARD, ONE_CARD, PILE = range(3)
"""The counter's classes. Two more outputs give the hidden index's offset across and down, in index sizes."""
CORNER_WINDOW = CropWindow(64, 96, 15.0, 34, 38)
"""Covers the card's corner, its edge below, and the edge of any other card that shows beside them."""

_MIN_RETRY_PROBABILITY = 0.15  # A corner below this is not checked again with jittered crops.
_HAND_THRESHOLD, _TABLE_THRESHOLD, _LONE_CARD_THRESHOLD = 0.55, 0.94, 0.95
"""The probability at which a hidden card is suspected. A card that overlaps no other seldom hides one."""
_MAX_HAND_CARDS = 6
_MAX_ROW_SPACING, _MAX_FAN_SPACING = 1.0, 0.55  # Between neighboring indices, in card diagonals.
_SAME_INDEX_RADIUS = 0.45  # In index sizes.


@dataclass(frozen=True, eq=False)
class HiddenCard:
    behind: DetectedCard
    position: Array
    probability: float
    is_pile: bool


def find_hidden_cards(
    cropper: Cropper, cards: list[DetectedCard], diagonal_px: float, counter: Network
) -> list[HiddenCard]:
    def run_counter(poses: list[Array]) -> Array:
        return counter.run_batched(cropper.crop(poses, CORNER_WINDOW), counter_input)

    corners = [(card, *corner) for card in cards for corner in _corners_to_check(card, cards, diagonal_px)]
    if not corners:
        return []
    first_pass = run_counter([detection.pose for _, detection, _ in corners])
    hidden = []
    for (card, detection, threshold), output in zip(corners, first_pass, strict=True):
        if sigmoid(_log_odds(output)) < _MIN_RETRY_PROBABILITY:
            continue
        outputs = np.vstack([output, run_counter([transform_pose(detection.pose, *j) for j in JITTERS])])
        probability, mean = float(sigmoid(_log_odds(outputs).mean())), outputs.mean(axis=0)
        position = transform_pose(detection.pose, 0, 1, *mean[3:])[:2]
        if probability > threshold and not _is_already_read(position, card, cards):
            hidden.append(HiddenCard(card, position, probability, bool(mean[PILE] > mean[ONE_CARD])))
    # Two corners of a card can show the same hidden card, so only the most probable is kept.
    return list({h.behind: h for h in sorted(hidden, key=lambda h: h.probability)}.values())


def counter_input(crops: Array) -> Array:
    """Adds an edge filter to the green channel, so that a white edge on white stands out nearly like ink."""
    inputs = classifier_input(crops)
    for crop, levels in zip(crops, inputs, strict=True):
        gray = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.float32) + 8
        ratio = cv2.GaussianBlur(gray, (3, 5), 0.6, sigmaY=1.0) / cv2.GaussianBlur(gray, (7, 7), 1.6)
        levels[..., 1] += 1.5 * np.tanh((ratio - 1) / 0.025)
    return inputs


def _log_odds(outputs: Array) -> Array:
    """Returns the log odds that any card is behind each corner."""
    return np.asarray(np.logaddexp(outputs[..., ONE_CARD], outputs[..., PILE]) - outputs[..., NO_CARD])


def _corners_to_check(
    card: DetectedCard, cards: list[DetectedCard], diagonal_px: float
) -> list[tuple[Detection, float]]:
    """Returns corners with their thresholds. Skips a fan's far end, where cards already read also show."""
    others = [d for other in cards if other is not card for d in other.whole_detections]

    def neighbor_distance(corner: Detection) -> float:
        aligned = (d for d in others if d.pose[2:] @ corner.pose[2:] > 0.5 * corner.index_size * d.index_size)
        return min((math.dist(corner.center, d.center) / diagonal_px for d in aligned), default=math.inf)

    nearest = min(map(neighbor_distance, card.whole_detections), default=math.inf)
    in_fan = np.interp(len(cards), (_MAX_HAND_CARDS, MIN_TABLE_CARDS), (_HAND_THRESHOLD, _TABLE_THRESHOLD))
    return [
        (corner, float(in_fan) if nearest < _MAX_FAN_SPACING else _LONE_CARD_THRESHOLD)
        for corner in card.whole_detections
        if nearest > _MAX_ROW_SPACING or neighbor_distance(corner) < nearest + corner.index_size / diagonal_px
    ]


def _is_already_read(position: Array, front: DetectedCard, cards: list[DetectedCard]) -> bool:
    """Whether the half-hidden index that the counter found was legible enough to name a card."""
    return any(
        math.dist(position, d.center) < _SAME_INDEX_RADIUS * d.index_size
        for card in cards
        for d in card.detections
        if card is not front and d.whole_probability < 0.97 and d.probabilities[card.card_id] > 0.5
    )
