"""Separate ink from paper on a straightened card, and trace the symbols' contours."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from setvision.pictures.arrays import Pixels, shrink, strongest_channel

FACE = (slice(17, 175), slice(14, 114))
"""The part of a crop that is paper and ink, clear of the card's edges."""

_HEIGHT, _WIDTH = (part.stop - part.start for part in FACE)
_WIDER_THAN_A_SYMBOL = np.ones((15, 7), np.uint8)  # At a quarter of the crop's size.
_PAPER_TINT = 30  # The most by which uneven light parts the paper's channels.
_GAP_IN_AN_OUTLINE = np.ones((3, 3), np.uint8)
_THRESHOLD_FACTORS = (0.8, 0.5, 1.15, 0.32, 1.45)  # Of Otsu's threshold, in the order tried.
_SYMBOL_WIDTH = (0.48 * _WIDTH, 0.97 * _WIDTH)
_SYMBOL_HEIGHT = (0.1 * _HEIGHT, 0.32 * _HEIGHT)
_PITCH = 0.275 * _HEIGHT
_REACH = (0.3 * _WIDTH, 0.43 * _HEIGHT)  # From the card's centre to a symbol's.
_LEAST_EXTENT = 0.3
_THREE_JOINED = 0.58 * _HEIGHT
_JOINED_COSTS_PX = 400  # As so much stray ink.
_TIDY_ENOUGH = 0.8


@dataclass(frozen=True)
class Symbols:
    """All pictures cover FACE. `ink` runs from 0 for paper to 255.

    `tidiness`, from 0 to 1, is how well the contours fit a card: alike, centred and with no ink left over.
    """

    even_bgr: Pixels
    ink: Pixels
    contours: list[Pixels]
    tidiness: float


def trace_symbols(balanced_bgr: Pixels) -> Symbols:
    even = _evenly_lit(balanced_bgr[FACE])
    ink = strongest_channel(cv2.bitwise_not(even))
    smooth = cv2.GaussianBlur(ink, (3, 3), 0)
    otsu = cv2.threshold(smooth[4:-4:2, 8:-8:2], 0, 255, cv2.THRESH_OTSU)[0]
    best = Symbols(even, ink, [], 0)
    for factor in _THRESHOLD_FACTORS:
        mask = cv2.threshold(smooth, otsu * factor, 255, cv2.THRESH_BINARY)[1]
        contours, tidiness = _contours(
            mask if factor > 1 else cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _GAP_IN_AN_OUTLINE)
        )
        if tidiness > best.tidiness:
            best = Symbols(even, ink, contours, tidiness)
        if tidiness >= _TIDY_ENOUGH:
            break
    return best


def _evenly_lit(face_bgr: Pixels) -> Pixels:
    """The face divided by the paper round each pixel, which takes out shadows and tinted light."""
    small = shrink(face_bgr, (_WIDTH // 4, _HEIGHT // 4))
    # Vivid red ink is redder than the paper, and must not pass for it.
    weakest = cv2.bitwise_not(strongest_channel(cv2.bitwise_not(small)))
    small = cv2.min(small, cv2.cvtColor(cv2.convertScaleAbs(weakest, beta=_PAPER_TINT), cv2.COLOR_GRAY2BGR))
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _WIDER_THAN_A_SYMBOL)
    return cv2.divide(face_bgr, cv2.resize(paper, (_WIDTH, _HEIGHT)), scale=255)


def _contours(mask: Pixels) -> tuple[list[Pixels], float]:
    symbols, middles, stray = [], [], 0
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if len(contour) < 4:
            continue
        left, top, width, height = cv2.boundingRect(contour)
        if abs(left + width / 2 - _WIDTH / 2) > _REACH[0] or abs(top + height / 2 - _HEIGHT / 2) > _REACH[1]:
            continue
        if (left == 0 or left + width == _WIDTH) and (top == 0 or top + height == _HEIGHT):
            continue  # The table, showing in a corner of the crop.
        sized = _SYMBOL_WIDTH[0] <= width <= _SYMBOL_WIDTH[1] and height >= _SYMBOL_HEIGHT[0]
        if not sized or cv2.contourArea(contour) < _LEAST_EXTENT * width * height:
            stray += width * height * (left > 0 and left + width < _WIDTH)
            continue
        for part in [contour] if height <= _SYMBOL_HEIGHT[1] else _split(contour, top, height):
            _, part_top, _, part_height = cv2.boundingRect(part)
            symbols.append(part)
            middles.append(part_top + part_height / 2)
        stray += _JOINED_COSTS_PX * (height > _SYMBOL_HEIGHT[1])
    if not 1 <= len(symbols) <= 3:
        return [], 0
    areas = [cv2.contourArea(symbol) + 1 for symbol in symbols]
    off_centre = abs(sum(middles) / len(middles) - _HEIGHT / 2) / _PITCH
    gapped = len(symbols) == 2 and abs(middles[0] - middles[1]) > 1.5 * _PITCH
    alike = min(1, 1.1 * min(areas) / max(areas))
    return symbols, alike * min(1, max(0.1, 1.3 - 2 * off_centre)) / (1 + stray / max(areas)) * (0.2 if gapped else 1)


def _split(contour: Pixels, top: int, height: int) -> list[Pixels]:
    """Cut symbols that blur has joined into equal bands."""
    count = 2 if height < _THREE_JOINED else 3
    mask = np.zeros((_HEIGHT, _WIDTH), np.uint8)
    cv2.drawContours(mask, [contour], 0, 255, cv2.FILLED)
    for cut in range(1, count):
        row = top + round(cut * height / count)
        mask[row - 2 : row + 2] = 0
    parts = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return sorted(parts, key=cv2.contourArea)[-count:]
