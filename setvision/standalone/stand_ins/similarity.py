"""`estimateAffinePartial2D`, which opencv.js lacks: RANSAC for a turn, a scale and a shift, in complex numbers."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from setvision.standalone.stand_ins.kernels import Array

_MOST_TRIES, _CONFIDENCE = 2000, 0.99
_MULTIPLIER = 4164903690


def estimate(before: Array, after: Array, most_error: float) -> tuple[Array | None, Array]:
    """The motion (2, 3), or None, and a 1 for each pair of points that agrees with it."""
    old, new = (np.ascontiguousarray(points, float).view(complex).ravel() for points in (before, after))
    agreeing, tries = np.zeros(len(old), bool), _MOST_TRIES
    for tried, (first, second) in enumerate(_pairs(len(old))):
        if tried >= tries:
            break
        if span := old[second] - old[first]:
            fits = np.abs((old - old[first]) * ((new[second] - new[first]) / span) + new[first] - new) <= most_error
            if (count := int(fits.sum())) > max(1, int(agreeing.sum())):
                agreeing, chance_of_a_bad_pair = fits, 1 - (count / len(old)) ** 2
                needed = chance_of_a_bad_pair and math.log(1 - _CONFIDENCE) / math.log(chance_of_a_bad_pair)
                tries = min(tries, round(needed))
    inliers = agreeing.astype(np.uint8)[:, None]
    if not agreeing.any():
        return None, inliers
    old, new = old[agreeing], new[agreeing]
    centred = old - old.mean()
    turn = np.vdot(centred, new) / np.vdot(centred, centred)
    shift = new.mean() - turn * old.mean()
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]), inliers


def _pairs(count: int) -> Iterator[tuple[int, int]]:
    """In the order of OpenCV's multiply-with-carry generator, so that both find the same inliers."""
    state, first = 2**64 - 1, None
    while count > 1:
        state = (state & 0xFFFFFFFF) * _MULTIPLIER + (state >> 32)
        drawn = (state & 0xFFFFFFFF) % count
        if first is None:
            first = drawn
        elif drawn != first:
            yield first, drawn
            first = None
