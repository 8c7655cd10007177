"""Cut cards out of a frame, upright and balanced against their own paper."""

from __future__ import annotations

import math

import cv2
import numpy as np

from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels

CROP_WH = (128, 192)
MARGIN = 0.07
"""The share of a crop on each side that shows the card's surroundings, and so what covers it."""
CARD_WH = (CROP_WH[0] * (1 - 2 * MARGIN), CROP_WH[1] * (1 - 2 * MARGIN))
PAPER_LEVEL = 200
"""Where paper lands after balancing. The room above it keeps highlights."""

_CARD_IN_CROP = ((MARGIN + UNIT_SQUARE * (1 - 2 * MARGIN)) * CROP_WH - 0.5).astype(np.float32)
_CARD_AREA = math.prod(CARD_WH)
_MAX_UNFILTERED_SHRINK = 1.5
_CHANNEL_SUM = np.ones(3, np.float32)


def straighten(frame_bgr: Pixels, corners: Floats) -> Pixels:
    """The card at `corners` (4, 2) as an upright CROP_WH picture. Beyond the frame is black."""
    corners = corners.astype(np.float32)
    to_crop = cv2.getPerspectiveTransform(corners, _CARD_IN_CROP)
    shrink = math.sqrt(cv2.contourArea(corners) / _CARD_AREA)
    if shrink <= _MAX_UNFILTERED_SHRINK:
        return cv2.warpPerspective(frame_bgr, to_crop, CROP_WH)
    # Sampling fine stripes sparsely would turn them into broad bands, so oversample and average.
    factor = 2 if shrink <= 2 * _MAX_UNFILTERED_SHRINK else 4
    enlarge = np.array([[factor, 0, (factor - 1) / 2], [0, factor, (factor - 1) / 2], [0, 0, 1]])
    large = cv2.warpPerspective(frame_bgr, enlarge @ to_crop, (CROP_WH[0] * factor, CROP_WH[1] * factor))
    return cv2.resize(large, CROP_WH, interpolation=cv2.INTER_AREA)


def paper_colour(crop_bgr: Pixels) -> Floats:
    """The BGR colour of a straightened card's paper: its brighter pixels, short of highlights."""
    samples = np.ascontiguousarray(crop_bgr[20:-20:6, 14:-14:6]).reshape(-1, 3)
    darkest, lightest = int(0.62 * len(samples)), int(0.9 * len(samples))
    paper = samples.take((samples @ _CHANNEL_SUM).argpartition((darkest, lightest))[darkest:lightest], axis=0)
    return np.array([max(level, 8) for level in cv2.mean(paper[None])[:3]], np.float32)


def balance(crop_bgr: Pixels, paper_bgr: Floats) -> Pixels:
    """The crop with each channel scaled so that its paper is a neutral PAPER_LEVEL."""
    return cv2.transform(crop_bgr, np.diag(PAPER_LEVEL / paper_bgr))
