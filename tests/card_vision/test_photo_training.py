"""The scenes that the reader learns from, and a tiny run of its training."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from card_vision import read_photo
from card_vision.indices import CARDS, units
from card_vision.networks import MODELS, Networks
from card_vision.training import evaluation
from card_vision.training.scenes import arrangements, materials, patterns
from card_vision.training.scenes.canvas import CARD, RANK_SHOWN
from card_vision.training.scenes.chance import Chance
from card_vision.training.scenes.decks import Deck
from card_vision.training.scenes.faces import JOKER
from card_vision.training.scenes.staging import Scene, Setting, draw_tiles, photograph

SPREAD = Path(__file__).parents[2] / "samples" / "photos" / "spread.jpg"


def go_without(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must run this test. {what}")
    pytest.skip(what)


@pytest.fixture(scope="module")
def held_out():
    if not shutil.which("rsvg-convert"):
        go_without("Training needs the Debian packages in card_vision/training/apt-packages.txt.")
    try:
        return materials.held_out()
    except materials.MaterialsMissing as missing:
        go_without(str(missing))


def test_a_seed_always_draws_the_same_tiles():
    def drawn(seed):
        return [tile.jpeg for tile in draw_tiles(5, materials.Materials(), Chance(seed))]

    assert drawn(1) == drawn(1) != drawn(2)


def test_labels_lie_on_the_indices_that_the_reader_finds():
    scene, _ = evaluation.fan_case(0, materials.Materials(), Chance(5))
    size = scene.picture().shape[1::-1]
    reading = read_photo(scene.jpeg)
    assert len(reading.cards) == 5
    for seen in reading.cards:
        labels = scene.indices[scene.indices[:, CARD] == CARDS.index(seen.card)]
        away = np.hypot(*(labels[:, :2] - np.multiply(seen.corners[0], size)).T) / units(labels)
        assert away.min() < 0.25
        assert labels[away.argmin(), RANK_SHOWN] > 0.5


@pytest.mark.parametrize("seed", range(4))
def test_jokers_are_not_cards(held_out, seed):
    chance = Chance(seed)
    deck = Deck.invent(held_out, chance)
    cards = arrangements.row([JOKER, "KH", JOKER], deck.layout, chance)
    photo = photograph(Setting(held_out, deck, patterns.wood(chance), cards), (1200, 900), 0, 0.2, 0.2)
    assert [seen.card for seen in read_photo(photo.jpeg).cards] == ["KH"]


def test_the_evaluation_counts_wrong_cards_and_wrong_groups_against_the_reader():
    scene = Scene(SPREAD.read_bytes(), *[np.empty(0)] * 3)
    truths = [[["4S", "5S", "6S"]], [["4S"], ["5S", "6S"]], [["4S", "5S"]]]
    tally = evaluation.score([(scene, groups) for groups in truths], MODELS)
    assert tally == {"photos": 3, "exact cards": 2, "exact groups": 1, "sure": 3, "sure but wrong": 1}


@pytest.mark.usefixtures("held_out")
def test_a_tiny_training_run_gives_nets_that_opencv_runs(tmp_path):
    if not all(importlib.util.find_spec(module) for module in ("torch", "onnx")):
        go_without("Training needs the 'train' extra.")
    command = ["train", "--tiny", "--work", tmp_path / "work", "--models", tmp_path / "models"]
    run = subprocess.run(
        [sys.executable, "-m", "card_vision.training", *command], capture_output=True, text=True
    )
    if "apt-packages.txt" in run.stderr:
        go_without(run.stderr)
    assert run.returncode == 0, run.stderr

    trained, shipped = Networks(tmp_path / "models"), Networks()
    for net, shape in (("finder", (1, 96, 128, 3)), ("classifier", (5, 64, 48, 3))):
        pictures = np.random.default_rng(0).standard_normal(shape, np.float32)
        output = getattr(trained, net).run(pictures)
        assert np.isfinite(output).all()
        assert output.shape == getattr(shipped, net).run(pictures).shape
