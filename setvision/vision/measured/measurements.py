"""The figures behind a measured reading: contours for number and shape, HSV for colour, texture for filling."""

from __future__ import annotations

import colorsys
import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import sub

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from setvision.vision.measured.symbols import Symbols
from setvision.vision.measured.texture import texture_density
from setvision.vision.straighten import CARD_WH

_OUTLINE_BAND = np.ones((7, 7), np.uint8)
_OUTLINE_DEPTH = 5  # Cameras smear a line's colour further than its darkness.
_CORE = 0.66  # Of the greatest depth inside a symbol, which is clear of even the thickest outline.
# A thick outline inks a symbol's inside more than its core. Past the usual, a share of that reaches the core too.
_USUAL_SPILL, _SPILL = 0.08, 0.9
_BOLD_SPILL = 0.1
_CLIPPED, _WARM, _FAINT_OUTLINE = 253, 0.92, 110
# The first affine moment invariant of an ellipse, and of a parallelogram.
_ROUND, _SQUARE = 1 / (16 * math.pi**2), 1 / 144


@dataclass(frozen=True)
class Measurements:
    """Shares run from 0 to 1."""

    count: int
    tidiness: float
    solidity: float
    """A symbol's area over its convex hull's."""
    extent: float
    """A symbol's area over that of a box as long and as thick."""
    squareness: float
    """0 for an ellipse and 1 for a rectangle, at any slant."""
    thickness_px: float
    """A symbol's mean thickness, in the pixels of the photo."""
    hue: float
    """The outline's, in degrees. Cameras give fine stripes false colours, and spare the outline."""
    saturation: float
    filling_hue: float
    filling_saturation: float
    is_overexposed: bool
    """Whether warm light has taken the paper past the camera's brightest red, which makes every ink look redder."""
    is_burnt_out: bool
    """Whether even the outline is fading into paper that is past white, so that stripes would not show."""
    ink_density: float
    """Ink inside the symbols, against the mean of black (which glare spoils) and the outline (which blur spoils)."""
    spill: float
    """How much more ink the symbols' insides hold than their cores, past the usual. A bold outline raises it."""
    paper_unevenness: float
    """How much the paper round the symbols varies, on the scale of `ink_density`. A shadow's edge raises it."""
    texture_density: float
    """The mean step in ink between near pixels inside a symbol, over the outline's ink."""

    @property
    def is_choked(self) -> bool:
        """Whether a bold outline leaves so little inside that its spill and stripes cannot be told apart."""
        return self.spill > max(_BOLD_SPILL, self.texture_density)


def measure(symbols: Symbols, card_px: float, paper_bgr: Floats) -> Measurements | None:
    """None where no symbols were traced. `card_px` and `paper_bgr` are the card's length and paper in the photo."""
    if not symbols.contours:
        return None
    _, top, _, height = cv2.boundingRect(np.concatenate(symbols.contours))
    symbols = _cropped(symbols, top, height)
    typical = sorted(symbols.contours, key=cv2.contourArea)[len(symbols.contours) // 2]
    solidity, extent, squareness = _form(typical)
    whole = np.zeros(symbols.ink.shape, np.uint8)
    cv2.drawContours(whole, symbols.contours, -1, 255, cv2.FILLED)
    within_outline = cv2.erode(whole, _OUTLINE_BAND)
    outline_ink = _upper_level(symbols.ink, cv2.subtract(whole, within_outline))
    with_blur = cv2.dilate(whole, _OUTLINE_BAND)
    inked = cv2.threshold(symbols.ink, int(outline_ink / 2) - 1, 255, cv2.THRESH_BINARY)[1]
    paper = cv2.subtract(cv2.dilate(with_blur, _OUTLINE_BAND), cv2.max(with_blur, inked))
    bare_ink, bare_spread = (figure.item() for figure in cv2.meanStdDev(symbols.ink, mask=paper))
    full_ink = math.sqrt(255 * max(outline_ink - bare_ink, 1))
    depth = cv2.distanceTransform(whole, cv2.DIST_L1, 3, dstType=cv2.CV_8U)
    core_ink = cv2.mean(symbols.ink, cv2.threshold(depth, _CORE * int(depth.max()), 255, cv2.THRESH_BINARY)[1])[0]
    filling = cv2.threshold(depth, _OUTLINE_DEPTH, 255, cv2.THRESH_BINARY)[1]
    spill = cv2.mean(symbols.ink, within_outline)[0] - core_ink - _USUAL_SPILL * outline_ink
    inner_ink = core_ink - bare_ink - _SPILL * max(0, spill)
    even_paper = cv2.mean(symbols.even_bgr, paper)
    hue, saturation = _absorbed(even_paper, cv2.mean(symbols.even_bgr, cv2.subtract(with_blur, filling)))
    filling_hue, filling_saturation = _absorbed(even_paper, cv2.mean(symbols.even_bgr, filling))
    blue, green, red = paper_bgr.tolist()
    return Measurements(
        count=len(symbols.contours),
        tidiness=symbols.tidiness,
        solidity=solidity,
        extent=extent,
        squareness=squareness,
        thickness_px=cv2.contourArea(typical) / cv2.boundingRect(typical)[2] * card_px / CARD_WH[1],
        hue=hue,
        saturation=saturation,
        filling_hue=filling_hue,
        filling_saturation=filling_saturation,
        is_overexposed=red > _CLIPPED and blue < _WARM * red,
        is_burnt_out=min(blue, green, red) > _CLIPPED and outline_ink < _FAINT_OUTLINE,
        ink_density=inner_ink / full_ink,
        spill=max(0, spill) / full_ink,
        paper_unevenness=bare_spread / full_ink,
        texture_density=texture_density(symbols.ink, typical, outline_ink),
    )


def _upper_level(ink: Pixels, mask: Pixels) -> float:
    """The level that a fifth of the masked pixels reach."""
    counts = cv2.calcHist([ink], [0], mask, [256], [0, 256]).cumsum()
    return max(1.0, float(counts.searchsorted(0.8 * counts[-1])))


def _cropped(symbols: Symbols, top: int, height: int) -> Symbols:
    """Only the rows that hold symbols and the paper beside them, which halves the work."""
    rows = slice(max(0, top - len(_OUTLINE_BAND)), top + height + len(_OUTLINE_BAND))
    contours = [contour - np.array([0, rows.start], np.int32) for contour in symbols.contours]
    return Symbols(symbols.even_bgr[rows], symbols.ink[rows], contours, symbols.tidiness)


def _absorbed(paper_bgr: Sequence[float], inked_bgr: Sequence[float]) -> tuple[float, float]:
    """Hue and saturation by the light that the ink absorbs, which stay the same however much paper is mixed in."""
    blue, green, red, _ = map(sub, paper_bgr, inked_bgr)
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
