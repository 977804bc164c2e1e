"""The batches of the far classifier and the body reader, cropped as the tracker crops them."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional

from card_vision.classifier import INDEX_WINDOW, RANKS, SUITS, classifier_input
from card_vision.detector import detector_input, find_peaks
from card_vision.geometry import Array, CropWindow
from card_vision.networks import Networks
from card_vision.video.card_body import BODY_WINDOW, body_input
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.far_tiles import FarTile, generate_far_tiles
from tools.training.data_generation.rng import Rng
from tools.training.learning.classifier_dataset import (
    Example,
    sample_indices,
    sample_negatives,
    shuffle_into_batches,
)

_MIN_DETECTION_SCORE = 0.1
_NEGATIVES_SHARE = 0.6  # Of the tiles. The classifier that training starts from already rejects most.

DetectedTile = tuple[FarTile, Array]  # With the poses that the shipped detector found in it.


def generate_detected_tiles(count: int, assets: Assets, rng: Rng) -> list[DetectedTile]:
    detector, tiles = Networks().detector, generate_far_tiles(count, assets, rng)
    maps = (detector.run(detector_input(tile.rectify(tile.frames[0]).image()[None]))[0] for tile in tiles)
    return [(tile, find_peaks(each, _MIN_DETECTION_SCORE)[0]) for tile, each in zip(tiles, maps, strict=True)]


def generate_index_batches(tiles: list[DetectedTile], rng: Rng) -> Iterator[tuple[Array, Array]]:
    def crop_tile() -> list[Example]:
        tile, detections = rng.pick(tiles)
        negatives = sample_negatives(tile, detections, rng) if rng.chance(_NEGATIVES_SHARE) else ()
        return _crop(tile, [*sample_indices(tile, rng), *negatives], INDEX_WINDOW, rng)

    return shuffle_into_batches(crop_tile, classifier_input, rng)


def generate_body_batches(tiles: list[FarTile], rng: Rng) -> Iterator[tuple[Array, Array]]:
    def crop_tile() -> list[Example]:
        tile = rng.pick(tiles)
        return _crop(tile, list(sample_indices(tile, rng)), BODY_WINDOW, rng)

    return shuffle_into_batches(crop_tile, body_input, rng)


def _crop(tile: FarTile, poses: list[Example], window: CropWindow, rng: Rng) -> list[Example]:
    region = tile.rectify(rng.pick(tile.frames))
    return [(region.crop([pose], window)[0], label) for pose, label in poses]


def compute_body_loss(logits: Tensor, labels: Tensor) -> Tensor:
    ranks, suits = torch.split(logits, [len(RANKS), len(SUITS)], dim=1)
    rank_loss = functional.cross_entropy(ranks, labels[:, 1] // len(SUITS))
    return rank_loss + functional.cross_entropy(suits, labels[:, 1] % len(SUITS))
