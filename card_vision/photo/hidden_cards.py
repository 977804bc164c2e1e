"""The counter, the network that finds the edge of an unread card behind a card that was read."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from card_vision.classifier import JITTERS, classifier_input
from card_vision.geometry import Array, Cropper, CropWindow, transform_pose
from card_vision.networks import Network, sigmoid
from card_vision.photo.config import HIDDEN
from card_vision.photo.exposed_corners import ExposedCorner
from card_vision.photo.merge_detections import DetectedCard

NO_CARD, ONE_CARD, PILE = range(3)
"""The counter's classes. Two more outputs give the hidden index's offset across and down, in index sizes."""
CORNER_WINDOW = CropWindow(64, 96, 15.0, 34, 38)
"""Covers the card's corner, its edge below, and the edge of any other card that shows beside them."""


@dataclass(frozen=True, eq=False)
class HiddenCard:
    behind: DetectedCard
    position: Array
    probability: float
    is_pile: bool


def find_hidden_cards(
    cropper: Cropper, corners: list[ExposedCorner], cards: list[DetectedCard], counter: Network
) -> list[HiddenCard]:
    def run_counter(poses: list[Array]) -> Array:
        return counter.run_batched(cropper.crop(poses, CORNER_WINDOW), counter_input)

    if not corners:
        return []
    first_pass = run_counter([corner.index.pose for corner in corners])
    hidden = []
    for corner, output in zip(corners, first_pass, strict=True):
        if sigmoid(_log_odds(output)) < HIDDEN.min_retry_probability:
            continue
        card, pose, threshold = (
            corner.card,
            corner.index.pose,
            corner.choose_threshold(HIDDEN.counter_thresholds),
        )
        outputs = np.vstack([output, run_counter([transform_pose(pose, *j) for j in JITTERS])])
        probability, mean = float(sigmoid(_log_odds(outputs).mean())), outputs.mean(axis=0)
        position = transform_pose(pose, 0, 1, *mean[3:])[:2]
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


def _is_already_read(position: Array, front: DetectedCard, cards: list[DetectedCard]) -> bool:
    """Whether the half-hidden index that the counter found was legible enough to name a card."""
    return any(
        math.dist(position, d.center) < HIDDEN.same_index_radius * d.index_size
        for card in cards
        for d in card.detections
        if card is not front
        and d.whole_probability < HIDDEN.max_whole_probability
        and d.probabilities[card.card_id] > 0.5
    )
