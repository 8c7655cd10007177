"""Check that the paper round the symbols shows.

Three symbols with one end under something straight look just like two on a foreshortened card, and
both readers fall for it. Only the bare paper beyond the last symbol proves that there is no other.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels, strongest_channel
from setvision.vision.measured.measurements import Span
from setvision.vision.straighten import CROP_WH, MARGIN

_WIDTH, _HEIGHT = CROP_WH
_END, _SIDE = round(MARGIN * _HEIGHT), round(MARGIN * _WIDTH)
_LENGTH = _HEIGHT - 2 * _END
# By the number of symbols, as shares of the card's length.
_USUAL_MARGIN = {1: 0.37, 2: 0.22}
_LEAST_MARGIN = {1: 0.32, 2: 0.195}
_GREATEST_MARGIN, _SUSPECT = {1: 0.44, 2: 0.298}, 0.1
_PAST_PROOF = 0.6  # A cover of the paper's own colour has no edge to find.
_OFF_CENTRE = 0.085 * _WIDTH
_OFF_CENTRE_ALONG_BY_SUSPICION = ((0.03, 0.05), (0.05 * _LENGTH, 0.032 * _LENGTH))
_STRIPS = ((_SIDE + 4, _SIDE + 10), (_WIDTH // 2 - 12, _WIDTH // 2 + 12), (_WIDTH - _SIDE - 10, _WIDTH - _SIDE - 4))
_FINGER = 1.3  # How far the middle of a margin may differ from both its sides, in cover edges.
_STEP_ROWS, _SLOPE_ROWS = 3, 13
_SHARP = 0.5  # A step's share of the slope round it.
_SYMBOL_BLUR, _INTO_SYMBOL = 6, 10
_EDGE_SLACK = 5
_COVER_EDGE_BY_SUSPICION = ((0.045, 0.07, 0.12), (50, 16, 8))
_PLAIN_EDGE, _FAINT_EDGE = 18, 7  # Steps in brightness.
_STRAY_EDGE_BY_SUSPICION = ((0.02, 0.04), (_PLAIN_EDGE, _FAINT_EDGE))  # A blurred end runs into the margin.
# Columns just outside and just inside each long side.
_ACROSS_THE_SIDES = (((0, 4), (_SIDE + 5, _SIDE + 9)), ((_WIDTH - 4, _WIDTH), (_WIDTH - _SIDE - 9, _WIDTH - _SIDE - 5)))
_OTHER_HALF = slice(_HEIGHT // 2 + 10, -_END - 10)
_SIDE_RUNS_ON, _WEAKEST_PERCENT = 0.4, 20  # A share of the side's contrast in its weakest stretch.


def margins_show(crop_bgr: Pixels, number: int, span: Span | None, suspicion: float) -> bool:
    """Whether a balanced crop proves that it holds just `number` whole symbols.

    `suspicion` is the learned reader's chance that it is covered or miscounted. The greater that is, the fainter
    the edge that counts as a cover's, since noise, stains and shadows make edges too.
    """
    if span and abs(span[0] + span[2] - _WIDTH) / 2 > _OFF_CENTRE:
        return False
    if number == 3:
        return True
    if suspicion > _PAST_PROOF:
        return False
    usual = _END + round(_USUAL_MARGIN[number] * _LENGTH)
    top, bottom = (span[1], _HEIGHT - span[3]) if span else (usual, usual)
    if abs(top - bottom) / 2 > np.interp(suspicion, *_OFF_CENTRE_ALONG_BY_SUSPICION):
        return False
    if max(top, bottom) > _END + _GREATEST_MARGIN[number] * _LENGTH and suspicion > _SUSPECT:
        return False  # The outline has been drawn out, over a cover or past the other end.
    least = _LEAST_MARGIN[number] * _LENGTH
    cover_edge = float(np.interp(suspicion, *_COVER_EDGE_BY_SUSPICION))
    stray_edge = float(np.interp(suspicion, *_STRAY_EDGE_BY_SUSPICION))
    ends = zip(_both_ends(crop_bgr, cover_edge), (top, bottom), strict=True)
    return all(end.shows(first_symbol, least, stray_edge) for end, first_symbol in ends)


@dataclass(frozen=True)
class _End:
    """A card with this end at the top. `strips` run down it: left of the symbols, through them, and right.

    `steps` are their changes from row to row, and `sharp` marks those that could be a cover's edge.
    """

    crop_bgr: Pixels
    strips: Floats
    steps: Floats
    sharp: Floats
    cover_edge: float

    def shows(self, first_symbol: int, least: float, stray_edge: float) -> bool:
        """Whether `least` rows of bare paper lie beyond the symbol that starts at the row `first_symbol`."""
        start = max(0, round(first_symbol - least))
        margin = slice(start, max(1, first_symbol - _SYMBOL_BLUR - _STEP_ROWS))
        if self._is_crossed(margin, first_symbol) or self._has_finger(max(0, first_symbol - 2 * _SYMBOL_BLUR)):
            return False
        near_end = self.steps[1, max(0, _END - _EDGE_SLACK - _STEP_ROWS + 1) : _END + _EDGE_SLACK]
        if near_end.max() > _PLAIN_EDGE and first_symbol - (_END - _EDGE_SLACK + int(near_end.argmax())) >= least:
            return True
        # The end does not show, as on a white table. Then no edge may cross the margin, and the sides must run on.
        is_even = self.steps[1, margin].max(initial=0) < stray_edge
        return first_symbol - _END >= least and is_even and not self._sides_stop(start)

    def _is_crossed(self, margin: slice, first_symbol: int) -> bool:
        in_the_middle = self.sharp[1, max(margin.start, _END + _EDGE_SLACK) : margin.stop]
        at_the_sides = self.sharp[::2, margin.start + _STEP_ROWS : first_symbol + _INTO_SYMBOL]
        return bool(in_the_middle.any() or at_the_sides.any(axis=1).all())

    def _has_finger(self, row: int) -> bool:
        channels = self.strips[:, row].T.tolist()
        apart = max(max(min(left, right) - middle, middle - max(left, right)) for left, middle, right in channels)
        return bool(apart > _FINGER * self.cover_edge)

    def _sides_stop(self, row: int) -> bool:
        """Whether the table shows all along the card's other half, and on neither side at `row`."""
        for outside, inside in _ACROSS_THE_SIDES:
            contrast = np.abs(_rows(self.crop_bgr, *outside) - _rows(self.crop_bgr, *inside)).max(axis=1)
            usual = np.percentile(contrast[_OTHER_HALF], _WEAKEST_PERCENT)
            if contrast[row : row + 2 * _STEP_ROWS].mean() > _SIDE_RUNS_ON * usual - _FAINT_EDGE:
                return False
        return True


