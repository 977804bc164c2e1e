"""Trains the joker detector: a copy of the detector, fine-tuned to find jokers' corners and no index."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from card_vision.geometry import Array
from tools.training.data_generation.assets import load_training_assets
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.training_tiles import generate_joker_tiles
from tools.training.learning.detector_dataset import compute_loss, generate_batches
from tools.training.learning.models import DetectorModel, export_onnx
from tools.training.learning.training_loop import forward, train
from tools.training.learning.warm_start import load_onnx_weights

_LEARNING_RATE = 2e-3
_FROZEN_BLOCKS = 3  # The first blocks see only strokes and edges, and cost the most to train.


def train_joker_detector(seed: int, tiles: int, steps: int, work_dir: Path, models_dir: Path) -> None:
    """Reads `finder.onnx` from `models_dir`, and writes `jokers.onnx` beside it."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    work_dir.mkdir(parents=True, exist_ok=True)
    scenes = generate_joker_tiles(tiles, load_training_assets(), Rng(seed))
    model = DetectorModel()
    calibration = [images for images, _ in islice(generate_batches(scenes, Rng(seed)), 4)]
    load_onnx_weights(model, models_dir / "finder.onnx", np.concatenate(calibration))
    blocks = list(model)
    frozen, trained = nn.Sequential(*blocks[:_FROZEN_BLOCKS]), nn.Sequential(*blocks[_FROZEN_BLOCKS:])
    frozen.requires_grad_(False)

    def features_from(step: int) -> Iterator[tuple[Array, Array]]:
        for images, targets in generate_batches(scenes, Rng(seed, step)):
            yield forward(frozen, images).permute(0, 2, 3, 1).numpy(), targets

    train(trained, features_from, compute_loss, steps, _LEARNING_RATE, work_dir / "jokers.pt")
    export_onnx(model, models_dir / "jokers.onnx")
