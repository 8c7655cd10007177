"""Check that the paper round the symbols shows.

Three symbols with one end under something straight look just like two on a foreshortened card, and
both readers fall for it. Only the bare paper beyond the last symbol proves that there is no other.
"""

from __future__ import annotations

from functools import cache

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
_OFF_CENTRE, _OFF_CENTRE_ALONG = 0.085 * _WIDTH, 0.065 * _LENGTH
_STRIPS = ((_SIDE + 4, _SIDE + 10), (_WIDTH // 2 - 12, _WIDTH // 2 + 12), (_WIDTH - _SIDE - 10, _WIDTH - _SIDE - 4))
_FINGER = 1.3  # How far the middle of a margin may differ from both its sides, in cover edges.
_SHARP = 0.5  # Of the change over thirteen rows.
_SYMBOL_BLUR, _INTO_SYMBOL = 6, 10
_EDGE_SLACK = 5
_COVER_EDGE_BY_SUSPICION = ((-3, -2, -1.3), (50, 22, 8))  # By its logarithm.
_PLAIN_EDGE, _FAINT_EDGE = 18, 7  # Steps in brightness over three rows.

Span = tuple[int, int, int, int]
"""The left, top, right and bottom of all the symbols, in the crop."""


def margins_show(crop_bgr: Pixels, number: int, span: Span | None, suspicion: float) -> bool:
    """Whether a balanced crop proves that it holds just `number` whole symbols.

    `suspicion` is the learned reader's chance that it is covered or miscounted. The greater that is, the fainter
    the edge that counts as a cover's, since noise, stains and shadows make edges too.
    """
    if span and abs(span[0] + span[2] - _WIDTH) / 2 > _OFF_CENTRE:
        return False
    if number == 3:
        return True
    usual = _END + round(_USUAL_MARGIN[number] * _LENGTH)
    top, bottom = (span[1], _HEIGHT - span[3]) if span else (usual, usual)
    if abs(top - bottom) / 2 > _OFF_CENTRE_ALONG:
        return False
    least = _LEAST_MARGIN[number] * _LENGTH
    strips = np.stack([_rows(crop_bgr, *columns) for columns in _STRIPS])
    cover_edge = float(np.interp(np.log10(max(suspicion, 1e-9)), *_COVER_EDGE_BY_SUSPICION))
    # A cover has a sharp edge, and a shadow a soft one.
    steps = _change(strips, 3)
    sharp = np.zeros(steps.shape, bool)
    sharp[:, 5:-5] = steps[:, 5:-5] > np.maximum(cover_edge, _SHARP * _change(strips, 13))
    return all(
        _end_shows(crop_bgr[::way], strips[:, ::way], steps[:, ::way], sharp[:, ::way], first_symbol, least, cover_edge)
        for way, first_symbol in ((1, top), (-1, bottom))
    )


def _change(strips: Floats, rows: int) -> Floats:
    """The greatest change in any channel between each row and the one `rows` further on."""
    blue, green, red = cv2.split(cv2.absdiff(strips[:, rows:], strips[:, :-rows]))
    return cv2.max(cv2.max(blue, green), red)


def _end_shows(
    crop_bgr: Pixels, strips: Floats, steps: Floats, sharp: Floats, first_symbol: int, least: float, cover_edge: float
) -> bool:
    """For the end at the top of the crop. `strips` run down the card: left of the symbols, through them, and right."""
    start = max(0, round(first_symbol - least))
    margin = slice(start, max(1, first_symbol - _SYMBOL_BLUR - 3))
    if (
        sharp[1, max(start, _END + _EDGE_SLACK) : margin.stop].any()
        or sharp[::2, start + 3 : first_symbol + _INTO_SYMBOL].any(axis=1).all()
    ):
        return False
    channels = strips[:, max(0, first_symbol - 2 * _SYMBOL_BLUR)].T.tolist()
    if (
        max(max(min(left, right) - middle, middle - max(left, right)) for left, middle, right in channels)
        > _FINGER * cover_edge
    ):
        return False
    near_end = steps[1, max(0, _END - _EDGE_SLACK - 2) : _END + _EDGE_SLACK]
    if near_end.max() > _PLAIN_EDGE and first_symbol - (_END - _EDGE_SLACK + int(near_end.argmax())) >= least:
        return True
    # The end does not show, as on a white table. Then no edge may cross the margin, and the sides must run on.
    return (
        first_symbol - _END >= least
        and steps[1, margin].max(initial=0) < _FAINT_EDGE
        and not _sides_stop(crop_bgr, start)
    )


def _sides_stop(crop_bgr: Pixels, row: int) -> bool:
    """Whether the table shows all along the card's other half, and on neither side at `row`."""
    for outside, inside in (
        ((0, 4), (_SIDE + 5, _SIDE + 9)),
        ((_WIDTH - 4, _WIDTH), (_WIDTH - _SIDE - 9, _WIDTH - _SIDE - 5)),
    ):
        contrast = np.abs(_rows(crop_bgr, *outside) - _rows(crop_bgr, *inside)).max(axis=1)
        if (
            contrast[row : row + 6].mean()
            > 0.4 * np.percentile(contrast[_HEIGHT // 2 + 10 : -_END - 10], 20) - _FAINT_EDGE
        ):
            return False
    return True


def _rows(crop_bgr: Pixels, left: int, right: int) -> Floats:
    """The mean BGR of each row between two columns."""
    band = crop_bgr[:, left:right].reshape(_HEIGHT, -1).astype(np.float32)
    return np.asarray(band @ _averaging(right - left))


@cache
def _averaging(columns: int) -> Floats:
    """A product with this is several times quicker than cv2.reduce or a mean over the middle axis."""
    return np.tile(np.eye(3, dtype=np.float32) / columns, (columns, 1))
