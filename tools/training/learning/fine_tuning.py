"""Fine-tunes copies of the detector, for jokers and covered indices, and of the classifier, for far ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor, nn

from card_vision.geometry import Array
from tools.training.data_generation.assets import Assets, load_training_assets
from tools.training.data_generation.covered_tiles import generate_covered_tiles
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.training_tiles import generate_joker_tiles
from tools.training.learning import classifier_dataset, cover_dataset, detector_dataset, far_dataset
from tools.training.learning.models import ClassifierModel, DetectorModel, Model, export_onnx
from tools.training.learning.training_loop import forward, train
from tools.training.learning.warm_start import load_onnx_weights


@dataclass(frozen=True)
class FineTuning:
    file_stem: str
    generate_tiles: Callable[[int, Assets, Rng], list[Any]]
    generate_batches: Callable[[list[Any], Rng], Iterator[tuple[Array, Array]]]
    compute_loss: Callable[[Tensor, Tensor], Tensor]
    tiles: int
    steps: int
    frozen_blocks: int
    """The first blocks see only strokes and edges, and cost the most to train."""
    model_class: type[Model] = DetectorModel
    learning_rate: float = 2e-3

    def run(self, seed: int, start: Path, work_dir: Path, models_dir: Path) -> None:
        """Starts from the ONNX file `start`, and writes the new one to `models_dir`."""
        tiles = self.generate_tiles(self.tiles, load_training_assets(), Rng(seed))
        model = self.model_class()
        calibration = [images for images, _ in islice(self.generate_batches(tiles, Rng(seed)), 4)]
        load_onnx_weights(model, start, np.concatenate(calibration))
        blocks = list(model)
        frozen = nn.Sequential(*blocks[: self.frozen_blocks]).requires_grad_(False)
        trained = nn.Sequential(*blocks[self.frozen_blocks :])

        def features_from(step: int) -> Iterator[tuple[Array, Array]]:
            for images, targets in self.generate_batches(tiles, Rng(seed, step)):
                yield forward(frozen, images).permute(0, 2, 3, 1).numpy(), targets

        checkpoint = work_dir / f"{self.file_stem}.pt"
        train(trained, features_from, self.compute_loss, self.steps, self.learning_rate, checkpoint)
        export_onnx(model, models_dir / f"{self.file_stem}.onnx")


COVERS = FineTuning(
    "covers",
    generate_covered_tiles,
    cover_dataset.generate_batches,
    cover_dataset.compute_loss,
    tiles=15_000,
    steps=5_500,
    frozen_blocks=1,
)
FAR = FineTuning(
    "far",
    far_dataset.generate_detected_tiles,
    far_dataset.generate_batches,
    classifier_dataset.compute_loss,
    tiles=9_000,
    steps=1_500,
    frozen_blocks=0,
    model_class=ClassifierModel,
    learning_rate=7e-4,
)
JOKERS = FineTuning(
    "jokers",
    generate_joker_tiles,
    detector_dataset.generate_batches,
    detector_dataset.compute_loss,
    tiles=3_000,
    steps=1_000,
    frozen_blocks=3,
)
