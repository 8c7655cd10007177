"""Boxes of text that keep their size whatever they say."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from setvision.overlay.text import BLACK, GREY, WHITE, Bgr, label, paragraph, paste
from setvision.pictures.arrays import Pixels

PANEL: Bgr = (60, 52, 48)

KeyList = Sequence[tuple[str, str]]
"""Keys or gestures, each with what it does."""

_SMALLEST_LINE = 12


@lru_cache(maxsize=16)
def filled(size_wh: tuple[int, int], colour: Bgr) -> Pixels:
    """The result is shared, since filling with three values is slower than copying: do not draw on it."""
    return np.full((size_wh[1], size_wh[0], 3), colour, np.uint8)


@lru_cache(maxsize=64)
def bar(text: str, size_wh: tuple[int, int], line: int, colour: Bgr = WHITE, background: Bgr = BLACK) -> Pixels:
    """The text, flush left and centred in height. Long text gets smaller. The result is shared."""
    box, (width, height) = filled(size_wh, background).copy(), size_wh
    if not text:
        return box
    margin, line = min(line, height) // 8, min(line, height)
    block = paragraph(text, line, width - margin, colour, background)
    while line > _SMALLEST_LINE and (len(block) > height or block.shape[1] > width - margin):
        line = line * 15 // 16
        block = paragraph(text, line, width - margin, colour, background)
    paste(box, block, margin, max(0, height - len(block)) // 2)
    return box


def shortened(text: str, line: int, width: int) -> str:
    """The text, ending in dots if its label would be wider than `width`."""
    kept = len(text)
    while kept > 1 and label(shown := text[:kept].rstrip() + "..." * (kept < len(text)), line).shape[1] > width:
        kept -= 1
    return shown if len(text) > 1 else text


@lru_cache(maxsize=8)
def key_bar(keys: KeyList, size_wh: tuple[int, int]) -> Pixels:
    """Keys in a row. The last is at the right, and those before it are left out once there is no room."""
    box, (width, height) = filled(size_wh, BLACK).copy(), size_wh
    line, gap = height * 4 // 5, height // 2
    *parts, last = (np.hstack([key_cap(key, line), label(effect, line, WHITE)]) for key, effect in keys)
    left, right, top = gap // 2, width - last.shape[1] - gap // 2, (height - line) // 2
    paste(box, last, right, top)
    for part in parts:
        if left + part.shape[1] <= right:
            paste(box, part, left, top)
        left += part.shape[1] + gap
    return box


@lru_cache(maxsize=2)
def key_sheet(keys: KeyList, size_wh: tuple[int, int]) -> Pixels:
    """Every key, one to a line."""
    sheet, (width, height) = filled(size_wh, BLACK).copy(), size_wh
    step = min(height // 14, height // (len(keys) + 1))
    caps = [key_cap(key, step * 7 // 8) for key, _ in keys]
    column = max(cap.shape[1] for cap in caps) + step // 2
    for row, (cap, (_, effect)) in enumerate(zip(caps, keys, strict=True)):
        top = step // 2 + row * step
        paste(sheet, cap, column - cap.shape[1], top)
        paste(sheet, bar(effect, (width - column, len(cap)), len(cap)), column + step // 4, top)
    return sheet


def key_cap(key: str, line: int) -> Pixels:
    return label(key, line, BLACK, GREY)
