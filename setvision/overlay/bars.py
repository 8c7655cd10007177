"""Bands of text under a picture."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from setvision.overlay.text import BLACK, WHITE, Bgr, label, paste, wrapped
from setvision.pictures.arrays import Pixels


@lru_cache(maxsize=32)
def bar(
    text: str, width: int, line_height: int, lines: int = 1, colour: Bgr = WHITE, background: Bgr = BLACK
) -> Pixels:
    """A band `lines` lines tall whatever it says, so that the window keeps its size. Long text gets smaller."""
    band = np.full((line_height * lines, width, 3), background, np.uint8)
    height = line_height
    while height > 9 and len(wrapped(text, height, width)) * height > len(band):
        height = height * 9 // 10
    for row, line in enumerate(wrapped(text, height, width) if text else ()):
        paste(band, label(line, height, colour, background), 0, row * height)
    return band
