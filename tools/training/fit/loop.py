"""The training loop, with checkpoints."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn

from card_vision.geometry import Array
from tools.training.fit.muon import Muon

log = logging.getLogger(__name__)

_CHECKPOINT_EVERY = 500
_WARM_UP = 100
# bfloat16 doubles the speed where the processor has it, and is very slow where it does not.
_PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def run(net: nn.Module, pictures: Array) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=_PRECISION is torch.bfloat16):
        output: Tensor = net(torch.from_numpy(pictures).permute(0, 3, 1, 2))
    return output.float()


def restore(net: nn.Module, checkpoint: Path) -> None:
    net.load_state_dict(torch.load(checkpoint)["net"])


def fit(
    net: nn.Module,
    batches_from: Callable[[int], Iterator[tuple[Array, Array]]],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    steps: int,
    rate: float,
    checkpoint: Path,
) -> None:
    """Train for so many steps, carrying on from the checkpoint if there is one."""
    net.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    hidden = [weights for weights in net.parameters() if weights.ndim > 1][1:-1]
    muon = Muon(hidden, _PRECISION)
    rest = [weights for weights in net.parameters() if all(weights is not other for other in hidden)]
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        net.load_state_dict(saved["net"])
        adam.load_state_dict(saved["adam"])
        muon.momenta, done = saved["muon"], saved["done"]
    while done < steps:
        # Seeding each stretch by its first step makes a resumed run the same as an unbroken one.
        stretch, total = range(done, min(steps, done + _CHECKPOINT_EVERY)), 0.0
        for step, (pictures, target) in zip(stretch, batches_from(done), strict=False):
            now = rate * min(1, (step + 1) / _WARM_UP, (steps - step) / (0.7 * steps))
            adam.param_groups[0]["lr"] = now
            loss = loss_of(run(net, pictures), torch.from_numpy(target))
            net.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(net.parameters(), 3.0, foreach=True)
            adam.step()
            muon.step(now)
            total += loss.item()
        done = stretch.stop
        part = checkpoint.with_suffix(".part")
        torch.save(
            {"net": net.state_dict(), "adam": adam.state_dict(), "muon": muon.momenta, "done": done}, part
        )
        part.replace(checkpoint)
        log.info("%s: step %d of %d, loss %.4f", checkpoint.stem, done, steps, total / len(stretch))
