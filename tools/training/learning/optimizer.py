"""The Muon optimizer: orthogonalized momentum. It trains these models in far fewer steps than AdamW.

PyTorch's own version accepts only matrices, and always computes in bfloat16.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.05


class Muon:
    def __init__(self, weights: Sequence[Tensor], precision: torch.dtype) -> None:
        self._weights, self._precision = weights, precision
        self.momentum_buffers = [torch.zeros_like(tensor) for tensor in weights]

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for weights, momentum in zip(self._weights, self.momentum_buffers, strict=True):
            assert weights.grad is not None
            momentum.lerp_(weights.grad, 1 - _MOMENTUM)
            update = _orthogonalize(weights.grad.lerp(momentum, _MOMENTUM).flatten(1).to(self._precision))
            # Match the size of AdamW's updates, so that both can share a learning rate.
            scale = 0.2 * math.sqrt(max(update.shape))
            weights.mul_(1 - learning_rate * _WEIGHT_DECAY).sub_(
                update.view(weights.shape), alpha=learning_rate * scale
            )


def _orthogonalize(matrix: Tensor) -> Tensor:
    """Runs Newton-Schulz iterations, which push every singular value toward 1."""
    matrix = matrix / (torch.linalg.matrix_norm(matrix) + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
