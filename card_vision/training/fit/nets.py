"""The two nets, and their export for OpenCV."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from card_vision.indices import CROP_HEIGHT, CROP_WIDTH, HEAT, LOG_UNIT, RANKS, SUITS


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, features: Tensor) -> Tensor:
        return torch.add(features, self.layers(features))


class Finder(nn.Sequential):
    """For each cell of 8 by 8 pixels, the channels that `card_vision.indices` names."""

    example = (1, 3, 64, 64)
    free_axes = (2, 3)

    def __init__(self) -> None:
        # The branch at half the resolution sees a whole card, to tell a face from a back or a napkin.
        context = _Residual(
            _layer(64, 64, 2),
            _Residual(_layer(64, 64)),
            _Residual(_layer(64, 64)),
            nn.Upsample(scale_factor=2),
        )
        head = nn.Conv2d(64, LOG_UNIT + 1, 1)
        super().__init__(
            _layer(3, 16, 2, kernel=4),
            _layer(16, 32, 2),
            _Residual(_layer(32, 32)),
            _layer(32, 64, 2),
            _Residual(_layer(64, 64)),
            context,
            _Residual(_layer(64, 64)),
            head,
        )
        assert head.bias is not None
        nn.init.normal_(head.weight, std=0.01)
        nn.init.constant_(head.bias[HEAT], -4.0)


class Classifier(nn.Sequential):
    """For an upright crop, logits of how much of an index it shows, of its rank and of its suit."""

    example = (1, 3, CROP_HEIGHT, CROP_WIDTH)
    free_axes = (0,)

    def __init__(self) -> None:
        super().__init__(
            _layer(3, 32, 2, kernel=4),
            _Residual(_layer(32, 32)),
            _layer(32, 64, 2),
            _Residual(_layer(64, 64)),
            _layer(64, 96, 2),
            _Residual(_layer(96, 96), _layer(96, 96)),
            _layer(96, 128, 2),
            nn.Flatten(),
            nn.Linear(128 * (CROP_HEIGHT // 16) * (CROP_WIDTH // 16), 192),
            nn.ReLU(inplace=True),
            nn.Linear(192, 3 + len(RANKS) + len(SUITS)),
        )


def export(net: Finder | Classifier, path: Path) -> None:
    with warnings.catch_warnings():
        # The newer exporter needs another package, and operator sets that OpenCV 4 does not read.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            net.eval(),
            (torch.zeros(net.example),),
            path,
            input_names=["input"],
            output_names=["output"],
            dynamic_axes={"input": {axis: f"axis{axis}" for axis in net.free_axes}},
            opset_version=13,
            dynamo=False,
        )
