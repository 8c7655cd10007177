"""Names for the arrays that pass between stages, and the smallest operations on them."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

# OpenCV's stubs return arrays of no fixed dtype, so these aliases document and do not enforce.
Pixels = NDArray[Any]
"""uint8, (height, width, 3) in BGR order, or (height, width) for grey pictures and masks."""

Floats = NDArray[Any]
"""float32 unless a docstring says otherwise. Points are (x, y) in pixels."""

Recolour = Callable[[Pixels], Pixels]
"""Converts BGR pixels from a photo's own colour profile to sRGB."""

UNIT_SQUARE: Floats = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
"""A card's corners in their order everywhere: clockwise on screen, along a short side first."""


def as_mask(condition: NDArray[np.bool_]) -> Pixels:
    """255 where the condition holds and 0 elsewhere, as OpenCV takes masks."""
    return condition.view(np.uint8) * np.uint8(255)


def strongest_channel(picture: Pixels) -> Pixels:
    """The greatest of the three channels, many times quicker than NumPy's `max` over the last axis."""
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def logistic(logits: Floats) -> Floats:
    """Probabilities from a network's log odds."""
    chances: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def warped(points: ArrayLike, homography: Floats) -> Floats:
    """Points (n, 2) through a homography (3, 3)."""
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32)[None], homography)[0])


def shrink(frame_bgr: Pixels, size_wh: tuple[int, int]) -> Pixels:
    """The frame resized without aliasing. Exact halvings are far quicker than one INTER_AREA resize."""
    while frame_bgr.shape[1] >= 2 * size_wh[0] and frame_bgr.shape[0] >= 2 * size_wh[1]:
        height, width = frame_bgr.shape[0] // 2, frame_bgr.shape[1] // 2
        frame_bgr = cv2.resize(frame_bgr[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
    return frame_bgr if frame_bgr.shape[1::-1] == size_wh else cv2.resize(frame_bgr, size_wh)
