"""The three PyTorch models, and their export to ONNX for OpenCV."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from card_vision.classifier import INDEX_WINDOW, RANKS, SUITS
from card_vision.detector import LOG_SIZE, SCORE
from card_vision.geometry import CropWindow
from card_vision.photo.hidden_cards import CORNER_WINDOW
from card_vision.video.card_body import BODY_WINDOW


def _conv_block(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _ResidualBlock(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, features: Tensor) -> Tensor:
        return torch.add(features, self.layers(features))


def _small_network(window: CropWindow, hidden: int, outputs: int) -> list[nn.Module]:
    return [
        _conv_block(3, 16, 2, kernel=4),
        _conv_block(16, 32, 2),
        _ResidualBlock(_conv_block(32, 32)),
        _conv_block(32, 48, 2),
        _ResidualBlock(_conv_block(48, 48)),
        _conv_block(48, 64, 2),
        _ResidualBlock(_conv_block(64, 64)),
        nn.Flatten(),
        nn.Linear(64 * (window.height // 16) * (window.width // 16), hidden),
        nn.ReLU(inplace=True),
        nn.Linear(hidden, outputs),
    ]


class DetectorModel(nn.Sequential):
    """Outputs the channels defined in `card_vision.detector` for each 8 × 8 pixel cell."""

    file_stem = "finder"
    input_shape = (1, 3, 64, 64)
    dynamic_axes = (0, 2, 3)

    def __init__(self) -> None:
        # The half-resolution branch sees a whole card, so it can tell a face from a back or a napkin.
        context = _ResidualBlock(
            _conv_block(64, 64, 2),
            _ResidualBlock(_conv_block(64, 64)),
            _ResidualBlock(_conv_block(64, 64)),
            nn.Upsample(scale_factor=2),
        )
        head = nn.Conv2d(64, LOG_SIZE + 1, 1)
        super().__init__(
            _conv_block(3, 16, 2, kernel=4),
            _conv_block(16, 32, 2),
            _ResidualBlock(_conv_block(32, 32)),
            _conv_block(32, 64, 2),
            _ResidualBlock(_conv_block(64, 64)),
            context,
            _ResidualBlock(_conv_block(64, 64)),
            head,
        )
        assert head.bias is not None
        nn.init.normal_(head.weight, std=0.01)
        nn.init.constant_(head.bias[SCORE], -4.0)


class ClassifierModel(nn.Sequential):
    """Outputs logits for an upright index crop: whole, half hidden or no index; rank; and suit."""

    file_stem = "classifier"
    input_shape = (1, 3, INDEX_WINDOW.height, INDEX_WINDOW.width)
    dynamic_axes = (0,)

    def __init__(self) -> None:
        super().__init__(
            _conv_block(3, 32, 2, kernel=4),
            _ResidualBlock(_conv_block(32, 32)),
            _conv_block(32, 64, 2),
            _ResidualBlock(_conv_block(64, 64)),
            _conv_block(64, 96, 2),
            _ResidualBlock(_conv_block(96, 96), _conv_block(96, 96)),
            _conv_block(96, 128, 2),
            nn.Flatten(),
            nn.Linear(128 * (INDEX_WINDOW.height // 16) * (INDEX_WINDOW.width // 16), 192),
            nn.ReLU(inplace=True),
            nn.Linear(192, 3 + len(RANKS) + len(SUITS)),
        )


class HiddenCardModel(nn.Sequential):
    """Outputs logits for how many cards are hidden behind a card's corner, and the hidden index's offset."""

    file_stem = "counter"
    input_shape = (1, 3, CORNER_WINDOW.height, CORNER_WINDOW.width)
    dynamic_axes = (0,)

    def __init__(self) -> None:
        super().__init__(*_small_network(CORNER_WINDOW, 64, 5))


class BodyModel(nn.Sequential):
    """Outputs logits for the rank and the suit of the card that lies to the right of and below an index."""

    file_stem = "body"
    input_shape = (1, 3, BODY_WINDOW.height, BODY_WINDOW.width)
    dynamic_axes = (0,)

    def __init__(self) -> None:
        super().__init__(*_small_network(BODY_WINDOW, 128, len(RANKS) + len(SUITS)))


Model = DetectorModel | ClassifierModel | HiddenCardModel | BodyModel


def export_onnx(model: Model, path: Path) -> None:
    with warnings.catch_warnings():
        # The newer exporter needs another package, and emits opsets that OpenCV 4 cannot read.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            model.eval(),
            (torch.zeros(model.input_shape),),
            path,
            input_names=["input"],
            output_names=["output"],
            dynamic_axes={"input": {axis: f"axis{axis}" for axis in model.dynamic_axes}},
            opset_version=13,
            dynamo=False,
        )
