"""The figures behind a measured reading: contours for number and shape, HSV for colour, texture for filling."""

from __future__ import annotations

import colorsys
import math
from dataclasses import dataclass

import cv2
import numpy as np
from skimage.feature import graycomatrix

from setvision.pictures.arrays import Pixels, as_mask, minus
from setvision.vision.margins import Span
from setvision.vision.straighten import CARD_WH
from setvision.vision.symbols import FACE, Symbols

_GREY_LEVELS = 16
_LEVEL_STEPS = np.abs(np.subtract.outer(np.arange(_GREY_LEVELS), np.arange(_GREY_LEVELS)))
_OUTLINE_BAND = np.ones((7, 7), np.uint8)
_CLEAR_OF_OUTLINE = np.ones((9, 9), np.uint8)
# The first affine moment invariant of an ellipse, and of a parallelogram.
_ROUND, _SQUARE = 1 / (16 * math.pi**2), 1 / 144


@dataclass(frozen=True)
class Measurements:
    """Shares run from 0 to 1."""

    count: int
    tidiness: float
    span: Span
    solidity: float
    """A symbol's area over its convex hull's."""
    extent: float
    """A symbol's area over that of a box as long and as thick."""
    squareness: float
    """0 for an ellipse and 1 for a rectangle, at any slant."""
    thickness_px: float
    """A symbol's mean thickness, in the pixels of the photo."""
    hue: float
    """In degrees."""
    saturation: float
    ink_density: float
    """Ink inside the symbols, against the mean of black (which glare spoils) and the outline (which blur spoils)."""
    paper_unevenness: float
    """How much the paper round the symbols varies, on the scale of `ink_density`. A shadow's edge raises it."""
    texture_density: float
    """The mean step in ink between near pixels inside a symbol, over the outline's ink."""


def measure(symbols: Symbols, card_px: float) -> Measurements | None:
    """None where no symbols were traced. `card_px` is the card's length in the photo."""
    if not symbols.contours:
        return None
    left, top, width, height = cv2.boundingRect(np.concatenate(symbols.contours))
    x, y = left + FACE[1].start, top + FACE[0].start
    symbols = _cropped(symbols, top, height)
    typical = sorted(symbols.contours, key=cv2.contourArea)[len(symbols.contours) // 2]
    solidity, extent, squareness = _form(typical)
    whole = np.zeros_like(symbols.ink)
    cv2.drawContours(whole, symbols.contours, -1, 255, cv2.FILLED)
    within_outline = cv2.erode(whole, _OUTLINE_BAND)
    inside = cv2.erode(within_outline, _CLEAR_OF_OUTLINE)
    if cv2.countNonZero(inside) < 40 * len(symbols.contours):
        inside = cv2.erode(within_outline, _CLEAR_OF_OUTLINE[:5, :5])
    on_outline = symbols.ink[whole > within_outline]
    outline_ink = max(1.0, float(np.partition(on_outline, len(on_outline) * 4 // 5)[len(on_outline) * 4 // 5]))
    with_blur = cv2.dilate(whole, _OUTLINE_BAND)
    paper = minus(cv2.dilate(with_blur, _OUTLINE_BAND), with_blur, as_mask(symbols.ink >= int(outline_ink / 2)))
    bare_ink, bare_spread = (float(figure[0, 0]) for figure in cv2.meanStdDev(symbols.ink, mask=paper))
    full_ink = math.sqrt(255 * (outline_ink - bare_ink))
    inner_ink = cv2.mean(symbols.ink, inside)[0] - bare_ink
    hue, saturation = _ink_colour(symbols, with_blur, paper)
    return Measurements(
        count=len(symbols.contours),
        tidiness=symbols.tidiness,
        span=(x, y, x + width, y + height),
        solidity=solidity,
        extent=extent,
        squareness=squareness,
        thickness_px=cv2.contourArea(typical) / cv2.boundingRect(typical)[2] * card_px / CARD_WH[1],
        hue=hue,
        saturation=saturation,
        ink_density=inner_ink / full_ink,
        paper_unevenness=bare_spread / full_ink,
        texture_density=_texture_density(symbols.ink, typical, outline_ink),
    )


def _cropped(symbols: Symbols, top: int, height: int) -> Symbols:
    """Only the rows that hold symbols and the paper beside them, which halves the work."""
    rows = slice(max(0, top - len(_OUTLINE_BAND)), top + height + len(_OUTLINE_BAND))
    contours = [contour - np.array([0, rows.start], np.int32) for contour in symbols.contours]
    return Symbols(symbols.even_bgr[rows], symbols.ink[rows], contours, symbols.tidiness)


def _ink_colour(symbols: Symbols, with_blur: Pixels, paper: Pixels) -> tuple[float, float]:
    """HSV of all the light that the symbols absorb, since cameras smear a thin line's colour into the paper."""
    blue, green, red, _ = np.subtract(cv2.mean(symbols.even_bgr, paper), cv2.mean(symbols.even_bgr, with_blur)).tolist()
    hue, saturation, _ = colorsys.rgb_to_hsv(max(red, 0), max(green, 0), max(blue, 0))
    return (360 * hue + 180) % 360, saturation


def _form(contour: Pixels) -> tuple[float, float, float]:
    moments = cv2.moments(contour)
    area = max(moments["m00"], 1)
    shear = moments["mu11"] / max(moments["mu20"], 1)
    # Levelled, in sixteenths of a pixel.
    _, _, length, thickness = cv2.boundingRect(cv2.transform(contour, np.array([[16, 0], [-16 * shear, 16]])))
    box = length * thickness / 16**2
    invariant = (moments["mu20"] * moments["mu02"] - moments["mu11"] ** 2) / area**4
    hull = cv2.contourArea(cv2.convexHull(contour))
    return area / max(hull, 1), area / max(box, 1), (invariant - _ROUND) / (_SQUARE - _ROUND)


def _texture_density(ink: Pixels, symbol: Pixels, outline_ink: float) -> float:
    """The co-occurrence dissimilarity of a strip through the middle of a symbol."""
    left, top, width, height = cv2.boundingRect(symbol)
    x, y = left + width // 2, top + height // 2
    strip = ink[max(0, y - 2) : y + 3, max(0, x - 13) : x + 14]
    levels = np.minimum(cv2.convertScaleAbs(strip, alpha=(_GREY_LEVELS - 1) / outline_ink), _GREY_LEVELS - 1)
    pairs = graycomatrix(levels, [2], [0], levels=_GREY_LEVELS)[:, :, 0, 0]
    return float(np.vdot(pairs, _LEVEL_STEPS) / max(levels[:, 2:].size, 1) / (_GREY_LEVELS - 1))
