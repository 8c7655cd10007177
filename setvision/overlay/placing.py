"""Find room for a tag along a card's edge, clear of every symbol and of other tags."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import cv2
import numpy as np

from setvision.pictures.arrays import UNIT_SQUARE, Floats, warped
from setvision.table.seen import SeenCard

_SYMBOL_REACH_ACROSS = 0.37  # From the card's centre, as shares of its width and length.
_SYMBOL_REACH_ALONG = {1: 0.14, 2: 0.29, 3: 0.43}
_SHRINKING = (1, 0.85, 0.7, 0.55, 0.4)
_MOST_ASTRAY = 0.25  # A tag with more of itself than this on or close by a neighbour seems to be the neighbour's.
_SURROUNDINGS = 0.12
_OUTWARD = (0.0, 0.3, -0.3, 0.55, -0.55)  # Of the tag's height.


def symbol_zone(seen: SeenCard) -> Floats:
    """The quadrilateral that holds the card's symbols. A doubtful card may have three."""
    reach = np.array([_SYMBOL_REACH_ACROSS, _SYMBOL_REACH_ALONG[seen.number if seen.certain else 3]])
    warp = cv2.getPerspectiveTransform(UNIT_SQUARE, np.array(seen.corners, np.float32))
    return warped(0.5 + (2 * UNIT_SQUARE - 1) * reach, warp)


class Room:
    """The parts of a picture that are taken."""

    def __init__(self, size_wh: tuple[int, int], taken: Sequence[Floats], cards: Sequence[Floats] = ()) -> None:
        """A tag keeps off `cards` but its own, where it can."""
        self._size_wh = size_wh
        self._cards = [card + _SURROUNDINGS * (card - card.mean(axis=0)) for card in cards]
        self._taken = [(quad, *quad.min(axis=0).tolist(), *quad.max(axis=0).tolist()) for quad in taken]

    def claim(self, quad: Floats) -> bool:
        """Take this quadrilateral, if it is free and inside the picture."""
        (left, top), (right, bottom) = quad.min(axis=0).tolist(), quad.max(axis=0).tolist()
        if left < -2 or top < -2 or right > self._size_wh[0] + 2 or bottom > self._size_wh[1] + 2:
            return False
        for other, other_left, other_top, other_right, other_bottom in self._taken:
            near = left < other_right and other_left < right and top < other_bottom and other_top < bottom
            if near and cv2.intersectConvexConvex(quad, other)[0] > 1:
                return False
        self._taken.append((quad, left, top, right, bottom))
        return True

    def place(self, corners: Floats, aspect: float, height: float, from_below: bool) -> Floats:
        """A tag's corners, from its top left. Where nothing is free, a small one on the first edge."""
        edges = sorted(
            ((corners[i], corners[(i + 1) % 4]) for i in range(4)),
            key=lambda edge: edge[0][1] + edge[1][1],
            reverse=from_below,
        )
        edges = [edges[0], edges[3], edges[1], edges[2]]
        reach = 1.6 * math.dist(corners[0], corners[2])
        others = [card for card in self._cards if 1 < math.dist(card[0] + card[2], corners[0] + corners[2]) / 2 < reach]
        # On its usual edge a tag cannot be mistaken for a neighbour's. On any other it must keep clear of them.
        tries = ((edges[:1], (), _SHRINKING[:3]), (edges[1:], others, _SHRINKING[:3]), (edges, (), _SHRINKING))
        for tried, avoided, sizes in tries:
            for quad in chain.from_iterable(_along_edges(tried, aspect, height * size) for size in sizes):
                astray = _MOST_ASTRAY * cv2.contourArea(quad)
                if all(cv2.intersectConvexConvex(quad, card)[0] <= astray for card in avoided) and self.claim(quad):
                    return quad
        return next(_along_edges(edges, aspect, height * _SHRINKING[-2]))


def _along_edges(edges: Sequence[tuple[Floats, Floats]], aspect: float, height: float) -> Iterator[Floats]:
    for start, end in edges:
        length = max(math.dist(start, end), 1e-3)
        along = (end - start) / length
        outward = np.array([along[1], -along[0]])
        fitted = min(height, max(0.6 * height, 1.12 * length / aspect))
        right = along if along[0] >= 0 else -along
        box = (UNIT_SQUARE - 0.5) * (aspect * fitted, fitted) @ np.array([right, (-right[1], right[0])])
        for shift in _OUTWARD:
            yield (box + (start + end) / 2 + outward * shift * fitted).astype(np.float32)
