"""Tiny runs of the training, and its way back from exported nets."""

import subprocess
import sys

import numpy as np
import pytest

from card_vision.networks import MODELS_DIR, Network

SHAPES = {"finder": (1, 96, 128, 3), "classifier": (5, 64, 48, 3), "counter": (5, 96, 64, 3)}

pytestmark = pytest.mark.usefixtures("train_extra")


def load(net, folder=MODELS_DIR):
    return Network(folder / f"{net}.onnx")


def noise(net):
    return np.random.default_rng(0).standard_normal(SHAPES[net], np.float32)


def train(folder, *options):
    command = ["train", "--tiny", "--work", folder / "work", "--models", folder / "models", *options]
    return subprocess.run([sys.executable, "-m", "tools.training", *command], capture_output=True, text=True)


@pytest.mark.usefixtures("training_materials")
def test_a_tiny_run_gives_nets_that_opencv_runs(tmp_path):
    run = train(tmp_path)
    assert run.returncode == 0, run.stderr
    for net in SHAPES:
        output = load(net, tmp_path / "models").run(noise(net))
        assert np.isfinite(output).all()
        assert output.shape == load(net).run(noise(net)).shape


@pytest.mark.usefixtures("training_materials")
def test_a_round_that_starts_from_the_shipped_nets_moves_them_only_a_little(tmp_path):
    run = train(tmp_path, "--start", MODELS_DIR, "--rounds", "2", "--cores", "1")
    assert run.returncode == 0, run.stderr
    for net in SHAPES:
        after, before = (load(net, at).run(noise(net)).ravel() for at in (tmp_path / "models", MODELS_DIR))
        assert 0.95 < np.corrcoef(after, before)[0, 1] < 1


@pytest.mark.parametrize(
    ("options", "message"), [(["--rounds", "9"], "no round 9"), (["--start", "nowhere"], "no ONNX file")]
)
def test_a_run_that_cannot_start_says_why(tmp_path, options, message):
    run = train(tmp_path, *options)
    assert run.returncode == 1
    assert message in run.stderr


@pytest.mark.parametrize("name", SHAPES)
def test_a_net_loaded_from_its_export_answers_as_the_export_does(name):
    from tools.training.fit import loop, nets, warm_start

    net, pictures = getattr(nets, name.capitalize())(), noise(name)
    warm_start.load_exported(net, MODELS_DIR / f"{name}.onnx", pictures)
    exported = load(name).run(pictures)
    # Loosely, since a processor with bfloat16 trains in it.
    assert np.abs(loop.run(net, pictures).detach().numpy() - exported).mean() < 0.05 * np.abs(exported).mean()
