"""The training loop, with checkpoints."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from card_vision.geometry import Array
from tools.training.learning.optimizer import Muon

log = logging.getLogger(__name__)

_CHECKPOINT_STEPS = 500
_MAX_WARMUP_STEPS = 100
# bfloat16 doubles the speed where the processor has it, and is very slow where it does not.
_PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def set_up_process() -> None:
    """Turns on logging and uses one thread. Two such processes are faster than one with two threads."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")


def forward(model: nn.Module, images: Array) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=_PRECISION is torch.bfloat16):
        output: Tensor = model(torch.from_numpy(np.ascontiguousarray(images)).permute(0, 3, 1, 2))
    return output.float()


def load_checkpoint(model: nn.Module, checkpoint: Path) -> None:
    model.load_state_dict(torch.load(checkpoint)["net"])


def train(
    model: nn.Module,
    batches_from_step: Callable[[int], Iterator[tuple[Array, Array]]],
    compute_loss: Callable[[Tensor, Tensor], Tensor],
    steps: int,
    peak_learning_rate: float,
    checkpoint: Path,
) -> None:
    """Trains the model for `steps` steps, resuming from `checkpoint` if it exists.

    Hidden layers use Muon, and the other parameters use AdamW. The learning rate warms up, holds, and decays
    linearly over the last 70% of the steps.
    """
    model.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    hidden = [weights for weights in model.parameters() if weights.ndim > 1][1:-1]
    muon = Muon(hidden, _PRECISION)
    rest = [weights for weights in model.parameters() if all(weights is not other for other in hidden)]
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    steps_done, warmup_steps = 0, min(_MAX_WARMUP_STEPS, max(10, steps // 10))
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["net"])
        adam.load_state_dict(saved["adam"])
        muon.momentum_buffers, steps_done = saved["muon"], saved["done"]
    while steps_done < steps:
        # Each chunk is seeded by its first step, so a resumed run matches an uninterrupted one.
        chunk, total_loss = range(steps_done, min(steps, steps_done + _CHECKPOINT_STEPS)), 0.0
        for step, (images, target) in zip(chunk, batches_from_step(steps_done), strict=False):
            fraction = min(1, (step + 1) / warmup_steps, (steps - step) / (0.7 * steps))
            learning_rate = peak_learning_rate * fraction
            adam.param_groups[0]["lr"] = learning_rate
            loss = compute_loss(forward(model, images), torch.from_numpy(target))
            model.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(model.parameters(), 3.0, foreach=True)
            adam.step()
            muon.step(learning_rate)
            total_loss += loss.item()
        steps_done = chunk.stop
        temporary = checkpoint.with_suffix(".part")
        state = {"net": model.state_dict(), "adam": adam.state_dict(), "muon": muon.momentum_buffers}
        torch.save({**state, "done": steps_done}, temporary)
        temporary.replace(checkpoint)
        log.info("%s: step %d of %d, loss %.4f", checkpoint.stem, steps_done, steps, total_loss / len(chunk))
