"""Runs the training schedule, from random weights or ONNX files, and writes every ONNX file.

Each round generates more scenes and continues to train each model. The classifier also learns from the false
positives of the detector that the round started with (hard negative mining). Last come the fine-tunings.
"""

import math
import multiprocessing
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from card_vision.detector import detector_input, find_peaks
from card_vision.geometry import Array
from card_vision.networks import MODELS_DIR, Network
from tools.training.data_generation.assets import load_training_assets
from tools.training.data_generation.close_ups import CloseUp, generate_close_ups
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import Scene
from tools.training.data_generation.training_tiles import generate_tiles
from tools.training.learning import classifier_dataset, detector_dataset, hidden_card_dataset
from tools.training.learning.fine_tuning import FINE_TUNINGS, FineTuning
from tools.training.learning.models import ClassifierModel, DetectorModel, HiddenCardModel, Model, export_onnx
from tools.training.learning.training_loop import load_checkpoint, set_up_process, train
from tools.training.learning.warm_start import load_onnx_weights

T = TypeVar("T")

SHARD_SIZE = 1000
"""The number of scenes in each file on disk."""
_MIN_DETECTION_SCORE = 0.05

Shard = tuple[int, int]
"""A round's number, and the offset of the shard's first scene in that round."""


@dataclass(frozen=True)
class ModelSchedule:
    """One model's training in one round."""

    steps: int
    learning_rate: float


@dataclass(frozen=True)
class CurriculumPhase:
    tiles: int
    close_ups: int
    """How many scenes of each kind the round adds to those of earlier rounds."""
    detector: ModelSchedule | None
    classifier: ModelSchedule | None
    counter: ModelSchedule | None

    def scaled(self, scale: float) -> "CurriculumPhase":
        stages = (self.detector, self.classifier, self.counter)
        return CurriculumPhase(
            math.ceil(scale * self.tiles),
            math.ceil(scale * self.close_ups),
            *(stage and replace(stage, steps=math.ceil(scale * stage.steps)) for stage in stages),
        )


FULL_SCHEDULE = {
    1: CurriculumPhase(30_000, 0, ModelSchedule(4_000, 4e-3), ModelSchedule(2_500, 4e-3), None),
    2: CurriculumPhase(40_000, 0, ModelSchedule(14_000, 3e-3), ModelSchedule(9_000, 3e-3), None),
    3: CurriculumPhase(14_000, 0, ModelSchedule(7_000, 1.5e-3), ModelSchedule(5_000, 1.5e-3), None),
    4: CurriculumPhase(
        20_000, 50_000, ModelSchedule(3_000, 1e-3), ModelSchedule(2_500, 1e-3), ModelSchedule(5_000, 3e-3)
    ),
    5: CurriculumPhase(0, 20_000, None, None, ModelSchedule(4_000, 2.5e-3)),
    6: CurriculumPhase(0, 30_000, None, None, ModelSchedule(9_000, 2e-3)),
}
_TINY_STAGE = ModelSchedule(2, 1e-3)
TINY_SCHEDULE = dict.fromkeys((1, 2), CurriculumPhase(24, 24, _TINY_STAGE, _TINY_STAGE, _TINY_STAGE))
TINY_FINE_TUNING_SCALE = 0.001


