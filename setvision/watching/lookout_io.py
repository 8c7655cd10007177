"""What the lookout takes and gives. Training and inference both follow this file."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels
from setvision.vision.network_io import brightening

LOOKOUT_WH = (48, 64)
LOOKOUT_CARD: Floats = ((UNIT_SQUARE - 0.5) * (20, 28) + np.divide(LOOKOUT_WH, 2) - 0.5).astype(np.float32)
"""Where a card's place lies in the lookout's picture. The rest is its surroundings, which an arm has to cross."""
LOOKOUT_CHANNELS = 14
# The lookout's answers.
IS_BARE = 0
IS_HELD = 1
LOOKOUT_OUTPUTS = 2

_CHANGE_GAIN, _NOVELTY_GAIN = 4, 75
_LOGARITHM = (90 * np.log1p(np.arange(256) / 16)).round().astype(np.uint8)
# Brightness, then two axes of hue.
_COLOUR_AXES = np.array([[1 / 3, 1, -0.5], [1 / 3, 0, 1], [1 / 3, -1, -0.5]], np.float32)
_AROUND_THE_CARD = np.pad(np.zeros((16, 12), bool), ((8, 8), (6, 6)), constant_values=True)  # At half size.


def lookout_picture(before_bgr: Pixels, now_bgr: Pixels) -> Pixels:
    """Two views of a place at one exposure, brightened alike, with the comparisons that a small network learns slowly.

    Those are their difference magnified, their ratio (which a shadow leaves grey), and how new each colour is.
    """
    gain = brightening(max(int(before_bgr.max()), int(now_bgr.max())))
    before, now = (cv2.convertScaleAbs(picture, alpha=gain) for picture in (before_bgr, now_bgr))
    log_before, log_now = (cv2.LUT(picture, _LOGARITHM) for picture in (before, now))
    difference = cv2.addWeighted(now, _CHANGE_GAIN, before, -_CHANGE_GAIN, 128)
    ratio = cv2.addWeighted(log_now, 1, log_before, -1, 128)
    return np.dstack([before, now, difference, ratio, _novelty(log_before, log_now)])


def _novelty(before: Pixels, now: Pixels) -> Pixels:
    """How far each colour is from all that lay round the card: as it is, and whatever its brightness."""
    palette, colours = before[::2, ::2][_AROUND_THE_CARD][::3], now[::2, ::2].reshape(-1, 3)
    distances = [_distance_to(palette @ axes, colours @ axes) for axes in (_COLOUR_AXES, _COLOUR_AXES[:, 1:])]
    levels = cv2.convertScaleAbs(np.log1p(np.stack(distances, 1)), alpha=_NOVELTY_GAIN)
    return np.asarray(cv2.resize(levels.reshape(*_AROUND_THE_CARD.shape, 2), LOOKOUT_WH))


def _distance_to(palette: Floats, colours: Floats) -> Floats:
    """From each colour to the nearest in the palette."""
    nearest = ((palette**2).sum(axis=1, keepdims=True) - 2 * palette @ colours.T).min(axis=0)
    return np.asarray(np.sqrt(np.maximum(nearest + (colours**2).sum(axis=1), 0)))
