"""Loads an exported ONNX file back into a trainable model."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from card_vision.geometry import Array
from tools.training.learning.training_loop import forward

_CALIBRATION_BATCHES = 4
_TRAINED_WEIGHT_RMS = 0.1
"""The typical root mean square of trained weights. The learning rates were tuned for this scale."""


@torch.no_grad()
def load_onnx_weights(model: nn.Module, path: Path, batches: Iterable[tuple[Array, Array]]) -> None:
    """Loads the weights and undoes the export's batch norm folding, using the first batches' statistics."""
    graph = onnx.load(path).graph
    tensors = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    nodes = [node for node in graph.node if node.op_type in ("Conv", "Gemm")]
    layers = [layer for layer in model.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    norms = (layer for layer in model.modules() if isinstance(layer, nn.BatchNorm2d))
    hooks = []
    for layer, node in zip(layers, nodes, strict=True):
        weight, bias = (tensors[name] for name in node.input[1:])
        if layer.bias is not None:
            layer.weight.copy_(weight)
            layer.bias.copy_(bias)
            continue
        gain = weight.square().mean(dim=(1, 2, 3)).sqrt().clamp(min=1e-8) / _TRAINED_WEIGHT_RMS
        layer.weight.copy_(weight / gain[:, None, None, None])
        hooks.append(_restore_on_forward(next(norms), gain, bias))
    forward(model.eval(), np.concatenate([images for images, _ in islice(batches, _CALIBRATION_BATCHES)]))
    for hook in hooks:
        hook.remove()


def _restore_on_forward(
    norm: nn.BatchNorm2d, gain: Tensor, bias: Tensor
) -> torch.utils.hooks.RemovableHandle:
    def restore(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0].float(), dim=(0, 2, 3))
        norm.running_mean, norm.running_var = mean, variance
        norm.weight.copy_(gain * (variance + norm.eps).sqrt())
        norm.bias.copy_(bias + gain * mean)

    return norm.register_forward_pre_hook(restore)
