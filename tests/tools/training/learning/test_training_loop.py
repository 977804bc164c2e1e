"""The training loop lowers the loss, and resumes from a checkpoint."""

import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("train_extra")


class Interrupted(Exception):
    pass


def train_toy_model(checkpoint, stop_at_step=None):
    """Trains a small model to copy its input. Returns its weights and each step's loss."""
    import torch

    from tools.training.learning.training_loop import train

    def batches(first_step):
        if first_step == stop_at_step:
            raise Interrupted
        rng = np.random.default_rng(first_step)
        while True:
            images = rng.standard_normal((4, 4, 4, 3), np.float32)
            yield images, images.transpose(0, 3, 1, 2)

    def compute_loss(output, target):
        loss = (output - target).square().mean()
        losses.append(loss.item())
        return loss

    torch.manual_seed(0)
    model, losses = torch.nn.Sequential(*(torch.nn.Conv2d(3, 3, 1) for _ in range(3))), []
    train(model, batches, compute_loss, 60, 0.2, checkpoint)
    return [weights.tolist() for weights in model.parameters()], losses


def test_training_lowers_the_loss(tmp_path):
    _, losses = train_toy_model(tmp_path / "model.pt")
    assert losses[-1] < 0.1 * losses[0]


def test_a_resumed_run_ends_with_the_same_weights_as_an_uninterrupted_one(tmp_path, monkeypatch):
    monkeypatch.setattr("tools.training.learning.training_loop._CHECKPOINT_STEPS", 20)
    with pytest.raises(Interrupted):
        train_toy_model(tmp_path / "resumed.pt", stop_at_step=40)
    weights, losses = train_toy_model(tmp_path / "resumed.pt")
    assert len(losses) == 20
    assert weights == train_toy_model(tmp_path / "uninterrupted.pt")[0]


def test_muon_steps_against_the_gradient_by_a_similar_amount_in_every_direction():
    import torch

    from tools.training.learning.optimizer import Muon

    weights = torch.zeros(2, 2, requires_grad=True)
    weights.grad = torch.diag(torch.tensor([1.0, 20.0]))
    Muon([weights], torch.float32).step(1.0)
    assert weights.diag().tolist() == pytest.approx([-0.28, -0.28], abs=0.1)
