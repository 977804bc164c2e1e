"""Training in rounds, from nothing or from exported nets, to the three ONNX files.

A round draws more scenes and trains each net from where it stood. The classifier also learns from the
false alarms of the finder that the round began with.
"""

import logging
import multiprocessing
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import torch
from torch import Tensor

from card_vision.detector import detector_input, find_peaks
from card_vision.geometry import Array
from card_vision.networks import Network
from tools.training.fit import classifier_examples, counter_examples, finder_examples
from tools.training.fit.loop import fit, restore
from tools.training.fit.nets import Classifier, Counter, Finder, Net, export
from tools.training.fit.warm_start import load_exported
from tools.training.scenes import materials
from tools.training.scenes.chance import Chance
from tools.training.scenes.corners import CloseUp, draw_corners
from tools.training.scenes.staging import Scene
from tools.training.scenes.tiles import draw_tiles

T = TypeVar("T")

SHARD = 1000
"""Scenes are kept on disk so many to a file."""
_LEAST_HEAT = 0.05

Shard = tuple[int, int]
"""A round's number, and the place in that round of the shard's first scene."""


@dataclass(frozen=True)
class Stint:
    """One net's training in one round."""

    steps: int
    rate: float


@dataclass(frozen=True)
class Round:
    tiles: int
    corners: int
    """How many scenes of each kind it adds to those of the run's earlier rounds."""
    finder: Stint | None
    classifier: Stint | None
    counter: Stint | None


FULL = {
    1: Round(30_000, 0, Stint(4_000, 4e-3), Stint(2_500, 4e-3), None),
    2: Round(40_000, 0, Stint(14_000, 3e-3), Stint(9_000, 3e-3), None),
    3: Round(14_000, 0, Stint(7_000, 1.5e-3), Stint(5_000, 1.5e-3), None),
    4: Round(20_000, 50_000, Stint(3_000, 1e-3), Stint(2_500, 1e-3), Stint(5_000, 3e-3)),
    5: Round(0, 20_000, None, None, Stint(4_000, 2.5e-3)),
    6: Round(0, 30_000, None, None, Stint(9_000, 2e-3)),
}
TINY = dict.fromkeys((1, 2), Round(24, 24, *[Stint(2, 1e-3)] * 3))


@dataclass(frozen=True)
class Training:
    rounds: dict[int, Round]
    """Those to run, by number."""
    seed: int
    work: Path
    """Where scenes and checkpoints are kept, so that a stopped run carries on."""
    models: Path
    start: Path | None = None
    """A folder of exported nets to begin from. A net that it lacks begins from nothing."""

    def run(self, cores: int) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        self.models.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), use_one_core) as pool:
            for number in self.rounds:
                list(pool.map(self.draw, [number] * cores, range(cores), [cores] * cores))
                for job in [
                    pool.submit(train, number) for train in (self.counter, self.classifier, self.finder)
                ]:
                    job.result()
        for name in ("finder", "classifier", "counter"):
            if newest := self._exported(name, max(self.rounds) + 1):
                (self.models / f"{name}.onnx").write_bytes(newest.read_bytes())

    def draw(self, number: int, part: int, parts: int) -> None:
        """Draw one process's share of the round's scenes."""
        for first in range(part * SHARD, self.rounds[number].corners, parts * SHARD):
            self._corners((number, first))
        for first in range(part * SHARD, self.rounds[number].tiles, parts * SHARD):
            self._finds((number, first))

    def finder(self, number: int) -> None:
        if stint := self.rounds[number].finder:
            scenes = [scene for shard in self._shards(number, "tiles") for scene in self._tiles(shard)]
            self._fit(
                Finder, number, stint, lambda c: finder_examples.batches(scenes, c), finder_examples.loss
            )

    def classifier(self, number: int) -> None:
        if stint := self.rounds[number].classifier:
            shards = self._shards(number, "tiles")
            scenes = [scene for shard in shards for scene in self._tiles(shard)]
            alarms = [poses for shard in shards for poses in self._finds(shard)]
            self._fit(
                Classifier,
                number,
                stint,
                lambda chance: classifier_examples.batches(scenes, alarms, chance),
                classifier_examples.loss,
            )

    def counter(self, number: int) -> None:
        if stint := self.rounds[number].counter:
            corners = [corner for shard in self._shards(number, "corners") for corner in self._corners(shard)]
            self._fit(
                Counter, number, stint, lambda c: counter_examples.batches(corners, c), counter_examples.loss
            )

    def _fit(
        self,
        kind: type[Net],
        number: int,
        stint: Stint,
        batches: Callable[[Chance], Iterator[tuple[Array, Array]]],
        loss: Callable[[Tensor, Tensor], Tensor],
    ) -> None:
        torch.manual_seed(self.seed)
        net, name = kind(), kind.__name__.lower()
        before = self._exported(name, number)
        if before and before.with_suffix(".pt").exists():
            restore(net, before.with_suffix(".pt"))
        elif before:
            load_exported(net, before, np.concatenate([x for x, _ in islice(batches(Chance(self.seed)), 4)]))
        checkpoint = self.work / f"{name}-{number}.pt"
        fit(
            net,
            lambda step: batches(Chance(self.seed, number, step)),
            loss,
            stint.steps,
            stint.rate,
            checkpoint,
        )
        export(net, checkpoint.with_suffix(".onnx"))

    def _exported(self, name: str, number: int) -> Path | None:
        """The net as it stood before this round."""
        paths = [
            self.work / f"{name}-{earlier}.onnx" for earlier in reversed(self.rounds) if earlier < number
        ]
        paths += [self.start / f"{name}.onnx"] if self.start else []
        return next((path for path in paths if path.exists()), None)

    def _shards(self, number: int, kind: str) -> list[Shard]:
        so_far = [(at, plan) for at, plan in self.rounds.items() if at <= number]
        return [(at, first) for at, plan in so_far for first in range(0, getattr(plan, kind), SHARD)]

    def _tiles(self, shard: Shard) -> list[Scene]:
        count, chance = min(SHARD, self.rounds[shard[0]].tiles - shard[1]), Chance(self.seed, *shard, 1)
        return self._kept("tiles", shard, lambda: draw_tiles(count, materials.for_training(), chance))

    def _corners(self, shard: Shard) -> list[CloseUp]:
        count, chance = min(SHARD, self.rounds[shard[0]].corners - shard[1]), Chance(self.seed, *shard, 2)
        return self._kept("corners", shard, lambda: draw_corners(count, materials.for_training(), chance))

    def _finds(self, shard: Shard) -> list[Array]:
        return self._kept(
            "finds", shard, lambda: _find_in(self._tiles(shard), self._exported("finder", shard[0]))
        )

    def _kept(self, kind: str, shard: Shard, make: Callable[[], list[T]]) -> list[T]:
        path = self.work / f"{kind}-{shard[0]}-{shard[1]:06}.pickle"
        if not path.exists():
            part = path.with_suffix(".part")
            part.write_bytes(pickle.dumps(make()))
            part.replace(path)
        return list(pickle.loads(path.read_bytes()))


def use_one_core() -> None:
    """Two processes of one thread each outrun one of two threads, and suffer less on a busy machine."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")


def _find_in(scenes: list[Scene], exported: Path | None) -> list[Array]:
    if exported is None:
        return [np.empty((0, 4))] * len(scenes)
    finder = Network(exported)
    return [
        find_peaks(finder.run(detector_input(scene.picture()[None]))[0], _LEAST_HEAT)[0] for scene in scenes
    ]
