"""The far classifier's examples: far tiles, with the shipped detector's false positives as hard negatives."""

from collections.abc import Iterator

from card_vision.detector import detector_input, find_peaks
from card_vision.geometry import Array
from card_vision.networks import Networks
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.far_tiles import generate_far_tiles
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import Scene
from tools.training.learning import classifier_dataset

_MIN_DETECTION_SCORE = 0.1

DetectedTile = tuple[Scene, Array]  # With the poses that the detector found in it.


def generate_detected_tiles(count: int, assets: Assets, rng: Rng) -> list[DetectedTile]:
    detector, tiles = Networks().detector, generate_far_tiles(count, assets, rng)
    maps = (detector.run(detector_input(tile.image()[None]))[0] for tile in tiles)
    return [(tile, find_peaks(each, _MIN_DETECTION_SCORE)[0]) for tile, each in zip(tiles, maps, strict=True)]


def generate_batches(tiles: list[DetectedTile], rng: Rng) -> Iterator[tuple[Array, Array]]:
    return classifier_dataset.generate_batches(
        [tile for tile, _ in tiles], [found for _, found in tiles], rng
    )
