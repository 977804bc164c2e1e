"""The three nets, and their export for OpenCV."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from card_vision.classifier import INDEX_WINDOW, RANKS, SUITS
from card_vision.detector import LOG_SIZE, SCORE
from card_vision.photo.hidden_cards import CORNER_WINDOW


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
        head = nn.Conv2d(64, LOG_SIZE + 1, 1)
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
        nn.init.constant_(head.bias[SCORE], -4.0)


class Classifier(nn.Sequential):
    """For an upright crop, logits of how much of an index it shows, of its rank and of its suit."""

    example = (1, 3, INDEX_WINDOW.height, INDEX_WINDOW.width)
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
            nn.Linear(128 * (INDEX_WINDOW.height // 16) * (INDEX_WINDOW.width // 16), 192),
            nn.ReLU(inplace=True),
            nn.Linear(192, 3 + len(RANKS) + len(SUITS)),
        )


class Counter(nn.Sequential):
    """For an upright view of a card's corner, logits of how many unread cards lie behind it, and where."""

    example = (1, 3, CORNER_WINDOW.height, CORNER_WINDOW.width)
    free_axes = (0,)

    def __init__(self) -> None:
        super().__init__(
            _layer(3, 16, 2, kernel=4),
            _layer(16, 32, 2),
            _Residual(_layer(32, 32)),
            _layer(32, 48, 2),
            _Residual(_layer(48, 48)),
            _layer(48, 64, 2),
            _Residual(_layer(64, 64)),
            nn.Flatten(),
            nn.Linear(64 * (CORNER_WINDOW.height // 16) * (CORNER_WINDOW.width // 16), 64),
            nn.ReLU(inplace=True),
            nn.Linear(64, 5),
        )


Net = Finder | Classifier | Counter


def export(net: Net, path: Path) -> None:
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
