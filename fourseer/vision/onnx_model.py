"""Runs a network from an ONNX file, with OpenCV."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from fourseer.vision.geometry import Array

_SHAPES = 12  # of input, for which a prepared network is kept


class OnnxModel:
    """Call it with its inputs by name to get its `outputs`, from any thread."""

    def __init__(self, content: bytes, outputs: Sequence[str]) -> None:
        self._content, self._outputs = np.frombuffer(content, np.uint8), list(outputs)
        # OpenCV prepares a network anew for each shape, and two callers cannot share one.
        self._idle = lru_cache(_SHAPES)(lambda *shapes: list[cv2.dnn.Net]())

    def __call__(self, **inputs: Array) -> list[Array]:
        idle = self._idle(*(array.shape for array in inputs.values()))
        try:
            network = idle.pop()
        except IndexError:
            network = cv2.dnn.readNetFromONNX(self._content)
        for name, array in inputs.items():
            network.setInput(array, name)
        results = [np.array(result, np.float32) for result in network.forward(self._outputs)]
        idle.append(network)
        return results
