"""The texture inside a symbol, from scikit-image's grey-level co-occurrence matrix."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Pixels

try:
    # The kernel of `graycomatrix`. That function's own module imports SciPy, which takes longer than reading a photo.
    from skimage.feature._texture import _glcm_loop
except ImportError:
    _glcm_loop = None

GREY_LEVELS = 16
PAIR_DISTANCE = 2

_LEVEL_STEPS = np.abs(np.subtract.outer(np.arange(GREY_LEVELS), np.arange(GREY_LEVELS)))
_DISTANCES, _ANGLES = np.array([float(PAIR_DISTANCE)]), np.zeros(1)


def texture_density(ink: Pixels, symbol: Pixels, outline_ink: float) -> float:
    """The co-occurrence dissimilarity of a strip through the middle of the contour `symbol`."""
    left, top, width, height = cv2.boundingRect(symbol)
    x, y, reach = left + width // 2, top + height // 2, width // 6
    strip = ink[max(0, y - 2) : y + 3, x - reach : x + reach + 1]
    levels = np.minimum(cv2.convertScaleAbs(strip, alpha=(GREY_LEVELS - 1) / outline_ink), GREY_LEVELS - 1)
    steps = np.vdot(co_occurrences(levels), _LEVEL_STEPS)
    return float(steps / max(levels[:, PAIR_DISTANCE:].size, 1) / (GREY_LEVELS - 1))


def co_occurrences(levels: Pixels) -> Pixels:
    """How often each pair of levels lies PAIR_DISTANCE apart along a row, (GREY_LEVELS, GREY_LEVELS, 1, 1)."""
    if _glcm_loop is None:
        from skimage.feature import graycomatrix

        return np.asarray(graycomatrix(levels, _DISTANCES, _ANGLES, GREY_LEVELS))
    pairs = np.zeros((GREY_LEVELS, GREY_LEVELS, 1, 1), np.uint32)
    _glcm_loop(levels, _DISTANCES, _ANGLES, GREY_LEVELS, pairs)
    return pairs
