"""Load and run the shipped networks."""

from __future__ import annotations

import threading
from functools import cache

import cv2
import numpy as np

from setvision.errors import SetvisionError
from setvision.files import shipped
from setvision.pictures.arrays import Floats, Pixels
from setvision.vision.network_io import as_batch

_running = threading.Lock()  # A cv2.dnn network keeps its input and buffers between calls.


def run_network(name: str, pictures_bgr: Pixels) -> Floats:
    """The answers of models/<name>.onnx for pictures of shape (n, height, width, channels)."""
    batch = as_batch(pictures_bgr)
    with _running:
        network = _load(name)
        network.setInput(batch)
        return np.array(network.forward())


def check_networks() -> None:
    """Raises SetvisionError for weights that will not load."""
    for name in ("finder", "reader", "lookout"):
        _load(name)


@cache
def _load(name: str) -> cv2.dnn.Net:
    path = shipped(f"models/{name}.onnx")
    try:
        # OpenCV cannot open non-ASCII paths on Windows, so Python reads the bytes.
        return cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
    except (OSError, cv2.error) as error:
        raise SetvisionError(f"The weights at {path} are missing or damaged. Install setvision again.") from error