def _both_ends(crop_bgr: Pixels, cover_edge: float) -> list[_End]:
    strips = np.stack([_rows(crop_bgr, *columns) for columns in _STRIPS])
    steps, slopes = (
        strongest_channel(cv2.absdiff(strips[:, rows:], strips[:, :-rows])) for rows in (_STEP_ROWS, _SLOPE_ROWS)
    )
    # A cover has a sharp edge, and a shadow a soft one.
    sharp, inset = np.zeros(steps.shape, bool), (_SLOPE_ROWS - _STEP_ROWS) // 2
    sharp[:, inset:-inset] = steps[:, inset:-inset] > np.maximum(cover_edge, _SHARP * slopes)
    return [_End(crop_bgr[::way], strips[:, ::way], steps[:, ::way], sharp[:, ::way], cover_edge) for way in (1, -1)]


def _rows(crop_bgr: Pixels, left: int, right: int) -> Floats:
    """The mean BGR of each row between two columns."""
    band = crop_bgr[:, left:right].reshape(_HEIGHT, -1).astype(np.float32)
    return np.asarray(band @ _averaging(right - left))


@cache
def _averaging(columns: int) -> Floats:
    """A product with this is several times quicker than cv2.reduce or a mean over the middle axis."""
    return np.tile(np.eye(3, dtype=np.float32) / columns, (columns, 1))
