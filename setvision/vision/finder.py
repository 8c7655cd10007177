"""Find cards: a network maps their cores, and the cells of each core vote for its outline."""

from __future__ import annotations

import math

import numpy as np

from setvision.pictures.arrays import Floats, Pixels, logistic, shrink
from setvision.vision import network_io as io
from setvision.vision.network import run_network

USUAL_SIDE = 328
"""The side of a square with as many pixels as the finder normally looks at."""
SURE_FINDER = 0.9
"""The strength of an outline that is seldom anything but a card."""

_MIN_CORE = 0.3
_MIN_PEAK = 0.45
_SAME_CARD = 0.55  # Votes this close to a card's centre, with its edge at 1, are for that card.
_MAX_CARDS = 160


def find_outlines(frame_bgr: Pixels, side: float = USUAL_SIDE, stretch: float = 1) -> tuple[Floats, Floats]:
    """Corners (n, 4, 2) of likely cards in the frame's pixels, and a strength (n,) from 0 to 1 for each.

    The network sees the frame `stretch` times as tall for its width.
    """
    height, width = frame_bgr.shape[:2]
    scale, step = side / math.sqrt(width * height), io.FINDER_SIDE_MULTIPLE
    lengths = width / math.sqrt(stretch), height * math.sqrt(stretch)
    small_w, small_h = (step * int(np.clip(round(length * scale / step), 1, 4 * side / step)) for length in lengths)
    picture = io.finder_picture(shrink(frame_bgr, (small_w, small_h)))
    corners, strengths = _decode(run_network("finder", picture[None])[0])
    return ((corners + 0.5) * (width / small_w, height / small_h) - 0.5).astype(np.float32), strengths


def _decode(maps: Floats) -> tuple[Floats, Floats]:
    rows, columns = np.nonzero(maps[io.CORE] > math.log(_MIN_CORE / (1 - _MIN_CORE)))
    cells = maps[:, rows, columns].T
    core = logistic(cells[:, io.CORE])
    votes = (np.stack([columns, rows], axis=1) + 0.5) * io.FINDER_STRIDE - 0.5 + cells[:, io.OFFSET] * io.OFFSET_UNIT_PX
    to_card = _inverse(_axes(cells)[:, :2]).transpose(0, 2, 1)
    owner = np.full(len(core), -1)
    x_and_y = np.ascontiguousarray(votes.T)
    strengths: list[float] = []
    for seed in np.argsort(-core)[: np.count_nonzero(core > _MIN_PEAK)].tolist():
        if owner[seed] < 0 and len(strengths) < _MAX_CARDS:
            across, along = np.abs(to_card[seed] @ (x_and_y - x_and_y[:, seed, None]))
            owner[(np.maximum(across, along) < _SAME_CARD) & (owner < 0)] = len(strengths)
            strengths.append(core[seed])
    weights = (owner == np.arange(len(strengths))[:, None]) * core**2
    shares = weights / weights.sum(axis=1, keepdims=True)
    return (shares @ votes)[:, None] + io.CORNER_SIGNS @ _axes(shares @ cells), np.array(strengths, np.float32)


def _axes(cells: Floats) -> Floats:
    """The short half-axis, the long one and the twist, (n, 3, 2), turned so that corners run clockwise."""
    short, long = _half_axis(cells[:, io.SHORT_AXIS]), _half_axis(cells[:, io.LONG_AXIS])
    short *= np.where(short[:, 0] * long[:, 1] >= short[:, 1] * long[:, 0], 1, -1)[:, None]
    twist = cells[:, io.TWIST] * io.TWIST_UNIT * np.linalg.norm(long, axis=1, keepdims=True)
    return np.stack([short, long, twist], axis=1)


def _half_axis(encoded: Floats) -> Floats:
    angle = np.arctan2(encoded[:, 2], encoded[:, 1]) / 2
    axis: Floats = np.stack([np.cos(angle), np.sin(angle)], axis=1) * np.exp(encoded[:, :1]) * io.AXIS_UNIT_PX
    return axis


def _inverse(axes: Floats) -> Floats:
    (a, b), (c, d) = axes.transpose(1, 2, 0)
    inverse: Floats = np.array([[d, -b], [-c, a]]).transpose(2, 0, 1) / np.maximum(a * d - b * c, 1)[:, None, None]
    return inverse
