"""What the lookout takes and gives. Training and inference both follow this file."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Pixels
from setvision.vision.network_io import brightening

LOOKOUT_WH = (320, 192)
"""For a wide frame. Any other is shrunk to the same longer side, and both are multiples of LOOKOUT_SIDE_MULTIPLE."""
LOOKOUT_SIDE_MULTIPLE = 32
LOOKOUT_STRIDE = 4
LOOKOUT_CHANNELS = 6

# The lookout's answers, for each cell. All but the last are log odds.
PERSON = 0
"""A hand, an arm or a head covers the table here."""
CARD = 1
"""A card shows here, either way up."""
HELD = 2
"""That card has fingers on it."""
FINGERTIPS = 3
"""Peaks where a hand would grip."""
TO_SEAT = slice(4, 6)
"""On an arm, the unit vector towards where it comes into the picture."""
LOOKOUT_OUTPUTS = 6

_GAMMA = 0.65  # Spreads the dark levels, where an arm and a table differ least.


def lookout_picture(now_bgr: Pixels, backdrop_bgr: Pixels) -> Pixels:
    """The scene now and as it was with nobody in it, both at one exposure, brightened alike."""
    # When the last cards leave a dark table, the backdrop still knows how bright they were.
    gain = brightening(max(float(np.percentile(each[::8, ::8], 99.5)) for each in (now_bgr, backdrop_bgr)))
    levels = (255 * np.minimum(np.linspace(0, 1, 256) * gain, 1) ** _GAMMA).round().astype(np.uint8)
    return cv2.merge([cv2.LUT(now_bgr, levels), cv2.LUT(backdrop_bgr, levels)])
