"""A frame to its cards: find, straighten, read twice, combine."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from setvision.geometry import SAME_PLACE, Box, card_length, centre, in_box, off_centre, reading_order
from setvision.table import SeenCard
from setvision.vision import conditions
from setvision.vision.arrays import UNIT_SQUARE, Floats, Pixels
from setvision.vision.combine import Combined, combine
from setvision.vision.conditions import View
from setvision.vision.deck_rules import apply_deck_rules
from setvision.vision.finder import USUAL_SIDE, find_outlines
from setvision.vision.learned import LearnedReading, read_learned, read_learned_closely
from setvision.vision.measured import MeasuredReading, read_measured
from setvision.vision.measurements import measure
from setvision.vision.snapping import snap
from setvision.vision.straighten import balance, paper_colour, straighten
from setvision.vision.symbols import trace_symbols

READERS = ("both", "measured", "learned")

_SMALLEST_FRAME = 24
_COMFORTABLE_CARD = (46, 90, 200)  # Least, best and greatest length for the finder, in its own pixels.
_GREATEST_ZOOM = 2.6
_MAYBE_A_CARD = 0.5
_WELL_FRAMED = 0.05
_MOST_REFRAMINGS = 3
_CLEAR_AT_A_GLANCE = 0.995

Recolour = Callable[[Pixels], Pixels]


@dataclass(frozen=True)
class Sight:
    """The cards in reading order, and warnings about the picture as a whole."""

    cards: tuple[SeenCard, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Candidate:
    view: View
    strength: float
    learned: LearnedReading | None
    measured: MeasuredReading | None = None

    @property
    def cardness(self) -> float:
        if self.learned:
            return self.learned.is_card
        found = self.measured and self.measured.measurements
        return self.strength * (0.5 + 0.5 * min(1, found.tidiness) if found else 0.5)


def see(frame_bgr: Pixels, reader: str = "both", area: Box | None = None, recolour: Recolour | None = None) -> Sight:
    """Every card whose centre is in `area`. `recolour` brings the frame's colours into sRGB."""
    candidates = _search(_Frame(frame_bgr, reader, recolour)) if min(frame_bgr.shape[:2]) >= _SMALLEST_FRAME else []
    candidates = [each for each in candidates if area is None or in_box(area, centre(each.view.corners.tolist()))]
    views = [each.view for each in candidates]
    in_colour = conditions.has_colour(frame_bgr, views)
    cards = apply_deck_rules([_combined(each, reader, in_colour) for each in candidates])
    order = reading_order([seen.corners for seen in cards])
    warnings = conditions.picture_warnings(views) if in_colour else ["This picture has no colour. Use a colour photo."]
    return Sight(tuple(replace(cards[index], id=number) for number, index in enumerate(order, 1)), tuple(warnings))


def read_at(frame_bgr: Pixels, corners: Floats) -> list[SeenCard]:
    """The cards at these outlines (n, 4, 2), leaving out what is no card. Ids are left at 0."""
    candidates = _distinct(_Frame(frame_bgr, "both", None).read(corners, np.ones(len(corners))))
    return [_combined(each, "both", True).seen for each in candidates]


def finder_side(frame_wh: tuple[int, int], card_px: float) -> float:
    """The scale at which the finder sees cards of this length well."""
    frame_side = math.sqrt(frame_wh[0] * frame_wh[1])
    least, best, greatest = _COMFORTABLE_CARD
    as_seen = card_px * USUAL_SIDE / frame_side
    if as_seen < least:
        return USUAL_SIDE * min(_GREATEST_ZOOM, (least + best) / 2 / max(as_seen, 1))
    return USUAL_SIDE if as_seen <= greatest else USUAL_SIDE * 1.3 * best / as_seen


