"""Read what lies at each outline that the finder gave, and weigh whether it is a card at all."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np

from setvision.geometry import SAME_PLACE, card_length, centre, half_axes, off_centre
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, Recolour, warped
from setvision.vision.certainty.calibration import card_chance, card_terms, legibility
from setvision.vision.conditions import View
from setvision.vision.learned import LearnedReading, read_learned, read_learned_closely
from setvision.vision.measured.measurements import Measurements, measure
from setvision.vision.measured.reading import MeasuredReading, read_measured
from setvision.vision.measured.symbols import trace_symbols
from setvision.vision.snapping import snap
from setvision.vision.straighten import balance, paper_colour, straighten

PLAINLY_A_CARD = 0.98
"""The chance past which a face needs no support from what lies round it."""

_LIKELY_A_CARD = 0.5
_PERHAPS_A_BACK, _LIKELY_A_BACK = 0.5, 0.82
_SURE_GLANCE = 0.9
_HARDLY_A_CARD = 0.1
_A_GUESS = 0.25
_CLEAR_AT_A_GLANCE, _AGREED = 0.98, 0.88
_WELL_FRAMED = 0.05
_MOST_REFRAMINGS = 3
_OVERLAPPED, _MIXED = 0.3, 0.75
_ENDS = [UNIT_SQUARE * (1, share) + (0, start) for share in (0.7, 0.55) for start in (0, 1 - share)]


@dataclass(frozen=True)
class Candidate:
    """`strength` is the finder's. A reader that was not asked for is None."""

    view: View
    strength: float
    learned: LearnedReading | None
    measured: MeasuredReading | None

    @property
    def reader(self) -> str:
        return "both" if self.learned and self.measured else "learned" if self.learned else "measured"

    @property
    def measurements(self) -> Measurements | None:
        return self.measured.measurements if self.measured else None

    @cached_property
    def chance(self) -> float:
        """That this is the face of a SET card."""
        return card_chance(card_terms(self.strength, self.learned, self.measured), self.reader)

    @cached_property
    def code(self) -> tuple[int, ...]:
        """Each feature's likeliest value, by one reader alone."""
        reader = self.learned or self.measured
        return tuple(odds.index(max(odds)) for odds in reader.odds) if reader else ()

    @property
    def is_likely(self) -> bool:
        return self.chance >= _LIKELY_A_CARD

    @property
    def is_blank(self) -> bool:
        """Whether no symbol shows, as under strong glare. Such a card is unread, since any reading is a guess."""
        return self.measurements is None and self.learned is not None and legibility(self.learned.odds) < _A_GUESS

    @property
    def back_chance(self) -> float:
        return self.learned.is_back if self.learned else 0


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
        """What lies at each outline, be it a card or not."""
        if not len(rough):
            return []
        snapped, on_edges = snap(self.frame_bgr, rough)
        if not on_edges.all():  # With three sides in place, the fourth may come within reach.
            snapped[~on_edges], on_edges[~on_edges] = snap(self.frame_bgr, snapped[~on_edges])
        if self.reader == "measured":
            looks = zip(map(self.view, snapped), strengths.tolist(), strict=True)
            return [Candidate(view, strength, None, self._measure(view)) for view, strength in looks]
        # Warping and the network need no interpreter, so a second thread shares the one and takes the other.
        helper, half = _second_thread(os.getpid()), len(snapped) // 2
        later = helper.submit(list, map(self.view, snapped[half:]))
        views = [*map(self.view, snapped[:half]), *later.result()]
        glancing = helper.submit(read_learned, views)
        measured = [self._measure(view) for view in views]
        glances = glancing.result()
        found = []
        for index, (first, glance, reading) in enumerate(zip(views, glances, measured, strict=True)):
            slack = _WELL_FRAMED if on_edges[index] else _WELL_FRAMED / 2
            is_enough = glance.misfit < slack and _is_enough(glance, reading)
            view, learned = (first, glance) if is_enough else self._look_again(first, glance, rough[index], slack)
            view, learned = self._without_a_neighbour(view, learned)
            reading = reading if view is first else self._measure(view)
            found.append(Candidate(view, float(strengths[index]), learned, reading))
        return found

    def _measure(self, view: View) -> MeasuredReading | None:
        if self.reader == "learned":
            return None
        length = 2 * math.hypot(*half_axes(view.quad)[1])
        return read_measured(measure(trace_symbols(view.crop_bgr), length, view.paper_bgr))

    def view(self, corners: Floats) -> View:
        crop = straighten(self.frame_bgr, corners)
        if self.recolour:
            crop = self.recolour(crop)
        paper = paper_colour(crop)
        return View(corners, balance(crop, paper), paper, self.size_wh)

    def _look_again(
        self, view: View, glance: LearnedReading, rough: Floats, slack: float
    ) -> tuple[View, LearnedReading]:
        """Mend the outline until it is within `slack` of the card's, and read the card closely."""
        if _either_side(glance) < _SURE_GLANCE:  # Snapping may have gone astray, or the outline may lie sideways.
            others = [self.view(rough), self.view(np.roll(view.corners, 1, axis=0))]
            looks = zip([view, *others], [glance, *read_learned(others)], strict=True)
            view, glance = max(looks, key=lambda look: _either_side(look[1]))
        for _ in range(_MOST_REFRAMINGS):
            if _either_side(glance) < _HARDLY_A_CARD:
                break
            if glance.misfit >= slack:
                shifted = warped(UNIT_SQUARE + glance.shifts, cv2.getPerspectiveTransform(UNIT_SQUARE, view.corners))
                [snapped], [on_edges] = snap(self.frame_bgr, shifted[None])
                view, slack = (self.view(snapped), _WELL_FRAMED) if on_edges else (self.view(shifted), slack)
            glance = read_learned_closely(view)
            if glance.misfit < slack:
                break
        return view, glance

    def _without_a_neighbour(self, view: View, glance: LearnedReading) -> tuple[View, LearnedReading]:
        """Where cards overlap end to end, one outline may hold the unlike symbols of two. Keep an end that is a card.

        It still counts as covered, since the rest of it may be hidden.
        """
        if glance.is_card > _LIKELY_A_CARD and glance.covered > _OVERLAPPED and _kind_sureness(glance) < _MIXED:
            to_frame = cv2.getPerspectiveTransform(UNIT_SQUARE, view.corners)
            ends = [self.view(warped(end, to_frame)) for end in _ENDS]
            for end, reading in zip(ends, read_learned(ends), strict=True):
                if min(reading.is_card, 1 - reading.covered, _kind_sureness(reading)) > _SURE_GLANCE:
                    return end, replace(reading, covered=1)
        return view, glance


