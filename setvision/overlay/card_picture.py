"""A card as the camera saw it, upright and large enough to judge by eye."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.geometry import Quad
from setvision.pictures.arrays import UNIT_SQUARE, Pixels

_SIZE_WH = (216, 324)
_MARGIN = 0.03
_OVERSAMPLING = 2  # Sampling fine stripes sparsely would turn them into broad bands.
_PAPER_LEVEL, _MOST_GAIN = 225, 2.5


def card_picture(frame_bgr: Pixels, corners: Quad) -> Pixels:
    """A dim card is brightened, but its hues stay the camera's own."""
    large_wh = (_SIZE_WH[0] * _OVERSAMPLING, _SIZE_WH[1] * _OVERSAMPLING)
    target = ((_MARGIN + UNIT_SQUARE * (1 - 2 * _MARGIN)) * large_wh).astype(np.float32)
    to_picture = cv2.getPerspectiveTransform(np.array(corners, np.float32), target)
    picture = cv2.resize(cv2.warpPerspective(frame_bgr, to_picture, large_wh), _SIZE_WH, interpolation=cv2.INTER_AREA)
    paper = float(np.percentile(picture[::8, ::8].max(axis=2), 85))
    return cv2.convertScaleAbs(picture, alpha=min(max(_PAPER_LEVEL / max(paper, 1), 1), _MOST_GAIN))
