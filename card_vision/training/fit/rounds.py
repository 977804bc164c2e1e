"""Training from nothing to the two ONNX files, in rounds.

A round draws more tiles and trains both nets side by side, each from where it stood. From the second
round on, the classifier also learns from the false alarms of the round before's finder.
"""

import logging
import multiprocessing
import pickle
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import torch

from card_vision.indices import Array, finder_input, peaks
from card_vision.training.fit import classifier_examples, finder_examples
from card_vision.training.fit.loop import fit, restore, run
from card_vision.training.fit.nets import Classifier, Finder, export
from card_vision.training.scenes import materials
from card_vision.training.scenes.chance import Chance
from card_vision.training.scenes.staging import Scene, draw_tiles

T = TypeVar("T")

SHARD = 1000
"""Tiles are kept on disk so many to a file."""
_LEAST_HEAT = 0.05


@dataclass(frozen=True)
class Round:
    tiles: int
    """How many there are by now, counting those of earlier rounds."""
    finder_steps: int
    classifier_steps: int
    rate: float


FULL = (
    Round(30_000, 4_000, 2_500, 4e-3),
    Round(70_000, 14_000, 9_000, 3e-3),
    Round(84_000, 7_000, 5_000, 1.5e-3),
)
TINY = (Round(24, 2, 2, 1e-3), Round(24, 2, 2, 1e-3))


@dataclass(frozen=True)
class Training:
    rounds: tuple[Round, ...]
    seed: int
    work: Path
    """Where tiles and checkpoints are kept, so that a stopped run carries on."""
    models: Path

    def run(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        self.models.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), use_one_core) as pool:
            for number in range(len(self.rounds)):
                list(pool.map(self.prepare, [number] * 2, range(2)))
                for job in [pool.submit(self.finder, number), pool.submit(self.classifier, number)]:
                    job.result()

    def prepare(self, number: int, half: int) -> None:
        """Draw half of the round's shards, and run the last finder over them."""
        for first in range(half * SHARD, self.rounds[number].tiles, 2 * SHARD):
            scenes = self._shard(number, first)
            if number:
                self._finds(number, first, scenes)

    def finder(self, number: int) -> None:
        plan = self.rounds[number]
        scenes = list(chain(*self._shards(number).values()))
        torch.manual_seed(self.seed)
        net = Finder()
        if number:
            restore(net, self._checkpoint("finder", number - 1))
        fit(
            net,
            lambda step: finder_examples.batches(scenes, Chance(self.seed, number, step)),
            finder_examples.loss,
            plan.finder_steps,
            plan.rate,
            self._checkpoint("finder", number),
        )
        export(net, self.models / "finder.onnx")

    def classifier(self, number: int) -> None:
        plan = self.rounds[number]
        shards = self._shards(number)
        scenes = list(chain(*shards.values()))
        alarms = [poses for first, shard in shards.items() for poses in self._finds(number, first, shard)]
        torch.manual_seed(self.seed)
        net = Classifier()
        if number:
            restore(net, self._checkpoint("classifier", number - 1))
        fit(
            net,
            lambda step: classifier_examples.batches(scenes, alarms, Chance(self.seed, number, step)),
            classifier_examples.loss,
            plan.classifier_steps,
            plan.rate,
            self._checkpoint("classifier", number),
        )
        export(net, self.models / "classifier.onnx")

    def _shards(self, number: int) -> dict[int, list[Scene]]:
        return {first: self._shard(number, first) for first in range(0, self.rounds[number].tiles, SHARD)}

    def _shard(self, number: int, first: int) -> list[Scene]:
        count = min(SHARD, self.rounds[number].tiles - first)
        return _kept(
            self.work / f"tiles-{first:06}.pickle",
            lambda: draw_tiles(count, materials.for_training(), Chance(self.seed, first)),
        )

    def _finds(self, number: int, first: int, scenes: list[Scene]) -> list[Array]:
        if not number:
            return [np.empty((0, 4))] * len(scenes)
        return _kept(
            self.work / f"finds-{number}-{first:06}.pickle",
            lambda: _find_in(scenes, self._checkpoint("finder", number - 1)),
        )

    def _checkpoint(self, net: str, number: int) -> Path:
        return self.work / f"{net}-{number + 1}.pt"


def use_one_core() -> None:
    """Two processes of one thread each outrun one of two threads, and suffer less on a busy machine."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")


def _kept(path: Path, make: Callable[[], list[T]]) -> list[T]:
    if not path.exists():
        part = path.with_suffix(".part")
        part.write_bytes(pickle.dumps(make()))
        part.replace(path)
    return list(pickle.loads(path.read_bytes()))


def _find_in(scenes: list[Scene], checkpoint: Path) -> list[Array]:
    finder = Finder()
    restore(finder, checkpoint)
    finder.eval()
    found = []
    with torch.no_grad():
        for at in range(0, len(scenes), 8):
            pictures = finder_input(np.stack([scene.picture() for scene in scenes[at : at + 8]]))
            found += [peaks(maps, _LEAST_HEAT)[0] for maps in run(finder, pictures).numpy()]
    return found
