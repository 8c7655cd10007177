"""The play area: found from the layout, it follows the deal and leaves out the deck and piles."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from statistics import median

from setvision.game.variants import Variant
from setvision.geometry import (
    SAME_PLACE,
    Point,
    Quad,
    centre,
    convex_hull,
    gap,
    in_convex,
    off_centre,
    scaled_about_centre,
)

# Gaps are in card widths.
_LEAST_REACH = 0.7
_DEALING_REACH = 1.15  # A card that was never on the table is seldom anything but a deal.
_REACH_PER_GAP = 1.7
_ACROSS_A_HOLE = 2.6  # A group this near is part of the layout, parted from it by cards that were taken.
OVERLAPPING = -0.2
MARGIN = 1.3  # Just beyond a card's edge, which is at 1 from its centre.


def is_whole(cards: int, variant: Variant) -> bool:
    """Whether a table can hold this many between takes and deals."""
    return (cards - variant.layout) % variant.take == 0


def main_group(quads: Sequence[Quad], variant: Variant) -> tuple[list[Quad], float]:
    """The cards that form the layout, and the widest gap that still counts as beside it."""
    if len(quads) < 2:
        return list(quads), _LEAST_REACH
    gaps = [[gap(first, second) if first is not second else math.inf for second in quads] for first in quads]
    second_nearest = median(sorted(row)[min(1, len(quads) - 2) if len(quads) > 4 else 0] for row in gaps)
    reach = _REACH_PER_GAP * second_nearest
    # A layout's count settles a pile that is a little too near, or a card a little too far.
    layouts = [_layout(gaps, max(least, reach), variant) for least in (_LEAST_REACH, _LEAST_REACH / 2, _DEALING_REACH)]
    whole = (each for each in layouts if is_whole(len(each), variant) and len(each) > len(layouts[0]) - variant.take)
    return [quads[index] for index in next(whole, layouts[0])], max(_LEAST_REACH, reach)


def _layout(gaps: Sequence[Sequence[float]], reach: float, variant: Variant) -> list[int]:
    groups: list[list[int]] = []
    for index, row in enumerate(gaps):
        joined = [group for group in groups if any(row[other] <= reach for other in group)]
        groups = [group for group in groups if group not in joined] + [[index, *(i for group in joined for i in group)]]
    layout, *others = sorted(groups, key=len, reverse=True)
    for group in others:
        laid_out = len(group) >= variant.take and min(gaps[i][j] for i in group for j in group) > OVERLAPPING
        is_near = min(gaps[i][j] for i in group for j in layout) < _ACROSS_A_HOLE
        if laid_out and is_near and len(layout) < variant.layout:
            layout += group
    return layout


class PlayArea:
    """The places of the cards and of the holes among them, or an outline that the user chose."""

    def __init__(self, chosen: Quad | None = None) -> None:
        self.chosen = chosen
        self.places: list[Quad] = []
        self._piles: list[Quad] = []
        self._reach = _LEAST_REACH
        self.outline = convex_hull(chosen or ())

    def found_among(self, quads: Sequence[Quad], variant: Variant) -> None:
        """Start again from the layout among these cards."""
        layout, self._reach = main_group(quads, variant)
        is_dealt = len(layout) >= variant.layout - variant.take
        self._piles = [quad for quad in quads if quad not in layout] if is_dealt else []
        self.shrink_to(layout)

    def shrink_to(self, quads: Sequence[Quad]) -> None:
        self.places = list(quads)
        corners = [corner for place in quads for corner in scaled_about_centre(place, MARGIN)]
        self.outline = convex_hull(self.chosen or corners)

    def include(self, quad: Quad, instead_of: Quad | None = None) -> None:
        self.leave_out([each for each in (quad, instead_of) if each])
        self.shrink_to([*self.places, quad])

    def leave_out(self, quads: Sequence[Quad]) -> None:
        self.shrink_to([each for each in self.places if all(off_centre(each, centre(quad)) > 1 for quad in quads)])

    def holds(self, point: Point) -> bool:
        return in_convex(self.outline, point)

    def contains(self, quad: Quad) -> bool:
        return self.holds(centre(quad)) and bool(self.chosen or not self._on_pile(quad))

    def is_beside(self, quad: Quad, newly_dealt: bool = True) -> bool:
        """Whether a card here would extend the layout."""
        reach = max(self._reach, _DEALING_REACH) if newly_dealt else self._reach
        return not self.chosen and not self._on_pile(quad) and any(gap(quad, place) <= reach for place in self.places)

    def leans_on_pile(self, quad: Quad) -> bool:
        """Whether a card here overlaps a pile, and fills no place in the layout."""
        is_placed = any(off_centre(place, centre(quad)) < SAME_PLACE for place in self.places)
        return not self.chosen and not is_placed and any(gap(quad, pile) < OVERLAPPING for pile in self._piles)

    def note_pile(self, quad: Quad) -> None:
        if not self._on_pile(quad):
            self._piles.append(quad)

    def forget_piles(self, is_gone: Callable[[Quad], bool] = lambda _: True) -> None:
        self._piles = [pile for pile in self._piles if not is_gone(pile)]

    def _on_pile(self, quad: Quad) -> bool:
        return any(off_centre(pile, centre(quad)) < 1 for pile in self._piles)
