"""Muon: momentum whose update is made orthogonal. It trains these nets in far fewer steps than AdamW.

PyTorch's own version takes only matrices, and always computes in bfloat16.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.9
_DECAY = 0.05


class Muon:
    def __init__(self, weights: Sequence[Tensor], precision: torch.dtype) -> None:
        self._weights, self._precision = weights, precision
        self.momenta = [torch.zeros_like(tensor) for tensor in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weights, momentum in zip(self._weights, self.momenta, strict=True):
            assert weights.grad is not None
            momentum.lerp_(weights.grad, 1 - _MOMENTUM)
            update = _orthogonal(weights.grad.lerp(momentum, _MOMENTUM).flatten(1).to(self._precision))
            # This scale gives the update the size of AdamW's, so that one rate serves both.
            scale = 0.2 * math.sqrt(max(update.shape))
            weights.mul_(1 - rate * _DECAY).sub_(update.view(weights.shape), alpha=rate * scale)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps, which push every singular value towards one."""
    matrix = matrix / (torch.linalg.matrix_norm(matrix) + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