@dataclass(frozen=True)
class _Frame:
    pixels_bgr: Pixels
    reader: str
    recolour: Recolour | None

    @property
    def size_wh(self) -> tuple[int, int]:
        return self.pixels_bgr.shape[1], self.pixels_bgr.shape[0]

    def view(self, corners: Floats) -> View:
        crop = straighten(self.pixels_bgr, corners)
        if self.recolour:
            crop = self.recolour(crop)
        paper = paper_colour(crop)
        return View(corners, balance(crop, paper), paper, self.size_wh)

    def read(self, rough: Floats, strengths: Floats) -> list[_Candidate]:
        if not len(rough):
            return []
        views = [self.view(corners) for corners in snap(self.pixels_bgr, rough)[0]]
        if self.reader == "measured":
            return [
                _Candidate(view, strength, None, _measured(view))
                for view, strength in zip(views, strengths, strict=True)
            ]
        glances = read_learned([view.crop_bgr for view in views])
        first = [_Candidate(*each) for each in zip(views, strengths, glances, strict=True)]
        return [self._look_again(each, corners) for each, corners in zip(first, rough, strict=True)]

    def _look_again(self, first: _Candidate, rough: Floats) -> _Candidate:
        """Unless a glance was enough, mend the outline and read the card closely."""
        view, glance = first.view, first.learned
        assert glance
        if glance.misfit < _WELL_FRAMED and glance.is_card * math.prod(map(max, glance.odds)) >= _CLEAR_AT_A_GLANCE:
            return first
        if glance.is_card < conditions.SURELY_A_CARD:  # Snapping may have gone astray, or the outline lie sideways.
            others = [self.view(rough), self.view(np.roll(view.corners, 1, axis=0))]
            looks = zip([view, *others], [glance, *read_learned([other.crop_bgr for other in others])], strict=True)
            view, glance = max(looks, key=lambda look: look[1].is_card)
            if glance.is_card < _MAYBE_A_CARD / 5:
                return first
        if glance.misfit < _WELL_FRAMED:
            return _Candidate(view, first.strength, read_learned_closely([view.crop_bgr])[0])
        for _ in range(_MOST_REFRAMINGS):
            to_frame = cv2.getPerspectiveTransform(UNIT_SQUARE, view.corners)
            view = self.view(
                cv2.perspectiveTransform((UNIT_SQUARE + glance.shifts)[None], to_frame)[0].astype(np.float32)
            )
            [glance] = read_learned_closely([view.crop_bgr])
            if glance.misfit < _WELL_FRAMED or glance.is_card < _MAYBE_A_CARD:
                break
        return _Candidate(view, first.strength, glance)


def _search(frame: _Frame) -> list[_Candidate]:
    """Cards at the usual scale, and at a second when they are very small, very large or absent."""
    rough, strengths = find_outlines(frame.pixels_bgr)
    lengths = [card_length(corners) for corners in rough[strengths >= 0.9 * strengths.max(initial=0)].tolist()]
    side = finder_side(frame.size_wh, float(np.median(lengths))) if lengths else USUAL_SIDE
    if side > USUAL_SIDE:
        rough, strengths = find_outlines(frame.pixels_bgr, side)
    found = _distinct(frame.read(rough, strengths))
    if side < USUAL_SIDE or not any(each.cardness >= conditions.SURELY_A_CARD for each in found):
        for other_side in (side,) if found and side < USUAL_SIDE else (USUAL_SIDE / 2.5, USUAL_SIDE * 2):
            found = _distinct(found + frame.read(*find_outlines(frame.pixels_bgr, other_side)))
    return found


def _distinct(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """The likely cards, keeping the best of any that lie in one place."""
    kept: list[_Candidate] = []
    centres = np.zeros((0, 2))
    for each in sorted(candidates, key=lambda each: -each.cardness * each.strength):
        quad = each.view.corners.tolist()
        if each.cardness < _MAYBE_A_CARD or not cv2.isContourConvex(each.view.corners):
            continue
        near = np.flatnonzero(np.abs(centres - centre(quad)).max(axis=1) < card_length(quad))
        if not any(
            min(off_centre(quad, centres[i]), off_centre(kept[i].view.corners.tolist(), centre(quad))) < SAME_PLACE
            for i in near
        ):
            kept.append(each)
            centres = np.vstack([centres, centre(quad)])
    return kept


def _measured(view: View) -> MeasuredReading:
    return read_measured(measure(trace_symbols(view.crop_bgr)))


def _combined(candidate: _Candidate, reader: str, in_colour: bool) -> Combined:
    measured = _measured(candidate.view) if reader == "both" else candidate.measured
    return combine(candidate.view, candidate.learned, measured, in_colour)