@dataclass(frozen=True)
class TrainingRun:
    rounds: dict[int, CurriculumPhase]
    """The rounds to run, by number."""
    seed: int
    work_dir: Path
    """Holds scenes and checkpoints, so that a stopped run can resume."""
    models_dir: Path
    start_dir: Path | None = None
    """A folder of ONNX files to start from. A model with no file there starts from random weights."""
    fine_tuning_scale: float = 1.0

    def run(self, cores: int) -> None:
        self.models_dir.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), set_up_process) as pool:
            for number in self.rounds:
                list(pool.map(self.generate_scenes, [number] * cores, range(cores), [cores] * cores))
                trainers = (self.train_counter, self.train_classifier, self.train_detector)
                for job in [pool.submit(trainer, number) for trainer in trainers]:
                    job.result()
            for name in (path.stem for path in MODELS_DIR.glob("*.onnx")):
                if newest := self._latest_export(name, max(self.rounds) + 1):
                    (self.models_dir / f"{name}.onnx").write_bytes(newest.read_bytes())
            if any(phase.detector for phase in self.rounds.values()):
                list(pool.map(self.fine_tune, FINE_TUNINGS.values()))

    def fine_tune(self, plan: FineTuning) -> None:
        start = self._latest_export(plan.file_stem, 0) or plan.find_base(self.models_dir)
        tiles, steps = (math.ceil(self.fine_tuning_scale * count) for count in (plan.tiles, plan.steps))
        replace(plan, tiles=tiles, steps=steps).run(self.seed, start, self.work_dir, self.models_dir)

    def generate_scenes(self, number: int, worker: int, workers: int) -> None:
        """Generates and caches one worker's share of the round's shards."""
        for first in range(worker * SHARD_SIZE, self.rounds[number].close_ups, workers * SHARD_SIZE):
            self._close_ups((number, first))
        for first in range(worker * SHARD_SIZE, self.rounds[number].tiles, workers * SHARD_SIZE):
            self._detections((number, first))

    def train_detector(self, number: int) -> None:
        if stage := self.rounds[number].detector:
            scenes = [scene for shard in self._shards(number, "tiles") for scene in self._tiles(shard)]
            batches = partial(detector_dataset.generate_batches, scenes)
            self._train_model(DetectorModel, number, stage, batches, detector_dataset.compute_loss)

    def train_classifier(self, number: int) -> None:
        if stage := self.rounds[number].classifier:
            shards = self._shards(number, "tiles")
            scenes = [scene for shard in shards for scene in self._tiles(shard)]
            detections = [poses for shard in shards for poses in self._detections(shard)]
            batches = partial(classifier_dataset.generate_batches, scenes, detections)
            self._train_model(ClassifierModel, number, stage, batches, classifier_dataset.compute_loss)

    def train_counter(self, number: int) -> None:
        if stage := self.rounds[number].counter:
            shards = self._shards(number, "close_ups")
            close_ups = [close_up for shard in shards for close_up in self._close_ups(shard)]
            batches = partial(hidden_card_dataset.generate_batches, close_ups)
            self._train_model(HiddenCardModel, number, stage, batches, hidden_card_dataset.compute_loss)

    def _train_model(
        self,
        model_class: type[Model],
        number: int,
        stage: ModelSchedule,
        batches: Callable[[Rng], Iterator[tuple[Array, Array]]],
        loss: Callable[[Tensor, Tensor], Tensor],
    ) -> None:
        torch.manual_seed(self.seed)
        model, name = model_class(), model_class.file_stem
        previous = self._latest_export(name, number)
        if previous and previous.with_suffix(".pt").exists():
            load_checkpoint(model, previous.with_suffix(".pt"))
        elif previous:
            load_onnx_weights(model, previous, batches(Rng(self.seed)))
        checkpoint = self.work_dir / f"{name}-{number}.pt"
        train(
            model,
            lambda step: batches(Rng(self.seed, number, step)),
            loss,
            stage.steps,
            stage.learning_rate,
            checkpoint,
        )
        export_onnx(model, checkpoint.with_suffix(".onnx"))

    def _latest_export(self, name: str, number: int) -> Path | None:
        """Returns the model's newest ONNX file from before round `number`, if there is one."""
        paths = [
            self.work_dir / f"{name}-{earlier}.onnx" for earlier in reversed(self.rounds) if earlier < number
        ]
        paths += [self.start_dir / f"{name}.onnx"] if self.start_dir else []
        return next((path for path in paths if path.exists()), None)

    def _shards(self, number: int, kind: str) -> list[Shard]:
        """Returns the shards of "tiles" or "close_ups" from every round up to and including `number`."""
        counts = {earlier: getattr(plan, kind) for earlier, plan in self.rounds.items() if earlier <= number}
        return [(earlier, first) for earlier in counts for first in range(0, counts[earlier], SHARD_SIZE)]

    def _tiles(self, shard: Shard) -> list[Scene]:
        count, rng = min(SHARD_SIZE, self.rounds[shard[0]].tiles - shard[1]), Rng(self.seed, *shard, 1)
        return self._cached("tiles", shard, lambda: generate_tiles(count, load_training_assets(), rng))

    def _close_ups(self, shard: Shard) -> list[CloseUp]:
        count, rng = min(SHARD_SIZE, self.rounds[shard[0]].close_ups - shard[1]), Rng(self.seed, *shard, 2)
        return self._cached("corners", shard, lambda: generate_close_ups(count, load_training_assets(), rng))

    def _detections(self, shard: Shard) -> list[Array]:
        return self._cached(
            "finds", shard, lambda: _detect(self._tiles(shard), self._latest_export("finder", shard[0]))
        )

    def _cached(self, kind: str, shard: Shard, create: Callable[[], list[T]]) -> list[T]:
        """Loads the shard from the work folder, creating it first if it is not there."""
        path = self.work_dir / f"{kind}-{shard[0]}-{shard[1]:06}.pickle"
        if not path.exists():
            temporary = path.with_suffix(".part")
            temporary.write_bytes(pickle.dumps(create()))
            temporary.replace(path)
        return list(pickle.loads(path.read_bytes()))


def _detect(scenes: list[Scene], exported: Path | None) -> list[Array]:
    if exported is None:
        return [np.empty((0, 4))] * len(scenes)
    detector = Network(exported)
    return [
        find_peaks(detector.run(detector_input(scene.image()[None]))[0], _MIN_DETECTION_SCORE)[0]
        for scene in scenes
    ]
