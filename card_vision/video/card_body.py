"""The body reader, the network that names a far card from as much of its pips or picture as shows."""

from dataclasses import replace

import numpy as np

from card_vision.classifier import RANKS, Detection, classifier_input
from card_vision.geometry import Array, CropWindow
from card_vision.networks import Network
from card_vision.video.config import TRACKS
from card_vision.video.rectified_region import RectifiedRegion, scaling

BODY_WINDOW = CropWindow(48, 64, 6.5, 8, 9)
"""Holds a standard card, whose index is at the top left."""
_INDEX_AREA = np.s_[:, :16, :12]
_REACH = 10.5  # Index sizes, from the index to the farthest corner of the window.


def needs_body(detection: Detection) -> bool:
    """Whether it is an index that leaves its card in doubt."""
    return (
        detection.confidence > TRACKS.min_new_confidence
        and detection.card_probability < TRACKS.max_body_probability
    )


def weigh_body(detection: Detection, frame: Array, homography: Array, network: Network) -> Detection:
    """Returns the detection with its card's body as more evidence. `homography` rectifies the frame."""
    # The body reaches beyond the region that was read, so it gets one of its own, around the index.
    reach = np.full(2, _REACH * detection.index_size)
    region = RectifiedRegion([frame], scaling(1, reach - detection.center) @ homography, 2 * reach)
    [logits] = network.run(body_input(region.crop([np.r_[reach, detection.pose[2:]]], BODY_WINDOW)))
    ranks, suits = (
        (np.exp(part - part.max()) + TRACKS.min_body_odds) ** weight
        for part, weight in zip(np.split(logits, [len(RANKS)]), TRACKS.body_weights, strict=True)
    )
    joint = detection.probabilities * np.outer(ranks, suits).ravel()
    return replace(detection, probabilities=joint / joint.sum())


def body_input(crops: Array) -> Array:
    """Blanks the index, so that it does not count twice."""
    levels = classifier_input(crops)
    levels[_INDEX_AREA] = 0
    return levels
