import importlib.util
import os
import shutil

import pytest

from tools.training.scenes import materials


def go_without(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must run this test. {what}")
    pytest.skip(what)


def installed(load):
    if not shutil.which("rsvg-convert"):
        go_without("Training needs the Debian packages in tools/training/apt-packages.txt.")
    try:
        return load()
    except materials.MaterialsMissing as missing:
        go_without(str(missing))


@pytest.fixture(scope="session")
def held_out():
    return installed(materials.held_out)


@pytest.fixture(scope="session")
def training_materials():
    return installed(materials.for_training)


@pytest.fixture(scope="session")
def train_extra():
    if not all(importlib.util.find_spec(module) for module in ("torch", "onnx")):
        go_without("Training needs the 'train' extra.")
