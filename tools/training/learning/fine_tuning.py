"""Trains the networks that come last, each on tiles of its own. Most start as a copy of an earlier one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from card_vision.geometry import Array
from tools.training.data_generation.assets import Assets, load_training_assets
from tools.training.data_generation.covered_tiles import generate_covered_tiles
from tools.training.data_generation.far_tiles import generate_far_tiles
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.training_tiles import generate_joker_tiles
from tools.training.learning import classifier_dataset, cover_dataset, detector_dataset, far_dataset
from tools.training.learning.models import BodyModel, ClassifierModel, DetectorModel, Model, export_onnx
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
    frozen_blocks: int = 0
    """The first blocks see only strokes and edges, and cost the most to train."""
    model_class: type[Model] = DetectorModel
    learning_rate: float = 2e-3

    def find_base(self, models_dir: Path) -> Path | None:
        """Returns the ONNX file that it is a copy of, or None if it has an architecture of its own."""
        stem = self.model_class.file_stem
        return None if stem == self.file_stem else models_dir / f"{stem}.onnx"

    def run(self, seed: int, start: Path | None, work_dir: Path, models_dir: Path) -> None:
        """Starts from the ONNX file `start`, or else random weights, and writes its own to `models_dir`."""
        tiles = self.generate_tiles(self.tiles, load_training_assets(), Rng(seed))
        torch.manual_seed(seed)
        model = self.model_class()
        if start:
            load_onnx_weights(model, start, self.generate_batches(tiles, Rng(seed)))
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
    far_dataset.generate_index_batches,
    classifier_dataset.compute_loss,
    tiles=6_000,
    steps=4_000,
    model_class=ClassifierModel,
    learning_rate=1e-3,
)
BODY = FineTuning(
    "body",
    generate_far_tiles,
    far_dataset.generate_body_batches,
    far_dataset.compute_body_loss,
    tiles=6_000,
    steps=5_000,
    model_class=BodyModel,
    learning_rate=3e-3,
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
FINE_TUNINGS = {plan.file_stem: plan for plan in (FAR, COVERS, BODY, JOKERS)}  # The slowest first.
