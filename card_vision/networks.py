"""The trained nets, run by OpenCV."""

import threading
from pathlib import Path

import cv2
import numpy as np

from card_vision.indices import Array

MODELS = Path(__file__).with_name("models")


class Network:
    """An ONNX file, loaded when first run."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._net: cv2.dnn.Net | None = None
        # A net that threads share gives wrong answers, with no error.
        self._lock = threading.Lock()

    def run(self, pictures: Array) -> Array:
        blob = np.ascontiguousarray(pictures.transpose(0, 3, 1, 2))
        with self._lock:
            if self._net is None:
                # From bytes, since OpenCV on Windows cannot open a path that is not ASCII.
                self._net = cv2.dnn.readNetFromONNX(np.frombuffer(self._path.read_bytes(), np.uint8))
            self._net.setInput(blob)
            return np.array(self._net.forward())


class Networks:
    def __init__(self, folder: Path = MODELS) -> None:
        self.finder = Network(folder / "finder.onnx")
        self.classifier = Network(folder / "classifier.onnx")
        self.counter = Network(folder / "counter.onnx")
