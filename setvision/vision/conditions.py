"""How well the cards could be seen, and what is wrong with a picture as a whole."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from setvision.geometry import Quad, flatness, narrower_way
from setvision.pictures.arrays import Floats, Pixels, strongest_channel
from setvision.table.seen import Doubt
from setvision.vision.measured.symbols import FACE

DARK_PAPER = 70
BLURRED_EDGE = 0.4
LEAST_CHROMA = 5

_SHADED = 0.7
_TOO_LOW, _TOO_FAR_PIXELS = 0.355, 30  # For the far cards and the middling card, these call for a warning.


@dataclass(frozen=True)
class View:
    """One card as the camera saw it. `crop_bgr` is straightened and balanced."""

    corners: Floats
    crop_bgr: Pixels
    paper_bgr: Floats
    frame_wh: tuple[int, int]

    @cached_property
    def quad(self) -> Quad:
        return tuple((x, y) for x, y in self.corners.tolist())

    @property
    def tint(self) -> float:
        """The paper's saturation before balancing: 0 under white light."""
        levels: list[float] = self.paper_bgr.tolist()
        return 1 - min(levels) / max(levels)

    @property
    def is_partly_shaded(self) -> bool:
        """Whether the bare paper at its sides is much darker in one part than in another."""
        shaded, lit = np.percentile(self.crop_bgr[FACE][:, (0, -1), 1], (15, 85))
        return bool(shaded < _SHADED * lit)

    @cached_property
    def chroma(self) -> float:
        """The most by which neighbouring channels differ anywhere on the card."""
        blue, green, red = cv2.split(cv2.resize(self.crop_bgr[FACE], (33, 52), interpolation=cv2.INTER_NEAREST))
        return max(cv2.norm(blue, green, cv2.NORM_INF), cv2.norm(green, red, cv2.NORM_INF))


def picture_warnings(views: list[View]) -> list[str]:
    """Faults of the whole picture, judged by its middling card."""
    if not views:
        return []
    some = views[:: math.ceil(len(views) / 5)]
    warnings = []
    if median(view.paper_bgr.max() for view in some) < DARK_PAPER:
        warnings.append("The picture is too dark. Add light.")
    if fault := poor_placing([view.quad for view in views]):
        warnings.append(f"The camera is too {'low' if fault is Doubt.SLANT else 'far away'}. {fault.remedy}.")
    elif median(edge_sharpness(view.crop_bgr) for view in some) < BLURRED_EDGE * 0.75:
        warnings.append("The picture is blurred. Hold the camera still and let it focus.")
    return warnings


def poor_placing(quads: Sequence[Quad]) -> Doubt | None:
    """Whether the camera is too low or too far away for these cards, of which there is at least one."""
    if sorted(map(flatness, quads))[len(quads) // 4] < _TOO_LOW:
        return Doubt.SLANT
    return Doubt.SMALL if median(map(narrower_way, quads)) < _TOO_FAR_PIXELS else None


def has_colour(frame_bgr: Pixels, views: list[View]) -> bool:
    """False for a black-and-white or sepia picture."""
    if views:
        return any(view.chroma >= 2 * LEAST_CHROMA and not _is_toned(view.crop_bgr) for view in views)
    samples = frame_bgr[::7, ::7]
    return bool(np.ptp(samples, axis=2).max() >= LEAST_CHROMA or np.ptp(samples) < 60)


def _is_toned(crop_bgr: Pixels) -> bool:
    """Whether the ink is a brownish grey, as sepia makes it."""
    blue, green, red = crop_bgr[FACE][::3, ::3].reshape(-1, 3).astype(np.int16).T
    return bool(np.abs(2 * green - red - blue).max() < 2 * LEAST_CHROMA and np.abs(red - blue).max() < 8 * LEAST_CHROMA)


def edge_sharpness(crop_bgr: Pixels) -> float:
    """The steepest step over two rows of ink, as a share of its whole contrast."""
    ink = strongest_channel(cv2.bitwise_not(crop_bgr[FACE][6:-6, 30:70]))
    least, most, _, _ = cv2.minMaxLoc(ink)
    return cv2.norm(ink[2:], ink[:-2], cv2.NORM_INF) / max(most - least, 1)
