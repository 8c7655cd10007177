"""How well a card could be seen, and so why a reading is in doubt."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from setvision.game.cards import Shape
from setvision.geometry import Quad, flatness, half_axes, narrower_way
from setvision.pictures.arrays import Floats, Pixels
from setvision.table.seen import Doubt
from setvision.vision.learned import LearnedReading
from setvision.vision.symbols import FACE

SURELY_A_CARD = 0.9

_COVERED, _PERHAPS_COVERED = 0.35, 0.03
_NARROW = 0.45  # A card's width over its length, which is 0.64 from overhead.
_OVAL = list(Shape).index(Shape.OVAL)
_BADLY_FRAMED = 0.09
_GLARE = 0.4
# Past the first of each pair a card is never certain. Past the second, that explains a doubt.
_FEWEST_PIXELS, _FEW_PIXELS = 17, 42  # Across the card's narrower way.
_DARKEST_PAPER, _DARK_PAPER = 14, 70
_FLATTEST, _FLAT = 0.2, 0.45  # The cosine of the camera's tilt from overhead.
_TOO_LOW, _TOO_FAR_PIXELS = 0.355, 30  # For the far cards and the middling card, these call for a warning.
_BLURRED_EDGE = 0.4
_LEAST_CHROMA = 5
# Blends of a card's corners that give the corners of the zone where symbols can be.
_SYMBOL_ZONE = np.array(
    [[(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y] for x in (0.24, 0.76) for y in (0.16, 0.84)]
)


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


def barring_doubt(view: View, learned: LearnedReading | None) -> Doubt | None:
    """A fault that forbids certainty, however sure the readers are."""
    covered = learned is not None and learned.covered > _COVERED
    if _beyond_frame(_SYMBOL_ZONE @ view.corners, view) or (covered and _beyond_frame(view.corners, view)):
        return Doubt.CUT_OFF
    if _chroma(view.crop_bgr) < _LEAST_CHROMA or (learned and not covered and learned.misfit > _BADLY_FRAMED):
        return Doubt.UNCLEAR
    if covered or (learned and _may_be_half_a_squiggle(view, learned)):
        return Doubt.COVERED
    if fault := _poor_view(view, _FEWEST_PIXELS, _DARKEST_PAPER, _FLATTEST):
        return fault
    return Doubt.MAYBE_NO_CARD if learned and learned.is_card < SURELY_A_CARD else None


def hiding_doubt(view: View) -> Doubt:
    """What hides part of this card."""
    grown = (view.corners - view.corners.mean(axis=0)) * 0.1 + view.corners
    return Doubt.CUT_OFF if _beyond_frame(grown, view) else Doubt.COVERED


def likely_doubt(view: View, learned: LearnedReading | None) -> Doubt:
    """The likeliest reason why the readers are unsure."""
    if learned and learned.glare > _GLARE:
        return Doubt.GLARE
    if fault := _poor_view(view, _FEW_PIXELS, _DARK_PAPER, _FLAT):
        return fault
    return Doubt.BLURRED if _edge_sharpness(view.crop_bgr) < _BLURRED_EDGE else Doubt.UNCLEAR


def picture_warnings(views: list[View]) -> list[str]:
    """Faults of the whole picture, judged by its middling card."""
    if not views:
        return []
    some = views[:: math.ceil(len(views) / 5)]
    warnings = []
    if median(view.paper_bgr.max() for view in some) < _DARK_PAPER:
        warnings.append("The picture is too dark. Add light.")
    if fault := poor_placing([view.quad for view in views]):
        warnings.append(f"The camera is too {'low' if fault is Doubt.SLANT else 'far away'}. {fault.remedy}.")
    elif median(_edge_sharpness(view.crop_bgr) for view in some) < _BLURRED_EDGE * 0.75:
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
        return any(_chroma(view.crop_bgr) >= 2 * _LEAST_CHROMA and not _is_toned(view.crop_bgr) for view in views)
    samples = frame_bgr[::7, ::7]
    return bool(np.ptp(samples, axis=2).max() >= _LEAST_CHROMA or np.ptp(samples) < 60)


def _may_be_half_a_squiggle(view: View, learned: LearnedReading) -> bool:
    """With a long side hidden, squiggles look like ovals on a card that is seen from low down."""
    across, along = (math.hypot(*axis) for axis in half_axes(view.quad))
    return learned.covered > _PERHAPS_COVERED and across < _NARROW * along and learned.odds[3][_OVAL] > 0.5


def _is_toned(crop_bgr: Pixels) -> bool:
    """Whether the ink is a brownish grey, as sepia makes it."""
    blue, green, red = crop_bgr[FACE][::3, ::3].reshape(-1, 3).astype(np.int16).T
    return bool(
        np.abs(2 * green - red - blue).max() < 2 * _LEAST_CHROMA and np.abs(red - blue).max() < 8 * _LEAST_CHROMA
    )


def _poor_view(view: View, pixels: float, paper: float, flattest: float) -> Doubt | None:
    if view.paper_bgr.max() < paper:
        return Doubt.DARK
    if flatness(view.quad) < flattest:
        return Doubt.SLANT
    return Doubt.SMALL if narrower_way(view.quad) < pixels else None


def _beyond_frame(points: Floats, view: View) -> bool:
    return any(not (0 <= x < view.frame_wh[0] and 0 <= y < view.frame_wh[1]) for x, y in points.tolist())


def _chroma(crop_bgr: Pixels) -> float:
    blue, green, red = cv2.split(cv2.resize(crop_bgr[FACE], (33, 52), interpolation=cv2.INTER_NEAREST))
    return max(cv2.norm(blue, green, cv2.NORM_INF), cv2.norm(green, red, cv2.NORM_INF))


def _edge_sharpness(crop_bgr: Pixels) -> float:
    """The steepest step over two rows of ink, as a share of its whole contrast."""
    ink = crop_bgr[FACE][6:-6, 30:70:3].min(axis=2).astype(np.int16)
    return float(np.abs(ink[2:] - ink[:-2]).max() / max(int(np.ptp(ink)), 1))
