"""Check that the paper round the symbols shows.

Three symbols with one end under something straight look just like two on a foreshortened card, and
both readers fall for it. Only the bare paper beyond the last symbol proves that there is no other.
"""

from __future__ import annotations

import cv2
import numpy as np

from setvision.vision.arrays import Floats, Pixels
from setvision.vision.straighten import CROP_WH, MARGIN

_WIDTH, _HEIGHT = CROP_WH
_END, _SIDE = round(MARGIN * _HEIGHT), round(MARGIN * _WIDTH)
_LENGTH = _HEIGHT - 2 * _END
# By the number of symbols, as shares of the card's length.
_USUAL_MARGIN = {1: 0.37, 2: 0.22}
_LEAST_MARGIN = {1: 0.27, 2: 0.175}
_OFF_CENTRE = 0.085 * _WIDTH
_SYMBOL_BLUR = 6
_EDGE_SLACK = 5
_PLAIN_EDGE, _FAINT_EDGE = 22, 7  # Steps in brightness over three rows.

Span = tuple[int, int, int, int]
"""The left, top, right and bottom of all the symbols, in the crop."""


def margins_show(crop_bgr: Pixels, number: int, span: Span | None) -> bool:
    """Whether a balanced crop proves that it holds just `number` whole symbols."""
    if span and abs(span[0] + span[2] - _WIDTH) / 2 > _OFF_CENTRE:
        return False
    if number == 3:
        return True
    usual = _END + round(_USUAL_MARGIN[number] * _LENGTH)
    top, bottom = (span[1], _HEIGHT - span[3]) if span else (usual, usual)
    least = _LEAST_MARGIN[number] * _LENGTH
    down_the_middle = _rows(crop_bgr, _WIDTH // 2 - 12, _WIDTH // 2 + 12)
    steps = np.abs(down_the_middle[3:] - down_the_middle[:-3]).max(axis=1)
    return _end_shows(crop_bgr, steps, top, least) and _end_shows(crop_bgr[::-1], steps[::-1], bottom, least)


def _end_shows(crop_bgr: Pixels, steps: Floats, first_symbol: int, least: float) -> bool:
    """For the end at the top of the crop. `steps[row]` is the change from that row to the third after it."""
    near_end = steps[max(0, _END - _EDGE_SLACK - 2) : _END + _EDGE_SLACK]
    if near_end.max() > _PLAIN_EDGE and first_symbol - (_END - _EDGE_SLACK + int(near_end.argmax())) >= least:
        return True
    # The end does not show, as on a white table. Then no edge may cross the margin, and the sides must run on.
    margin = slice(max(0, round(first_symbol - least)), max(1, first_symbol - _SYMBOL_BLUR - 3))
    return (
        first_symbol - _END >= least
        and steps[margin].max(initial=0) < _FAINT_EDGE
        and not _sides_stop(crop_bgr, margin.start)
    )


def _sides_stop(crop_bgr: Pixels, row: int) -> bool:
    """Whether the table shows beside the card at its other end, and on neither side at `row`."""
    for outside, inside in (
        ((0, 4), (_SIDE + 5, _SIDE + 9)),
        ((_WIDTH - 4, _WIDTH), (_WIDTH - _SIDE - 9, _WIDTH - _SIDE - 5)),
    ):
        contrast = np.abs(_rows(crop_bgr, *outside) - _rows(crop_bgr, *inside)).max(axis=1)
        if contrast[row : row + 6].mean() > 0.4 * contrast[-row - 12 : -row - 6].mean() - _FAINT_EDGE:
            return False
    return True


def _rows(crop_bgr: Pixels, left: int, right: int) -> Floats:
    """The mean BGR of each row between two columns."""
    return np.asarray(
        cv2.reduce(np.ascontiguousarray(crop_bgr[:, left:right]), 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[:, 0]
    )
