import importlib.util
import os
import shutil

import pytest

from tools.training.data_generation import assets


def skip_unless_ci(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must run this test. {reason}")
    pytest.skip(reason)


def load_or_skip(load):
    if not shutil.which("rsvg-convert"):
        skip_unless_ci("Training needs the Debian packages in tools/training/apt-packages.txt.")
    try:
        return load()
    except assets.MissingAssetsError as missing:
        skip_unless_ci(str(missing))


@pytest.fixture(scope="session")
def held_out():
    return load_or_skip(assets.load_held_out_assets)


@pytest.fixture(scope="session")
def training_assets():
    return load_or_skip(assets.load_training_assets)


@pytest.fixture(scope="session")
def train_extra():
    if not all(importlib.util.find_spec(module) for module in ("torch", "onnx")):
        skip_unless_ci("Training needs the 'train' extra.")


@pytest.fixture(scope="session")
def ffmpeg():
    if not shutil.which("ffmpeg"):
        skip_unless_ci("The video generator needs ffmpeg.")
