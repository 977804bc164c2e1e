"""Each dataset's targets mean what the shipped models output, so those models get a low loss on them."""

import numpy as np
import pytest

from card_vision.networks import MODELS_DIR, Network
from card_vision.photo.hidden_cards import ONE_CARD
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.close_ups import generate_close_ups
from tools.training.data_generation.covered_tiles import generate_covered_tiles
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.training_tiles import generate_tiles

pytestmark = pytest.mark.usefixtures("train_extra")


@pytest.fixture(scope="module")
def tiles():
    return generate_tiles(40, Assets(), Rng(1))


def shipped_loss(file_name, dataset, *data):
    return loss_on_first_batch(file_name, dataset.generate_batches(*data, Rng(1)), dataset.compute_loss)


def loss_on_first_batch(file_name, batches, compute_loss):
    import torch

    images, targets = next(batches)
    outputs = Network(MODELS_DIR / file_name).run(images)
    return compute_loss(torch.tensor(outputs), torch.tensor(targets)).item()


def test_the_shipped_detector_fits_the_detector_dataset(tiles):
    from tools.training.learning import detector_dataset

    assert 0 < shipped_loss("finder.onnx", detector_dataset, tiles) < 1.1


def test_the_shipped_classifier_fits_the_classifier_dataset(tiles):
    from tools.training.learning import classifier_dataset

    detections = [tile.indices[:, :4] for tile in tiles]
    assert 0 < shipped_loss("classifier.onnx", classifier_dataset, tiles, detections) < 0.45


def test_the_shipped_counter_fits_the_counter_dataset():
    from tools.training.learning import hidden_card_dataset

    assert (
        0 < shipped_loss("counter.onnx", hidden_card_dataset, generate_close_ups(60, Assets(), Rng(1))) < 0.75
    )


def test_the_counter_dataset_puts_a_hidden_index_where_the_shipped_counter_finds_it():
    from tools.training.learning import hidden_card_dataset

    close_ups = [each for each in generate_close_ups(60, Assets(), Rng(1)) if each.behind == ONE_CARD]
    images, targets = next(hidden_card_dataset.generate_batches(close_ups, Rng(1)))
    offsets = Network(MODELS_DIR / "counter.onnx").run(images)[:, 3:]
    assert np.median(np.abs(offsets - targets[:, 1:]), axis=0).max() < 0.2


def test_the_shipped_cover_detector_fits_the_cover_dataset():
    from tools.training.learning import cover_dataset

    assert 0 < shipped_loss("covers.onnx", cover_dataset, generate_covered_tiles(30, Assets(), Rng(1))) < 1.0


def test_the_shipped_far_classifier_and_body_reader_fit_their_datasets():
    from tools.training.learning import classifier_dataset, far_dataset

    detected = far_dataset.generate_detected_tiles(24, Assets(), Rng(1))
    indices = far_dataset.generate_index_batches(detected, Rng(1))
    bodies = far_dataset.generate_body_batches([tile for tile, _ in detected], Rng(1))
    assert 0 < loss_on_first_batch("far.onnx", indices, classifier_dataset.compute_loss) < 0.8
    assert (
        0 < loss_on_first_batch("body.onnx", bodies, far_dataset.compute_body_loss) < 2.5
    )  # A guess gets 4.
