"""What the finder and the reader take and give. Training and inference both follow this file."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from setvision.vision.straighten import CROP_WH

INPUT_MIDDLE, INPUT_SPREAD = 160, 64

FINDER_STRIDE = 8
FINDER_SIDE_MULTIPLE = 32
OFFSET_UNIT_PX = 32
AXIS_UNIT_PX = 32
TWIST_UNIT = 0.1  # of the long half-axis

# The finder's channels, for each cell. A half-axis is a log length with the cosine and sine of twice
# its angle, so a card and its half turn have one answer. Twist is what perspective adds to a parallelogram.
CORE = 0
OFFSET = slice(1, 3)
LONG_AXIS = slice(3, 6)
SHORT_AXIS = slice(6, 9)
TWIST = slice(9, 11)
FINDER_CHANNELS = 11

CORNER_SIGNS: Floats = np.array([[-1, -1, 1], [1, -1, -1], [1, 1, 1], [-1, 1, -1]], np.float32)
"""Corners are the centre plus these multiples of the short half-axis, the long one and the twist."""

READER_WH = (CROP_WH[0] // 2, CROP_WH[1] // 2)
READER_CHANNELS = 6
"""The last three are the paper's colour before balancing, which tells how the light and clipping bent the inks."""

# The reader's answers. Shapes come in the order of `Shape`, so the editions' angular shapes are apart.
FEATURE_LOGITS = (slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 13))
IS_CARD = 13
IS_COVERED = 14
IS_GLARING = 15
CORNER_SHIFTS = slice(16, 24)
"""How far each true corner lies from the crop's, across and along the card, in SHIFT_UNITs of the card."""
SHIFT_UNIT = 0.05
IS_BACK = 24
READER_OUTPUTS = 25

_BRIGHT_LEVEL = 235
_MAX_GAIN = 6


def brightening(brightest: float) -> float:
    """The gain that brings this level near white, so that dim rooms look like bright ones."""
    return min(_MAX_GAIN, _BRIGHT_LEVEL / max(brightest, 1))


def finder_picture(small_bgr: Pixels) -> Pixels:
    levels = np.bincount(small_bgr[::8, ::8].ravel()).cumsum()
    return cv2.convertScaleAbs(small_bgr, alpha=brightening(float(levels.searchsorted(0.995 * levels[-1]))))


def reader_picture(balanced_bgr: Pixels) -> Pixels:
    """A straightened, balanced card at the reader's size."""
    return cv2.resize(balanced_bgr, READER_WH, interpolation=cv2.INTER_AREA)


def mirrored_shifts(shifts: Floats, axis: int) -> Floats:
    """Corner shifts (n, 8) as they are once the crop is mirrored left to right (axis 0) or top to bottom."""
    order, signs = (((1, 0, 3, 2), (-1, 1)), ((3, 2, 1, 0), (1, -1)))[axis]
    mirrored: Floats = (shifts.reshape(-1, 4, 2)[:, order] * signs).reshape(-1, 8)
    return mirrored


def as_batch(pictures_bgr: Pixels) -> Floats:
    """Pictures (n, height, width, channels) as a network's input (n, channels, height, width), about zero."""
    batch = np.ascontiguousarray(pictures_bgr.transpose(0, 3, 1, 2)).astype(np.float32)
    batch -= INPUT_MIDDLE
    batch *= 1 / INPUT_SPREAD
    return batch
