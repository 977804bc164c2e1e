"""Runs the trained neural networks with OpenCV."""

import threading
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from card_vision.geometry import Array

MODELS_DIR = Path(__file__).with_name("models")


class Network:
    """An ONNX model, loaded on first use. Thread-safe."""

    def __init__(self, path: Path, batch_size: int = 32) -> None:
        """OpenCV keeps the memory of a network's largest batch."""
        self._path, self._batch_size = path, batch_size
        self._net: cv2.dnn.Net | None = None
        self._lock = threading.Lock()  # OpenCV silently returns wrong results if threads share a network.

    def run(self, images: Array) -> Array:
        blob = np.ascontiguousarray(images.transpose(0, 3, 1, 2))
        with self._lock:
            if self._net is None:
                # Loaded from bytes because OpenCV on Windows cannot open a non-ASCII path.
                self._net = cv2.dnn.readNetFromONNX(np.frombuffer(self._path.read_bytes(), np.uint8))
            self._net.setInput(blob)
            return np.array(self._net.forward())

    def run_batched(self, crops: Array, preprocess: Callable[[Array], Array]) -> Array:
        starts = range(0, len(crops), self._batch_size)
        return np.concatenate([self.run(preprocess(crops[i : i + self._batch_size])) for i in starts])


class Networks:
    def __init__(self, folder: Path = MODELS_DIR) -> None:
        self.detector = Network(folder / "finder.onnx")
        self.classifier = Network(folder / "classifier.onnx")
        self.far_classifier = Network(folder / "far.onnx")
        self.body_reader = Network(folder / "body.onnx")
        self.counter = Network(folder / "counter.onnx", batch_size=8)
        self.cover_detector = Network(folder / "covers.onnx", batch_size=5)
        self.joker_detector = Network(folder / "jokers.onnx")


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
