"""Why a reading is in doubt: the faults of a view that forbid certainty, and those that explain unsure readers."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from setvision.game.cards import FEATURES, Shape
from setvision.geometry import flatness, half_axes, narrower_way, size_among
from setvision.pictures.arrays import Floats
from setvision.table.seen import Doubt
from setvision.vision.candidates import PLAINLY_A_CARD, Candidate
from setvision.vision.conditions import BLURRED_EDGE, DARK_PAPER, LEAST_CHROMA, View, edge_sharpness
from setvision.vision.learned import LearnedReading
from setvision.vision.measured.reading import filling_colour

_SURELY_A_CARD = 0.7
_SAME_SIZE, _SAME_PAPER = (0.8, 1.25), 0.05
_TIDY = 0.9
# By the symbols that show. Three with one end hidden look most like two, and no cover hides a fourth.
_COVERED = {1: 0.3, 2: 0.12, 3: 0.5}
_PERHAPS_COVERED = 0.05
_NARROW = 0.45  # A card's width over its length, which is 0.64 from overhead.
_OVAL = list(Shape).index(Shape.OVAL)
_BADLY_FRAMED = 0.09
_GLARE = 0.3
_SHADOW_EDGE, _PLAIN_IN_A_SHADOW = 0.05, 0.998
_TINTED = 0.28
_ANOTHER_INK = 0.003
# Past the first of each pair a card is never certain. Past the second, that explains a doubt.
_FEWEST_PIXELS, _FEW_PIXELS = 17, 42  # Across the card's narrower way.
_DARKEST_PAPER = 14
_FLATTEST, _FLAT = 0.2, 0.45  # The cosine of the camera's tilt from overhead.
# Where a card must show for its number to be known. Part of a third symbol proves three, but fewer need bare paper.
_TELLING_ZONE = {
    number: np.array(
        [[(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y] for x in (0.24, 0.76) for y in (end, 1 - end)]
    )
    for number, end in ((1, 0.22), (2, 0.16), (3, 0.27))
}


def barring_doubt(candidate: Candidate, number: int, table: Sequence[Candidate] = ()) -> Doubt | None:
    """A fault that forbids certainty, however sure the readers are of their `number` symbols."""
    view, learned = candidate.view, candidate.learned
    covered = _may_be_covered(candidate, number)
    if _beyond_frame(_TELLING_ZONE[number] @ view.corners, view):
        return Doubt.CUT_OFF
    if view.chroma < LEAST_CHROMA or (learned and not covered and learned.misfit > _BADLY_FRAMED):
        return Doubt.GLARE if learned and learned.glare > _GLARE else Doubt.UNCLEAR
    if covered:
        grown = (view.corners - view.corners.mean(axis=0)) * 0.1 + view.corners
        return Doubt.CUT_OFF if _beyond_frame(grown, view) else Doubt.COVERED
    if fault := _poor_view(view, _FEWEST_PIXELS, _DARKEST_PAPER, _FLATTEST):
        return fault
    return Doubt.MAYBE_NO_CARD if candidate.chance < _SURELY_A_CARD and not _is_from_the_deck(view, table) else None


def _may_be_covered(candidate: Candidate, number: int) -> bool:
    """Contours that do not bear the count out add to the suspicion."""
    learned, found = candidate.learned, candidate.measurements
    tidiness = found.tidiness if found and found.count == number else 0
    if learned is None:
        return tidiness < _TIDY
    is_untidy = candidate.measured and number < 3 and tidiness < _TIDY
    is_suspect = is_untidy or _may_be_half_a_squiggle(candidate.view, learned)
    return learned.covered + 1 - max(learned.odds[0]) > (_PERHAPS_COVERED if is_suspect else _COVERED[number])


def misleading_fault(candidate: Candidate, feature: int) -> Doubt | None:
    """What can fake this feature: a tint bends thin ink's colour, and a shadow's edge or bold print fakes stripes."""
    found = candidate.measurements
    if FEATURES[feature] == "colour" and found and found.is_overexposed:
        return Doubt.BRIGHT
    if FEATURES[feature] == "colour" and candidate.view.tint > _TINTED:
        return Doubt.TINTED
    if FEATURES[feature] != "filling" or found is None:
        return None
    if found.is_burnt_out:
        return Doubt.BRIGHT
    is_plain = candidate.learned and max(candidate.learned.odds[feature]) > _PLAIN_IN_A_SHADOW
    if found.paper_unevenness > _SHADOW_EDGE and not is_plain:
        return Doubt.GLARE if candidate.learned and candidate.learned.glare > _GLARE else Doubt.SHADOW
    return Doubt.UNCLEAR if found.is_choked else None


def rival_colour(candidate: Candidate, colour: int) -> int | None:
    """The other ink that a striped or solid card's filling plainly shows, if it does."""
    odds = filling_colour(candidate.measurements) if candidate.measurements else (1, 1, 1)
    return odds.index(max(odds)) if odds[colour] < _ANOTHER_INK else None


def likely_doubt(candidate: Candidate, feature: int) -> Doubt:
    """The likeliest reason why the readers are unsure of this feature."""
    view = candidate.view
    if fault := misleading_fault(candidate, feature):
        return fault
    if candidate.learned and candidate.learned.glare > _GLARE:
        return Doubt.GLARE
    if fault := _poor_view(view, _FEW_PIXELS, DARK_PAPER, _FLAT):
        return fault
    if view.is_partly_shaded:
        return Doubt.SHADOW
    return Doubt.BLURRED if edge_sharpness(view.crop_bgr) < BLURRED_EDGE else Doubt.UNCLEAR


def _is_from_the_deck(view: View, table: Sequence[Candidate]) -> bool:
    """Whether it has the size and the paper of the table's plain cards, which a label or a print seldom has."""
    plain = [each.view for each in table if each.chance > PLAINLY_A_CARD]
    alike = [each.quad for each in plain if np.allclose(each.paper_bgr, view.paper_bgr, rtol=_SAME_PAPER)]
    return len(alike) >= 3 and _SAME_SIZE[0] < size_among(view.quad, alike) < _SAME_SIZE[1]


def _may_be_half_a_squiggle(view: View, learned: LearnedReading) -> bool:
    """With a long side hidden, squiggles look like ovals on a card that is seen from low down."""
    across, along = (math.hypot(*axis) for axis in half_axes(view.quad))
    return across < _NARROW * along and learned.odds[3][_OVAL] > 0.5


def _poor_view(view: View, pixels: float, paper: float, flattest: float) -> Doubt | None:
    if view.paper_bgr.max() < paper:
        return Doubt.DARK
    if flatness(view.quad) < flattest:
        return Doubt.SLANT
    return Doubt.SMALL if narrower_way(view.quad) < pixels else None


def _beyond_frame(points: Floats, view: View) -> bool:
    return any(not (0 <= x < view.frame_wh[0] and 0 <= y < view.frame_wh[1]) for x, y in points.tolist())
