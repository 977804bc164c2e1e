"""Tiny training runs, and warm starts from ONNX files."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from card_vision.networks import MODELS_DIR, Network

SHAPES = {"finder": (1, 96, 128, 3), "classifier": (5, 64, 48, 3), "counter": (5, 96, 64, 3)}

pytestmark = pytest.mark.usefixtures("train_extra")


def load(name, folder=MODELS_DIR):
    return Network(folder / f"{name}.onnx")


def noise(name):
    return np.random.default_rng(0).standard_normal(SHAPES[name], np.float32)


def train(folder, *options):
    command = ["train", "--tiny", "--work", folder / "work", "--models", folder / "models", *options]
    return subprocess.run([sys.executable, "-m", "tools.training", *command], capture_output=True, text=True)


@pytest.mark.usefixtures("training_assets")
def test_a_tiny_run_writes_models_that_opencv_can_run(tmp_path):
    run = train(tmp_path)
    assert run.returncode == 0, run.stderr
    for name, like in (
        {name: name for name in SHAPES}
        | dict.fromkeys(("covers", "far", "body"), "classifier")
        | {"jokers": "finder"}
    ).items():
        output = load(name, tmp_path / "models").run(noise(like))
        assert np.isfinite(output).all()
        assert output.shape == load(name).run(noise(like)).shape
    rerun = train(tmp_path, "--seed", "2")
    assert (rerun.returncode, "other settings (seed 1" in rerun.stderr) == (1, True)


@pytest.mark.usefixtures("training_assets")
def test_the_joker_detector_is_trained_from_the_detector(tmp_path):
    shutil.copy(MODELS_DIR / "finder.onnx", tmp_path)
    options = ["--tiles", "8", "--steps", "2", "--work", tmp_path / "work", "--models", tmp_path]
    subprocess.run([sys.executable, "-m", "tools.training", "train-jokers", *options], check=True)
    after, before = (load(name, tmp_path).run(noise("finder")).ravel() for name in ("jokers", "finder"))
    assert 0.9 < np.corrcoef(after, before)[0, 1] < 1


@pytest.mark.usefixtures("training_assets")
def test_fine_tuning_the_shipped_models_changes_them_only_a_little(tmp_path):
    run = train(tmp_path, "--start", MODELS_DIR, "--rounds", "2", "--cores", "1")
    assert run.returncode == 0, run.stderr
    for name in SHAPES:
        after, before = (
            load(name, folder).run(noise(name)).ravel() for folder in (tmp_path / "models", MODELS_DIR)
        )
        assert 0.95 < np.corrcoef(after, before)[0, 1] < 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rounds", "9"], "no round 9"),
        (["--scale", "0"], "above 0"),
        (["--start", "nowhere"], "no ONNX file"),
    ],
)
def test_a_run_that_cannot_start_says_why(tmp_path, options, message):
    run = train(tmp_path, *options)
    assert run.returncode == 1
    assert message in run.stderr


@pytest.mark.parametrize("name", SHAPES)
def test_a_model_loaded_from_onnx_has_the_same_output(name):
    from tools.training.learning import models, training_loop, warm_start

    classes = (models.DetectorModel, models.ClassifierModel, models.HiddenCardModel)
    [model] = [model_class() for model_class in classes if model_class.file_stem == name]
    images = noise(name)
    warm_start.load_onnx_weights(model, MODELS_DIR / f"{name}.onnx", [(images, None)])
    exported = load(name).run(images)
    # The tolerance is loose because some processors run the model in bfloat16.
    assert (
        np.abs(training_loop.forward(model, images).detach().numpy() - exported).mean()
        < 0.05 * np.abs(exported).mean()
    )


def test_scaling_a_round_keeps_its_learning_rates_and_at_least_one_step_of_each_stage():
    from tools.training.learning.training_run import CurriculumPhase, ModelSchedule

    phase = CurriculumPhase(3000, 0, ModelSchedule(400, 4e-3), ModelSchedule(10, 1e-3), None)
    assert phase.scaled(0.01) == CurriculumPhase(30, 0, ModelSchedule(4, 4e-3), ModelSchedule(1, 1e-3), None)
