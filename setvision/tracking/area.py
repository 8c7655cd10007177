"""The play area: found from the layout, it grows with the deal and leaves out the deck and piles."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from statistics import median

from setvision.game.cards import FULL_TABLE
from setvision.geometry import (
    CARD_ASPECT,
    Box,
    Point,
    Quad,
    centre,
    convex_hull,
    in_box,
    in_convex,
    off_centre,
    on_card,
    scaled_about_centre,
)

FULL_LAYOUT = 9
"""This many cards together are a layout, and not the start of a deal."""

# Gaps are in card widths.
_LEAST_REACH = 0.7
_DEALING_REACH = 1.15  # A card that was never on the table is seldom anything but a deal.
_REACH_PER_GAP = 1.7
_ACROSS_A_HOLE = 2.6  # A group this near is part of the layout, parted from it by cards that were taken.
_STACKED = -0.15
_NEW_PLACE = 0.6  # From the centre of every known place, with its edge at 1.
_PILES_KEPT = 30
_MARGIN = 1.3


def gap(first: Quad, second: Quad) -> float:
    """About how much table lies between two cards, in card widths. Negative where they overlap."""

    def one_way(card: Quad, other: Quad) -> float:
        across, along = zip(*(on_card(card, corner) for corner in other), strict=True)
        return float(
            max(min(across) - 1, -1 - max(across), (min(along) - 1) * CARD_ASPECT, (-1 - max(along)) * CARD_ASPECT) / 2
        )

    return (one_way(first, second) + one_way(second, first)) / 2


def main_group(quads: Sequence[Quad]) -> tuple[list[Quad], float]:
    """The cards that form the layout, and the widest gap that still counts as beside it."""
    if len(quads) < 2:
        return list(quads), _LEAST_REACH
    gaps = [[gap(first, second) if first is not second else math.inf for second in quads] for first in quads]
    second_nearest = median(sorted(row)[min(1, len(quads) - 2) if len(quads) > 4 else 0] for row in gaps)
    reach = _REACH_PER_GAP * second_nearest
    # A layout holds a multiple of three, which settles a pile that is a little too near or a card a little too far.
    layouts = [_layout(gaps, max(least, reach)) for least in (_LEAST_REACH, _LEAST_REACH / 2, _DEALING_REACH)]
    layout = next((each for each in layouts if len(each) % 3 == 0 and len(each) > len(layouts[0]) - 3), layouts[0])
    return [quads[index] for index in layout], max(_LEAST_REACH, reach)


def _layout(gaps: Sequence[Sequence[float]], reach: float) -> list[int]:
    groups: list[list[int]] = []
    for index, row in enumerate(gaps):
        joined = [group for group in groups if any(row[other] <= reach for other in group)]
        groups = [group for group in groups if group not in joined] + [[index, *(i for group in joined for i in group)]]
    layout, *others = sorted(groups, key=len, reverse=True)
    for group in others:
        laid_out = len(group) >= 3 and min(gaps[i][j] for i in group for j in group) > _STACKED
        if laid_out and len(layout) < FULL_TABLE and min(gaps[i][j] for i in group for j in layout) < _ACROSS_A_HOLE:
            layout += group
    return layout


class PlayArea:
    """Every place where a card has been dealt, or a box that the user chose."""

    def __init__(self, chosen: Box | None = None) -> None:
        self.chosen = chosen
        self._places: list[Quad] = []
        self._piles: list[Quad] = []
        self._reach = _LEAST_REACH
        self._hull: list[Point] = []

    @property
    def outline(self) -> list[Point]:
        if self.chosen:
            left, top, right, bottom = self.chosen
            return [(left, top), (right, top), (right, bottom), (left, bottom)]
        return self._hull

    @property
    def size(self) -> int:
        """How many places it has."""
        return len(self._places)

    def found_among(self, quads: Sequence[Quad]) -> None:
        """Start again from the layout among these cards."""
        self._places, self._reach = main_group(quads)
        self._piles = [quad for quad in quads if quad not in self._places] if self.size >= FULL_LAYOUT else []
        self._measure()

    def contains(self, quad: Quad) -> bool:
        if self.chosen:
            return in_box(self.chosen, centre(quad))
        return in_convex(self._hull, centre(quad)) and not self._on_pile(quad)

    def is_beside(self, quad: Quad, newly_dealt: bool = True) -> bool:
        """Whether a card here would extend the layout."""
        reach = max(self._reach, _DEALING_REACH) if newly_dealt else self._reach
        return not self.chosen and not self._on_pile(quad) and any(gap(quad, place) <= reach for place in self._places)

    def include(self, quad: Quad) -> None:
        if all(off_centre(place, centre(quad)) > _NEW_PLACE for place in self._places):
            self._places.append(quad)
            self._measure()

    def note_pile(self, quad: Quad) -> None:
        if not self._on_pile(quad):
            self._piles = [*self._piles[-_PILES_KEPT:], quad]

    def move(self, moved: Callable[[Quad], Quad]) -> None:
        """Follow the camera. A chosen box stays where the user put it."""
        self._places, self._piles = list(map(moved, self._places)), list(map(moved, self._piles))
        self._hull = list(moved(tuple(self._hull)))

    def _on_pile(self, quad: Quad) -> bool:
        return any(off_centre(pile, centre(quad)) < 1 for pile in self._piles)

    def _measure(self) -> None:
        self._hull = convex_hull([corner for place in self._places for corner in scaled_about_centre(place, _MARGIN)])
