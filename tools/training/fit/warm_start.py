"""From an exported net back to one that can be trained."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from card_vision.geometry import Array
from tools.training.fit.loop import run

_TRAINED_SIZE = 0.1
"""About the root mean square that weights reach in training, which the rates were chosen for."""


@torch.no_grad()
def load_exported(net: nn.Module, path: Path, pictures: Array) -> None:
    """Export folds each batch norm into its convolution. This parts them, by their response to `pictures`."""
    graph = onnx.load(path).graph
    tensors = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    nodes = [node for node in graph.node if node.op_type in ("Conv", "Gemm")]
    layers = [layer for layer in net.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    norms = (layer for layer in net.modules() if isinstance(layer, nn.BatchNorm2d))
    hooks = []
    for layer, node in zip(layers, nodes, strict=True):
        weight, bias = (tensors[name] for name in node.input[1:])
        if layer.bias is not None:
            layer.weight.copy_(weight)
            layer.bias.copy_(bias)
            continue
        gain = weight.square().mean(dim=(1, 2, 3)).sqrt().clamp(min=1e-8) / _TRAINED_SIZE
        layer.weight.copy_(weight / gain[:, None, None, None])
        hooks.append(_restore_when_run(next(norms), gain, bias))
    run(net.eval(), pictures)
    for hook in hooks:
        hook.remove()


def _restore_when_run(norm: nn.BatchNorm2d, gain: Tensor, bias: Tensor) -> torch.utils.hooks.RemovableHandle:
    def restore(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0].float(), dim=(0, 2, 3))
        norm.running_mean, norm.running_var = mean, variance
        norm.weight.copy_(gain * (variance + norm.eps).sqrt())
        norm.bias.copy_(bias + gain * mean)

    return norm.register_forward_pre_hook(restore)
