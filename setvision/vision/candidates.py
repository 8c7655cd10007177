"""Read what lies at each outline that the finder gave, and weigh whether it is a card at all."""

from __future__ import annotations

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from setvision.geometry import SAME_PLACE, card_length, centre, half_axes, off_centre
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, Recolour, warped
from setvision.vision.conditions import SURELY_A_CARD, View
from setvision.vision.learned import BATCH, LearnedReading, read_learned, read_learned_closely
from setvision.vision.measured import MeasuredReading, read_measured
from setvision.vision.measurements import measure
from setvision.vision.snapping import snap
from setvision.vision.straighten import balance, paper_colour, straighten
from setvision.vision.symbols import trace_symbols

_LIKELY_A_CARD = 0.45
_CONVINCING, _CONVINCING_ON_TINTED_PAPER, _LEAST_WHITE = 0.84, 0.95, 0.62
_SURE_FINDER, _SURE_READER = 0.965, 0.99
_HARDLY_A_CARD = 0.1
_CLEAR_AT_A_GLANCE, _AGREED = 0.98, 0.88
_WELL_FRAMED = 0.05
_MOST_REFRAMINGS = 3


@dataclass(frozen=True)
class Candidate:
    """`strength` is the finder's. A reader that was not asked for is None."""

    view: View
    strength: float
    learned: LearnedReading | None
    measured: MeasuredReading | None

    @cached_property
    def cardness(self) -> float:
        """From 0 to 1. Ghosts can fool the finder, the learned reader or the contours, but seldom all three."""
        found = self.measured.measurements if self.measured else None
        tidiness = found.tidiness if found else 0
        if self.learned is None:
            return self.strength**2 * (0.4 + 0.6 * tidiness)
        number, _, filling, shape = map(max, self.learned.odds)  # Colour is left out for black-and-white photos.
        legible = number * filling * shape * (1 - self.learned.covered / 2)
        in_plain_view = min(legible * self.learned.is_card, tidiness) ** 8
        return (
            self.learned.is_card
            * max(self.strength**2, 0.9 * in_plain_view)
            * (2 + max(tidiness, legible) + legible)
            / 4
        )

    @property
    def is_convincing(self) -> bool:
        """Whether this could be the only card in a picture. Searching every scale turns up some likeness in any."""
        if self.learned is None:
            return self.cardness > _CONVINCING
        paper = self.view.paper_bgr
        if paper.min() < _LEAST_WHITE * paper.max():
            return self.cardness > _CONVINCING_ON_TINTED_PAPER
        return self.cardness > _CONVINCING or (self.strength > _SURE_FINDER and self.learned.is_card > _SURE_READER)


@dataclass(frozen=True)
class FrameReader:
    """`reader` is "both", "measured" or "learned". `recolour` brings the frame's colours into sRGB."""

    frame_bgr: Pixels
    reader: str = "both"
    recolour: Recolour | None = None

    @property
    def size_wh(self) -> tuple[int, int]:
        return self.frame_bgr.shape[1], self.frame_bgr.shape[0]

    def read(self, rough: Floats, strengths: Floats) -> list[Candidate]:
        if not len(rough):
            return []
        snapped = snap(self.frame_bgr, rough)
        if self.reader == "measured":
            looks = zip(map(self._view, snapped), strengths.tolist(), strict=True)
            return [Candidate(view, strength, None, self._measure(view)) for view, strength in looks]
        # The network needs no interpreter, so it runs while later cards are straightened and all are measured.
        views, batches = [], []
        with ThreadPoolExecutor(1) as network:
            for start in range(0, len(snapped), BATCH):
                views += [self._view(corners) for corners in snapped[start : start + BATCH]]
                batches.append(network.submit(read_learned, [view.crop_bgr for view in views[start:]]))
            measured = [self._measure(view) for view in views]
        glances = [glance for batch in batches for glance in batch.result()]
        found = []
        for first, glance, reading, corners, strength in zip(
            views, glances, measured, rough, strengths.tolist(), strict=True
        ):
            view, learned = (first, glance) if _is_enough(glance, reading) else self._look_again(first, glance, corners)
            if learned.is_card > _LIKELY_A_CARD:
                found.append(Candidate(view, strength, learned, reading if view is first else self._measure(view)))
        return found

    def _measure(self, view: View) -> MeasuredReading | None:
        if self.reader == "learned":
            return None
        return read_measured(measure(trace_symbols(view.crop_bgr), 2 * math.hypot(*half_axes(view.quad)[1])))

    def _view(self, corners: Floats) -> View:
        crop = straighten(self.frame_bgr, corners)
        if self.recolour:
            crop = self.recolour(crop)
        paper = paper_colour(crop)
        return View(corners, balance(crop, paper), paper, self.size_wh)

    def _look_again(self, view: View, glance: LearnedReading, rough: Floats) -> tuple[View, LearnedReading]:
        """Mend the outline and read the card closely."""
        if glance.is_card < SURELY_A_CARD:  # Snapping may have gone astray, or the outline may lie sideways.
            others = [self._view(rough), self._view(np.roll(view.corners, 1, axis=0))]
            looks = zip([view, *others], [glance, *read_learned([other.crop_bgr for other in others])], strict=True)
            view, glance = max(looks, key=lambda look: look[1].is_card)
        for _ in range(_MOST_REFRAMINGS):
            if glance.is_card < _HARDLY_A_CARD:
                break
            if glance.misfit >= _WELL_FRAMED:
                view = self._view(
                    warped(UNIT_SQUARE + glance.shifts, cv2.getPerspectiveTransform(UNIT_SQUARE, view.corners))
                )
            glance = read_learned_closely(view.crop_bgr)
            if glance.misfit < _WELL_FRAMED:
                break
        return view, glance


def _is_enough(glance: LearnedReading, measured: MeasuredReading | None) -> bool:
    """Whether one look settles the card, by itself or with the measurements behind it."""
    sureness = list(map(max, glance.odds))
    if glance.misfit >= _WELL_FRAMED or glance.is_card < _CLEAR_AT_A_GLANCE:
        return False
    backing = [
        measured.odds[feature][odds.index(max(odds))] if measured else 0 for feature, odds in enumerate(glance.odds)
    ]
    return all(
        sure > _CLEAR_AT_A_GLANCE or min(sure, backed) > _AGREED for sure, backed in zip(sureness, backing, strict=True)
    )


def distinct_cards(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The likely cards, keeping the best of any that lie in one place."""
    kept: list[tuple[Candidate, tuple[float, float]]] = []
    for each in sorted(candidates, key=lambda each: -each.cardness):
        quad = each.view.quad
        middle, reach = centre(quad), card_length(quad)
        near = (other for other in kept if math.dist(middle, other[1]) < reach)
        taken = any(min(off_centre(quad, at), off_centre(other.view.quad, middle)) < SAME_PLACE for other, at in near)
        if each.cardness >= _LIKELY_A_CARD and not taken and cv2.isContourConvex(each.view.corners):
            kept.append((each, middle))
    return [each for each, _ in kept]