def _kind_sureness(glance: LearnedReading) -> float:
    return math.prod(map(max, glance.odds[1:]))


@cache
def _second_thread(_process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits the pool without its thread."""
    return ThreadPoolExecutor(1)


def _either_side(glance: LearnedReading) -> float:
    return glance.is_card + glance.is_back


def _is_enough(glance: LearnedReading, measured: MeasuredReading | None) -> bool:
    """Whether one look settles the card, by itself or with the measurements behind it."""
    sureness = list(map(max, glance.odds))
    if glance.is_card < _CLEAR_AT_A_GLANCE:
        return glance.is_back > _CLEAR_AT_A_GLANCE
    backing = [
        measured.odds[feature][odds.index(max(odds))] if measured else 0 for feature, odds in enumerate(glance.odds)
    ]
    return all(
        sure > _CLEAR_AT_A_GLANCE or min(sure, backed) > _AGREED for sure, backed in zip(sureness, backing, strict=True)
    )


def distinct_cards(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The likely faces that are neither blank nor part of another card, keeping the best of any in one place."""

    def is_part(each: Candidate, whole: Candidate) -> bool:
        """A back's lettering, or a plain card's own symbols in a stray outline."""
        is_repeat = whole.chance > PLAINLY_A_CARD and whole.code == each.code
        may_hold = is_repeat or whole.back_chance > _PERHAPS_A_BACK
        return may_hold and off_centre(whole.view.quad, centre(each.view.quad)) < 1

    def stands_alone(each: Candidate) -> bool:
        return each.chance > PLAINLY_A_CARD or not any(is_part(each, whole) for whole in candidates)

    likely = [each for each in candidates if each.is_likely and not each.is_blank and stands_alone(each)]
    return apart(sorted(likely, key=lambda each: -each.chance))


def distinct_backs(candidates: Sequence[Candidate], cards: Sequence[Candidate]) -> list[Candidate]:
    """The likely backs, where none of `cards` lies."""
    likely = [each for each in candidates if each.back_chance >= _LIKELY_A_BACK]
    return apart(sorted(likely, key=lambda each: -each.back_chance), cards)


def apart(candidates: Sequence[Candidate], others: Sequence[Candidate] = ()) -> list[Candidate]:
    """Those that do not lie where an earlier one does, or one of `others`."""
    taken = [(each.view.quad, centre(each.view.quad)) for each in others] if candidates else []
    kept = []
    for each in candidates:
        quad = each.view.quad
        middle, reach = centre(quad), card_length(quad)
        near = ((other, at) for other, at in taken if math.dist(middle, at) < reach)
        is_taken = any(min(off_centre(quad, at), off_centre(other, middle)) < SAME_PLACE for other, at in near)
        if not is_taken and cv2.isContourConvex(each.view.corners):
            kept.append(each)
            taken.append((quad, middle))
    return kept
